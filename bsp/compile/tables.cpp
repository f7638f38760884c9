#include "bsp/compile/tables.h"

#include <bit>

namespace q3kiln {

DPlane positivePlane(const DPlane& plane) {
    return plane.normal[dominantAxis(plane.normal)] > 0 ? plane : plane.flipped();
}

std::size_t PlaneTable::Hash::operator()(const Plane& plane) const {
    std::uint64_t hash = 0;
    for (const float value : {plane.normal.x, plane.normal.y, plane.normal.z, plane.dist})
        hash = (hash ^ std::bit_cast<std::uint32_t>(value)) * 0x9E3779B97F4A7C15U;
    return static_cast<std::size_t>(hash ^ (hash >> 32));
}

int PlaneTable::indexOf(const DPlane& plane) {
    const DPlane positive = positivePlane(plane);
    // Adding zero turns -0 into 0, so that equal planes have equal bits.
    const Plane stored{Vec3(positive.normal) + 0.0F, static_cast<float>(positive.dist) + 0.0F};
    const auto [entry, isNew] = indices_.try_emplace(stored, static_cast<int>(planes_.size()));
    if (isNew) {
        planes_.push_back(stored);
        planes_.push_back({0.0F - stored.normal, 0.0F - stored.dist});
    }
    return entry->second + (positive == plane ? 0 : 1);
}

int ShaderTable::indexOf(const Shader& shader, std::uint32_t surfaceFlags, std::uint32_t contentFlags) {
    const auto [entry, isNew] =
        indices_.try_emplace({&shader, surfaceFlags, contentFlags}, static_cast<int>(shaders_.size()));
    if (isNew)
        shaders_.push_back({shader.name, surfaceFlags, contentFlags});
    return entry->second;
}

} // namespace q3kiln
