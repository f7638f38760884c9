#pragma once

#include "light/baker/scene/traced_scene.h"
#include "q3kiln/core/lights.h"

namespace q3kiln {

// The lights as rays take them: moved into the open, cut into pieces and given their points.

/// Lights with equal channels are summed together.
struct Channel {
    int style = 0;
    float filterRadius = 0; ///< in units
    IndirectLight indirect;
    SourceDirt dirt;
    Mixing mixing = Mixing::Add;
    auto operator<=>(const Channel&) const = default;
};

/// Shadow rays go to this many points of a small piece of a glowing surface at most.
constexpr int kEmitterPoints = 32;

/// A flat, convex piece of a glowing surface.
struct Emitter {
    std::array<Vec3, 4> corners{}; ///< counter-clockwise from the front; a triangle repeats its last
    Vec3 normal{0, 0, 1};
    float area = 0;
    float radius = 0;
    bool twoSided = false;
    bool operator==(const Emitter&) const = default;
};

/// A large piece may show through a window that a few rays would miss, so it gets this many times the points and rays.
inline int raysFactor(const Emitter& piece) {
    return piece.radius < 48 ? 1 : piece.radius < 128 ? 2 : 8;
}

/// A point light, or a piece of a glowing mesh.
struct Lamp {
    Vec3 position{0};
    Vec3 colour{1};
    /// Of a point light, what it gives one unit away; of an emitter, what it gives if it fills the view.
    float strength = 0;
    float cutoff = 0; ///< it gives nothing where it would give no more than this
    float volumeCutoff = 0;
    Channel channel;
    bool lightsSurfaces = true;
    bool lightsVolume = true;
    Falloff falloff;
    Cone cone;
    std::optional<Emitter> emitter;
    Penumbra penumbra;
    /// Open points just in front of an emitter, or on the sphere of a light that has a radius, evenly spread however
    /// many of the first are taken.
    std::vector<Vec3> points;
    std::vector<int> clusters;
    std::optional<Slide> slide;
    bool operator==(const Lamp&) const = default;
};

struct Sun {
    Vec3 direction{0, 0, 1}; ///< towards it
    Vec3 colour{0};          ///< times its strength
    int sky = kAnySky;
    Incidence incidence;
    Channel channel;
    bool lightsSurfaces = true;
    bool lightsVolume = true;
    Penumbra penumbra;
    bool operator==(const Sun&) const = default;
};

struct Dome {
    DomeShape shape;
    Vec3 colour{1}; ///< times its strength
    Incidence incidence;
    Channel channel;
    bool lightsSurfaces = true;
    bool lightsVolume = true;

    Vec3 towards(const Vec3& direction) const { return shape.towards(direction) * colour; }
};

struct Sources {
    std::vector<Lamp> lamps;
    std::vector<Sun> suns;
    std::vector<Dome> domes;
    Vec3 ambient{0};
    std::optional<FloodLight> floodLight;
    Vec3 floor{0};
    SourceDirt floorDirt;
    BounceLaw bounce;

    Vec3 ambientOn(const MeshSettings& settings) const { return settings.ambient.value_or(ambient); }
};

/// A lamp with all of the light but its shape.
Lamp lampOf(const LightSource& light);

/// The lamps that the glowing meshes are cut into. Most of the work of placing sources is here.
std::vector<Lamp> placeGlows(const Lights& lights, const TracedScene& scene);

/// The points, suns and domes, and then what placeGlows gave. Warns of lights that are buried.
Sources placeSources(const Lights& lights, std::vector<Lamp> glows, const TracedScene& scene, Diagnostics& diagnostics);

/// Notes the clusters that a lamp shines from.
void findClusters(Lamp& lamp, const Solids& solids);

/// That many suns which together give the light of a dome, closer together where it is brighter. Every fourth of them
/// make an even spread too.
std::vector<Sun> sunsOfDome(const Dome& dome, int count);

} // namespace q3kiln
