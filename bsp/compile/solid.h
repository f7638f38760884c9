#pragma once

#include "bsp/compile/tables.h"
#include "q3kiln/bsp/assets/assets.h"
#include "q3kiln/bsp/map/map.h"
#include "q3kiln/core/winding.h"

#include <optional>

namespace q3kiln {

/// No coordinate of a map may be larger.
constexpr double kWorldLimit = 65536;

/// The contents that stop a player, a monster or a shot.
constexpr std::uint32_t kBlocking = contents::kSolid | contents::kPlayerClip | contents::kMonsterClip;

class Terrain;

/// Of a face that is drawn as a blend of a terrain.
struct Ground {
    const Terrain* terrain = nullptr;
    int top = 0;
    const Shader* written = nullptr; ///< the face's own, which is what players feel
};

struct Side {
    DPlane plane;
    Winding winding;
    const Shader* shader = nullptr;
    TextureProjection projection;
    /// The smallest convex part of `winding` that holds all of it that can be seen.
    Winding visible;
    bool takesMinLight = true;
    std::optional<Ground> ground;

    const Shader& felt() const { return ground ? *ground->written : *shader; }
};

/// What limits smoothing, besides BakeSettings::shadeAngle.
struct Smoothing {
    std::optional<float> concaveAngle;
    int group = 0;
};

/// A brush with a volume, where it stands in the world.
struct Solid {
    std::vector<Side> sides; ///< at least four, each with an area
    DBounds bounds;
    const Shader* content = nullptr; ///< the shader that says what fills it
    std::uint32_t allContents = 0;   ///< of all its faces, ORed
    bool detail = false;             ///< it does not shape the tree
    bool opaque = false;
    bool collides = true; ///< if false, it loses its blocking contents
    MapPlace place;
    BakeSettings bake;
    Smoothing smoothing;

    bool holds(std::uint32_t contentFlags) const { return (allContents & contentFlags) != 0; }
    bool seals() const { return opaque && !detail; }
    bool contains(const DVec3& point, double slack) const;
};

struct SolidResult {
    std::optional<Solid> solid;
    std::string warning; ///< what is wrong with the brush; empty if nothing is
};

/// `shaders` has one entry for each face.
SolidResult makeSolid(const MapBrush& brush, const std::vector<const Shader*>& shaders);

/// The brush behind a triangle of a model. There may be a million, so each is a Solid only while it is stored.
struct Clip {
    std::array<DPlane, 5> planes;
    const Shader* shader = nullptr;
};

/// The space behind `planes`, with no face to draw. Nothing if it has no volume.
std::optional<Solid> hiddenSolid(const std::vector<DPlane>& planes, const Shader& shader, const MapPlace& place);

/// A brush has the contents of the side for which this is highest.
int contentRank(std::uint32_t held);

} // namespace q3kiln
