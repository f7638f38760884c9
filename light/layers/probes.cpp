#include "light/layers/probes.h"

#include "core/parallel.h"
#include "light/layers/probe_places.h"
#include "light/solve/harmonics.h"
#include "light/store/tone.h"

namespace q3kiln {
namespace {

GridPlaces placesOf(const std::vector<ProbeSet>& sets, const Solids& solids) {
    GridPlaces places;
    for (const ProbeSet& set : sets)
        for (const LightProbe& probe : set.probes)
            places.receivers.push_back({.position = probe.position, .cluster = solids.clusterAt(probe.position)});
    return places;
}

/// Tone is not linear, so it is applied to the light of many normals, and the harmonics are fitted again.
Harmonics toned(const Harmonics& light, const ToneOptions& tone) {
    constexpr int kNormals = 128;
    Harmonics fitted{};
    for (int number = 0; number < kNormals; ++number) {
        const Vec3 normal = sphereDirection(number, kNormals);
        const Vec3 level =
            storedLevels(applyTone(lightFacing(light, normal), tone), std::numeric_limits<float>::max(), tone);
        const std::array<float, 9> terms = harmonicsOf(normal);
        for (std::size_t term = 0; term < terms.size(); ++term)
            fitted[term] += level * (terms[term] * 4 * std::numbers::pi_v<float> / kNormals);
    }
    return fitted;
}

Harmonics finished(Harmonics light, const BakeJob& job) {
    light[0] = glm::max(light[0], job.sources.world.minGridLight * kEvenLight);
    for (Vec3& term : light)
        term *= job.options.grid.scale;
    const ToneOptions& tone = job.options.tone;
    return tone == ToneOptions{.brightness = tone.brightness} ? light : toned(light, tone);
}

} // namespace

ProbeSolver::ProbeSolver(const BakeJob& job, Lifetime lifetime)
    : sets_(placeProbes(job.scene, job.options.layers.probeSpacing)),
      solver_(placesOf(sets_, job.scene.solids()), job.scene, lifetime) {}

std::vector<ProbeSet> ProbeSolver::solve(const Solution& solution, const BakeJob& job) {
    const std::vector<Harmonics> light = solver_.solveHarmonics(solution, job);
    std::vector<ProbeSet> sets = sets_;
    std::size_t before = 0;
    for (ProbeSet& set : sets) {
        parallelForRanges(set.probes.size(), [&](std::size_t first, std::size_t end) {
            for (std::size_t i = first; i < end; ++i)
                set.probes[i].light = finished(light[before + i], job);
        });
        before += set.probes.size();
    }
    std::erase_if(sets, [](const ProbeSet& set) { return set.probes.empty(); });
    return sets;
}

} // namespace q3kiln
