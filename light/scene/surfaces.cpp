#include "light/scene/surfaces.h"

#include "bsp/level/level_queries.h"
#include "core/parallel.h"
#include "light/scene/hashing.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace q3kiln {
namespace {

/// The engine draws patches to within 4 units; shadows and luxels follow the curve more closely.
constexpr float kPatchError = 1;
/// Below this, a sample would lie within the margin by which brushes bury it.
constexpr float kMinSampleOffset = 0.25F;

float sampleSizeOf(const Level& level, const Surface& surface, const Shader& shader, const LightOptions& options) {
    const LevelSource defaults;
    const LevelSource& source = level.source ? *level.source : defaults;
    const float base = shader.light.sampleSize.value_or(
        surface.bake.sampleSize.value_or(options.sampleSize.value_or(source.sampleSize)));
    const float size = std::max({std::floor(base * surface.bake.sampleScale), source.minSampleSize, 1.0F});
    const float asked = std::clamp(size * options.sampleScale, 0.25F, 16384.0F);
    if (!options.coarsenLargeFaces || surface.type != SurfaceType::Planar || surface.vertices.empty())
        return asked;
    Bounds bounds;
    for (const Vertex& vertex : surface.vertices)
        bounds.add(vertex.position);
    // The lattice reaches past the face by up to a luxel at each end.
    const float fitting = largest(bounds.size()) / static_cast<float>(options.pageSize - 2 * options.chartPadding - 2);
    return fitting > asked ? std::ceil(fitting) : asked;
}

BakeSurface bakeSurface(const Level& level, const Surface& surface, const Shader& shader, const LightOptions& options) {
    using namespace surface_flags;
    // Another compiler may have had scripts that we lack, so the flags that it stored count too.
    const LevelShader& stored = level.shaders[surface.shader];
    const std::uint32_t flags = shader.surfaceFlags | stored.surfaceFlags;

    BakeSurface result;
    result.shader = &shader;
    result.patch = surface.type == SurfaceType::Patch;
    if (result.patch) {
        result.cuts = patchCuts(surface, kPatchError);
        result.mesh = tessellatePatch(surface, result.cuts);
    } else {
        result.mesh = surfaceMesh(surface, kPatchError);
    }
    result.castShadows = surface.bake.castShadows;
    result.drawn = (flags & kNoDraw) == 0;
    result.sky = (flags & kSky) != 0;
    result.filters = (flags & (kAlphaShadow | kLightFilter)) != 0;
    result.translucent =
        shader.translucent || result.filters || (stored.contents & (contents::kTranslucent | contents::kLiquid)) != 0;
    result.lightmapped = options.lightmaps && result.drawn && surface.bake.lightmapped &&
                         (result.patch || surface.type == SurfaceType::Planar) &&
                         (flags & (surface_flags::kNoLightmap | kPointLight)) == 0 && result.triangleCount() > 0;
    const Charting& charting = surface.bake.charting;
    // A direction in the tangent space of a wall means nothing to a model.
    result.borrows = result.lightmapped && !result.patch && charting.method == Charting::Method::Borrow &&
                     options.deluxe != Deluxe::TangentSpace;
    result.lightmapped = result.lightmapped && !result.borrows;
    result.unwrapped =
        result.lightmapped && !result.patch && charting.unwraps() && result.corner(0, 0).unwrapped.chart >= 0;

    const bool reflects = !result.sky && !result.translucent && !shader.autosprite;
    const float diffuseBoost = shader.light.diffuseBoost * surface.bake.diffuseBoost;
    result.reception = {.sampleSize = sampleSizeOf(level, surface, shader, options),
                        .sampleOffset = std::max(shader.light.sampleOffset, kMinSampleOffset),
                        .shadowGroup = options.shadows ? surface.bake.receiveShadows : 0,
                        .twoSided = shader.twoSided,
                        .dirty = !shader.light.noDirty && surface.bake.dirty,
                        .bounceScale = reflects && diffuseBoost > 0 ? std::max(shader.light.bounceScale, 0.0F) : 0,
                        .diffuseBoost = diffuseBoost,
                        .brightness = shader.light.brightness,
                        .filterRadius = shader.light.receiveFilterRadius,
                        .floodLight = shader.light.floodLight ? &*shader.light.floodLight : nullptr};
    return result;
}

/// Gives each vertex the mean of the distinct normals at its position that are within both surfaces' angles of it.
void smoothNormals(std::vector<BakeSurface>& surfaces, const Level& level, float defaultAngle) {
    struct Corner {
        Vertex* vertex;
        Vec3 normal;
        float minCosine;
    };
    std::unordered_map<std::uint64_t, std::vector<Corner>> byPosition;
    for (std::size_t index = 0; index < surfaces.size(); ++index) {
        BakeSurface& surface = surfaces[index];
        // Normals that were smoothed when the level was compiled stay as they are.
        if (level.surfaces[index].type == SurfaceType::Soup || level.surfaces[index].bake.shadeAngle > 0)
            continue;
        const double angle = surface.shader->shadeAngle.value_or(defaultAngle) * kRadiansPerDegree;
        for (Vertex& vertex : surface.mesh.vertices)
            byPosition[mixHash(surface.reception.model, vertex.position, 16)].push_back(
                {&vertex, vertex.normal, static_cast<float>(std::cos(angle)) + 1e-4F});
    }
    for (const auto& [position, corners] : byPosition) {
        for (const Corner& corner : corners) {
            std::vector<Vec3> distinct{corner.normal};
            Vec3 sum = corner.normal;
            for (const Corner& other : corners) {
                const auto same = [&](const Vec3& normal) { return glm::dot(normal, other.normal) > 0.9999F; };
                if (glm::dot(corner.normal, other.normal) > std::max(corner.minCosine, other.minCosine) &&
                    std::none_of(distinct.begin(), distinct.end(), same)) {
                    distinct.push_back(other.normal);
                    sum += other.normal;
                }
            }
            corner.vertex->normal = unitOr(sum, corner.normal);
        }
    }
}

} // namespace

std::vector<BakeSurface> bakeSurfaces(const Level& level, const Assets& assets, const Vec3& worldAmbient,
                                      const LightOptions& options) {
    std::vector<const Shader*> shaders(level.shaders.size());
    std::vector<int> models(level.surfaces.size());
    for (const Surface& surface : level.surfaces)
        if (shaders[surface.shader] == nullptr)
            shaders[surface.shader] = &assets.shader(level.shaders[surface.shader].name);
    for (std::size_t model = 0; model < level.models.size(); ++model)
        std::fill_n(models.begin() + level.models[model].firstSurface, level.models[model].surfaceCount,
                    static_cast<int>(model));
    const std::vector<Vec3> offsets = surfaceOffsets(level);

    std::vector<BakeSurface> surfaces(level.surfaces.size());
    parallelFor(surfaces.size(), [&](std::size_t index) {
        const Surface& surface = level.surfaces[index];
        BakeSurface& result = surfaces[index] = bakeSurface(level, surface, *shaders[surface.shader], options);
        result.reception.model = models[index];
        result.reception.ambient = surface.bake.ambient.value_or(worldAmbient);
        result.offset = offsets[index];
        if (!level.source && models[index] != 0)
            result.castShadows = 0;
        for (Vertex& vertex : result.mesh.vertices) {
            vertex.position += result.offset;
            vertex.normal = unitOr(vertex.normal, unitOr(surface.normal, Vec3{0, 0, 1}));
        }
    });
    if (options.shadeAngle > 0)
        smoothNormals(surfaces, level, options.shadeAngle);
    return surfaces;
}

} // namespace q3kiln
