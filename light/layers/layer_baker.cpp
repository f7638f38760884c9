#include "light/layers/layer_baker.h"

#include "bsp/level/level_queries.h"
#include "core/parallel.h"
#include "light/layers/occlusion.h"
#include "light/store/tone.h"

#include <algorithm>
#include <utility>

namespace q3kiln {
namespace {

/// The two parts of a texel, with the styles of its chart switched on. Tone is not linear, so the indirect part is
/// toned as if it were alone, and the direct part is what the sources add to that. So they always sum to the whole.
class SplitLight {
public:
    SplitLight(const Layout& layout, const ChartLookups& lookups, const Solution& solution, const Encoded& encoded,
               const BakeJob& job)
        : encoded_(encoded), tone_(job.options.tone), levels_(solution.layers.size()) {
        for (int layer = 0; layer < std::ssize(levels_); ++layer) {
            levels_[layer].resize(layout.receivers.size());
            parallelForRanges(layout.receivers.size(), [&](std::size_t first, std::size_t end) {
                for (std::size_t at = first; at < end; ++at)
                    levels_[layer][at] =
                        encoded.stored(encoded.toned(layer, solution.layers[layer].indirect[at],
                                                     job.scene.surfaces()[layout.receivers[at].surface]));
            });
            stitchSeams(lookups.seams, levels_[layer]);
        }
    }

    Rgb8 indirect(int chart, int receiver) const {
        return glm::min(whole(chart, receiver), summed(chart, [&](int layer) { return levels_[layer][receiver]; }));
    }

    Rgb8 direct(int chart, int receiver) const { return whole(chart, receiver) - indirect(chart, receiver); }

private:
    template <class LevelOf>
    Rgb8 summed(int chart, const LevelOf& levelOf) const {
        Vec3 sum{0};
        for (const int layer : encoded_.layersOf(chart))
            sum += Vec3(toBytes(levelOf(layer), tone_));
        return shiftLight(sum, 0) + 0.5F;
    }

    Rgb8 whole(int chart, int receiver) const {
        return summed(chart, [&](int layer) { return encoded_.level(layer, receiver); });
    }

    const Encoded& encoded_;
    const ToneOptions& tone_;
    std::vector<std::vector<Vec3>> levels_;
};

Rgb8 directionTexel(const Solution& solution, int receiver, const Vec3& normal, float strength) {
    Vec3 sum{0};
    for (const LightLayer& layer : solution.layers)
        sum += layer.received.direction[receiver];
    const Vec3 light = unitOr(sum, normal);
    // The tangent of the angle from the normal is multiplied.
    const Vec3 along = normal * glm::dot(light, normal);
    return glm::clamp(127.5F * unitOr(along + (light - along) * strength, normal) + 128.0F, 0.0F, 255.0F);
}

} // namespace

void LayerBaker::trace(const Layout& layout, const Solution& solution, const Assets& assets, const BakeJob& job,
                       Lifetime lifetime) {
    const LayerOptions& options = job.options.layers;
    const std::vector<ShadowLight> lights = shadowLights(assets, job);
    if (layout.charts.empty() && (job.splits() || options.occlusion || options.direction || !lights.empty()))
        job.diagnostics.warn("no surface has a lightmap, so there are no separate layers");
    baked_ = {};
    if (options.probes && !probes_)
        probes_.emplace(job, lifetime);
    if (probes_)
        baked_.probeSets = probes_->solve(solution, job);
    if (options.occlusion && openness_.empty() && !layout.charts.empty())
        openness_ = traceOpenness(layout, job);
    const auto isKept = [&](const ShadowLight& light) {
        return std::ranges::count(shadows_, light, &ShadowMap::light) > 0;
    };
    std::erase_if(shadows_, [&](const ShadowMap& map) { return std::ranges::count(lights, map.light) == 0; });
    std::vector<ShadowLight> changed = lights;
    std::erase_if(changed, isKept);
    std::ranges::move(traceShadowMaps(changed, layout, job), std::back_inserter(shadows_));
    std::ranges::sort(shadows_, {}, [&](const ShadowMap& map) { return std::ranges::find(lights, map.light); });
}

void LayerBaker::forgetLots() {
    if (probes_)
        probes_->points().forgetLots();
}

void LayerBaker::draw(const Layout& layout, const ChartLookups& lookups, const Solution& solution,
                      const Encoded& encoded, const PageMaker& pages, const BakeJob& job) {
    const LayerOptions& options = job.options.layers;
    const auto add = [&](PageLayer layer, const std::function<Rgb8(int chart, std::size_t texel)>& texelOf) {
        layer.pages = pages.draw([&](int chart, std::size_t texel) {
            return Rgba8(encoded.filled(chart).empty() ? Rgb8{0} : texelOf(chart, texel), 255);
        });
        if (!layer.pages.empty())
            baked_.layers.push_back(std::move(layer));
    };
    const auto receiverOf = [&](int chart, std::size_t texel) { return encoded.filled(chart)[texel]; };
    if (job.splits()) {
        const SplitLight split(layout, lookups, solution, encoded, job);
        if (options.direct)
            add({"direct"}, [&](int chart, std::size_t at) { return split.direct(chart, receiverOf(chart, at)); });
        if (options.indirect)
            add({"indirect"}, [&](int chart, std::size_t at) { return split.indirect(chart, receiverOf(chart, at)); });
    }
    if (!openness_.empty())
        add({"occlusion", LayerKind::Occlusion, options.occlusionDistance},
            [&](int chart, std::size_t at) { return Rgb8(Vec3(255 * openness_[receiverOf(chart, at)].x + 0.5F)); });
    if (options.direction)
        add({"direction", LayerKind::Direction}, [&](int chart, std::size_t at) {
            const int receiver = receiverOf(chart, at);
            return directionTexel(solution, receiver, layout.receivers[receiver].normal, options.directionStrength);
        });
    for (const ShadowMap& map : shadows_)
        add({map.light.name, map.light.sun ? LayerKind::SunShadow : LayerKind::PointShadow, kShadowRange,
             map.light.sun ? map.light.sun->direction : map.light.position},
            [&](int chart, std::size_t at) { return Rgb8(map.charts[chart][at]); });
}

void LayerBaker::store(Level& level) {
    storeLayers(std::exchange(baked_, {}), level);
}

} // namespace q3kiln
