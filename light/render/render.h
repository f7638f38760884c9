#pragma once

#include "bsp/level/camera.h"
#include "q3kiln/bsp/assets/assets.h"
#include "q3kiln/bsp/level.h"
#include "q3kiln/core/image.h"

#include <optional>

namespace q3kiln {

enum class RenderMode { Lit, LightOnly, TexturesOnly };

struct RenderOptions {
    /// Unset: a player's eye at the first spawn point or, with none, a view that shows the level.
    std::optional<Camera> camera;
    float fieldOfView = 90; ///< horizontal, in degrees
    int width = 1280;
    int height = 800;
    int samples = 2; ///< along each side of a pixel
    RenderMode mode = RenderMode::Lit;
    /// Whether light may brighten a texture, up to twice.
    bool overbright = false;
    /// Seconds since the level began. Unset: a still picture, with every light on and every wave at its mean.
    std::optional<float> time;
};

/// A picture of the level with its stored light, as the engine shows it.
Image renderLevel(const Level& level, const Assets& assets, const RenderOptions& options);

} // namespace q3kiln
