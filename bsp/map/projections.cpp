#include "bsp/map/projections.h"

#include <cmath>

namespace q3kiln {

TextureProjection valveProjection(const DVec3& u, const DVec3& v, const DVec2& offset, const DVec2& scale) {
    const auto usable = [](double factor) { return std::abs(factor) < 1e-9 ? 1 : factor; };
    return {u / usable(scale.x), v / usable(scale.y), offset, true};
}

TextureProjection classicProjection(const DVec3& normal, const DVec2& offset, double degrees, const DVec2& scale) {
    const int axis = dominantAxis(normal);
    const DVec3 u = axis == 0 ? DVec3{0, 1, 0} : DVec3{1, 0, 0};
    const DVec3 v = axis == 2 ? DVec3{0, -1, 0} : DVec3{0, 0, -1};
    DVec2 turn{std::cos(degrees * kRadiansPerDegree), std::sin(degrees * kRadiansPerDegree)};
    if (std::fmod(degrees, 90) == 0)
        turn = glm::round(turn);
    return valveProjection(u * turn.x - v * turn.y, u * turn.y + v * turn.x, offset, scale);
}

TextureProjection primitiveProjection(const DVec3& normal, const DVec3& sRow, const DVec3& tRow) {
    const bool level = std::abs(normal.x) < 1e-6 && std::abs(normal.y) < 1e-6;
    const DVec3 across = level ? DVec3{0, 1, 0} : glm::normalize(DVec3{-normal.y, normal.x, 0});
    const DVec3 down = glm::cross(across, normal);
    return {across * sRow.x + down * sRow.y, across * tRow.x + down * tRow.y, {sRow.z, tRow.z}, false};
}

} // namespace q3kiln
