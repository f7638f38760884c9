#include "bsp/compile/models.h"

#include "bsp/assets/shader_scripts.h"
#include "bsp/compile/directives.h"
#include "bsp/level/geometry_limits.h"
#include "bsp/level/placement.h"
#include "bsp/settings/entity_keys.h"
#include "core/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace q3kiln {
namespace {

using namespace model_flags;

constexpr int kAnyFillDownwards = 16 | kFillDownwards;
constexpr int kAnyCollision = kSolid | 8 | 128 | 256 | 4096 | kAnyFillDownwards | kFillUpwards | kFillToBounds;

constexpr double kLeastClipArea = 0.01;

/// Empty if the skin leaves the mesh out.
std::string skinned(const ModelMesh& part, const Skin& skin) {
    for (const auto& [from, to] : skin)
        if (equalsIgnoringCase(from, part.name) || equalsIgnoringCase(shaderStem(from), part.shader))
            return to;
    return skin.empty() ? part.shader : "";
}

/// The longest match with the end of the name wins, and * matches every name.
std::string remapped(const std::string& shader, const Skin& remaps) {
    const std::string name = lowerCase(shaderStem(shader));
    std::string result = shader;
    std::size_t longest = 0;
    for (const auto& [from, to] : remaps) {
        const std::string ending = lowerCase(shaderStem(from));
        if (from == "*" ? longest == 0 : ending.size() > longest && name.ends_with(ending)) {
            result = to;
            longest = from == "*" ? 0 : ending.size();
        }
    }
    return result;
}

void applyDirectives(Surface& surface, const Shader& shader, int flags) {
    for (Vertex& vertex : surface.vertices) {
        vertex.st = directedSt(shader, vertex.position, vertex.st);
        vertex.position += vertex.normal * (shader.geometry.invert ? -shader.geometry.offset : shader.geometry.offset);
        if ((flags & kColourToAlpha) != 0)
            vertex.colour[0] = {255, 255, 255,
                                glm::round(glm::dot(Vec3(vertex.colour[0]), Vec3(0.299F, 0.587F, 0.114F)))};
    }
    if (shader.geometry.invert)
        surface = reversed(std::move(surface));
}

/// How a model's triangles become brushes.
struct Extrusion {
    int flags = 0;
    double depth = 0;
    DBounds model;
};

/// The triangle's plane, a plane through each edge, and a back.
std::array<DPlane, 5> planesBehind(const Winding& triangle, const Extrusion& extrusion) {
    const DVec3 normal = glm::normalize(windingAreaVector(triangle));
    const double front = glm::dot(normal, triangle[0]);
    DPlane back{-normal, extrusion.depth - front};
    const DBounds reach = (extrusion.flags & kFillToBounds) != 0 ? extrusion.model : windingBounds(triangle);
    constexpr double kSteepest = 0.05;
    if ((extrusion.flags & kAnyFillDownwards) != 0 && normal.z > kSteepest)
        back = {{0, 0, -1}, extrusion.depth - reach.min.z};
    else if ((extrusion.flags & kFillUpwards) != 0 && normal.z < -kSteepest)
        back = {{0, 0, 1}, extrusion.depth + reach.max.z};
    std::array<DPlane, 5> planes{DPlane{normal, front}, back};
    for (int i = 0; i < 3; ++i) {
        const DVec3 outward = glm::normalize(glm::cross(back.normal, triangle[(i + 1) % 3] - triangle[i]));
        planes[2 + i] = {outward, glm::dot(outward, triangle[i])};
    }
    return planes;
}

void addClips(const DraftSurface& draft, const Extrusion& extrusion, ModelParts& parts) {
    for (std::size_t first = 0; first < draft.surface.indices.size(); first += 3) {
        const Winding triangle = triangleOf(draft.surface.vertices, draft.surface.indices, first);
        if (windingArea(triangle) < kLeastClipArea)
            continue;
        const DPlane back = parts.clips.emplace_back(Clip{planesBehind(triangle, extrusion), draft.shader}).planes[1];
        for (const DVec3& corner : triangle) {
            parts.clipBounds.add(corner);
            parts.clipBounds.add(corner - back.normal * back.distanceTo(corner));
        }
    }
}

bool collides(const Shader& shader, int flags) {
    return shader.geometry.clipModel || ((flags & kAnyCollision) != 0 && (shader.contents & kBlocking) != 0);
}

} // namespace

std::vector<std::pair<const ModelMesh*, const Shader*>> ModelPlacer::partsOf(const MapEntity& entity) {
    const Skin skin = skinOf(entity);
    const Skin remaps = remapsOf(entity);
    std::vector<std::pair<const ModelMesh*, const Shader*>> parts;
    for (const ModelMesh& part : meshesOf(entity))
        if (const std::string name = skinned(part, skin); !name.empty())
            parts.emplace_back(&part, &assets_.shader(remapped(name, remaps)));
    return parts;
}

void ModelPlacer::count(const MapEntity& entity, std::size_t copies) {
    for (const auto& [part, shader] : partsOf(entity)) {
        const std::size_t added = part->mesh.indices.size() / 3 * copies;
        triangles_ += added;
        solidTriangles_ += collides(*shader, entity.keys.spawnflags()) ? added : 0;
    }
    if (triangles_ > kMaxModelTriangles || solidTriangles_ > kMaxSolidModelTriangles)
        throw Error(fmt::format("with this one, the misc_models have {} triangles, {} of them solid, and the limits "
                                "are {} and {}; use fewer or simpler models",
                                triangles_, solidTriangles_, kMaxModelTriangles, kMaxSolidModelTriangles),
                    map_.locate(entity.place));
}

void ModelPlacer::add(const MapEntity& entity, const BakeSettings& bake, const DVec3& shift, ModelParts& parts) {
    const int flags = entity.keys.spawnflags() | (asksForCharts(entity.keys) ? kLightmapped : 0);
    Pose pose = modelPose(entity.keys);
    pose.origin += shift;

    std::vector<DraftSurface> drafts;
    std::vector<ModelUnwrapper::Part> charted;
    const Key& depth = modelKey("_clipdepth");
    Extrusion extrusion{flags, std::max(depth.over(entity.keys, options_.clipDepth), depth.range.min)};
    for (const auto& [part, worn] : partsOf(entity)) {
        const Shader& shader = *worn;
        const bool lightmapped = ((flags & kLightmapped) != 0 || shader.geometry.forceMeta) && !shader.autosprite;
        Surface surface{.type = lightmapped ? SurfaceType::Planar : SurfaceType::Soup,
                        .vertices = part->mesh.vertices,
                        .indices = part->mesh.indices,
                        .bake = withShader(bake, shader),
                        .place = entity.place};
        if ((flags & kKeepNormals) != 0)
            surface.bake.shadeAngle = 0;
        if (lightmapped && shader.isDrawn() && !shader.has(surface_flags::kNoLightmap))
            charted.push_back({part, drafts.size()});
        drafts.push_back({std::move(surface), &shader});
    }
    unwrapper_.chart(charted, pose.axes, drafts, {options_.unwrapMemory.get(), &diagnostics_});
    for (DraftSurface& draft : drafts) {
        pose.apply(draft.surface);
        applyDirectives(draft.surface, *draft.shader, flags);
        extrusion.model.add(boundsOf(draft.surface));
    }
    if (!drafts.empty() && !(largest(glm::max(-extrusion.model.min, extrusion.model.max)) <= kWorldLimit))
        return diagnostics_.warn(
            fmt::format("the model reaches past {} units from the origin and is left out; move or shrink it",
                        kWorldLimit),
            map_.locate(entity.place));
    for (DraftSurface& draft : drafts) {
        if (collides(*draft.shader, flags))
            addClips(draft, extrusion, parts);
        if (draft.shader->isDrawn())
            parts.surfaces.push_back(std::move(draft));
    }
}

const std::vector<ModelMesh>& ModelPlacer::meshesOf(const MapEntity& entity) {
    const std::string path(modelKey("model").text(entity.keys));
    const int frame = static_cast<int>(modelKey("_frame").number(entity.keys));
    const auto [file, isNew] = files_.try_emplace({lowerCase(path), frame});
    if (path.empty()) {
        diagnostics_.warn("the misc_model has no model key and is left out", map_.locate(entity.place));
    } else if (isNew) {
        try {
            file->second = loadModel(assets_, path, frame);
        } catch (const Error& error) {
            diagnostics_.warn(fmt::format("the model {} is left out wherever it is used: {}", path, error.text()),
                              map_.locate(entity.place));
        }
    }
    return file->second;
}

Skin ModelPlacer::skinOf(const MapEntity& entity) const {
    const std::string_view name = modelKey("_skin").text(entity.keys);
    try {
        if (!name.empty())
            return loadSkin(assets_, std::string(modelKey("model").text(entity.keys)), name);
    } catch (const Error& error) {
        // Editors write skin 0 for a model's own shaders.
        if (name != "0")
            diagnostics_.warn(error.text() + ", so the model keeps its own shaders", map_.locate(entity.place));
    }
    return {};
}

Skin ModelPlacer::remapsOf(const MapEntity& entity) const {
    Skin remaps;
    for (const auto& [key, value] : entity.keys.pairs) {
        if (!startsWithIgnoringCase(key, modelKey("_remap").name()))
            continue;
        const std::size_t split = value.find(';');
        if (split == std::string::npos || split == 0 || split + 1 == value.size())
            diagnostics_.warn(fmt::format("{} is ignored; write it as old_shader;new_shader", key),
                              map_.locate(entity.place));
        else
            remaps.emplace_back(value.substr(0, split), value.substr(split + 1));
    }
    return remaps;
}

} // namespace q3kiln
