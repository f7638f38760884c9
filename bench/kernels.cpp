// The inner loops of a bake, on the demo level.

#include "core/parallel.h"
#include "light/baker/indirect/bounce.h"
#include "light/level/scene/level_scene.h"
#include "q3kiln/bsp/compile/compile.h"
#include "q3kiln/core/files.h"

#include <benchmark/benchmark.h>

#include <bit>

using namespace q3kiln;

namespace {

struct Demo {
    Diagnostics diagnostics;
    std::filesystem::path maps = pathFromText(Q3KILN_SOURCE_DIR) / "maps";
    Assets assets{{.folders = {maps}}, diagnostics};
    Level level =
        compileMap(parseMap(readFile(maps / "demo.map"), "demo.map", diagnostics), assets, {}, diagnostics).level;
    LevelLights lights = readLights(level, assets, {}, diagnostics);
    TracedScene scene = describeLevel(level, assets, lights, {}).scene;
    BakeOptions options;
    Sources sources = placeSources(lights, placeGlows(lights, scene), scene, diagnostics);
    Layout layout = layOut(scene, {}, diagnostics);
    LuxelCells cells{layout};
    Tiling tiling{layout.receivers, cells.slots(), scene};
    std::atomic<std::size_t> rays = 0;
    BakeJob job{scene, sources, options, effortFor(options), diagnostics, rays};
    Reflectors reflectors{layout, job};
};

Demo& demo() {
    static Demo shared;
    return shared;
}

void countRays(benchmark::State& state, std::size_t rays) {
    state.counters["rays"] = benchmark::Counter(static_cast<double>(rays), benchmark::Counter::kIsRate);
}

/// The gather's packets, with nothing done about what they hit: the tracer's own rate for this work.
void bareGatherRays(benchmark::State& state) {
    const int count = demo().job.effort.gatherRays;
    std::vector<std::pair<RayPacket, LaneMask>> packets;
    for (std::size_t number = 0; number < demo().tiling.tileCount(); number += 16) {
        const Tile tile = demo().tiling.tile(number);
        for (int ray = 0; ray < count; ++ray) {
            RayPacket packet{.origin = tile.position};
            packet.end.fill(std::numeric_limits<float>::infinity());
            const Vec3 local = gatherDirection(tile.phase, ray, count);
            for (int lane = 0; lane < kLanes; ++lane) {
                const auto [u, v] = tangentsOf(tile.normal[lane]);
                packet.direction.set(lane, u * local.x + v * local.y + tile.normal[lane] * local.z);
            }
            packets.emplace_back(packet, tile.active);
        }
    }
    std::size_t rays = 0;
    for ([[maybe_unused]] auto round : state) {
        for (const auto& [packet, active] : packets) {
            benchmark::DoNotOptimize(demo().scene.surroundings().opaque().nearest(packet, active));
            rays += std::popcount(active);
        }
    }
    countRays(state, rays);
}

Gathered gatherDemo() {
    return gather(demo().tiling, demo().layout.receivers, demo().cells.slots().size(), &demo().reflectors, demo().job);
}

void wholeGather(benchmark::State& state) {
    demo().rays = 0;
    for ([[maybe_unused]] auto round : state)
        benchmark::DoNotOptimize(gatherDemo());
    countRays(state, demo().rays);
}

void replayBounce(benchmark::State& state) {
    const Gathered gathered = gatherDemo();
    const std::vector<Vec3> reflected(demo().reflectors.count(), Vec3{10});
    for ([[maybe_unused]] auto round : state)
        benchmark::DoNotOptimize(receiveBounce(reflected, demo().reflectors, gathered.hits, demo().cells,
                                               demo().layout.receivers, demo().job));
    countRays(state, state.iterations() * demo().cells.slots().size() * demo().job.effort.gatherRays);
}

void shadeTile(benchmark::State& state) {
    const Tile tile = demo().tiling.tile(demo().tiling.tileCount() / 2);
    for ([[maybe_unused]] auto round : state)
        for (const Lamp& light : demo().sources.lamps)
            benchmark::DoNotOptimize(unshadowed(light, tile, 0));
    state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(demo().sources.lamps.size()) * kLanes);
}

void layOutCharts(benchmark::State& state) {
    for ([[maybe_unused]] auto round : state)
        benchmark::DoNotOptimize(layOut(demo().scene, {}, demo().diagnostics));
    state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(demo().layout.luxelCount));
}

BENCHMARK(bareGatherRays)->Unit(benchmark::kMillisecond);
BENCHMARK(wholeGather)->Unit(benchmark::kMillisecond);
BENCHMARK(replayBounce)->Unit(benchmark::kMillisecond);
BENCHMARK(shadeTile);
BENCHMARK(layOutCharts)->Unit(benchmark::kMillisecond);

} // namespace

int main(int count, char** arguments) {
    benchmark::Initialize(&count, arguments);
    withThreads(1, [] { benchmark::RunSpecifiedBenchmarks(); });
}
