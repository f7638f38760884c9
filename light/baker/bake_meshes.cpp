#include "q3kiln/light/bake_meshes.h"

#include "light/baker/atlas/chart_lookups.h"
#include "light/baker/atlas/page_packing.h"
#include "light/baker/check_input.h"
#include "light/baker/solve/volume_light.h"

#include <map>

namespace q3kiln {
namespace {

/// Gives each mesh that is alone an instance of its own.
BakeScene withInstances(BakeScene scene) {
    std::map<int, int> numbers;
    int next = 0;
    for (BakeMesh& mesh : scene.meshes) {
        int& instance = mesh.charts.instance;
        instance = instance < 0 ? next : numbers.try_emplace(instance, next).first->second;
        ++next;
    }
    return scene;
}

/// For each receiver, the light of all styles.
std::vector<Vec3> wholeLight(const Solution& solution, const Layout& layout, const TracedScene& scene) {
    std::vector<Vec3> light(layout.receivers.size(), Vec3{0});
    for (std::size_t receiver = 0; receiver < light.size(); ++receiver) {
        for (const StyleLight& style : solution.styles)
            light[receiver] += style.received.colour[receiver];
        if (receiver < layout.luxelCount)
            light[receiver] *= scene.meshes()[layout.receivers[receiver].mesh].settings.brightness;
    }
    return light;
}

std::vector<LitTriangle> litTriangles(int mesh, int count, const Layout& layout, const ChartLookups& lookups,
                                      const PagePacking& packing, int pageSize) {
    std::vector<LitTriangle> triangles;
    for (int triangle = 0; triangle < count; ++triangle) {
        for (const auto& [chart, uv, place] : layout.index.parts(mesh, triangle)) {
            const FlatTriangle& whole = layout.index.flat(mesh, triangle)->uv;
            const Placement& placement = packing.placements[chart][0];
            LitTriangle& lit = triangles.emplace_back(LitTriangle{.triangle = triangle, .page = placement.page});
            for (int corner = 0; corner < 3; ++corner) {
                if (place != nullptr)
                    lit.weights[corner] = (*place)[corner];
                else if (uv == whole || !hasArea(whole))
                    lit.weights[corner][corner] = 1;
                else
                    lit.weights[corner] = barycentric(whole, uv[corner]);
                lit.uv[corner] = pageUv(layout.charts[chart], lookups.sizes[chart], placement, uv[corner], pageSize);
            }
        }
    }
    return triangles;
}

} // namespace

MeshLighting bakeMeshes(BakeScene scene, const Lights& lights, const BakePlaces& places, const BakeOptions& options,
                        Diagnostics& diagnostics) {
    checkBakeInput(scene, lights, places, options);
    const PageFormat format{places.pageSize, places.chartPadding};
    const TracedScene traced(withInstances(std::move(scene)));
    const Layout layout = layOut(traced, format, diagnostics);
    const Sources sources = placeSources(lights, placeGlows(lights, traced), traced, diagnostics);

    std::atomic<std::size_t> rays = 0;
    const BakeJob job{traced, sources, options, effortFor(options), diagnostics, rays};
    const Solution solution = lightSurfaces(layout, job);
    MeshLighting lighting;
    if (!places.probes.empty())
        lighting.probes = lightVolume({places.probes, traced}, VolumeForm::Harmonics, solution, job).harmonics;

    const ChartLookups lookups = chartLookups(layout, traced, true);
    std::vector<Vec3> light = wholeLight(solution, layout, traced);
    stitchSeams(lookups.seams, light, std::numeric_limits<float>::max());
    std::vector<ChartImage> images;
    images.reserve(layout.charts.size());
    for (int chart = 0; chart < std::ssize(layout.charts); ++chart)
        images.push_back({.chart = chart, .size = lookups.sizes[chart]});
    const PagePacking packing = packPages(layout, std::move(images), format);
    lighting.lightmaps = drawPages(packing, [&](const ChartImage& image, int texel) {
        const std::vector<int>& receivers = lookups.filled[image.chart];
        return receivers.empty() ? Vec3{0} : light[receivers[texel]];
    });

    for (int mesh = 0; mesh < std::ssize(traced.meshes()); ++mesh) {
        LitMesh& lit = lighting.meshes.emplace_back();
        lit.triangles =
            litTriangles(mesh, traced.meshes()[mesh].triangleCount(), layout, lookups, packing, format.size);
        for (const int receiver : layout.vertexReceivers[mesh])
            lit.vertexLight.push_back(receiver < 0 ? Vec3{0} : light[receiver]);
    }
    return lighting;
}

} // namespace q3kiln
