#pragma once

#include "tests/support/test_map.h"

#include "export/build_scene.h"
#include "q3kiln/export/export.h"

#include <gmock/gmock.h>

#include <algorithm>

namespace q3kiln {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

MATCHER_P2(IsNear, wanted, tolerance, "") {
    for (int i = 0; i < arg.length(); ++i)
        *result_listener << +arg[i] << ' ';
    return glm::distance(std::decay_t<decltype(wanted)>(arg), wanted) <= tolerance;
}

inline Vec3 bilinear(const Image& image, const Vec2& uv) {
    const Vec2 at = uv * Vec2(image.width, image.height) - 0.5F;
    const IVec2 low(glm::floor(at));
    const auto texel = [&](int x, int y) {
        return Vec3(image.at(std::clamp(low.x + x, 0, image.width - 1), std::clamp(low.y + y, 0, image.height - 1)));
    };
    const Vec2 t = glm::fract(at);
    return glm::mix(glm::mix(texel(0, 0), texel(1, 0), t.x), glm::mix(texel(0, 1), texel(1, 1), t.x), t.y);
}

class Export : public testing::Test {
protected:
    Export() {
        level.entities = {Entity{{{"classname", "worldspawn"}}}};
        level.models = {Model{}};
        level.planes = {Plane{}};
        level.nodes = {Node{.children = {-1, -1}}};
        level.leaves = {Leaf{.cluster = 0}};
    }

    /// A floor of 64 x 64 units in the last model, spanning the whole of its page.
    Surface& addQuad(int page = kNoLightmap, const std::string& texture = "test/grey", std::uint32_t flags = 0) {
        Surface& quad = level.surfaces.emplace_back();
        quad.shader = static_cast<int>(level.shaders.size());
        level.shaders.push_back({"textures/" + texture, flags});
        quad.lightmap[0] = page;
        quad.indices = {0, 1, 2, 0, 2, 3};
        for (const Vec2& corner : {Vec2(0, 0), Vec2(1, 0), Vec2(1, 1), Vec2(0, 1)})
            quad.vertices.push_back(
                {.position = {corner * 64.0F, 16}, .st = corner, .lightmapUv = {corner}, .colour = {Rgba8{32}}});
        ++level.models.back().surfaceCount;
        return quad;
    }

    int addPage(const Rgb8& colour, const IVec2& size = {128, 128}) {
        level.lightmaps.emplace_back(size.x, size.y, Rgba8{colour, 255});
        return static_cast<int>(level.lightmaps.size()) - 1;
    }

    void addModel(Entity entity) {
        entity.set("model", "*" + std::to_string(level.models.size()));
        level.entities.push_back(std::move(entity));
        level.models.push_back({.firstSurface = static_cast<int>(level.surfaces.size())});
    }

    const Scene& build(const std::string& name = "room") {
        scene = buildScene(level, name, "art", game.assets(), options, game.diagnostics);
        return scene;
    }

    std::vector<OutputFile> files(const std::string& target = "out/room.gltf", const std::string& name = "room") {
        return exportLevel(level, name, pathFromText(target), game.assets(), options, game.diagnostics);
    }

    const SceneNode& node(const std::string& name) const {
        return scene.nodes.at(std::ranges::find(scene.nodes, name, &SceneNode::name) - scene.nodes.begin());
    }
    const ScenePrimitive& primitive(int index = 0) const { return scene.meshes.at(0).primitives.at(index); }
    Image image(int index) const { return decodeImage(scene.images.at(index).bytes, "image"); }
    Image tileOf(const ScenePrimitive& part) const { return image(scene.materials[part.material].tile); }
    Vec3 lightAt(const ScenePrimitive& part, int vertex) const {
        return glm::round(bilinear(tileOf(part), glm::fract(part.lightmapUvs.at(vertex))));
    }

    template <class Item>
    static std::vector<std::string> each(const std::vector<Item>& items, std::string Item::* field) {
        std::vector<std::string> values(items.size());
        std::ranges::transform(items, values.begin(), [&](const Item& item) { return item.*field; });
        return values;
    }

    test::Game game;
    Level level;
    ExportOptions options;
    Scene scene;
};

} // namespace q3kiln
