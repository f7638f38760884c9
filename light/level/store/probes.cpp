#include "light/level/store/probes.h"

#include "core/parallel.h"
#include "light/baker/rays/sampling.h"
#include "light/level/store/tone.h"

namespace q3kiln {
namespace {

/// Tone is not linear, so it is applied to the light of many normals, and the harmonics are fitted again.
Harmonics toned(const Harmonics& light, float gamma, const ToneOptions& tone) {
    constexpr int kNormals = 128;
    Harmonics fitted{};
    for (int number = 0; number < kNormals; ++number) {
        const Vec3 normal = sphereDirection(number, kNormals);
        const Vec3 level = storedLevels(applyTone(encodedSum(lightFacing(light, normal), gamma), tone),
                                        std::numeric_limits<float>::max(), tone);
        const std::array<float, 9> terms = harmonicsOf(normal);
        for (std::size_t term = 0; term < terms.size(); ++term)
            fitted[term] += level * (terms[term] * 4 * std::numbers::pi_v<float> / kNormals);
    }
    return fitted;
}

Harmonics finished(Harmonics light, const LightLimits& limits, const LightOptions& options) {
    light[0] = glm::max(light[0], limits.minGridLight * kEvenLight);
    for (Vec3& term : light)
        term *= options.grid.scale;
    const ToneOptions& tone = options.tone;
    return limits.gamma == 1 && tone == ToneOptions{.brightness = tone.brightness} ? light
                                                                                   : toned(light, limits.gamma, tone);
}

} // namespace

std::vector<ProbeSet> litProbes(std::vector<ProbeSet> sets, const std::vector<Harmonics>& light,
                                const LightLimits& limits, const LightOptions& options) {
    std::size_t before = 0;
    for (ProbeSet& set : sets) {
        parallelForRanges(set.probes.size(), [&](std::size_t first, std::size_t end) {
            for (std::size_t i = first; i < end; ++i)
                set.probes[i].light = finished(light[before + i], limits, options);
        });
        before += set.probes.size();
    }
    std::erase_if(sets, [](const ProbeSet& set) { return set.probes.empty(); });
    return sets;
}

} // namespace q3kiln
