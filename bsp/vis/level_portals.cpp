#include "bsp/vis/level_portals.h"

#include "bsp/compile/cells.h"

#include <algorithm>

namespace q3kiln {
namespace {

/// Planes are stored as floats, and other compilers snap them.
constexpr double kOnBrush = 0.1;

DPlane exactPlane(const Plane& plane) {
    const double length = glm::length(DVec3{plane.normal});
    return length > 0 ? DPlane{DVec3{plane.normal} / length, plane.dist / length} : DPlane{};
}

/// Whether a contact is only what rounding makes of two leaves that meet at an edge.
bool isRounding(const Winding& winding) {
    constexpr double kLeastWidth = 0.002;
    return windingArea(winding) <= kLeastWidth * glm::length(windingBounds(winding).size());
}

Tree treeOf(const Level& level) {
    Tree tree{.nodes = std::vector<TreeNode>(level.nodes.size()), .leafCount = static_cast<int>(level.leaves.size())};
    for (std::size_t i = 0; i < level.nodes.size(); ++i) {
        const Node& node = level.nodes[i];
        tree.nodes[i].plane = exactPlane(level.planes[node.plane]);
        tree.nodes[i].children = node.children;
        for (const int child : node.children)
            if (child >= 0)
                tree.nodes[child].parent = static_cast<int>(i);
    }
    tree.bounds = DBounds{level.nodes[0].bounds.min, level.nodes[0].bounds.max};
    tree.bounds.add(DBounds{level.models[0].bounds.min, level.models[0].bounds.max});
    tree.bounds = tree.bounds.grown(8);
    return tree;
}

/// Whether open leaves lead from an entity to the void. Other compilers may leave open leaves outside a sealed level.
bool leaks(const Level& level, const Cells& cells) {
    std::vector<bool> reached(level.leaves.size());
    std::vector<int> pending;
    for (const Entity& entity : level.entities)
        if (entity.origin() != DVec3{0} && entity.text({"model"}).empty())
            pending.push_back(cells.tree.leafAt(entity.origin() + DVec3{0, 0, 1}));
    while (!pending.empty()) {
        const int leaf = pending.back();
        pending.pop_back();
        if (leaf == kOutside)
            return true;
        if (reached[leaf] || level.leaves[leaf].cluster < 0)
            continue;
        reached[leaf] = true;
        for (const int contact : cells.leaves[leaf].contacts)
            if (!cells.contacts[contact].narrow)
                pending.push_back(cells.contacts[contact].across(leaf));
    }
    return false;
}

/// The faces of world brushes that block sight.
class Antiportals {
public:
    Antiportals(const Level& level, const Assets& assets) : level_(level) {
        std::vector<bool> blocks;
        blocks.reserve(level.shaders.size());
        for (const LevelShader& shader : level.shaders)
            blocks.push_back(assets.shader(shader.name).antiportal);
        const Model& world = level.models[0];
        for (int index = world.firstBrush; index < world.firstBrush + world.brushCount; ++index)
            for (const BrushSide& side : level.brushes[index].sides)
                if (blocks[side.shader])
                    faces_.emplace_back(&level.brushes[index], side.plane);
    }

    bool cover(const Winding& winding) const {
        const auto range = [&](int plane) { return distanceRange(winding, exactPlane(level_.planes[plane])); };
        return std::any_of(faces_.begin(), faces_.end(), [&](const std::pair<const Brush*, int>& face) {
            const std::vector<BrushSide>& sides = face.first->sides;
            return range(face.second).first > -kOnBrush &&
                   std::all_of(sides.begin(), sides.end(),
                               [&](const BrushSide& side) { return range(side.plane).second < kOnBrush; });
        });
    }

private:
    const Level& level_;
    std::vector<std::pair<const Brush*, int>> faces_;
};

} // namespace

LevelPortals portalsOf(const Level& level, const Assets& assets) {
    Cells cells = makeCells(treeOf(level));
    LevelPortals found;
    std::vector<int> numbers(level.leaves.size(), -1);
    for (int leaf = 0; leaf < std::ssize(level.leaves); ++leaf) {
        if (level.leaves[leaf].cluster < 0 || cells.leaves[leaf].contacts.empty())
            continue;
        numbers[leaf] = found.graph.clusters++;
        found.leaves.push_back(leaf);
        found.bounds.push_back(cells.leaves[leaf].bounds);
    }
    const auto isOpen = [&](int leaf) { return leaf != kOutside && numbers[leaf] >= 0; };
    if (level.source)
        found.sealed = level.source->sealed;
    else
        found.sealed = !found.leaves.empty() && (level.visibility.clusters > 0 || !leaks(level, cells));

    const Antiportals antiportals(level, assets);
    for (Contact& contact : cells.contacts) {
        const auto [front, back] = contact.leaves;
        if (!isOpen(front) || !isOpen(back) || (contact.narrow && isRounding(contact.winding)) ||
            antiportals.cover(contact.winding))
            continue;
        found.graph.portals.push_back(
            {std::move(contact.winding), cells.tree.nodes[contact.node].plane, numbers[front], numbers[back]});
    }
    found.tree = std::move(cells.tree);
    return found;
}

} // namespace q3kiln
