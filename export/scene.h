#pragma once

#include "q3kiln/bsp/assets/assets.h"
#include "q3kiln/core/math.h"

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace q3kiln {

using Rgba16 = glm::vec<4, std::uint16_t>;

/// Keys and values for whoever imports the scene. The first of a repeated key wins.
using Extras = std::vector<std::pair<std::string, std::string>>;

struct SceneImage {
    std::string path;  ///< relative to the scene's file, in UTF-8 with forward slashes
    std::string bytes; ///< a PNG or JPEG file, as the path's extension says
};

struct SceneMaterial {
    std::string name;
    std::string shader;  ///< as the level names it
    int baseImage = -1;  ///< into Scene::images, as is the next; -1: none
    int lightImage = -1; ///< sampled at the lightmap UVs
    /// Add and Multiply come with a base image whose alpha makes ordinary blending look like them.
    Appearance::Blend blend = Appearance::Blend::Opaque;
    Vec2 stScale{1};
    bool clamp = false;
    bool twoSided = false;
    /// Shows its base image at full brightness, whatever light it has.
    bool selfLit = false;
    /// For the bare boundary of fog, which has no image: a linear colour and an opacity.
    std::optional<Vec4> fog;
    /// What its lightmap or vertex light is multiplied by, once linear.
    double lightGain = 1;
};

/// Triangles, counter-clockwise seen from the front. There is at least one.
struct ScenePrimitive {
    int material = 0;
    std::vector<Vec3> positions;
    std::vector<Vec3> normals;
    std::vector<Vec2> textureUvs;
    std::vector<Vec2> lightmapUvs; ///< empty unless lightmapped
    std::vector<Rgba16> colours;   ///< linear; empty unless vertex-lit
    std::vector<std::uint32_t> indices;
};

struct SceneMesh {
    std::string name;
    std::vector<ScenePrimitive> primitives; ///< at least one
};

struct SceneNode {
    std::string name;
    int mesh = -1;
    Vec3 translation{0};
    Extras extras;
};

/// A level in glTF's terms: metres, right-handed, Y up. Names and extras are bytes, which need not be UTF-8.
struct Scene {
    std::string name;
    std::vector<SceneNode> nodes; ///< the world first
    std::vector<SceneMesh> meshes;
    std::vector<SceneMaterial> materials;
    std::vector<SceneImage> images;
};

} // namespace q3kiln
