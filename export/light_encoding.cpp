#include "q3kiln/export/light_encoding.h"

#include "q3kiln/bsp/level_queries.h"

#include <cmath>

namespace q3kiln {

Rgba8 LightEncoding::texel(const Rgba8& stored) const {
    return {shiftLight(Vec3(stored), shift) + 0.5F, 255};
}

Rgba16 LightEncoding::vertexColour(const Rgba8& stored) const {
    const Vec3 encoded = shiftLight(Vec3(stored), shift) / 255.0F;
    const Vec4 linear(srgbToLinear(encoded.r), srgbToLinear(encoded.g), srgbToLinear(encoded.b), 1);
    return glm::min(linear, 1.0F) * 65535.0F + 0.5F;
}

LightEncoding lightEncodingOf(LightRange range, int overbrightBits) {
    // With no overbright bits, no light passes the texture's brightness, so there is nothing to keep room for.
    const int headroom = range == LightRange::Overbright && overbrightBits > 0 ? 1 : 0;
    return {.shift = overbrightBits - headroom, .gain = std::pow(2.0, 2.2 * headroom)};
}

} // namespace q3kiln
