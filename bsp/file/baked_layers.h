#pragma once

#include "q3kiln/bsp/level.h"
#include "q3kiln/core/diagnostics.h"

// What is baked beside the whole light. No Quake engine reads it, so a level keeps it among its extra lumps.

namespace q3kiln {

enum class LayerKind : std::uint8_t {
    Light,       ///< bytes as in a lightmap
    Occlusion,   ///< grey: 255 is open
    Direction,   ///< 127.5 (d + 1), in the map's axes
    PointShadow, ///< grey: 127.5 (1 + d / range), where d is the distance to a shadow's edge, negative in the shadow
    SunShadow,
};

/// Pages that share the coordinates of the steady lightmaps.
struct PageLayer {
    std::string name; ///< lower-case letters, digits and underscores
    LayerKind kind = LayerKind::Light;
    float range = 0; ///< of occlusion, in units; of a shadow, in luxels
    Vec3 source{0};  ///< of a shadow: where its light is, or the direction towards its sun
    std::vector<Image> pages;
    bool operator==(const PageLayer&) const = default;
};

/// Light as a function of a surface's normal, in lightmap bytes: the weights of harmonicsOf().
using Harmonics = std::array<Vec3, 9>;

/// The real spherical harmonics of bands 0 to 2 at a unit vector.
inline std::array<float, 9> harmonicsOf(const Vec3& d) {
    return {0.282095F,
            0.488603F * d.y,
            0.488603F * d.z,
            0.488603F * d.x,
            1.092548F * d.x * d.y,
            1.092548F * d.y * d.z,
            0.315392F * (3 * d.z * d.z - 1),
            1.092548F * d.x * d.z,
            0.546274F * (d.x * d.x - d.y * d.y)};
}

/// It may dip below zero on the far side from a strong light.
Vec3 lightFacing(const Harmonics& light, const Vec3& normal);

struct LightProbe {
    Vec3 position{0};
    Harmonics light{};
    /// From the probe to the nearest point of the plane of each wall around it; zero for none.
    std::array<Vec3, 6> walls{};
    bool operator==(const LightProbe&) const = default;
};

struct ProbeSet {
    std::string name; ///< as a layer's
    Vec3 reach{1};    ///< along each axis, a probe's weight falls to nothing over this distance
    float weight = 1;
    std::vector<LightProbe> probes;
    bool operator==(const ProbeSet&) const = default;
};

struct BakedLayers {
    /// Each has a page for each of Level::lightmaps. One that no steady light uses may be a single texel.
    std::vector<PageLayer> layers;
    std::vector<ProbeSet> probeSets;
};

/// Puts these in place of any that the level has. If they are empty, it is left with no lump for them.
/// The probes' light and walls are rounded to half floats.
void storeLayers(const BakedLayers& baked, Level& level);

/// The level's layers, in the order that its pages now have. Gives none, with a warning, if a later q3kiln wrote them
/// or the lightmap coordinates have changed since. Throws Error if they are damaged.
BakedLayers readLayers(const Level& level, Diagnostics& diagnostics);

} // namespace q3kiln
