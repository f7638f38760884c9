#include "light/level/scene/scene_parts.h"

#include "bsp/level/level_queries.h"
#include "core/hashing.h"
#include "core/parallel.h"
#include "light/baker/charts/layout.h"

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

/// As if it were drawn, and a part of the world.
Opacity opacityOf(const LevelShader& stored, const Shader& shader) {
    const std::uint32_t flags = surfaceFlagsOf(stored, shader);
    if ((flags & surface_flags::kSky) != 0)
        return Opacity::Sky;
    if ((flags & (surface_flags::kAlphaShadow | surface_flags::kLightFilter)) != 0)
        return Opacity::Filter;
    const bool clear = shader.translucent || (stored.contents & (contents::kTranslucent | contents::kLiquid)) != 0;
    return clear ? Opacity::Clear : Opacity::Opaque;
}

Sampling samplingOf(const Surface& surface, std::uint32_t flags, const BakeMesh& mesh, const LightOptions& options) {
    if ((flags & surface_flags::kNoDraw) != 0)
        return Sampling::None;
    if (!options.lightmaps || !surface.bake.lightmapped || mesh.triangleCount() == 0 ||
        (surface.type != SurfaceType::Patch && surface.type != SurfaceType::Planar) ||
        (flags & (surface_flags::kNoLightmap | surface_flags::kPointLight)) != 0)
        return Sampling::Vertices;
    if (surface.type == SurfaceType::Patch)
        return Sampling::Fixed;
    // A direction in the tangent space of a wall means nothing to a model.
    const Charting& charting = surface.bake.charting;
    if (charting.method == Charting::Method::Borrow && options.deluxe != Deluxe::TangentSpace)
        return Sampling::Borrowed;
    return charting.unwraps() && mesh.corner(0, 0).chart >= 0 ? Sampling::Unwrapped : Sampling::Projected;
}

/// All but its object and its ambient light, as if white reflected all light.
MeshSettings settingsOf(const Level& level, const Surface& surface, const Shader& shader, const LightOptions& options) {
    const bool reflects = opacityOf(level.shaders[surface.shader], shader) == Opacity::Opaque && !shader.autosprite;
    const float diffuseBoost = shader.light.diffuseBoost * surface.bake.diffuseBoost;
    return {.sampleSize = sampleSizeOf(level, surface, shader, options),
            .sampleOffset = std::max(shader.light.sampleOffset, kMinSampleOffset),
            .shadowGroup = options.shadows ? surface.bake.receiveShadows : 0,
            .twoSided = shader.twoSided,
            .dirty = !shader.light.noDirty && surface.bake.dirty,
            .reflectance = reflects && diffuseBoost > 0 ? std::max(shader.light.bounceScale, 0.0F) : 0,
            .diffuseBoost = diffuseBoost,
            .brightness = shader.light.brightness,
            .filterRadius = shader.light.receiveFilterRadius,
            .floodLight = shader.light.floodLight};
}

SurfaceFacts surfaceFactsOf(const Surface& surface, const LevelShader& stored, const Shader& shader,
                            const Vec3& offset) {
    return {
        .offset = offset,
        .sky = opacityOf(stored, shader) == Opacity::Sky,
        .cuts = surface.type == SurfaceType::Patch ? patchCuts(surface, kPatchError) : PatchCuts{},
        .vertexScale = shader.light.vertexScale,
        .keepsColours = shader.light.noVertexLight,
        // The engine falls back on vertex colours for a plain texture, but shows a script's lightmap stage as white.
        .needsLightmap = std::ranges::count(shader.stages, "$lightmap", &ShaderStage::image) > 0,
        .mayBeSplit = !shader.autosprite};
}

/// Its triangles, in the world.
BakeMesh geometryOf(const Surface& surface, const SurfaceFacts& facts) {
    const bool patch = surface.type == SurfaceType::Patch;
    Mesh source = patch ? tessellatePatch(surface, facts.cuts) : surfaceMesh(surface, kPatchError);
    BakeMesh mesh{.indices = std::move(source.indices), .curved = patch};
    const Vec3 fallback = unitOr(surface.normal, Vec3{0, 0, 1});
    mesh.vertices.reserve(source.vertices.size());
    for (const Vertex& vertex : source.vertices)
        mesh.vertices.push_back({vertex.position + facts.offset, unitOr(vertex.normal, fallback), vertex.st,
                                 vertex.unwrapped.chart, vertex.unwrapped.uv});
    return mesh;
}

BakeMesh meshOf(const Level& level, const Surface& surface, const Shader& shader, int model, const SurfaceFacts& facts,
                const LightOptions& options) {
    const LevelShader& stored = level.shaders[surface.shader];
    const Charting& charting = surface.bake.charting;
    BakeMesh mesh = geometryOf(surface, facts);
    mesh.sampling = samplingOf(surface, surfaceFlagsOf(stored, shader), mesh, options);
    mesh.charts = {surface.normal, shader.light.lightmapAxis, charting.layout, charting.instance, charting.scale};
    mesh.settings = settingsOf(level, surface, shader, options);
    mesh.settings.object = model;
    mesh.opacity =
        mesh.sampling == Sampling::None || (facts.sky && model != 0) ? Opacity::Clear : opacityOf(stored, shader);

    // In another compiler's BSP, nothing says that a brush entity casts shadows.
    const bool casts = level.source || model == 0;
    const bool unshadowingPatch = mesh.curved && !options.patchShadows;
    mesh.castShadows = !casts || (unshadowingPatch && options.bounces <= 0) ? 0 : surface.bake.castShadows;
    mesh.castsDirect = !unshadowingPatch || mesh.castShadows == 0;
    mesh.alwaysSunlit = shader.light.forceSunlight;
    mesh.where = {level.source ? level.source->mapName : "", surface.place.line, surface.place.entity,
                  surface.place.brush};
    return mesh;
}

/// Gives each vertex the mean of the distinct normals at its position that are within both surfaces' angles of it.
void smoothNormals(std::vector<BakeMesh>& meshes, const Level& level, const std::vector<const Shader*>& shaders,
                   float defaultAngle) {
    struct Corner {
        BakeVertex* vertex;
        Vec3 normal;
        float minCosine;
    };
    std::unordered_map<std::uint64_t, std::vector<Corner>> byPosition;
    for (std::size_t index = 0; index < meshes.size(); ++index) {
        BakeMesh& mesh = meshes[index];
        // Normals that were smoothed when the level was compiled stay as they are.
        if (level.surfaces[index].type == SurfaceType::Soup || level.surfaces[index].bake.shadeAngle > 0)
            continue;
        const double angle =
            shaders[level.surfaces[index].shader]->shadeAngle.value_or(defaultAngle) * kRadiansPerDegree;
        for (BakeVertex& vertex : mesh.vertices)
            byPosition[mixHash(mesh.settings.object, vertex.position, 16)].push_back(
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

DescribedSurfaces describeSurfaces(const Level& level, const Assets& assets, const LevelLights& lights,
                                   const LightOptions& options) {
    std::vector<const Shader*> shaders;
    shaders.reserve(level.shaders.size());
    for (const LevelShader& shader : level.shaders)
        shaders.push_back(&assets.shader(shader.name));
    std::vector<int> models(level.surfaces.size());
    for (std::size_t model = 0; model < level.models.size(); ++model)
        std::fill_n(models.begin() + level.models[model].firstSurface, level.models[model].surfaceCount,
                    static_cast<int>(model));
    const std::vector<int> materials = materialNumbers(level, assets);
    const std::vector<Vec3> offsets = surfaceOffsets(level);
    const int maxChartSide = PageFormat{options.pageSize, options.chartPadding}.maxChartSide();

    DescribedSurfaces described{std::vector<BakeMesh>(level.surfaces.size()),
                                std::vector<SurfaceFacts>(level.surfaces.size())};
    parallelFor(level.surfaces.size(), [&](std::size_t index) {
        const Surface& surface = level.surfaces[index];
        const Shader& shader = *shaders[surface.shader];
        SurfaceFacts& facts = described.facts[index] =
            surfaceFactsOf(surface, level.shaders[surface.shader], shader, offsets[index]);
        BakeMesh& mesh = described.meshes[index] = meshOf(level, surface, shader, models[index], facts, options);
        mesh.material = materials[surface.shader];
        mesh.settings.reflectance *= lights.whiteReflectance;
        // One whose own ambient light is the world's shares luxels with those that have none.
        if (surface.bake.ambient != lights.ambient)
            mesh.settings.ambient = surface.bake.ambient;
        if (!lights.surfaceFloors.empty())
            mesh.settings.floor = lights.surfaceFloors[index];
        if (mesh.sampling == Sampling::Fixed)
            chartPatch(surface, maxChartSide, mesh, facts);
    });
    if (options.shadeAngle > 0)
        smoothNormals(described.meshes, level, shaders, options.shadeAngle);
    return described;
}

} // namespace q3kiln
