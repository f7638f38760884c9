#pragma once

#include "q3kiln/core/diagnostics.h"
#include "q3kiln/core/falloff.h"
#include "q3kiln/core/image.h"
#include "q3kiln/core/indirect_light.h"

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

// The one model of light. Readers turn a map's entities and shaders into it, and the baker and the export take it.
// Light is counted in levels: 64 shows a texture unchanged, and a step of 1 can just be seen.

namespace q3kiln {

/// In place of the number of a sky's material: every sky lets the light in.
constexpr int kAnySky = -1;

/// An image that a point light throws, as a projector does. It multiplies the light, and outside it there is none.
struct Slide {
    std::shared_ptr<const FloatImage> image;
    Vec3 forward{1, 0, 0}; ///< of unit length
    /// One unit along `forward`, these run from the middle of the image to its edges.
    Vec3 right{0, -1, 0};
    Vec3 up{0, 0, 1};
    bool operator==(const Slide&) const = default;
};

/// Its strength is what it gives one unit away.
struct PointShape {
    Vec3 position{0};
    Cone cone;
    std::optional<Slide> slide;
    bool operator==(const PointShape&) const = default;
};

/// Its strength is what it gives a surface that faces it.
struct SunShape {
    Vec3 direction{0, 0, 1}; ///< towards it
    int sky = kAnySky;
    bool operator==(const SunShape&) const = default;
};

/// A colour that changes smoothly with direction: a quadratic in its components, which holds nearly all of a
/// cosine-weighted mean (Ramamoorthi and Hanrahan, 2001).
struct DomeColour {
    static constexpr int kTerms = 10;
    std::array<Vec4, kTerms> weights{Vec4{1}}; ///< the colour is rgb / a

    static std::array<float, kTerms> termsOf(const Vec3& d) {
        return {1, d.x, d.y, d.z, d.x * d.x, d.y * d.y, d.z * d.z, d.x * d.y, d.y * d.z, d.z * d.x};
    }
    Vec3 towards(const Vec3& direction) const {
        const std::array<float, kTerms> terms = termsOf(direction);
        Vec4 colour{0};
        for (int term = 0; term < kTerms; ++term)
            colour += weights[term] * terms[term];
        return glm::max(Vec3(colour), 0.0F) / glm::max(colour.a, 1e-3F);
    }
    bool operator==(const DomeColour&) const = default;
};

/// The light of the sky, from all round. Its strength multiplies its bands.
struct DomeShape {
    static constexpr int kBands = 128;
    /// By the Z of the direction, from -1 to 1: what a surface would get if it saw this all round.
    std::array<float, kBands> bands{};
    DomeColour colour;
    int sky = kAnySky;

    Vec3 towards(const Vec3& direction) const {
        const int band = glm::clamp(static_cast<int>((direction.z + 1) * (kBands / 2.0F)), 0, kBands - 1);
        return bands[band] * colour.towards(direction);
    }
    bool operator==(const DomeShape&) const = default;
};

/// A mesh that glows. Its strength is what it gives where it fills the view. Of the falloff, only the range counts.
struct MeshShape {
    /// What the material does to the light's colour.
    enum class Tint {
        None,
        Hue,     ///< the mean of its albedo, at full brightness
        Pattern, ///< its glow image, point by point
    };
    int mesh = 0;
    Tint tint = Tint::None;
    float patternSize = 16;       ///< the least detail of a pattern, in units
    float pieceSize = 999;        ///< it is cut into pieces of at most this many units
    float leastPieceArea = 1e-6F; ///< a smaller piece gives no light
    bool twoSided = false;
    /// A sprite turns to every viewer, so it shines as a point at its middle, with that strength and falloff.
    bool sprite = false;
    /// A copy with this share of the strength stands in front of it and lights the wall around it.
    float backsplash = 0;
    float backsplashDistance = 23;
    /// For a law other than Lambert's. If set, each piece shines as a point just in front of its middle, with the whole
    /// falloff, the strength for each unit of its area, and this cone around its normal.
    std::optional<Cone> pointCone;
    bool operator==(const MeshShape&) const = default;
};

/// How soft a source's shadows are.
struct Penumbra {
    /// The source's radius: in units, or for a sun, at a distance of one. 0 for a hard shadow.
    float radius = 0;
    float exponent = 1; ///< on the share of the source that shows
    bool operator==(const Penumbra&) const = default;
};

/// Copies that share the light of a point or a sun, each with a hard shadow.
struct Jitter {
    float radius = 0; ///< half the side of a cube; for a sun, of a disc in degrees
    int copies = 1;
    bool operator==(const Jitter&) const = default;
};

/// How a light takes the dirt of a bake that has some. What is unset is as the bake has it for direct light.
struct SourceDirt {
    std::optional<float> strength; ///< from 0, for none, to 1
    std::optional<float> scale;
    std::optional<float> gain;
    auto operator<=>(const SourceDirt&) const = default;
};

/// How a point or a sun joins the other light on a surface, in this order. Only the first kind bounces. At a point in
/// the open, all are added.
enum class Mixing {
    Add,
    Floor,   ///< it raises what is darker to its own level
    AddLast, ///< so one that subtracts can go below a floor
};

struct LightSource {
    std::variant<PointShape, SunShape, DomeShape, MeshShape> shape;
    Vec3 colour{1}; ///< negative for a light that subtracts
    float strength = 1;
    Falloff falloff; ///< suns and domes take only its incidence
    Penumbra penumbra;
    Jitter jitter;

    /// The light of each style is summed apart, so that a game can switch it. 0 is steady.
    int style = 0;
    IndirectLight indirect;
    float filterRadius = 0; ///< its shadows are blurred over this many units

    /// A point, or one piece of a mesh, gives nothing where it would give no more than this.
    float surfaceCutoff = 0;
    float volumeCutoff = 0; ///< the same at points in the open, such as those of a lightgrid
    bool lightsSurfaces = true;
    bool lightsVolume = true;
    bool baked = true; ///< if not, it is only there to be exported or to cast a shadow map

    std::string name;
    /// Set if it asks for a shadow map: the name of that, or empty to use its own.
    std::optional<std::string> shadowMap;
    int entity = -1; ///< its number among the light entities of its map, if it is one
    Location where;

    SourceDirt dirt;
    Mixing mixing = Mixing::Add;
};

/// Where bounce departs from Lambert's law.
struct BounceLaw {
    /// A nearer surface gives only what it would from this far.
    float nearest = 0;
    /// The albedo of a surface whose colour is not used, in place of its own mean.
    std::optional<float> grey;
    bool operator==(const BounceLaw&) const = default;
};

struct Lights {
    std::vector<LightSource> sources;
    Vec3 ambient{0};
    std::optional<FloodLight> floodLight;
    /// Steady light on surfaces is raised to this, as by Mixing::Floor.
    Vec3 floor{0};
    SourceDirt floorDirt;
    BounceLaw bounce;
};

/// The unit vector at an azimuth from +X towards +Y and an elevation, in radians.
inline Vec3 directionOf(double azimuth, double elevation) {
    return {std::cos(azimuth) * std::cos(elevation), std::sin(azimuth) * std::cos(elevation), std::sin(elevation)};
}

/// Divided by its largest channel, so that 0 to 1 and 0 to 255 mean the same. Black is white.
inline Vec3 normalisedColour(const Vec3& colour) {
    return largest(colour) > 0 ? colour / largest(colour) : Vec3{1};
}

} // namespace q3kiln
