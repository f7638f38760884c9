#pragma once

#include "export/scene/scene.h"
#include "q3kiln/export/options.h"

namespace q3kiln {

/// The sRGB curves, for each channel, continued past 1.
Vec3 decoded(const Vec3& encoded);
Vec3 encoded(const Vec3& linear);

/// How stored light bytes become exported light. Quake multiplies encoded values, and a power curve distributes over
/// a product, so the bytes are taken as sRGB and a factor k on them becomes k^2.2 on linear light.
class LightEncoding {
public:
    LightEncoding(LightRange range, int overbrightBits);

    /// sRGB, clamped by hue.
    Rgba8 texel(const Vec3& stored) const;
    Gain texelGain() const;

    /// With no clamp, and no gain left to apply.
    Vec3 linear(const Vec3& stored) const;

    Rgba16 vertexColour(const Rgba8& stored) const;
    Gain vertexGain() const;

private:
    bool hdr_;
    int bits_;
    int headroom_; ///< how many of the bits are left to the gain
};

/// That of the PNG files, which LightRange::Hdr has as Overbright does.
LightEncoding pngEncoding(const ExportOptions& options);

/// What the engine's frame buffer would hold for white: 1, or 1/2 if it keeps room for overbright light.
float identityOf(const ExportOptions& options);

/// Opaque, and clamped to 1.
Rgba16 asVertexColour(const Vec3& linear);

} // namespace q3kiln
