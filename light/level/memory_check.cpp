#include "light/level/memory_check.h"

#include "light/baker/charts/layout.h"
#include "light/baker/work/effort.h"
#include "light/level/level_options.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace q3kiln {
namespace {

/// A little under what real maps take, since the luxels are counted before brushes bury any.
constexpr double kBytesForLuxel = 190;
constexpr double kBytesForKeptRay = 4;
/// Buried luxels, coarse blocks of them and other ranks all keep fewer rays than are counted here.
constexpr double kWorstOverestimate = 2.5;
/// Of the limit, the share that a suggestion plans to fill.
constexpr double kComfortableShare = 0.5;

} // namespace

void checkMemory(const TracedScene& scene, const LightOptions& options, double limit, Diagnostics& diagnostics) {
    double luxels = 0;
    std::map<float, double> luxelsBySize;
    for (const BakeMesh& mesh : scene.meshes()) {
        const float size = mesh.sampling == Sampling::Fixed ? mesh.charts.scale : mesh.settings.sampleSize;
        double area = 0;
        for (int triangle = 0; mesh.hasLuxels() && triangle < mesh.triangleCount(); ++triangle)
            area += glm::length(areaVector(mesh.triangle(triangle))) / 2;
        luxels += area / (size * size);
        luxelsBySize[mesh.settings.sampleSize] += area / (size * size);
    }
    const bool keepsRays = options.bounces > 0 && options.quality != Quality::Reference;
    const double bytes =
        luxels * (kBytesForLuxel + (keepsRays ? kBytesForKeptRay * effortFor(bakeOptionsOf(options)).gatherRays : 0));
    // Past that limit, no memory would help, and the layout says so.
    if (bytes <= limit || luxels > static_cast<double>(kMaxLuxels))
        return;
    const float usual = std::ranges::max_element(luxelsBySize, {}, [](const auto& size) { return size.second; })->first;
    constexpr double kMegabyte = 1 << 20;
    const std::string text =
        fmt::format("the bake would need about {:.0f} MB of memory for its {:.0f} luxels, and there are {:.0f} "
                    "MB; a sample size of {:.0f} in place of {:.3g} would fit",
                    bytes / kMegabyte, luxels, limit / kMegabyte,
                    std::ceil(usual * std::sqrt(bytes / (kComfortableShare * limit))), usual);
    if (bytes > kWorstOverestimate * limit)
        throw Error(text);
    diagnostics.warn(text);
}

} // namespace q3kiln
