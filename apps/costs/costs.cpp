#include "apps/costs/costs.h"

#include "bsp/level/level_queries.h"
#include "bsp/level/light_styles.h"
#include "q3kiln/bsp/flags.h"

#include <algorithm>
#include <cmath>

namespace q3kiln {
namespace {

// For each layer of light, a vertex needs two floats to find its lightmap, or else a colour.
constexpr std::size_t kCoordinateBytes = 8;
constexpr std::size_t kColourBytes = 4;

/// The texels of a square chart of that area at the surface's sample size.
double estimatedTexels(const Surface& surface, float area, const Level& level) {
    const float base =
        surface.bake.sampleSize.value_or(level.source ? level.source->sampleSize : LevelSource{}.sampleSize);
    const double side = std::ceil(std::sqrt(area) / std::max(base * surface.bake.sampleScale, 1.0F)) + 1;
    return side * side;
}

void nameGroups(SurfaceCost& cost, const Level& level) {
    for (int number = level.source ? cost.place.group : -1; number >= 0; number = level.source->groups[number].parent) {
        const Group& group = level.source->groups[number];
        std::string& name = group.isLayer ? cost.layer : cost.group;
        if (name.empty())
            name = group.name;
    }
}

SurfaceCost costOf(const Surface& surface, const Vec3& offset, const SurfaceTexels& texels, std::size_t texelBytes,
                   const Level& level) {
    const LevelShader& shader = level.shaders[surface.shader];
    SurfaceCost cost{.shader = shader.name, .place = surface.place, .lightmapped = texels.luxels > 0, .texels = texels};
    nameGroups(cost, level);
    for (const Vertex& vertex : surface.vertices)
        cost.bounds.add(vertex.position + offset);
    if (surface.vertices.empty())
        cost.bounds.add(surface.flareOrigin + offset);

    const int layers = styleCount(surface);
    const std::size_t vertices = surface.vertices.size() * layers;
    cost.vertexLitBytes = vertices * kColourBytes;
    const bool takesNone = (shader.surfaceFlags & (surface_flags::kNoLightmap | surface_flags::kSky)) != 0;
    if (cost.lightmapped || (!takesNone && texels.area > 0)) {
        const double count =
            cost.lightmapped ? texels.luxels + texels.unused : layers * estimatedTexels(surface, texels.area, level);
        cost.lightmappedBytes =
            count * static_cast<double>(texelBytes) + static_cast<double>(vertices * kCoordinateBytes);
    }
    return cost;
}

} // namespace

Costs costsOf(const Level& level) {
    TexelSurvey survey = surveyTexels(level);
    const std::vector<Vec3> offsets = surfaceOffsets(level);
    const std::size_t texelBytes = sizeof(Rgb8) * (level.deluxemaps.empty() ? 1 : 2);
    Costs costs{.pages = std::move(survey.pages)};
    double luxels = 0;
    double unused = 0;
    for (std::size_t number = 0; number < level.surfaces.size(); ++number) {
        const SurfaceTexels& texels = survey.surfaces[number];
        costs.surfaces.push_back(costOf(level.surfaces[number], offsets[number], texels, texelBytes, level));
        luxels += texels.luxels;
        unused += texels.unused;
    }
    for (int model = 0; model < static_cast<int>(level.models.size()); ++model)
        for (int offset = 0; offset < level.models[model].surfaceCount; ++offset)
            costs.surfaces[level.models[model].firstSurface + offset].model = model;
    for (const Image& page : level.lightmaps)
        costs.texels += page.pixels.size();
    costs.luxels = std::llround(luxels);
    costs.unusedTexels = std::llround(unused);
    costs.pageBytes = costs.texels * texelBytes;
    return costs;
}

void addTimes(Costs& costs, const BakeTimes& times, const std::vector<double>& bySurface) {
    TimeTotals totals{.grid = times.grid};
    for (std::size_t number = 0; number < costs.surfaces.size(); ++number) {
        costs.surfaces[number].seconds = bySurface.at(number);
        totals.surfaces += bySurface[number];
    }
    // The process's clock is coarser than a thread's.
    totals.total = std::max(times.total, totals.surfaces + totals.grid);
    costs.time = totals;
}

} // namespace q3kiln
