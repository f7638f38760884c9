#include "light/baker/indirect/indirect_controls.h"

#include "core/parallel.h"

namespace q3kiln {

Vec3 bouncing(const Vec3& light, const IndirectLight& indirect) {
    if (indirect == IndirectLight{})
        return light;
    // A saturation above 1 must not make one light take from the others.
    return glm::max(glm::mix(Vec3(luminance(light)), light, indirect.saturation), glm::min(light, 0.0F)) *
           indirect.scale;
}

void addBounceChange(const std::vector<Vec3>& light, const IndirectLight& indirect, std::vector<Vec3>& change) {
    if (indirect == IndirectLight{})
        return;
    change.resize(light.size(), Vec3{0});
    parallelForRanges(light.size(), [&](std::size_t first, std::size_t end) {
        for (std::size_t index = first; index < end; ++index)
            change[index] += bouncing(light[index], indirect) - light[index];
    });
}

std::vector<float> atStrength(std::vector<float> dirt, float strength) {
    for (float& factor : dirt)
        factor = atStrength(factor, strength);
    return dirt;
}

} // namespace q3kiln
