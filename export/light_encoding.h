#pragma once

#include "q3kiln/export/export.h"
#include "q3kiln/export/scene.h"

namespace q3kiln {

/// How stored light bytes become exported light. Quake multiplies encoded values, and a power curve distributes over
/// a product, so the bytes are taken as sRGB and a factor k on them becomes k^2.2 on linear light.
struct LightEncoding {
    int shift = 2;   ///< stored bytes are multiplied by 2^shift, and clamped by hue
    double gain = 1; ///< the rest of the factor, left to the material

    /// sRGB, for a lightmap.
    Rgba8 texel(const Rgba8& stored) const;
    /// Linear and opaque, for a vertex.
    Rgba16 vertexColour(const Rgba8& stored) const;
};

LightEncoding lightEncodingOf(LightRange range, int overbrightBits);

} // namespace q3kiln
