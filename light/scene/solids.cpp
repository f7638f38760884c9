#include "light/scene/solids.h"

#include "bsp/level/level_queries.h"

#include <algorithm>

namespace q3kiln {
namespace {

/// Whether `test` holds for a leaf that the box may touch.
template <class Test>
bool anyLeafIn(const Level& level, const Bounds& box, const Test& test) {
    const Vec3 centre = box.centre();
    const Vec3 reach = box.size() * 0.5F;
    std::vector<int> pending;
    for (int index = 0;;) {
        while (index >= 0) {
            const Node& node = level.nodes[index];
            const Plane& plane = level.planes[node.plane];
            const float distance = plane.distanceTo(centre);
            if (std::abs(distance) < glm::dot(glm::abs(plane.normal), reach)) {
                pending.reserve(32);
                pending.push_back(node.children[distance < 0 ? 0 : 1]);
            }
            index = node.children[distance < 0 ? 1 : 0];
        }
        if (test(level.leaves[-index - 1]))
            return true;
        if (pending.empty())
            return false;
        index = pending.back();
        pending.pop_back();
    }
}

} // namespace

Solids::Solids(const Level& level, const Assets& assets) : level_(level), solids_(level.brushes.size()) {
    constexpr std::uint32_t kLetsLightIn = contents::kTranslucent | contents::kLiquid | contents::kFog |
                                           contents::kPlayerClip | contents::kMonsterClip | contents::kBotClip;
    std::vector<bool> clear;
    clear.reserve(level.shaders.size());
    for (const LevelShader& shader : level.shaders)
        clear.push_back((shader.contents & kLetsLightIn) != 0 || assets.shader(shader.name).translucent);

    const Model& world = level.models[0];
    for (int index = world.firstBrush; index < world.firstBrush + world.brushCount; ++index) {
        const Brush& brush = level.brushes[index];
        const auto isClear = [&](const BrushSide& side) { return clear[side.shader]; };
        if (brush.sides.size() < 6 || clear[brush.shader] ||
            std::any_of(brush.sides.begin(), brush.sides.end(), isClear))
            continue;
        Solid& solid = solids_[index];
        solid.planes.reserve(brush.sides.size());
        for (const BrushSide& side : brush.sides)
            solid.planes.push_back({level.planes[side.plane].normal, level.planes[side.plane].dist + kMargin});
        for (int axis = 0; axis < 3; ++axis) {
            solid.bounds.min[axis] = -solid.planes[2 * axis].dist;
            solid.bounds.max[axis] = solid.planes[2 * axis + 1].dist;
        }
    }
}

int Solids::clusterAt(const Vec3& point) const {
    return level_.leaves[leafAt(level_, point)].cluster;
}

bool Solids::isOpen(const Vec3& point) const {
    const auto holdsPoint = [&](int brush) {
        const Solid& solid = solids_[brush];
        return solid.bounds.contains(point) &&
               std::all_of(solid.planes.begin(), solid.planes.end(),
                           [&](const Plane& side) { return side.distanceTo(point) < 0; });
    };
    // A brush's margin reaches into leaves that do not list it.
    return !anyLeafIn(level_, Bounds{point, point}.grown(kMargin / 2), [&](const Leaf& leaf) {
        return leaf.cluster < 0 || std::any_of(leaf.brushes.begin(), leaf.brushes.end(), holdsPoint);
    });
}

float Solids::depthAt(const Vec3& point) const {
    float deepest = 0;
    for (const int brush : level_.leaves[leafAt(level_, point)].brushes) {
        if (!solids_[brush].bounds.contains(point))
            continue;
        float depth = std::numeric_limits<float>::max();
        for (const Plane& side : solids_[brush].planes)
            depth = std::min(depth, -side.distanceTo(point));
        deepest = std::max(deepest, depth);
    }
    return deepest;
}

bool Solids::hasOpenLeafIn(const Bounds& box) const {
    return anyLeafIn(level_, box, [](const Leaf& leaf) { return leaf.cluster >= 0; });
}

std::vector<const Solids::Solid*> Solids::near(const Bounds& box) const {
    std::vector<const Solid*> found;
    anyLeafIn(level_, box.grown(2 * kMargin), [&](const Leaf& leaf) {
        for (const int brush : leaf.brushes)
            if (solids_[brush].bounds.overlaps(box))
                found.push_back(&solids_[brush]);
        return false;
    });
    std::sort(found.begin(), found.end());
    found.erase(std::unique(found.begin(), found.end()), found.end());
    return found;
}

} // namespace q3kiln
