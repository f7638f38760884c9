#pragma once

#include "bsp/shading/resolved_shader.h"

#include <optional>

namespace q3kiln {

struct FlatStages {
    Image base;
    std::optional<Image> glow;
};

/// Runs the stages with time stopped. Base x light + glow, blended as the likeness says, is then what they show in
/// front of a wall of usual brightness. Empty if the image of the shader's likeness is damaged.
std::optional<FlatStages> flattenStages(const shading::ResolvedShader& shader, const Assets& assets);

/// An opaque pixel from a colour of 0 to 1.
Rgba8 asPixel(const Vec3& colour);

} // namespace q3kiln
