#pragma once

#include "q3kiln/core/harmonics.h"
#include "q3kiln/core/image.h"

#include <string>
#include <vector>

// What is baked beside the whole light.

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
    /// Of light that comes straight from the baker: the pages before they were clamped and rounded.
    std::vector<FloatImage> unclamped;
    bool operator==(const PageLayer&) const = default;
};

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

} // namespace q3kiln
