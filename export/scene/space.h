#pragma once

#include "bsp/level/camera.h"
#include "q3kiln/bsp/entity.h"
#include "q3kiln/core/math.h"

// From the map's space to glTF's. Rotations are unit quaternions (x, y, z, w).

namespace q3kiln {

/// Quake's Z-up space is right-handed too, so this is a rotation and triangles keep their winding.
template <class T>
glm::vec<3, T> yUp(const glm::vec<3, T>& v) {
    return {v.x, v.z, 0 - v.y};
}

inline Vec3 zUp(const Vec3& v) {
    return {v.x, 0 - v.z, v.y};
}

/// An entity's origin may be any number. This keeps it where sums and squares stay finite.
inline DVec3 withinReach(const DVec3& origin) {
    return glm::clamp(origin, -1e9, 1e9);
}

/// Throws Error if a float cannot hold the result.
Vec3 inMetres(const DVec3& point, double metresPerUnit);

/// Turns +X to where a point entity faces.
Vec4 rotationOf(const Entity& entity);

/// These turn -Z along the view, as glTF's cameras and lights need. `direction` is in the map's space.
Vec4 rotationOf(const Camera& camera);
Vec4 lookingAlong(const Vec3& direction);

/// For a node whose -Z is to face where `rotation` turns +X, as Godot has it.
Vec4 facingMinusZ(const Vec4& rotation);

/// What a child of `parent` needs to end up with `rotation`.
Vec4 relativeTo(const Vec4& parent, const Vec4& rotation);

} // namespace q3kiln
