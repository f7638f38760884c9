#include "light/level/scene/scene_parts.h"

#include <algorithm>

namespace q3kiln {
namespace {

/// One for each brush. It has no planes unless the brush is opaque and of the world.
std::vector<Interior::Solid> solidsOf(const Level& level, const Assets& assets) {
    constexpr std::uint32_t kLetsLightIn = contents::kTranslucent | contents::kLiquid | contents::kFog |
                                           contents::kPlayerClip | contents::kMonsterClip | contents::kBotClip;
    std::vector<bool> clear;
    clear.reserve(level.shaders.size());
    for (const LevelShader& shader : level.shaders)
        clear.push_back((shader.contents & kLetsLightIn) != 0 || assets.shader(shader.name).translucent);

    std::vector<Interior::Solid> solids(level.brushes.size());
    const Model& world = level.models[0];
    for (int index = world.firstBrush; index < world.firstBrush + world.brushCount; ++index) {
        const Brush& brush = level.brushes[index];
        const auto isClear = [&](const BrushSide& side) { return clear[side.shader]; };
        if (brush.sides.size() < 6 || clear[brush.shader] ||
            std::any_of(brush.sides.begin(), brush.sides.end(), isClear))
            continue;
        Interior::Solid& solid = solids[index];
        solid.planes.reserve(brush.sides.size());
        for (const BrushSide& side : brush.sides)
            solid.planes.push_back(level.planes[side.plane]);
        for (int axis = 0; axis < 3; ++axis) {
            solid.bounds.min[axis] = -solid.planes[2 * axis].dist;
            solid.bounds.max[axis] = solid.planes[2 * axis + 1].dist;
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
    Interior interior{
        .cells = {}, .solids = solidsOf(level, assets), .voidIsSky = level.source && !level.source->sealed};
    for (const Node& node : level.nodes)
        interior.splits.push_back({level.planes[node.plane], node.children});
    for (const Leaf& leaf : level.leaves) {
        Interior::Cell& cell = interior.cells.emplace_back(Interior::Cell{leaf.cluster, leaf.brushes});
        std::erase_if(cell.solids, [&](int brush) { return interior.solids[brush].planes.empty(); });
    }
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
