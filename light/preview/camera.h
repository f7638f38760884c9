#pragma once

#include "q3kiln/light/render.h"

namespace q3kiln::preview {

struct CameraAxes {
    Vec3 forward;
    Vec3 right;
    Vec3 up;
};
CameraAxes axesOf(const Camera& camera);

/// Whether the space around the level is shut off from its inside.
bool isSealed(const Level& level);

/// A player's eye at the first spawn point. With none, the roomiest place in a sealed level, or else a view from above
/// that just holds all of it. `halfView` is the tangent of half the field of view, across and up.
Camera defaultCamera(const Level& level, const Vec2& halfView);

} // namespace q3kiln::preview
