#include "bsp/shading/fog.h"

#include "bsp/assets/drawn_shader.h"

#include <algorithm>
#include <cmath>

namespace q3kiln::shading {

std::vector<FogVolume> fogVolumes(const Level& level, const Assets& assets) {
    std::vector<FogVolume> volumes;
    for (const Fog& fog : level.fogs) {
        const Shader& shader = drawnShader(assets.shader(fog.shader), assets);
        FogVolume& volume = volumes.emplace_back(FogVolume{fog.shader, glm::clamp(shader.fogColour, 0.F, 1.F)});
        volume.depth = shader.fogDepth > 0 ? std::max(shader.fogDepth, 1.F) : 0;
        if (fog.brush >= 0 && fog.visibleSide >= 0 && fog.visibleSide < std::ssize(level.brushes[fog.brush].sides))
            volume.surface = level.planes[level.brushes[fog.brush].sides[fog.visibleSide].plane];
    }
    return volumes;
}

Vec2 fogCoordinates(const FogVolume& fog, const Vec3& point, const Vec3& eye, const Vec3& forward) {
    if (fog.depth == 0)
        return Vec2{0};
    const float below = fog.surface ? -fog.surface->distanceTo(point) : 1;
    const float eyeAbove = fog.surface ? fog.surface->distanceTo(eye) : -1;
    // Vertices on the surface itself count as inside, whichever way they were rounded.
    const float share = eyeAbove > 0 ? (below < 1 ? 0 : below / (below + eyeAbove)) : (below < -0.5F ? 0 : 1);
    return {glm::dot(point - eye, forward) / fog.depth, share};
}

float fogAmount(const Vec2& coordinates) {
    return std::sqrt(std::clamp(coordinates.x * coordinates.y, 0.F, 1.F));
}

} // namespace q3kiln::shading
