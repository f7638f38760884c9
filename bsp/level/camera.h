#pragma once

#include "q3kiln/bsp/level.h"

namespace q3kiln {

struct Camera {
    Vec3 position{0};
    float yaw = 0;   ///< degrees from +X towards +Y
    float pitch = 0; ///< degrees below the horizon
};

struct CameraAxes {
    Vec3 forward;
    Vec3 right;
    Vec3 up;
};
CameraAxes axesOf(const Camera& camera);

/// A player's eye at the first spawn point. With none, a view from above that just holds the level, whose near walls
/// face away and so hide nothing. `halfView` is the tangent of half the field of view, across and up.
Camera defaultCamera(const Level& level, const Vec2& halfView);

/// Whether the class is named as games and engine projects name the place where a player starts.
bool isPlayerStart(const Entity& entity);

} // namespace q3kiln
