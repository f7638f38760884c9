#include "light/level/store/surface_times.h"

#include <algorithm>

namespace q3kiln {
namespace {

/// The one of those surfaces that has the triangle whose box is nearest to the point.
int nearestPart(const Level& lit, int first, int end, const Vec3& point) {
    std::pair nearest{std::numeric_limits<float>::max(), first};
    for (int part = first; part < end && end - first > 1; ++part) {
        const Surface& surface = lit.surfaces[part];
        for (std::size_t index = 0; index < surface.indices.size(); index += 3) {
            Bounds box;
            for (std::size_t corner = 0; corner < 3; ++corner)
                box.add(surface.vertices[surface.indices[index + corner]].position);
            nearest = std::min(nearest, {glm::distance(point, glm::clamp(point, box.min, box.max)), part});
        }
    }
    return nearest.second;
}

} // namespace

BakeTimes surfaceTimes(const Meter& meter, std::span<const Receiver> receivers, const LevelScene& described,
                       const Level& lit, const std::vector<int>& firstPart) {
    BakeTimes times{std::vector<double>(described.surfaces.size()), std::vector<double>(lit.surfaces.size()),
                    meter.volume, meter.total};
    for (std::size_t index = 0; index < receivers.size(); ++index) {
        const int surface = receivers[index].mesh;
        const Vec3 inModel = receivers[index].position - described.surfaces[surface].offset;
        times.givenSurfaces[surface] += meter.receivers[index];
        if (firstPart[surface] < firstPart[surface + 1])
            times.litSurfaces[nearestPart(lit, firstPart[surface], firstPart[surface + 1], inModel)] +=
                meter.receivers[index];
    }
    return times;
}

} // namespace q3kiln
