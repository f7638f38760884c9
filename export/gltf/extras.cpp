#include "export/gltf/extras.h"

#include "export/gltf/json_values.h"
#include "export/gltf/stage_extras.h"
#include "export/light/lightgrid.h"
#include "export/scene/conventions.h"
#include "export/scene/names.h"
#include "export/scene/space.h"

#include <nlohmann/json.hpp>

namespace q3kiln {
namespace {

constexpr int kVersion = 1;
constexpr int kGridVersion = 1;
constexpr int kProbesVersion = 1;

Json fileEntry(const std::vector<SceneFile>& files, const std::vector<int>& views, int index) {
    Json entry{{"file", files[index].path}};
    if (index < std::ssize(views) && views[index] >= 0)
        entry["bufferView"] = views[index];
    return entry;
}

Json imageEntry(const Scene& scene, const FilePlaces& places, int image, const std::function<int(int)>& texture) {
    Json entry = fileEntry(scene.images, places.imageViews, image);
    entry["texture"] = texture(image);
    return entry;
}

Json layerEntry(const Scene& scene, const FilePlaces& places, const LightmapLayer& layer) {
    Json entry{{"colourSpace", layer.linear ? "linear" : "srgb"},
               {"gain", layer.gain.linear},
               {"displayGain", layer.gain.display}};
    if (layer.encoding != LightmapLayer::Encoding::Light)
        entry.update({{"colourSpace", "none"},
                      {"encoding", wordFor(layer.encoding, {"light", "occlusion", "direction", "distance"})}});
    if (layer.range > 0)
        entry["range"] = layer.range;
    if (layer.encoding == LightmapLayer::Encoding::Distance)
        entry[layer.sun ? "sunDirection" : "lightPosition"] = list(layer.source);
    for (const LightmapTile& tile : layer.tiles) {
        Json file = layer.linear ? fileEntry(scene.attachments, places.attachmentViews, tile.file)
                                 : imageEntry(scene, places, tile.file, places.lightmapTexture);
        file.update({{"tile", tile.number}, {"offset", list(tile.offset)}, {"size", list(tile.size)}});
        entry["tiles"].push_back(std::move(file));
    }
    return entry;
}

Json probesEntry(const Scene& scene, const FilePlaces& places) {
    const SceneProbes& probes = *scene.probes;
    Json entry = fileEntry(scene.attachments, places.attachmentViews, probes.file);
    entry.update({{"version", kProbesVersion}, {"stride", probes.stride}, {"wallFade", probes.wallFade}});
    if (probes.limit)
        entry["limit"] = *probes.limit;
    for (const SceneProbes::Set& set : probes.sets)
        entry["sets"].push_back(
            {{"name", set.name}, {"count", set.count}, {"reach", list(set.reach)}, {"weight", set.weight}});
    return entry;
}

Json skyEntry(const Scene& scene, const FilePlaces& places) {
    const SceneSky& sky = *scene.sky;
    Json entry{{"shader", validUtf8(sky.shader)}, {"colour", list(sky.colour)}};
    for (const SkyFace& face : sky.faces) {
        Json& added = entry["faces"][face.name] = imageEntry(scene, places, face.image, places.skyTexture);
        added.update({{"right", list(IVec3(face.right))}, {"up", list(IVec3(face.up))}});
        if (face.boxImage >= 0)
            added["box"] = imageEntry(scene, places, face.boxImage, places.skyTexture);
    }
    if (sky.panorama >= 0)
        entry["panorama"] = imageEntry(scene, places, sky.panorama, places.skyTexture);
    if (sky.boxPanorama >= 0)
        entry["boxPanorama"] = imageEntry(scene, places, sky.boxPanorama, places.skyTexture);
    if (sky.clouds)
        entry["script"] = skyScriptEntry(scene, places.stageTexture);
    if (places.skyTriangles >= 0)
        entry["triangles"] = places.skyTriangles;
    return entry;
}

Json styleEntry(const StylePattern& pattern) {
    Json entry{{"style", pattern.style},
               {"levels", pattern.levels},
               {"levelsPerSecond", pattern.levelsPerSecond},
               {"smooth", pattern.smooth},
               {"startsOn", pattern.startsOn}};
    for (const std::string& name : pattern.names)
        entry["names"].push_back(validUtf8(name));
    return entry;
}

Json fogEntry(const shading::FogVolume& fog, double metresPerUnit) {
    Json entry{{"shader", validUtf8(fog.shader)}, {"colour", list(fog.colour)}, {"depth", fog.depth * metresPerUnit}};
    if (fog.surface)
        entry["surface"] = list(Vec4(yUp(fog.surface->normal), fog.surface->dist * metresPerUnit));
    return entry;
}

Json cameraEntry(const SceneCamera& camera) {
    return {{"position", list(camera.position)},
            {"rotation", list(camera.rotation)},
            {"fieldOfView", SceneCamera::kFieldOfView},
            {"origin", list(camera.inMap.position)},
            {"yaw", camera.inMap.yaw},
            {"pitch", camera.inMap.pitch}};
}

} // namespace

Json sceneExtras(const Scene& scene, const FilePlaces& places) {
    const ExportOptions& options = scene.options;
    Json own{{"version", kVersion},
             {"name", validUtf8(scene.name)},
             {"form", options.preview ? "preview" : "lightmap"},
             {"scale", options.metresPerUnit},
             {"range", wordFor(options.range, {"clamped", "overbright", "hdr"})},
             {"camera", cameraEntry(scene.camera)}};
    if (options.engine != Engine::None)
        own["engine"] = engineName(options.engine);
    if (!scene.lightmaps.empty())
        own["lightmapUvs"] = wordFor(options.lightmapUvs, {"TEXCOORD_1", "COLOR_0"});
    for (const LightmapLayer& layer : scene.lightmaps)
        own["lightmaps"][layer.name] = layerEntry(scene, places, layer);
    if (scene.grid)
        own["lightgrid"] = gridDescription(scene, places);
    if (scene.probes)
        own["probes"] = probesEntry(scene, places);
    if (scene.sky)
        own["sky"] = skyEntry(scene, places);
    for (const StylePattern& pattern : scene.styles)
        own["styles"].push_back(styleEntry(pattern));
    for (const shading::FogVolume& fog : scene.fogs)
        own["fogs"].push_back(fogEntry(fog, options.metresPerUnit));
    return {{"q3kiln", std::move(own)}};
}

Json nodeExtras(const SceneNode& node) {
    using Kind = SceneNode::Kind;
    Json extras;
    for (const auto& [key, value] : node.keys.pairs)
        extras.emplace(validUtf8(key), validUtf8(value));
    Json& own = extras["q3kiln"] = Json::object();
    own["kind"] = wordFor(node.kind, {"level", "world", "layer", "group", "brush", "trigger", "point", "light",
                                      "collision", "collision", "sky", "camera"});
    if (node.kind == Kind::Hull || node.kind == Kind::Triangles)
        own["shape"] = node.kind == Kind::Hull ? "convex" : "triangles";
    if (!node.bounds.empty())
        own["bounds"] = {{"min", list(node.bounds.min)}, {"max", list(node.bounds.max)}};
    for (const std::vector<Vec3>& hull : node.hulls) {
        Json& numbers = own["hulls"].emplace_back(Json::array());
        for (const Vec3& corner : hull)
            numbers.insert(numbers.end(), {corner.x, corner.y, corner.z});
    }
    return extras;
}

Json materialExtras(const Scene& scene, const SceneMaterial& material, const FilePlaces& places) {
    using Blend = Appearance::Blend;
    using Light = SceneMaterial::Light;
    Json extras{{"shader", validUtf8(material.shader)},
                {"lighting", wordFor(material.light, {"lightmap", "vertex", "self", "none", "hidden"})}};
    if (material.light == Light::Lightmap && scene.options.engine != Engine::Unreal)
        extras["tile"] = scene.lightmaps.front().tiles[material.tile].number;
    if (material.light == Light::Lightmap || material.light == Light::Vertex)
        extras.update({{"lightGain", material.gain.linear}, {"displayGain", material.gain.display}});
    if (material.blend == Blend::Add || material.blend == Blend::Multiply)
        extras["blend"] = material.blend == Blend::Add ? "add" : "multiply";
    if (material.surfaceLight > 0)
        extras["surfaceLight"] = material.surfaceLight;
    if (const Vec2 scroll = material.resolved.likeness.scroll; scroll != Vec2(0))
        extras["scroll"] = list(scroll);
    if (material.stages)
        extras["script"] = scriptEntry(scene, material, places.stageTexture);
    return extras;
}

Json gridDescription(const Scene& scene, const FilePlaces& places) {
    const SceneGrid& grid = *scene.grid;
    return {{"version", kGridVersion},
            {"origin", list(grid.origin)},
            {"spacing", list(grid.spacing)},
            {"counts", list(grid.counts)},
            {"size", list(IVec3(grid.counts.x, grid.counts.z, grid.sheet.x * grid.sheet.y))},
            {"columns", grid.sheet.x},
            {"rows", grid.sheet.y},
            {"firstSlice", {{"ambient", 0}, {"directed", grid.counts.y}, {"direction", 2 * grid.counts.y}}},
            {"colourSpace", "srgb"},
            {"gain", grid.gain.linear},
            {"displayGain", grid.gain.display},
            {"ambientScale", kAmbientScale},
            {"png", fileEntry(scene.attachments, places.attachmentViews, grid.png)},
            {"ktx2", fileEntry(scene.attachments, places.attachmentViews, grid.ktx2)}};
}

} // namespace q3kiln
