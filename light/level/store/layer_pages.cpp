#include "light/level/store/layer_pages.h"

#include "bsp/level/level_queries.h"
#include "light/level/store/tone.h"

namespace q3kiln {
namespace {

/// The two parts of a texel, with the styles of its chart switched on. Tone is not linear, so the indirect part is
/// toned as if it were alone, and the direct part is what the sources add to that. So they always sum to the whole.
class SplitLight {
public:
    SplitLight(const Encoded& encoded, const StoreJob& job) : encoded_(encoded), job_(job) {
        for (int style = 0; style < std::ssize(job.solution.styles); ++style)
            indirect_.push_back(encoded.levelsOf(style, job.solution.styles[style].indirect));
    }

    /// `part` is 0 for direct light, and 1 for indirect.
    Rgb8 bytes(int part, int chart, int receiver) const {
        Vec3 whole{0};
        Vec3 indirect{0};
        for (const int style : encoded_.stylesIn(chart)) {
            whole += Vec3(toBytes(encoded_.level(style, receiver), job_.options.tone));
            indirect += Vec3(toBytes(indirect_[style][receiver], job_.options.tone));
        }
        return partOf(part, Rgb8(shiftLight(whole, 0) + 0.5F), Rgb8(shiftLight(indirect, 0) + 0.5F));
    }

    Vec3 unclamped(int part, int chart, int receiver) const {
        Vec3 whole{0};
        Vec3 indirect{0};
        for (const int style : encoded_.stylesIn(chart)) {
            const StyleLight& light = job_.solution.styles[style];
            whole +=
                encoded_.unclamped(style, receiver, light.received.colour[receiver], encoded_.level(style, receiver));
            indirect += encoded_.unclamped(style, receiver, light.indirect[receiver], indirect_[style][receiver]);
        }
        return partOf(part, whole, indirect);
    }

private:
    template <class Colour>
    static Colour partOf(int part, const Colour& whole, const Colour& indirect) {
        return part == 0 ? whole - glm::min(whole, indirect) : glm::min(whole, indirect);
    }

    const Encoded& encoded_;
    const StoreJob& job_;
    std::vector<std::vector<Vec3>> indirect_;
};

Rgb8 directionTexel(const Solution& solution, int receiver, const Vec3& normal, float strength) {
    Vec3 sum{0};
    for (const StyleLight& light : solution.styles)
        sum += light.received.direction[receiver];
    const Vec3 light = unitOr(sum, normal);
    // The tangent of the angle from the normal is multiplied.
    const Vec3 along = normal * glm::dot(light, normal);
    return glm::clamp(127.5F * unitOr(along + (light - along) * strength, normal) + 128.0F, 0.0F, 255.0F);
}

} // namespace

BakedLayers drawLayers(const TracedLayers& traced, const PagePacking& packing, const Encoded& encoded,
                       const StoreJob& job) {
    BakedLayers baked{.probeSets = traced.probeSets};
    if (packing.pages.empty())
        return baked;
    const LayerOptions& options = job.options.layers;
    // `texelOf` takes a chart that is not buried, a texel of it and the receiver there.
    const auto add = [&](PageLayer layer, const auto& texelOf) {
        layer.pages = drawPages(packing, [&](const ChartImage& image, int texel) {
            const std::vector<int>& receivers = job.filled(image.chart);
            return Rgba8(receivers.empty() ? Rgb8{0} : texelOf(image.chart, texel, receivers[texel]), 255);
        });
        baked.layers.push_back(std::move(layer));
    };

    if (options.direct || options.indirect) {
        const SplitLight split(encoded, job);
        for (const int part : {0, 1}) {
            if (!(part == 0 ? options.direct : options.indirect))
                continue;
            add({part == 0 ? "direct" : "indirect"},
                [&](int chart, int, int receiver) { return split.bytes(part, chart, receiver); });
            baked.layers.back().unclamped = drawPages(packing, [&](const ChartImage& image, int texel) {
                const std::vector<int>& receivers = job.filled(image.chart);
                return receivers.empty() ? Vec3{0} : split.unclamped(part, image.chart, receivers[texel]);
            });
        }
    }
    if (!traced.openness.empty())
        add({"occlusion", LayerKind::Occlusion, options.occlusionDistance},
            [&](int, int, int receiver) { return Rgb8(Vec3(255 * traced.openness[receiver].x + 0.5F)); });
    if (options.direction)
        add({"direction", LayerKind::Direction}, [&](int, int, int receiver) {
            return directionTexel(job.solution, receiver, job.layout.receivers[receiver].normal,
                                  options.directionStrength);
        });
    for (const ShadowMap& map : traced.shadows)
        add({map.light.name, map.light.sun ? LayerKind::SunShadow : LayerKind::PointShadow, kShadowRange,
             map.light.sun ? map.light.sun->direction : map.light.position},
            [&](int chart, int texel, int) { return Rgb8(map.charts[chart][texel]); });
    return baked;
}

} // namespace q3kiln
