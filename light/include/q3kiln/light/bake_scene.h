#pragma once

#include "q3kiln/core/diagnostics.h"
#include "q3kiln/core/image.h"
#include "q3kiln/core/indirect_light.h"
#include "q3kiln/light/triangle.h"

#include <memory>
#include <optional>
#include <vector>

// What light meets, as the baker takes it. Z is up, and a unit is about an inch: offsets, gaps and the sizes of details
// are chosen for that scale.

namespace q3kiln {

/// The shadow group of every mesh that names no other.
constexpr int kWorldShadows = 1;

/// Images repeat over a mesh's texture coordinates, and their colours run from 0 to 1.
struct BakeMaterial {
    FloatImage albedo{1, 1, Vec3{1}}; ///< a few texels across are enough
    FloatImage glow{1, 1, Vec3{1}};   ///< for MeshShape::Tint::Pattern

    /// For Opacity::Filter. Without an image, the texel is opaque white.
    std::shared_ptr<const Image> filter;
    bool alphaBlocks = false;
    bool colourTints = false;

    /// Where faint bounce is dropped, it is judged by pieces of at most this many units. 0: never drop it.
    float faintPieceSize = 256;
};

struct BakeVertex {
    Vec3 position{0};
    Vec3 normal{0, 0, 1}; ///< of unit length
    Vec2 st{0};
    /// For Sampling::Unwrapped and Sampling::Fixed.
    int chart = -1;
    Vec2 chartUv{0};
};

enum class Opacity {
    Opaque,
    Clear,
    Filter, ///< its material masks or colours the light that passes
    Sky,    ///< suns and domes shine in through it
};

/// Where a mesh's light is worked out.
enum class Sampling {
    None,
    Vertices,
    Projected, ///< at luxels, in charts that are projected along an axis
    Unwrapped, ///< at luxels, in the charts of its vertices, which are scaled, cut and placed as is needed
    Fixed,     ///< at the whole numbers of its vertices' chartUv, in one chart that must fit a page
    Borrowed,  ///< it shows the luxels of the mesh behind it or, with none there, the light at its vertices
};

/// What decides the light at a point besides its place and its normal. Meshes share luxels only if this is equal.
struct MeshSettings {
    int object = 0;        ///< meshes that can move apart must differ in it
    float sampleSize = 16; ///< units for each luxel
    float sampleOffset = 1;
    /// It takes the shadows of meshes that cast on this group. 0: none. Above 1: those on group 1 too.
    int shadowGroup = kWorldShadows;
    std::optional<Vec3> ambient; ///< in place of that of the lights
    bool twoSided = false;
    bool dirty = true;
    float reflectance = 1; ///< the share of its light that it sends back where it is white
    float diffuseBoost = 1;
    float brightness = 1; ///< a factor on its lightmap, but not on what it reflects
    float filterRadius = 0;
    std::optional<FloodLight> floodLight; ///< besides that of the lights
    std::optional<Vec3> floor;            ///< in place of that of the lights

    bool operator==(const MeshSettings&) const = default;
};

/// How a mesh's charts are found.
struct ChartSettings {
    /// Projected: the normal of a mesh that is flat, and the axis to project along wherever that can be.
    Vec3 planeNormal{0};
    std::optional<int> axis;

    /// Unwrapped: the instances of one layout have the same charts, and share one packing of them. -1: none.
    int layout = -1;
    /// Unwrapped and Borrowed: the meshes of one instance are treated as one. -1: the mesh is alone.
    int instance = -1;
    /// Unwrapped and Fixed: units of the world for each unit of a chartUv.
    float scale = 1;
};

struct BakeMesh {
    std::vector<BakeVertex> vertices;
    std::vector<int> indices; ///< triangles, counter-clockwise seen from the front
    int material = 0;

    Sampling sampling = Sampling::Projected;
    ChartSettings charts;
    MeshSettings settings;

    Opacity opacity = Opacity::Opaque;
    /// The shadow group that it casts on. 0: none. Above 0: group 1 too.
    int castShadows = kWorldShadows;
    bool castsDirect = true; ///< if not, only bounced light and dirt meet it
    /// Pairs of its triangles are the quads of a curved surface, whose edges only come near those of its neighbours.
    bool curved = false;
    bool alwaysSunlit = false; ///< suns reach its vertices whatever is in the way
    Location where;            ///< for messages

    bool hasLuxels() const {
        return sampling == Sampling::Projected || sampling == Sampling::Unwrapped || sampling == Sampling::Fixed;
    }
    int triangleCount() const { return static_cast<int>(indices.size() / 3); }
    const BakeVertex& corner(int triangle, int which) const { return vertices[indices[3 * triangle + which]]; }
    Triangle triangle(int index) const {
        return {corner(index, 0).position, corner(index, 1).position, corner(index, 2).position};
    }
};

/// What is known of a scene's space beyond its meshes. It keeps samples and lights out of walls, and saves rays.
/// By default all of space is open.
struct Interior {
    /// A binary partition of space, from split 0. Children come after their parents.
    struct Split {
        Plane plane;
        std::array<int, 2> children{}; ///< front, back; c < 0 is cell -c - 1
    };
    struct Cell {
        int cluster = 0; ///< -1: no light can be there
        std::vector<int> solids;
    };
    /// A convex body that no light can be in.
    struct Solid {
        Bounds bounds;
        std::vector<Plane> planes; ///< facing outward
    };

    std::vector<Split> splits;
    std::vector<Cell> cells{Cell{}};
    std::vector<Solid> solids;

    /// For each cluster a row of `rowBytes`, with a bit for each cluster that it may see. Empty if all may see all.
    std::vector<std::uint8_t> visibility;
    std::size_t rowBytes = 0;
    /// One such row, of the clusters that hold sky. Empty if the sky may be seen from anywhere.
    std::vector<std::uint8_t> skyClusters;

    /// They stop light where no mesh does, and reflect none.
    std::vector<Triangle> walls;
    bool voidIsSky = true; ///< whether a ray that meets nothing sees the sky
};

struct BakeScene {
    std::vector<BakeMaterial> materials;
    std::vector<BakeMesh> meshes;
    Interior interior;
    /// Convex volumes, as planes that face outward. If there are any, indirect light is coarser outside them.
    std::vector<std::vector<Plane>> importance;
    int volumeShadowGroup = kWorldShadows; ///< that of points in the open
};

} // namespace q3kiln
