#include "bsp/compile/tables.h"

#include "core/hashing.h"

#include <bit>

namespace q3kiln {

DPlane positivePlane(const DPlane& plane) {
    return plane.normal[dominantAxis(plane.normal)] > 0 ? plane : plane.flipped();
}

int& PlaneTable::slotOf(const Plane& plane) {
    std::uint64_t hash = 0;
    for (const float value : {plane.normal.x, plane.normal.y, plane.normal.z, plane.dist})
        hash = mixHash(hash, std::bit_cast<std::uint32_t>(value));
    for (;; ++hash)
        if (int& slot = slots_[hash & (slots_.size() - 1)]; slot < 0 || planes_[slot] == plane)
            return slot;
}

int PlaneTable::indexOf(const DPlane& plane) {
    const DPlane positive = positivePlane(plane);
    // Adding zero turns -0 into 0, so that equal planes have equal bits.
    const Plane stored{Vec3(positive.normal) + 0.0F, static_cast<float>(positive.dist) + 0.0F};
    if (planes_.size() >= slots_.size()) {
        slots_.assign(4 * slots_.size(), -1);
        for (int index = 0; index < std::ssize(planes_); index += 2)
            slotOf(planes_[index]) = index;
    }
    int& slot = slotOf(stored);
    if (slot < 0) {
        slot = static_cast<int>(planes_.size());
        planes_.push_back(stored);
        planes_.push_back({0.0F - stored.normal, 0.0F - stored.dist});
    }
    return slot + (positive == plane ? 0 : 1);
}

int ShaderTable::indexOf(const Shader& shader, std::uint32_t surfaceFlags, std::uint32_t contentFlags) {
    const auto [entry, isNew] =
        indices_.try_emplace({&shader, surfaceFlags, contentFlags}, static_cast<int>(shaders_.size()));
    if (isNew)
        shaders_.push_back({shader.name, surfaceFlags, contentFlags});
    return entry->second;
}

} // namespace q3kiln
