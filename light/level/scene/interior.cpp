#include "light/level/scene/scene_parts.h"

#include "bsp/settings/dialects.h"
#include "light/level/scene/entity_solids.h"

#include <algorithm>

namespace q3kiln {
namespace {

/// The world, and in any dialect but Quake 3 the brush entities that cast shadows as it does.
std::vector<int> buryingModels(const Level& level) {
    std::vector<int> models{0};
    for (int number = 1; number < std::ssize(level.models) && dialectOf(level.entities[0]) != Dialect::Quake3; ++number)
        if (const Model& model = level.models[number];
            model.surfaceCount > 0 && level.surfaces[model.firstSurface].bake.castShadows == 1)
            models.push_back(number);
    return models;
}

Interior::Solid solidOf(const Level& level, const Brush& brush, const Vec3& offset) {
    Interior::Solid solid;
    solid.planes.reserve(brush.sides.size());
    for (const BrushSide& side : brush.sides) {
        const Plane& plane = level.planes[side.plane];
        solid.planes.push_back({plane.normal, plane.dist + glm::dot(plane.normal, offset)});
    }
    for (int axis = 0; axis < 3; ++axis) {
        solid.bounds.min[axis] = -solid.planes[2 * axis].dist;
        solid.bounds.max[axis] = solid.planes[2 * axis + 1].dist;
    }
    return solid;
}

/// One for each brush. It has no planes unless the brush is opaque and of a burying model. Those of brush entities are
/// added to `ofEntities`.
std::vector<Interior::Solid> solidsOf(const Level& level, const Assets& assets, const std::vector<SurfaceFacts>& facts,
                                      std::vector<int>& ofEntities) {
    constexpr std::uint32_t kLetsLightIn = contents::kTranslucent | contents::kLiquid | contents::kFog |
                                           contents::kPlayerClip | contents::kMonsterClip | contents::kBotClip;
    // Quake's illusions cast no shadow, so the floor inside one is lit.
    const Dialect dialect = dialectOf(level.entities[0]);
    const bool illusionsAreClear = dialect != Dialect::Quake3 && !factsOf(dialect).isEngine;
    std::vector<bool> clear;
    clear.reserve(level.shaders.size());
    for (const LevelShader& shader : level.shaders)
        clear.push_back((shader.contents & kLetsLightIn) != 0 || assets.shader(shader.name).translucent ||
                        (illusionsAreClear && (shader.contents & contents::kSolid) == 0));

    std::vector<Interior::Solid> solids(level.brushes.size());
    for (const int number : buryingModels(level)) {
        const Model& model = level.models[number];
        for (int index = model.firstBrush; index < model.firstBrush + model.brushCount; ++index) {
            const Brush& brush = level.brushes[index];
            const auto isClear = [&](const BrushSide& side) { return clear[side.shader]; };
            if (brush.sides.size() < 6 || clear[brush.shader] || std::ranges::any_of(brush.sides, isClear))
                continue;
            solids[index] = solidOf(level, brush, number == 0 ? Vec3{0} : facts[model.firstSurface].offset);
            if (number != 0)
                ofEntities.push_back(index);
        }
    }
    return solids;
}

std::vector<std::uint8_t> clustersWithSky(const Level& level, const std::vector<SurfaceFacts>& facts) {
    std::vector<std::uint8_t> bits(level.visibility.rowBytes);
    const auto isSky = [&](int surface) { return facts[surface].sky; };
    for (const Leaf& leaf : level.leaves)
        if (!bits.empty() && leaf.cluster >= 0 && std::ranges::any_of(leaf.surfaces, isSky))
            bits[leaf.cluster / 8] |= 1 << (leaf.cluster % 8);
    return bits;
}

/// For each surface, whether it is flat and stops the light of every shadow group.
std::vector<bool> blocksForAll(const BakeScene& scene) {
    const std::vector<int> groups = shadowGroupsOf(scene);
    std::vector<bool> blocks;
    for (const BakeMesh& mesh : scene.meshes) {
        const auto casts = [&](int group) { return group == 0 || castsOn(mesh.castShadows, group); };
        blocks.push_back(
            !mesh.curved && mesh.triangleCount() > 0 &&
            (mesh.opacity == Opacity::Sky || (mesh.opacity == Opacity::Opaque && std::ranges::all_of(groups, casts))));
    }
    return blocks;
}

} // namespace

Interior describeInterior(const Level& level, const Assets& assets, const BakeScene& scene,
                          const std::vector<SurfaceFacts>& facts) {
    std::vector<int> ofEntities;
    Interior interior{.cells = {},
                      .solids = solidsOf(level, assets, facts, ofEntities),
                      .voidIsSky = level.source && !level.source->sealed};
    for (const Node& node : level.nodes)
        interior.splits.push_back({level.planes[node.plane], node.children});
    for (const Leaf& leaf : level.leaves) {
        Interior::Cell& cell = interior.cells.emplace_back(Interior::Cell{leaf.cluster, leaf.brushes});
        std::erase_if(cell.solids, [&](int brush) { return interior.solids[brush].planes.empty(); });
    }
    listEntitySolids(ofEntities, interior);
    if (level.visibility.clusters > 0) {
        interior.visibility = level.visibility.bits;
        interior.rowBytes = level.visibility.rowBytes;
        if (!interior.voidIsSky)
            interior.skyClusters = clustersWithSky(level, facts);
    }
    interior.walls = solidHull(level, blocksForAll(scene));
    return interior;
}

} // namespace q3kiln
