#pragma once

#include "bsp/level/camera.h"
#include "bsp/shading/fog.h"
#include "bsp/shading/resolved_shader.h"
#include "bsp/styles/style_patterns.h"
#include "q3kiln/bsp/assets/assets.h"
#include "q3kiln/bsp/entity.h"
#include "q3kiln/core/math.h"
#include "q3kiln/export/options.h"

#include <array>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace q3kiln {

using Rgba16 = glm::vec<4, std::uint16_t>;

/// The unit quaternion (x, y, z, w) that turns nothing.
constexpr Vec4 kNoRotation{0, 0, 0, 1};

struct SceneFile {
    std::string path; ///< relative to the scene's file, in UTF-8 with forward slashes
    std::string bytes;
};

/// What stored light is multiplied by.
struct Gain {
    double linear = 1;  ///< once it is decoded
    double display = 1; ///< while it is still encoded, as Quake does
};

/// What glTF's core material says beside colour. Images are in Scene::images; -1: none.
struct SceneFinish {
    int normalImage = -1;
    float normalScale = 1;
    int occlusionImage = -1;
    int metallicRoughnessImage = -1;
    float roughness = 1;
    float metallic = 0;
};

/// What the export says of a shader beyond its likeness.
struct SceneStages {
    /// Whether the likeness is not all that the game shows, so that an engine must run the stages.
    bool needCode = false;
    bool styled = false; ///< some of its surfaces have light styles
    std::set<int> fogs;  ///< into Scene::fogs: those that its surfaces lie in
    /// For each stage, its frames, in Scene::images. Empty if it has no image.
    std::vector<std::vector<int>> images;
};

struct SceneMaterial {
    enum class Light {
        Lightmap,
        Vertex,
        Self,   ///< shows its base image at full brightness, whatever light it has
        None,   ///< the base colour is the whole result
        Hidden, ///< for collision
    };
    std::string name;
    std::string shader; ///< as the level names it
    Light light = Light::None;
    int baseImage = -1; ///< into Scene::images, as is the next; -1: none
    int glowImage = -1;
    int tile = -1; ///< into each LightmapLayer::tiles; -1: none
    /// Add and Multiply come with a base image whose alpha makes ordinary blending look like them.
    Appearance::Blend blend = Appearance::Blend::Opaque;
    Vec2 stScale{1};
    bool clamp = false;
    bool twoSided = false;
    /// For the bare boundary of fog, which has no image: a linear colour and an opacity.
    std::optional<Vec4> fog;
    Gain gain;
    float surfaceLight = 0;
    Vec4 tint{1};         ///< of the base image, linear
    bool nearest = false; ///< texels show as squares
    SceneFinish finish;
    shading::ResolvedShader resolved;
    std::optional<SceneStages> stages; ///< unset in a preview, and for collision
};

/// What a vertex holds for a material's stages. docs/shaders.md describes each.
enum class StageAttribute { Colour, Sprite, StylesAndFog };
constexpr std::size_t kStageAttributes = 3;

/// Triangles, counter-clockwise seen from the front. There is at least one. Only positions are always there.
struct ScenePrimitive {
    int material = 0;
    std::vector<Vec3> positions;
    std::vector<Vec3> normals;
    std::vector<Vec2> textureUvs;
    std::vector<Vec2> lightmapUvs;
    std::vector<Rgba16> colours; ///< linear light
    std::vector<std::uint32_t> indices;
    std::array<std::vector<Vec4>, kStageAttributes> forStages; ///< by StageAttribute
    bool scenery = false;                                      ///< of a _skybox, which shows through the sky
    bool operator==(const ScenePrimitive&) const = default;
};

struct SceneMesh {
    std::string name;
    std::vector<ScenePrimitive> primitives; ///< at least one
};

/// It shines down its node's -Z.
struct PunctualLight {
    enum class Type { Point, Spot, Directional };
    Type type = Type::Point;
    Vec3 colour{1};
    double intensity = 0; ///< candela, or lux if it is directional
    double range = 0;     ///< 0: no limit
    double innerAngle = 0;
    double outerAngle = 0;
};

struct SceneNode {
    enum class Kind { Level, World, EditorLayer, Group, Brush, Trigger, Point, Light, Hull, Triangles, Sky, Camera };
    std::string name;
    Kind kind = Kind::Level;
    int parent = -1; ///< an earlier node
    int mesh = -1;
    int model = -1; ///< the level's model that it stands for
    Vec3 translation{0};
    Vec4 rotation = kNoRotation;
    Entity keys; ///< bytes, which need not be UTF-8
    Bounds bounds;
    std::vector<std::vector<Vec3>> hulls; ///< the corners of a trigger's brushes
    std::optional<PunctualLight> light;
};

struct LightmapTile {
    int number = 0;
    IVec2 offset{0};
    IVec2 size{0};
    int file = 0; ///< into Scene::attachments if its layer is linear, or else into Scene::images
};

/// One of the quantities that share the lightmap UVs.
struct LightmapLayer {
    std::string name;
    bool linear = false;
    Gain gain;
    std::vector<LightmapTile> tiles;
    enum class Encoding { Light, Occlusion, Direction, Distance };
    Encoding encoding = Encoding::Light;
    float range = 0; ///< of occlusion, in metres; of a distance, in texels
    /// Of a distance: where its light is or, for a sun, the unit vector towards it.
    Vec3 source{0};
    bool sun = false;
};

/// The layer that holds the light of one style slot alone.
inline std::string slotLayerName(int slot) {
    return slot == 0 ? "steady" : "slot" + std::to_string(slot);
}

/// As docs/layers.md describes them.
struct SceneProbes {
    struct Set {
        std::string name;
        std::size_t count = 0;
        Vec3 reach{0};
        float weight = 1;
    };
    std::vector<Set> sets;
    std::size_t stride = 0;
    double wallFade = 0;
    /// Light stops at this, as in the lightmaps. Unset for LightRange::Hdr.
    std::optional<double> limit;
    int file = 0; ///< into Scene::attachments
};

/// As docs/lightgrid.md describes it.
struct SceneGrid {
    std::string stem; ///< of its files
    DVec3 origin{0};
    DVec3 spacing{0};
    IVec3 counts{0};
    IVec2 sheet{0}; ///< columns and rows of slices
    Gain gain;
    int png = 0; ///< into Scene::attachments, as is the next
    int ktx2 = 0;
};

/// A side of the sky box, seen from inside.
struct SkyFace {
    const char* name;
    const char* fileStem;
    Vec3 axis;
    Vec3 right;
    Vec3 up;
    int image = 0;
    int boxImage = -1; ///< without the clouds, if there are any; -1: none

    /// Where on the box the image's point `st` is.
    Vec3 direction(const Vec2& st) const { return axis + right * (2 * st.x - 1) + up * (1 - 2 * st.y); }
};

struct SceneSky {
    std::string shader;
    Vec3 colour{0}; ///< linear
    std::vector<SkyFace> faces;
    int panorama = -1;    ///< into Scene::images; -1: none
    int boxPanorama = -1; ///< the same without the clouds, for Godot
    shading::ResolvedShader resolved;
    std::optional<SceneStages> clouds;
};

struct SceneCamera {
    static constexpr double kFieldOfView = 90; ///< horizontal, in degrees
    static constexpr float kAspect = 1.6F;
    Camera inMap;
    Vec3 position{0};
    Vec4 rotation = kNoRotation;
    float reach = 1; ///< along any axis, nothing is further from it
};

/// A level in glTF's terms: metres, right-handed, Y up.
struct Scene {
    std::string name;
    ExportOptions options;
    std::vector<SceneNode> nodes; ///< the root first
    std::vector<SceneMesh> meshes;
    std::vector<SceneMaterial> materials;
    std::vector<SceneFile> images;      ///< PNG or JPEG, as the extension says
    std::vector<SceneFile> attachments; ///< what only the scene's extras refer to
    std::vector<LightmapLayer> lightmaps;
    std::optional<SceneGrid> grid;
    std::optional<SceneProbes> probes;
    std::optional<SceneSky> sky;
    std::vector<Vec3> skyTriangles;       ///< the surfaces that show the sky, and hide what is behind them
    std::vector<shading::FogVolume> fogs; ///< in the map's space
    std::vector<StylePattern> styles;
    SceneCamera camera;
};

/// Appends `item`, and returns its index.
template <class T>
int appended(std::vector<T>& items, T item) {
    items.push_back(std::move(item));
    return static_cast<int>(items.size()) - 1;
}

} // namespace q3kiln
