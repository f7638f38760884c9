#include "export/godot/entities.h"

#include "core/text.h"
#include "export/godot/bodies.h"
#include "export/godot/node_paths.h"
#include "export/scene/space.h"

#include <algorithm>

namespace q3kiln::godot {
namespace {

using Kind = SceneNode::Kind;

bool staysPut(const Entity& entity) {
    constexpr std::string_view kPatterns[] = {"func_static",  "func_wall*", "func_geo",
                                              "func_detail*", "func_group", "wall"};
    return std::ranges::any_of(kPatterns,
                               [&](std::string_view pattern) { return matchesPattern(entity.classname(), pattern); });
}

/// A point entity that the compiler gave the model that its editor shows.
bool isProp(const Level& level, int model) {
    const Model& parts = level.models[model];
    const auto first = level.surfaces.begin() + parts.firstSurface;
    return parts.brushCount == 0 && std::none_of(first, first + parts.surfaceCount, [](const Surface& surface) {
               return surface.type == SurfaceType::Patch;
           });
}

/// Whether its brushes are all triggers by their texture, as the compiler makes those of an engine's areas.
bool isVolume(const Level& level, int model) {
    const Model& parts = level.models[model];
    const auto first = level.brushes.begin() + parts.firstBrush;
    return parts.brushCount > 0 && std::all_of(first, first + parts.brushCount, [&](const Brush& brush) {
               return matchesPattern(level.shaders[brush.shader].name, "*/trigger");
           });
}

bool takesShapes(std::string_view nodeClass) {
    return nodeClass.ends_with("Body3D") || nodeClass == "Area3D";
}

} // namespace

Entities::Entities(const Scene& scene, const Level& level, const GameProject& project,
                   const std::vector<NodePath>& paths)
    : scene_(scene), level_(level), project_(project), paths_(paths) {
    for (std::size_t i = 1; i < scene.nodes.size(); ++i)
        if (const std::string_view name = scene.nodes[i].keys.text({"targetname"}); !name.empty())
            named_.emplace(lowerCase(name), i);
}

TextProperties Entities::metadataOf(std::size_t index, const EntityClass* known, NodeTree& tree) {
    const Entity& keys = scene_.nodes[index].keys;
    TextProperties links;
    for (const auto& [key, value] : keys.pairs) {
        std::vector<std::string> targets;
        const auto [first, end] = named_.equal_range(lowerCase(value));
        for (auto target = first; target != end && !equalsIgnoringCase(key, "targetname") && key != "classname";
             ++target)
            targets.push_back(pathBetween(paths_[index], paths_[target->second]));
        if (!targets.empty())
            links.emplace_back(key, listed("[", targets, "]"));
    }
    TextProperties metadata{{"metadata/keys", keysOf(keys)}};
    if (!links.empty())
        metadata.emplace_back("metadata/links", table(links));
    if (keys.isLight() && !scene_.lightmaps.empty())
        metadata.emplace_back("metadata/baked", "true");
    if (known != nullptr && !known->definition.empty()) {
        if (!definitions_.contains(known))
            definitions_[known] = tree.inner("Resource", "class " + lowerCase(keys.classname()), known->definition);
        metadata.emplace_back("metadata/definition", definitions_[known]);
    }
    return metadata;
}

TextProperties Entities::placeOf(const SceneNode& entity, const EntityClass& own, bool isPoint) const {
    const Axes& axes = project_.axes();
    const Vec4 rotation = isPoint && own.turns ? axes.rotation(facingMinusZ(rotationOf(entity.keys))) : kNoRotation;
    TextProperties place{{"transform", transform(axes.point(entity.translation + pivotOf(entity)), rotation)}};
    const std::vector<double> factors = leadingNumbers(entity.keys.text({"scale"}));
    if (isPoint && own.scales && (factors.size() == 1 || factors.size() == 3)) {
        const Vec3 scale(
            withinReach(factors.size() == 1 ? DVec3(factors[0]) : DVec3(factors[1], factors[2], factors[0])));
        place.emplace_back("scale", numbers("Vector3", std::array{scale.x, scale.y, scale.z}));
    }
    if (own.nameOf(entity.keys).starts_with('%'))
        place.emplace_back("unique_name_in_owner", "true");
    return place;
}

std::map<Filling, std::vector<Shape>> Entities::shapesFor(const SceneNode& entity, bool isTrigger) const {
    return movedInto(shapesOf(level_, entity.model, isTrigger, scene_.options), project_.axes(), pivotOf(entity));
}

bool Entities::add(std::size_t index, NodeTree& tree) {
    const SceneNode& entity = scene_.nodes[index];
    const EntityClass* known = project_.classOf(entity.keys.classname());
    const EntityClass plain;
    const EntityClass& own = known != nullptr ? *known : plain;
    const std::string& ownType = own.scene.empty() ? own.nodeClass : own.sceneClass;
    const bool isPoint = entity.kind == Kind::Point || (!own.scene.empty() && isProp(level_, entity.model));
    const bool isTrigger =
        entity.kind == Kind::Trigger || ownType == "Area3D" || (!isPoint && isVolume(level_, entity.model));
    const bool moves = !staysPut(entity.keys);
    // A script may extend any class above the one that the entity would have.
    const bool anyType = own.scene.empty() && (ownType.empty() || (own.definition.empty() && !own.script.empty() &&
                                                                   (ownType == "Node" || ownType == "Node3D")));
    const bool isBody = anyType || takesShapes(ownType);
    std::map<Filling, std::vector<Shape>> shapes;
    // func_godot gives no shapes to a class that is no body.
    if (scene_.options.collision && !isPoint && (isBody || own.definition.empty()))
        shapes = shapesFor(entity, isTrigger);
    // The entity is itself the body of its first filling, if it can be.
    const auto main = shapes.empty() || !isBody ? decltype(shapes)::node_type() : shapes.extract(shapes.begin());
    const BodyKind body = isTrigger ? triggerKind() : bodyKindOf(main ? main.key() : Filling::Solid, moves);

    Node node{.path = paths_[index],
              .type = !anyType  ? ownType
                      : main    ? body.type
                      : isPoint ? "Marker3D"
                                : "Node3D",
              .scene = own.scene,
              .groups = own.groups,
              .properties = placeOf(entity, own, isPoint)};
    node.groups.emplace_back(entity.keys.classname());
    std::erase(node.groups, "");
    TextProperties more = main && own.scene.empty() ? body.properties() : TextProperties{};
    more.insert(more.end(), own.collision.begin(), own.collision.end());
    if (!own.script.empty())
        more.emplace_back("script", tree.other({"Script", own.script}));
    for (const TextProperties& part : {more, metadataOf(index, known, tree)})
        node.properties.insert(node.properties.end(), part.begin(), part.end());
    tree.add(node);
    if (main)
        addShapes(main.mapped(), node.path, tree);
    addBodies(shapes, node.path, moves, isTrigger, tree);
    return !isPoint;
}

std::string keysOf(const Entity& entity) {
    TextProperties keys;
    for (const auto& [key, value] : entity.pairs)
        if (entity.text({key}).data() == value.data())
            keys.emplace_back(key, godot::quoted(value));
    return table(keys);
}

} // namespace q3kiln::godot
