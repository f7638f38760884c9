#include "export/geometry/nodes.h"

#include "bsp/level/level_queries.h"
#include "export/scene/space.h"

#include <fmt/core.h>

#include <cmath>

namespace q3kiln {
namespace {

using Kind = SceneNode::Kind;

class NodeBuilder {
public:
    NodeBuilder(Scene& scene, const Level& level, Primitives primitives, EngineNames& names)
        : scene_(scene), level_(level), primitives_(std::move(primitives)), names_(names) {
        const std::vector<int> owners = modelEntities(level);
        for (int model = 1; model < std::ssize(owners); ++model)
            if (owners[model] >= 0)
                modelByKey_[level.entities[owners[model]].text({"model"})] = model;
    }

    void addWorld() {
        add({.name = scene_.name, .kind = Kind::Level, .keys = level_.entities[0]});
        if (primitives_.contains({0, -1}))
            giveMesh(add({.name = scene_.name + "_world", .kind = Kind::World, .parent = 0, .model = 0}), -1);
        if (!level_.source)
            return;
        for (const Group& group : level_.source->groups) {
            const int node = add({.name = group.name.empty() ? "group" : group.name,
                                  .kind = group.isLayer ? Kind::EditorLayer : Kind::Group,
                                  .parent = nodeOfGroup(group.parent),
                                  .model = 0});
            giveMesh(node, appended(groupNodes_, node));
        }
    }

    void addEntity(const Entity& keys, int group) {
        SceneNode node{.name = std::string(keys.text({"targetname"})),
                       .kind = Kind::Point,
                       .parent = nodeOfGroup(group),
                       .translation = metres(withinReach(keys.origin())),
                       .keys = keys};
        if (const auto model = modelByKey_.find(keys.text({"model"})); model != modelByKey_.end()) {
            node.kind = isTrigger(keys) ? Kind::Trigger : Kind::Brush;
            node.model = model->second;
            if (const Bounds& bounds = level_.models[node.model].bounds; !bounds.empty()) {
                node.bounds.add(metres(bounds.min));
                node.bounds.add(metres(bounds.max));
            }
        } else {
            // On a brush entity, `angle` is the way that it moves.
            node.rotation = rotationOf(keys);
        }
        if (node.name.empty())
            node.name =
                fmt::format("{}_{}", keys.classname(), node.model > 0 ? node.model : ++classCounts_[keys.classname()]);
        if (const int added = add(std::move(node)); scene_.nodes[added].kind == Kind::Brush)
            giveMesh(added, -1);
    }

private:
    Vec3 metres(const DVec3& point) const { return inMetres(point, scene_.options.metresPerUnit); }
    int nodeOfGroup(int group) const { return group < 0 ? 0 : groupNodes_[group]; }

    int add(SceneNode node) {
        node.name = names_.take(node.name);
        return appended(scene_.nodes, std::move(node));
    }

    /// Nodes that show the same model share a mesh, named after the first.
    void giveMesh(int index, int group) {
        SceneNode& node = scene_.nodes[index];
        const auto parts = primitives_.find({node.model, group});
        if (parts == primitives_.end())
            return;
        const auto [mesh, isNew] = meshes_.try_emplace(parts->first);
        if (isNew)
            mesh->second = appended(scene_.meshes, {node.name, std::move(parts->second)});
        node.mesh = mesh->second;
    }

    Scene& scene_;
    const Level& level_;
    Primitives primitives_;
    EngineNames& names_;
    std::map<std::string_view, int> modelByKey_;
    std::map<std::string_view, int> classCounts_;
    std::map<std::pair<int, int>, int> meshes_;
    std::vector<int> groupNodes_;
};

SceneCamera startCamera(const Level& level, double metresPerUnit) {
    const auto halfWidth = static_cast<float>(std::tan(SceneCamera::kFieldOfView * kRadiansPerDegree / 2));
    Camera camera = defaultCamera(level, {halfWidth, halfWidth / SceneCamera::kAspect});
    camera.position = withinReach(camera.position);
    camera.yaw = std::isfinite(camera.yaw) ? camera.yaw : 0;
    camera.pitch = std::isfinite(camera.pitch) ? camera.pitch : 0;
    float reach = 1;
    const std::vector<Vec3> offsets = surfaceOffsets(level);
    for (std::size_t i = 0; i < offsets.size(); ++i)
        for (const Vertex& vertex : level.surfaces[i].vertices)
            reach = std::max(reach, largest(glm::abs(vertex.position + offsets[i] - camera.position)));
    return {.inMap = camera,
            .position = inMetres(camera.position, metresPerUnit),
            .rotation = rotationOf(camera),
            .reach = inMetres(withinReach(DVec3(reach)), metresPerUnit).x};
}

} // namespace

void addNodes(Scene& scene, const Level& level, Primitives primitives, EngineNames& names) {
    NodeBuilder builder(scene, level, std::move(primitives), names);
    builder.addWorld();
    for (std::size_t i = 1; i < level.entities.size(); ++i) {
        if (!level.source)
            builder.addEntity(level.entities[i], -1);
        else if (!level.entities[i].isLight())
            builder.addEntity(level.entities[i], level.source->entityPlaces[i].group);
    }
    if (level.source)
        for (const SourceEntity& light : level.source->lights)
            builder.addEntity(light.keys, light.place.group);
    scene.camera = startCamera(level, scene.options.metresPerUnit);
}

} // namespace q3kiln
