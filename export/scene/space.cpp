#include "export/scene/space.h"

#include "q3kiln/core/diagnostics.h"

#include <fmt/core.h>
#include <glm/gtc/quaternion.hpp>

#include <cmath>

namespace q3kiln {
namespace {

constexpr DVec3 kRight{1, 0, 0};
constexpr DVec3 kUp{0, 1, 0};

glm::dquat turn(const DVec3& axis, double degrees) {
    return glm::angleAxis(std::fmod(degrees, 360) * kRadiansPerDegree, axis);
}

Vec4 components(const glm::dquat& rotation) {
    const glm::dquat unit = glm::normalize(rotation);
    return glm::clamp(Vec4(unit.x, unit.y, unit.z, unit.w), -1.0F, 1.0F);
}

glm::dquat quaternion(const Vec4& rotation) {
    return {rotation.w, DVec3(rotation)};
}

/// Pitch, yaw and roll. An `angle` of -1 is straight up, and -2 straight down.
DVec3 anglesOf(const Entity& entity) {
    const double angle = entity.number({"angle"}).value_or(0);
    const DVec3 plain = angle == -1 ? DVec3(-90, 0, 0) : angle == -2 ? DVec3(90, 0, 0) : DVec3(0, angle, 0);
    return entity.vector({"angles"}).value_or(plain);
}

} // namespace

Vec3 inMetres(const DVec3& point, double metresPerUnit) {
    const Vec3 metres(point * metresPerUnit);
    if (!std::isfinite(largest(glm::abs(metres))))
        throw Error(fmt::format("the point ({:g} {:g} {:g}) is too far away to export: mend its brush or entity",
                                point.x, point.y, point.z));
    return yUp(metres);
}

Vec4 rotationOf(const Entity& entity) {
    const DVec3 angles = anglesOf(entity);
    return components(turn(kUp, angles[1]) * turn(yUp(DVec3(0, 1, 0)), angles[0]) * turn(kRight, angles[2]));
}

Vec4 rotationOf(const Camera& camera) {
    return components(turn(kUp, camera.yaw - 90.0) * turn(kRight, -camera.pitch));
}

Vec4 lookingAlong(const Vec3& direction) {
    const Vec3 unit = unitOr(direction, Vec3(0, 0, -1));
    const auto degrees = [](float y, float x) { return static_cast<float>(std::atan2(y, x) / kRadiansPerDegree); };
    return rotationOf(Camera{.yaw = degrees(unit.y, unit.x), .pitch = degrees(-unit.z, glm::length(Vec2(unit)))});
}

Vec4 facingMinusZ(const Vec4& rotation) {
    return components(quaternion(rotation) * turn(kUp, -90));
}

Vec4 relativeTo(const Vec4& parent, const Vec4& rotation) {
    return components(glm::conjugate(quaternion(parent)) * quaternion(rotation));
}

} // namespace q3kiln
