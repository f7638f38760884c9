#pragma once

#include "q3kiln/bsp/source_options.h"
#include "q3kiln/light/bake_options.h"

#include <array>
#include <optional>

namespace q3kiln {

/// From summed light to bytes, in the order of the fields.
struct ToneOptions {
    float contrast = 0;
    float gamma = 1;
    float exposure = 0;
    float saturation = 1;
    float compensate = 1;
    float brightness = 1; ///< lightmaps only
    bool srgb = false;
    bool operator==(const ToneOptions&) const = default;
};

struct GridOptions {
    bool enabled = true;
    bool bounce = true;
    float scale = 1;
    float ambientScale = 1;
    float directionality = 1;
    float ambientDirectionality = 0;
    bool operator==(const GridOptions&) const = default;
};

/// What is baked beside the whole light: see docs/layers.md.
struct LayerOptions {
    bool direct = false;
    bool indirect = false;
    bool occlusion = false;
    bool direction = false;
    float occlusionDistance = 128;
    /// 0 gives the surface's normal, 1 the light's direction, and more leans further.
    float directionStrength = 1;
    /// The names of lights, with commas between them and a NUL after. Options travel between ranks as plain bytes.
    std::array<char, 256> shadowMaps{};
    bool probes = false;
    float probeSpacing = 32; ///< above floors
    bool operator==(const LayerOptions&) const = default;
};

enum class Deluxe { Off, WorldSpace, TangentSpace };

/// What a bake shows in place of light: see docs/costs.md. Unused keeps the light, and marks the texels around it.
enum class DebugLight { Off, Albedo, Occlusion, Density, Errors, Charts, Unused };

struct LightOptions {
    Quality quality = Quality::Normal;
    /// Units a luxel, in place of the size that the level was compiled with.
    std::optional<float> sampleSize;
    float sampleScale = 1;
    int pageSize = 128;
    /// Texels around each chart that repeat its border, for engines that mipmap lightmaps. Bilinear lookups need none.
    int chartPadding = 0;
    /// Give a face that is larger than a page coarser luxels, as q3map2 does, in place of cutting it.
    bool coarsenLargeFaces = false;
    /// Make lookups agree along smooth edges between charts.
    bool stitch = true;
    /// Samples along each side of a luxel at the edge of a shadow. Unset: as the quality says.
    std::optional<int> supersampling;
    /// Blur direct light over neighbouring luxels.
    bool filter = false;
    /// Smooth normals that differ by less than this many degrees, on top of what the level stores.
    float shadeAngle = 0;

    bool shadows = true;
    bool patchShadows = true;
    /// Drop light that one piece of a glowing surface gives below one level, which is the look of q3map2's -fast.
    bool dropFaintDirect = false;
    bool dropFaintBounce = false;
    bool dropFaintInGrid = false;

    int bounces = 8;
    float bounceScale = 1;
    float bounceColourRatio = 1;
    /// Like bounceScale, but no surface then reflects more than it gets.
    float diffuseBoost = 1;
    /// Multiplies the distances over which indirect light is resolved.
    float levelScale = 1;
    bool bounceOnly = false;
    std::optional<DirtOptions> dirt;
    /// Floodlight with default settings, if the level asks for none.
    bool floodLight = false;

    bool lightmaps = true;
    /// A surface whose vertex colours are within this many levels of its lightmap is vertex-lit. 0: never.
    float vertexTolerance = 0;
    float vertexScale = 1;
    Deluxe deluxe = Deluxe::Off;

    SourceOptions sources;
    GridOptions grid;
    LayerOptions layers;
    ToneOptions tone;

    DebugLight debug = DebugLight::Off;
    /// Measure where the time goes, which changes no light.
    bool timed = false;

    bool replacesLight() const { return debug != DebugLight::Off && debug != DebugLight::Unused; }
    bool operator==(const LightOptions&) const = default;
};

} // namespace q3kiln
