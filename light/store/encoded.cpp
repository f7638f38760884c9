#include "light/store/encoded.h"

#include "core/parallel.h"
#include "light/store/filling.h"
#include "light/store/tone.h"

#include <algorithm>

namespace q3kiln {

ChartLookups::ChartLookups(const Layout& layout, const ChartIndex& index, const BakeJob& job)
    : filled(layout.charts.size()) {
    if (job.options.stitch)
        seams = seamSystems(findSeams(layout, index, job.scene), layout.receivers.size());
    parallelFor(layout.charts.size(), [&](std::size_t number) {
        const Chart& chart = layout.charts[number];
        if (*std::max_element(chart.receivers.begin(), chart.receivers.end()) < 0)
            return;
        filled[number] = chart.receivers;
        fillFromNearest(filled[number], chart.box.size.x);
    });
}

Encoded::Encoded(const Layout& layout, const ChartLookups& lookups, const Solution& solution, const BakeJob& job)
    : layout_(layout), solution_(solution), job_(job), levels_(solution.layers.size()), layers_(layout.charts.size()),
      filled_(lookups.filled) {
    for (int layer = 0; layer < static_cast<int>(levels_.size()); ++layer) {
        levels_[layer].resize(layout.receivers.size());
        parallelForRanges(layout.receivers.size(), [&](std::size_t first, std::size_t end) {
            for (std::size_t receiver = first; receiver < end; ++receiver)
                levels_[layer][receiver] = stored(toned(layer, solution.layers[layer].received.colour[receiver],
                                                        job.scene.surfaces()[layout.receivers[receiver].surface]));
        });
        stitchSeams(lookups.seams, levels_[layer]);
    }
    parallelFor(layout.charts.size(),
                [&](std::size_t number) { layers_[number] = layersAmong(layout.charts[number].receivers); });
}

std::vector<int> Encoded::layersAmong(const std::vector<int>& receivers) const {
    std::vector<std::pair<float, int>> byPeak;
    for (int layer = 1; layer < static_cast<int>(levels_.size()); ++layer) {
        float peak = 0;
        for (const int receiver : receivers)
            peak = std::max(peak, receiver < 0 ? 0 : largest(levels_[layer][receiver]));
        if (peak >= 1)
            byPeak.emplace_back(-peak, layer);
    }
    std::sort(byPeak.begin(), byPeak.end());
    std::vector<int> layers{0};
    for (std::size_t place = 0; place < byPeak.size() && layers.size() < kStyleSlots; ++place)
        layers.push_back(byPeak[place].second);
    std::sort(layers.begin(), layers.end());
    return layers;
}

LightStyles Encoded::stylesOf(const std::vector<int>& layers) const {
    LightStyles styles = kSteadyLightOnly;
    for (std::size_t place = 0; place < layers.size(); ++place)
        styles[place] = static_cast<std::uint8_t>(solution_.layers[layers[place]].style);
    return styles;
}

Vec3 Encoded::toned(int layer, const Vec3& light, const BakeSurface& surface) const {
    if (job_.options.replacesLight())
        return light * job_.options.tone.brightness;
    const Vec3 floored = layer == 0 ? glm::max(light, job_.sources.world.minLight) : light;
    return applyTone(floored, job_.options.tone) *
           std::max(job_.options.tone.brightness * surface.reception.brightness, 0.0F);
}

Vec3 Encoded::stored(const Vec3& toned) const {
    return storedLevels(toned, job_.options.replacesLight() ? 255 : job_.sources.world.maxLight, job_.options.tone);
}

Rgb8 Encoded::vertexColour(int layer, const Vec3& light, const BakeSurface& surface) const {
    if (job_.options.replacesLight())
        return toBytes(stored(toned(layer, light, surface)), job_.options.tone);
    const Vec3 floored = layer == 0 ? glm::max(light, job_.sources.world.minVertexLight) : light;
    const float scale = job_.options.vertexScale * surface.shader->light.vertexScale;
    return toBytes(stored(applyTone(floored * scale, job_.options.tone)), job_.options.tone);
}

const BakeSurface& Encoded::surfaceOf(int chart) const {
    const Chart& which = layout_.charts[chart];
    return job_.scene.surfaces()[layout_.sheets[which.sheet].triangles[which.triangles[0].source].surface];
}

Vec3 Encoded::lightAt(int layer, int chart, const Vec2& uv) const {
    if (filled_[chart].empty())
        return layer == 0 ? surfaceOf(chart).reception.ambient : Vec3{0};
    const Bilinear lookup = bilinearAt(layout_.charts[chart].box, uv);
    Vec3 light{0};
    for (int term = 0; term < 4; ++term)
        light += solution_.layers[layer].received.colour[filled_[chart][lookup.texels[term]]] * lookup.weights[term];
    return light;
}

} // namespace q3kiln
