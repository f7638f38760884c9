#include "export/light/encoding.h"

#include "bsp/level/level_queries.h"

#include <algorithm>
#include <cmath>

namespace q3kiln {

Vec3 decoded(const Vec3& encoded) {
    return {srgbToLinear(encoded.r), srgbToLinear(encoded.g), srgbToLinear(encoded.b)};
}

Vec3 encoded(const Vec3& linear) {
    return {linearToSrgb(linear.r), linearToSrgb(linear.g), linearToSrgb(linear.b)};
}

// With no overbright bits, no light passes the texture's brightness, so there is nothing to keep room for.
LightEncoding::LightEncoding(LightRange range, int overbrightBits)
    : hdr_(range == LightRange::Hdr), bits_(overbrightBits),
      headroom_(hdr_ ? bits_ : std::min(bits_, range == LightRange::Overbright ? 1 : 0)) {}

Rgba8 LightEncoding::texel(const Vec3& stored) const {
    return {shiftLight(stored, bits_ - headroom_) + 0.5F, 255};
}

Gain LightEncoding::texelGain() const {
    return {.linear = std::pow(2.0, 2.2 * headroom_), .display = std::ldexp(1.0, headroom_)};
}

Vec3 LightEncoding::linear(const Vec3& stored) const {
    return decoded(stored * std::ldexp(1.0F, bits_) / 255.0F);
}

Rgba16 LightEncoding::vertexColour(const Rgba8& stored) const {
    return asVertexColour(hdr_ ? linear(Vec3(stored)) / static_cast<float>(vertexGain().linear)
                               : decoded(shiftLight(Vec3(stored), bits_ - headroom_) / 255.0F));
}

Gain LightEncoding::vertexGain() const {
    return hdr_ ? Gain{.linear = srgbToLinear(std::ldexp(1.0F, bits_))} : texelGain();
}

LightEncoding pngEncoding(const ExportOptions& options) {
    return {options.range == LightRange::Hdr ? LightRange::Overbright : options.range, options.overbrightBits};
}

float identityOf(const ExportOptions& options) {
    return static_cast<float>(1 / pngEncoding(options).texelGain().display);
}

Rgba16 asVertexColour(const Vec3& linear) {
    return glm::min(Vec4(linear, 1), 1.0F) * 65535.0F + 0.5F;
}

} // namespace q3kiln
