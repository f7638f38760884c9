#include "export/godot/bodies.h"

#include "core/box_index.h"
#include "core/disjoint_sets.h"

#include <fmt/core.h>

namespace q3kiln::godot {
namespace {

/// The shapes whose boxes touch, together.
std::vector<std::vector<Shape>> poolsOf(const std::vector<Shape>& shapes) {
    constexpr double kTouching = 1e-4;
    std::vector<DBounds> boxes(shapes.size());
    for (std::size_t i = 0; i < shapes.size(); ++i)
        for (const Vec3& point : shapes[i].points)
            boxes[i].add(DVec3(point));
    const BoxIndex index(boxes);
    DisjointSets joined(shapes.size());
    for (int i = 0; i < std::ssize(shapes); ++i)
        index.overlapping(boxes[i].grown(kTouching), [&](int other) { joined.join(i, other); });
    std::map<int, std::size_t> numbers;
    std::vector<std::vector<Shape>> pools;
    for (int i = 0; i < std::ssize(shapes); ++i) {
        const std::size_t pool = numbers.try_emplace(joined.find(i), numbers.size()).first->second;
        pools.resize(numbers.size());
        pools[pool].push_back(shapes[i]);
    }
    return pools;
}

} // namespace

TextProperties BodyKind::properties() const {
    const bool isArea = std::string_view(type) == "Area3D";
    TextProperties properties{{"collision_layer", std::to_string(layer)},
                              {"collision_mask", std::to_string(isArea ? layer::kVisitors : 0)}};
    if (liquid != nullptr)
        properties.emplace_back("metadata/liquid", godot::quoted(liquid));
    return properties;
}

BodyKind bodyKindOf(Filling filling, bool moves) {
    const char* body = moves ? "AnimatableBody3D" : "StaticBody3D";
    const std::array<BodyKind, 6> kinds{{{"Body", body, layer::kWorld},
                                         {"PlayerClip", body, layer::kPlayerClip},
                                         {"MonsterClip", body, layer::kMonsterClip},
                                         {"Water", "Area3D", layer::kLiquids, "water"},
                                         {"Slime", "Area3D", layer::kLiquids, "slime"},
                                         {"Lava", "Area3D", layer::kLiquids, "lava"}}};
    return kinds[static_cast<std::size_t>(filling)];
}

BodyKind triggerKind() {
    return {"Area", "Area3D", layer::kTriggers};
}

void addShapes(const std::vector<Shape>& shapes, const NodePath& body, NodeTree& tree) {
    for (std::size_t i = 0; i < shapes.size(); ++i) {
        const Shape& shape = shapes[i];
        const NodePath path = tree.below(body, fmt::format("{}_shape{}", body.back(), i));
        TextProperties properties{
            {"shape", tree.inner(shape.convex ? "ConvexPolygonShape3D" : "ConcavePolygonShape3D", path.back(),
                                 {{shape.convex ? "points" : "data", vectors(shape.points)}})}};
        properties.insert(properties.end(), shape.metadata.begin(), shape.metadata.end());
        tree.add({.path = path, .type = "CollisionShape3D", .properties = std::move(properties)});
    }
}

void addBodies(const std::map<Filling, std::vector<Shape>>& shapes, const NodePath& owner, bool moves, bool isTrigger,
               NodeTree& tree) {
    for (const auto& [filling, all] : shapes) {
        const BodyKind kind = isTrigger ? triggerKind() : bodyKindOf(filling, moves);
        TextProperties properties = kind.properties();
        // Otherwise it would not follow the node above it.
        if (std::string_view(kind.type) == "AnimatableBody3D")
            properties.emplace_back("sync_to_physics", "false");
        for (const std::vector<Shape>& group : kind.liquid != nullptr ? poolsOf(all) : std::vector(1, all)) {
            const NodePath body = tree.below(owner, owner.empty() ? kind.name : owner.back() + '_' + kind.name);
            tree.add({.path = body, .type = kind.type, .properties = properties});
            addShapes(group, body, tree);
        }
    }
}

} // namespace q3kiln::godot
