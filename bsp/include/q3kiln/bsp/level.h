#pragma once

#include "q3kiln/bsp/entity.h"
#include "q3kiln/core/image.h"
#include "q3kiln/core/math.h"

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace q3kiln {

/// A surface has up to four slots, each for the light of one style. Slot 0 holds the steady light.
constexpr int kStyleSlots = 4;
constexpr int kLightLayers = kStyleSlots; ///< its name in release 0.1
constexpr std::uint8_t kNoStyle = 255;
using LightStyles = std::array<std::uint8_t, kStyleSlots>;
constexpr LightStyles kSteadyLightOnly{0, kNoStyle, kNoStyle, kNoStyle};
constexpr int kNoLightmap = -1;

struct LevelShader {
    std::string name; ///< with "textures/", without an extension
    std::uint32_t surfaceFlags = 0;
    std::uint32_t contents = 0;
    bool operator==(const LevelShader&) const = default;
};

struct Node {
    int plane = 0;
    std::array<int, 2> children{}; ///< front, back; c < 0 is leaf -c - 1
    BasicBounds<int> bounds;
    bool operator==(const Node&) const = default;
};

struct Leaf {
    int cluster = -1; ///< -1: solid, or outside the level
    int area = -1;
    BasicBounds<int> bounds;
    std::vector<int> surfaces;
    std::vector<int> brushes;
    bool operator==(const Leaf&) const = default;
};

/// Model 0 is the world. The others are stored relative to the `origin` of the entity whose `model` is "*n".
struct Model {
    Bounds bounds;
    int firstSurface = 0;
    int surfaceCount = 0;
    int firstBrush = 0;
    int brushCount = 0;
    bool operator==(const Model&) const = default;
};

struct BrushSide {
    int plane = 0; ///< facing outward
    int shader = 0;
    bool operator==(const BrushSide&) const = default;
};

/// Where in the map a thing came from. For a surface that is one of its brushes, if several were merged.
struct MapPlace {
    int entity = -1;
    int brush = -1;
    int line = 0;
    int group = -1; ///< into LevelSource::groups
    bool operator==(const MapPlace&) const = default;
};

struct Brush {
    std::vector<BrushSide> sides; ///< the first six are -X +X -Y +Y -Z +Z
    int shader = 0;               ///< gives the contents
    MapPlace place;
    bool operator==(const Brush&) const = default;
};

struct Fog {
    std::string shader;
    int brush = -1;
    int visibleSide = -1;
    bool operator==(const Fog&) const = default;
};

/// A place in a chart that the compiler has laid flat.
struct ChartPoint {
    int chart = -1; ///< -1: none
    Vec2 uv{0};     ///< in units of the world, or of a model
    bool operator==(const ChartPoint&) const = default;
};

struct Vertex {
    Vec3 position{0};
    Vec3 normal{0, 0, 1};
    Vec2 st{0};
    std::array<Vec2, kStyleSlots> lightmapUv{};
    std::array<Rgba8, kStyleSlots> colour{Rgba8{255}, Rgba8{0}, Rgba8{0}, Rgba8{0}};
    ChartPoint unwrapped;
    bool operator==(const Vertex&) const = default;
};

/// Where a surface's lightmap coordinates come from.
struct Charting {
    enum class Method {
        Project, ///< along an axis of the world
        Unwrap,
        Keep,   ///< unwrapped as a model's own UVs are
        Borrow, ///< those of the surface behind it
    };
    Method method = Method::Project;
    float stretch = 1.25F; ///< the factor by which unwrapping may change a length
    int layout = -1;       ///< equal for the instances of one model, whose charts are the same
    int instance = -1;     ///< with the layout, it says whose chart a ChartPoint names
    float scale = 1;       ///< units of the world for each unit of a ChartPoint

    bool unwraps() const { return method == Method::Unwrap || method == Method::Keep; }
    bool operator==(const Charting&) const = default;
};

/// How the map asks for a surface to be lit. Entity keys, shader directives and options are already combined.
struct BakeSettings {
    /// Units a luxel are (sampleSize, or else the level's default) times sampleScale.
    std::optional<float> sampleSize;
    float sampleScale = 1;
    int castShadows = 1;
    int receiveShadows = 1;
    /// Its entity's own ambient light, in place of the world's.
    std::optional<Vec3> ambient;
    /// The smoothing angle in degrees that its normals were made with.
    float shadeAngle = 0;
    /// False for a surface that must stay vertex-lit, whatever its type allows.
    bool lightmapped = true;
    float diffuseBoost = 1;
    float lightBoost = 1; ///< a factor on its glow
    bool dirty = true;
    Charting charting;
    /// Its entity's own floor on light, in place of the world's.
    std::optional<Vec3> minLight;
    bool operator==(const BakeSettings&) const = default;
};

enum class SurfaceType {
    Planar = 1, ///< triangles that may be lightmapped; flat only if `normal` is not zero
    Patch = 2,  ///< a grid of biquadratic Bezier control points
    Soup = 3,   ///< triangles that are always vertex-lit
    Flare = 4,
};

struct Surface {
    SurfaceType type = SurfaceType::Planar;
    int shader = 0;
    int fog = -1;
    std::vector<Vertex> vertices; ///< of a patch: row * patchSize.x + column
    /// Triangles, counter-clockwise seen from the front. Files hold them clockwise.
    std::vector<int> indices;
    IVec2 patchSize{0};
    Bounds patchGroupBounds{Vec3{0}, Vec3{0}}; ///< patches with equal boxes change detail together
    Vec3 normal{0};                            ///< of a flat surface or a flare
    Vec3 flareOrigin{0};
    Vec3 flareColour{0};
    /// For each style slot, an index into Level::lightmaps.
    std::array<int, kStyleSlots> lightmap{kNoLightmap, kNoLightmap, kNoLightmap, kNoLightmap};
    LightStyles styles = kSteadyLightOnly;
    BakeSettings bake;
    MapPlace place;
    /// Of Enemy Territory's foliage, which is a Soup of equal copies of one mesh, end to end: where each stands.
    std::vector<Vec3> foliageOrigins;
    bool operator==(const Surface&) const = default;
};

struct GridPoint {
    std::array<Rgb8, kStyleSlots> ambient{};
    std::array<Rgb8, kStyleSlots> directed{};
    LightStyles styles = kSteadyLightOnly;
    std::uint8_t polar = 0;
    std::uint8_t azimuth = 0;
    bool operator==(const GridPoint&) const = default;
};

/// Which cluster may see which. With no clusters, everything is visible.
struct Visibility {
    int clusters = 0;
    int rowBytes = 0;
    std::vector<std::uint8_t> bits;

    bool sees(int from, int to) const {
        return clusters == 0 || ((bits[static_cast<std::size_t>(from) * rowBytes + to / 8] >> (to % 8)) & 1) != 0;
    }
    bool operator==(const Visibility&) const = default;
};

/// A TrenchBroom layer or group.
struct Group {
    std::string name;
    bool isLayer = false;
    int parent = -1; ///< an earlier group
    bool operator==(const Group&) const = default;
};

/// An entity that the game does not get, but lighting needs.
struct SourceEntity {
    Entity keys;
    MapPlace place;
    bool operator==(const SourceEntity&) const = default;
};

/// What a level keeps of its map, so that it can be lit again without it.
struct LevelSource {
    std::string mapName; ///< the file's name, without folders
    /// Every light, even if Level::entities has it too. Their targets are in Level::entities.
    std::vector<SourceEntity> lights;
    std::vector<Group> groups;
    std::vector<MapPlace> entityPlaces; ///< one for each of Level::entities
    float sampleSize = 16;
    float minSampleSize = 1;
    /// In a level that is not sealed, the void counts as sky.
    bool sealed = true;
    /// The brushes of every func_importance, as planes that face outward.
    std::vector<std::vector<Plane>> importance;
    bool operator==(const LevelSource&) const = default;
};

/// A lump after the standard ones that another tool wrote.
struct ExtraLump {
    std::string name;
    std::string bytes;
    bool operator==(const ExtraLump&) const = default;
};

enum class BspFormat { Ibsp46, Ibsp47, Rbsp, Fbsp };

/// A BSP in memory, whatever dialect it came from.
///
/// Every index is in range, every number is finite, the nodes form a tree from node 0, and there is a worldspawn, a
/// node and a model. Whoever makes a Level sees to that, so no one who takes one checks.
struct Level {
    BspFormat format = BspFormat::Ibsp46;
    std::vector<Entity> entities; ///< worldspawn first
    std::vector<LevelShader> shaders;
    std::vector<Plane> planes;
    std::vector<Node> nodes;
    std::vector<Leaf> leaves;
    std::vector<Model> models;
    std::vector<Brush> brushes;
    std::vector<Fog> fogs;
    std::vector<Surface> surfaces;
    /// Pages of one size, holding the bytes as stored: 64 shows a texture unchanged. Alpha is 255.
    std::vector<Image> lightmaps;
    /// Empty, or for each page the direction towards the light, as 127.5 (d + 1).
    std::vector<Image> deluxemaps;
    /// Empty, or as many points as gridLayout() says.
    std::vector<GridPoint> grid;
    Visibility visibility;
    /// Absent in another compiler's BSP, where Surface::bake and Surface::place hold defaults.
    std::optional<LevelSource> source;
    std::vector<ExtraLump> extraLumps;
    bool operator==(const Level&) const = default;
};

} // namespace q3kiln
