#pragma once

#include <optional>

namespace q3kiln {

/// How much noise to accept. It never changes brightness.
enum class Quality { Draft, Normal, Final, Reference };

/// Ambient occlusion that darkens the light itself.
struct DirtOptions {
    float depth = 128;
    float scale = 1;
    float gain = 1;
    /// A point that is this closed in counts as wholly so.
    float full = 1;
    float onDirect = 1;
    float onIndirect = 1; ///< bounce, ambient light and floodlight
    float onGrid = 0;     ///< a factor on the last two, in the lightgrid
    bool operator==(const DirtOptions&) const = default;
};

/// How points in the open take light.
struct VolumeOptions {
    bool bounce = true;
    /// The share of a ray that counts as directed: where it comes from the main direction, and at a right angle to it.
    float directionality = 1;
    float ambientDirectionality = 0;
    bool operator==(const VolumeOptions&) const = default;
};

/// How the baker works. LightOptions has these too, and what is particular to a level.
struct BakeOptions {
    Quality quality = Quality::Normal;
    /// Samples along each side of a luxel at the edge of a shadow. Unset: as the quality says.
    std::optional<int> supersampling;
    /// Blur direct light over neighbouring luxels.
    bool filter = false;

    int bounces = 8;
    float bounceScale = 1;
    float bounceColourRatio = 1; ///< 0 makes every surface reflect grey
    /// Like bounceScale, but no surface then reflects more than it gets.
    float diffuseBoost = 1;
    /// Multiplies the distances over which indirect light is resolved.
    float levelScale = 1;
    bool bounceOnly = false;
    /// Drop the bounce of a piece of surface where it would give under one level: see BakeMaterial.
    bool dropFaintBounce = false;
    std::optional<DirtOptions> dirt;
    VolumeOptions volume;

    bool operator==(const BakeOptions&) const = default;
};

} // namespace q3kiln
