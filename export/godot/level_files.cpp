#include "export/godot/level_files.h"

#include "core/parallel.h"
#include "export/godot/bodies.h"
#include "export/godot/entities.h"
#include "export/godot/lightmaps.h"
#include "export/godot/materials.h"
#include "export/godot/meshes.h"
#include "export/godot/node_paths.h"
#include "export/godot/probes.h"
#include "export/light/encoding.h"
#include "export/scene/space.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace q3kiln::godot {
namespace {

using Kind = SceneNode::Kind;

Node lightNode(const SceneNode& node, const PunctualLight& light, const Axes& axes) {
    using Type = PunctualLight::Type;
    constexpr double kUnseen = 0.002;
    constexpr std::array kTypes{"OmniLight3D", "SpotLight3D", "DirectionalLight3D"};
    // As a static light, it leaves lightmapped surfaces alone.
    TextProperties properties{{"light_color", colour(Vec4(encoded(light.colour), 1))},
                              {"light_energy", number(light.intensity)},
                              {"light_bake_mode", "1"}};
    if (light.type != Type::Directional) {
        const std::string prefix = light.type == Type::Spot ? "spot" : "omni";
        properties.emplace_back(prefix + "_range",
                                number(light.range > 0 ? light.range : std::sqrt(light.intensity / kUnseen)));
        properties.emplace_back(prefix + "_attenuation", "2.0");
    }
    if (light.type == Type::Spot)
        properties.emplace_back("spot_angle", number(light.outerAngle / kRadiansPerDegree));
    // Below an entity, which is turned to face along -Z here.
    properties.emplace_back("transform",
                            transform(Vec3(0), node.parent > 0 ? relativeTo(facingMinusZ(kNoRotation), node.rotation)
                                                               : axes.rotation(node.rotation)));
    return {.type = kTypes[static_cast<std::size_t>(light.type)], .properties = properties};
}

/// Writes level.tscn and its meshes.
class LevelWriter {
public:
    LevelWriter(const Scene& scene, const Level& level, const GameProject& project, const MaterialFiles& materials,
                std::vector<NodePath> paths, Folder& folder)
        : scene_(scene), level_(level), axes_(project.axes()), materials_(materials), folder_(folder),
          paths_(std::move(paths)), entities_(scene, level, project, paths_) {
        for (std::size_t i = 1; i < paths_.size(); ++i)
            tree_.reserve(paths_[i].back());
    }

    std::string write(const Probes& probes, const LightCurve& curve) {
        addRoot(curve);
        for (std::size_t i = 1; i < scene_.nodes.size(); ++i)
            addNode(i);
        if (scene_.options.collision)
            addCollision();
        addSky();
        addLight(probes);
        addEditorHelper();
        return tree_.scene();
    }

private:
    void addRoot(const LightCurve& curve) {
        std::vector<std::string> driven;
        driven.reserve(materials_.driven.size());
        for (const std::string& path : materials_.driven)
            driven.push_back(tree_.other({"Material", path}));
        std::vector<std::string> styles;
        for (const StylePattern& style : scene_.styles) {
            std::vector<std::string> names(style.names.size());
            std::ranges::transform(style.names, names.begin(),
                                   [](const std::string& name) { return godot::quoted(name); });
            styles.push_back(table({{"style", std::to_string(style.style)},
                                    {"names", listed("PackedStringArray(", names, ")")},
                                    {"levels", numbers("PackedFloat32Array", style.levels)},
                                    {"per_second", number(style.levelsPerSecond)},
                                    {"smooth", style.smooth ? "true" : "false"},
                                    {"starts_on", style.startsOn ? "true" : "false"}}));
        }
        tree_.addRoot(scene_.nodes[0].name, {{"script", tree_.other({"Script", "../q3kiln_level.gd"})},
                                             {"materials", listed("Array[Material]([", driven, "])")},
                                             {"styles", listed("Array[Dictionary]([", styles, "])")},
                                             {"usual_texel", number(curve.usualTexel)},
                                             {"axes", axes_.holding()},
                                             {"metadata/keys", keysOf(scene_.nodes[0].keys)}});
    }

    void addNode(std::size_t index) {
        const SceneNode& node = scene_.nodes[index];
        if (node.light) {
            Node light = lightNode(node, *node.light, axes_);
            light.path = paths_[index];
            tree_.add(light);
        } else if (node.model == 0) {
            tree_.add({.path = paths_[index], .type = "Node3D"});
            addMeshes(index);
        } else if (node.kind != Kind::Hull && node.kind != Kind::Triangles && entities_.add(index, tree_)) {
            addMeshes(index);
        }
    }

    /// Gives the value that refers to it.
    std::string addMeshFile(const std::string& name, const char* type, std::string bytes) {
        const std::string path = "meshes/" + meshFiles_.take(textureFileStem(name)) + ".res";
        folder_.replace(path, std::move(bytes));
        return tree_.other({type, path});
    }

    void addMeshes(std::size_t index) {
        const SceneNode& node = scene_.nodes[index];
        if (node.mesh < 0)
            return;
        for (const MeshPart& part : partsOf(scene_.meshes[node.mesh], scene_, node.model == 0)) {
            const NodePath path = tree_.below(paths_[index], paths_[index].back() + "_mesh" + part.suffix);
            const Vec2 uvScale =
                part.tile < 0 ? Vec2(1) : Vec2(scene_.lightmaps[0].tiles[part.tile].size) / Vec2(sliceSizeOf(scene_));
            // With no lightmap, a material of the user's is lit by the probes.
            TextProperties properties{
                {"transform", axes_.holding(pivotOf(node))},
                {"mesh", addMeshFile(path.back(), "ArrayMesh", encodeMesh(part.primitives, uvScale, part.tile))},
                {"gi_mode", part.tile < 0 ? "2" : "1"}};
            bool deforms = false;
            for (std::size_t i = 0; i < part.primitives.size(); ++i) {
                const int material = part.primitives[i].material;
                properties.emplace_back(fmt::format("surface_material_override/{}", i),
                                        tree_.other({"Material", materials_.paths[material]}));
                deforms |= !scene_.materials[material].resolved.deforms.empty();
            }
            if (deforms)
                properties.emplace_back("extra_cull_margin", number(kDeformMargin * scene_.options.metresPerUnit));
            if (part.tile >= 0) {
                properties.emplace_back("metadata/lightmapped", "true");
                users_.push_back(fmt::format("{}, Rect2({}, 0, 1, 1), {}, -1", pathBetween({"LightmapGI"}, path),
                                             -part.tile, part.tile));
            }
            tree_.add({.path = path, .type = "MeshInstance3D", .properties = properties});
        }
    }

    void addCollision() {
        addBodies(movedInto(shapesOf(level_, 0, false, scene_.options), axes_), {}, false, false, tree_);
        if (std::string occluder = encodeOccluder(scene_, materials_.opaque); !occluder.empty()) {
            const NodePath path = tree_.below({}, "Occluder");
            tree_.add({.path = path,
                       .type = "OccluderInstance3D",
                       .properties = {{"transform", axes_.holding()},
                                      {"occluder", addMeshFile(path.back(), "ArrayOccluder3D", std::move(occluder))}}});
        }
    }

    void addSky() {
        tree_.add({.path = tree_.below({}, "WorldEnvironment"),
                   .type = "WorldEnvironment",
                   .properties = {{"environment", tree_.other({"Environment", materials_.environment})},
                                  {"metadata/gives_way", "true"}}});
        if (materials_.sky.empty())
            return;
        ScenePrimitive surfaces{.positions = scene_.skyTriangles,
                                .indices = std::vector<std::uint32_t>(scene_.skyTriangles.size())};
        std::iota(surfaces.indices.begin(), surfaces.indices.end(), 0);
        const NodePath path = tree_.below({}, "Sky");
        tree_.add({.path = path,
                   .type = "MeshInstance3D",
                   .properties = {{"transform", axes_.holding()},
                                  {"mesh", addMeshFile(path.back(), "ArrayMesh", encodeMesh({surfaces}))},
                                  {"surface_material_override/0", tree_.other({"Material", materials_.sky})},
                                  {"cast_shadow", "0"},
                                  {"gi_mode", "0"}}});
    }

    void addLight(const Probes& probes) {
        TextProperties data;
        if (!users_.empty())
            data = {
                {"lightmap_textures", listed("Array[TextureLayered]([",
                                             {tree_.other({"CompressedTexture2DArray", lightmapPath("light")})}, "])")},
                {"user_data", listed("[", users_, "]")}};
        if (!probes.points.empty()) {
            folder_.replace("probes.res", encodeProbes(probes));
            data.emplace_back("script", tree_.other({"Script", "../q3kiln_light_data.gd"}));
            data.emplace_back("probes", tree_.other({"Resource", "probes.res"}));
        }
        if (!data.empty())
            tree_.add({.path = tree_.below({}, "LightmapGI"),
                       .type = "LightmapGI",
                       .properties = {{"light_data", tree_.inner("LightmapGIData", "light", data)}}});
    }

    void addEditorHelper() {
        tree_.add({.path = tree_.below({}, "EditorHelper"),
                   .type = "DirectionalLight3D",
                   .properties = {{"visible", "false"},
                                  {"script", tree_.other({"Script", "../q3kiln_editor.gd"})},
                                  {"marker", tree_.inner("Resource", "marker", {})}}});
    }

    static constexpr double kDeformMargin = 128;

    const Scene& scene_;
    const Level& level_;
    Axes axes_;
    const MaterialFiles& materials_;
    Folder& folder_;
    std::vector<NodePath> paths_;
    Entities entities_;
    NodeTree tree_;
    UniqueNames meshFiles_;
    std::vector<std::string> users_; ///< of the lightmap
};

/// The user's own scene, which inherits the generated one.
std::string inheritingScene(const Scene& scene, const Folder& folder) {
    TextResource file;
    const std::string base = file.other({"PackedScene", pathText(folder.own().filename()) + "/level.tscn"});
    file.addNode(fmt::format("name={} instance={}", godot::quoted(scene.nodes[0].name), base), {});
    return file.scene();
}

} // namespace

std::vector<OutputFile> levelFiles(const Scene& scene, const Level& level, const Assets& assets,
                                   const std::filesystem::path& gltf, Diagnostics& diagnostics) {
    const GameProject project(gltf, scene.options.entityScenes, diagnostics);
    Folder folder(gltf, diagnostics);
    const LightCurve curve = lightCurveFor(scene);
    Probes probes;
    parallelInvoke([&] { addLightmapFiles(scene, curve, folder); },
                   [&] { probes = scene.options.lightgrid ? probesOf(level, scene.options, curve) : Probes{}; });
    const MaterialFiles materials = addMaterialFiles(scene, curve, project, assets, folder);
    const std::string own = "../" + pathText(gltf.stem()) + ".tscn";
    const std::string old = folder.read(own);
    const bool inherits = old.find("_godot/level.tscn") != old.npos;
    const PlacedNodes changes = nodesOf(inherits ? old : "");
    const PlacedNodes before = nodesOf(folder.read("level.tscn"));
    const std::string text =
        LevelWriter(scene, level, project, materials, nodePaths(scene, level, project, before, changes), folder)
            .write(project.axes().probes(std::move(probes)), curve);
    folder.replaceAfterCopying("level.tscn", text);
    for (std::string& sentence : strandedChanges(changes, before, nodesOf(changes.empty() ? "" : text)))
        diagnostics.warn(std::move(sentence), {pathText(std::filesystem::path(gltf).replace_extension(".tscn"))});
    if (!old.empty() && !inherits)
        diagnostics.warn(fmt::format("{}.tscn is a scene of your own, and is kept; the level is in {}",
                                     pathText(gltf.stem()), pathText(folder.own() / "level.tscn")));
    folder.addIfAbsent(own, inheritingScene(scene, folder));
    return folder.takeFiles();
}

} // namespace q3kiln::godot
