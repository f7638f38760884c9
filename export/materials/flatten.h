#pragma once

#include "bsp/shading/resolved_shader.h"

#include <optional>

namespace q3kiln {

struct FlatStages {
    Image base;
    std::optional<Image> glow;
};

/// Runs the stages with time stopped, over black. Base x light + glow is then what they show. Empty if the image of
/// the shader's likeness is damaged.
std::optional<FlatStages> flattenStages(const shading::ResolvedShader& shader, const Assets& assets);

/// An opaque pixel from a colour of 0 to 1.
Rgba8 asPixel(const Vec3& colour);

} // namespace q3kiln
