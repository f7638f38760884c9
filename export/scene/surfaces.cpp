#include "export/scene/surfaces.h"

#include "bsp/level/geometry_limits.h"
#include "bsp/level/level_queries.h"
#include "bsp/level/scenery.h"
#include "core/parallel.h"
#include "core/text.h"
#include "export/scene/names.h"
#include "export/scene/space.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace q3kiln {
namespace {

constexpr float kSkyPatchError = 16;

bool isVisible(const LevelShader& compiled, const Shader& script) {
    return ((compiled.surfaceFlags | script.surfaceFlags) & (surface_flags::kNoDraw | surface_flags::kSky)) == 0;
}

bool matchesTexture(const std::string& shader, const std::string& pattern) {
    return matchesPattern(editorName(shader), editorName(pattern));
}

std::vector<bool> keptShaders(const Level& level, const Assets& assets, const std::vector<std::string>& dropTextures,
                              Diagnostics& diagnostics) {
    std::vector<bool> kept;
    kept.reserve(level.shaders.size());
    for (const LevelShader& shader : level.shaders)
        kept.push_back(isVisible(shader, assets.shader(shader.name)));
    for (const std::string& pattern : dropTextures) {
        bool matched = false;
        for (std::size_t i = 0; i < kept.size(); ++i) {
            if (matchesTexture(level.shaders[i].name, pattern)) {
                kept[i] = false;
                matched = true;
            }
        }
        if (!matched)
            diagnostics.note(fmt::format("no texture to drop matches \"{}\"; a pattern covers the whole name, "
                                         "folder included, as in \"*/trim*\"",
                                         pattern));
    }
    return kept;
}

/// Drops triangles with a repeated corner. A vertex with no normal takes that of a triangle which uses it.
Mesh cleaned(Mesh mesh) {
    constexpr Vec3 kNone{0};
    for (Vertex& vertex : mesh.vertices)
        vertex.normal = unitOr(vertex.normal, kNone);
    std::size_t kept = 0;
    for (std::size_t first = 0; first + 2 < mesh.indices.size(); first += 3) {
        const std::array corners{mesh.indices[first], mesh.indices[first + 1], mesh.indices[first + 2]};
        const Vec3& a = mesh.vertices[corners[0]].position;
        const Vec3& b = mesh.vertices[corners[1]].position;
        const Vec3& c = mesh.vertices[corners[2]].position;
        if (a == b || b == c || c == a)
            continue;
        for (const int corner : corners) {
            if (mesh.vertices[corner].normal == kNone)
                mesh.vertices[corner].normal = unitOr(glm::cross(b - a, c - a), kNone);
            mesh.indices[kept++] = corner;
        }
    }
    mesh.indices.resize(kept);
    for (Vertex& vertex : mesh.vertices) {
        if (vertex.normal == kNone)
            vertex.normal = {0, 0, 1};
    }
    return mesh;
}

} // namespace

std::vector<DrawnSurface> drawnSurfaces(const Level& level, const Assets& assets, const ExportOptions& options,
                                        Diagnostics& diagnostics) {
    const std::vector<bool> kept = keptShaders(level, assets, options.dropTextures, diagnostics);
    const std::vector<int> owners = modelEntities(level);
    const std::vector<bool> scenery = scenerySurfaces(level, assets);
    std::vector<DrawnSurface> drawn;
    for (int model = 0; model < std::ssize(level.models); ++model) {
        // The game shows neither a model that no entity uses nor a trigger, whatever its texture.
        if (model > 0 && (owners[model] < 0 || isTrigger(level.entities[owners[model]])))
            continue;
        for (int i = 0; i < level.models[model].surfaceCount; ++i) {
            const int number = level.models[model].firstSurface + i;
            const Surface& surface = level.surfaces[number];
            if (!kept[surface.shader])
                continue;
            const int page = surface.type == SurfaceType::Soup ? kNoLightmap : surface.lightmap[0];
            drawn.push_back({.model = model,
                             .group = model == 0 ? surface.place.group : -1,
                             .shader = surface.shader,
                             .page = page,
                             .surface = number,
                             .scenery = scenery[number]});
        }
    }
    std::size_t patchVertices = 0;
    for (const DrawnSurface& surface : drawn)
        patchVertices += patchVertexCount(level.surfaces[surface.surface], options.patchError);
    checkPatchVertices(patchVertices, {});
    parallelFor(drawn.size(), [&](std::size_t i) {
        drawn[i].mesh = cleaned(drawnMesh(level.surfaces[drawn[i].surface], options.patchError));
    });
    std::erase_if(drawn, [](const DrawnSurface& surface) { return surface.mesh.indices.empty(); });
    return drawn;
}

bool isDropped(const std::string& shader, const ExportOptions& options) {
    return std::ranges::any_of(options.dropTextures,
                               [&](const std::string& pattern) { return matchesTexture(shader, pattern); });
}

std::vector<const Shader*> skiesOf(const Level& level, const Assets& assets) {
    std::vector<const Shader*> scripts;
    scripts.reserve(level.shaders.size());
    for (const LevelShader& shader : level.shaders)
        scripts.push_back(&assets.shader(shader.name));
    std::vector<const Shader*> skies;
    std::map<const Shader*, double> areas;
    for (const Surface& surface : level.surfaces) {
        const Shader* script = scripts[surface.shader];
        if (!script->isSky())
            continue;
        if (areas.try_emplace(script).second)
            skies.push_back(script);
        const Mesh mesh = surfaceMesh(surface, kSkyPatchError);
        const auto corner = [&](std::size_t i) { return DVec3(mesh.vertices[mesh.indices[i]].position); };
        for (std::size_t i = 0; i + 2 < mesh.indices.size(); i += 3)
            areas[script] += glm::length(glm::cross(corner(i + 1) - corner(i), corner(i + 2) - corner(i)));
    }
    std::ranges::stable_sort(skies, std::greater(), [&](const Shader* sky) { return areas.at(sky); });
    return skies;
}

std::vector<Vec3> skyTrianglesOf(const Level& level, const Assets& assets, const ExportOptions& options) {
    std::vector<Vec3> corners;
    const Model& world = level.models[0];
    for (int i = world.firstSurface; i < world.firstSurface + world.surfaceCount; ++i) {
        const std::string& shader = level.shaders[level.surfaces[i].shader].name;
        if (!assets.shader(shader).isSky() || isDropped(shader, options))
            continue;
        const Mesh mesh = surfaceMesh(level.surfaces[i], kSkyPatchError);
        for (const int corner : mesh.indices)
            corners.push_back(inMetres(mesh.vertices[corner].position, options.metresPerUnit));
    }
    return corners;
}

bool isTrigger(const Entity& entity) {
    return startsWithIgnoringCase(entity.classname(), "trigger_");
}

bool hasLight(const Level& level) {
    const auto isShaded = [](const Vertex& vertex) {
        const Rgb8 colour(vertex.colour[0]);
        return colour != Rgb8(0) && colour != Rgb8(255);
    };
    return !level.lightmaps.empty() || std::ranges::any_of(level.surfaces, [&](const Surface& surface) {
        return std::ranges::any_of(surface.vertices, isShaded);
    });
}

} // namespace q3kiln
