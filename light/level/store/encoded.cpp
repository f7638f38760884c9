#include "light/level/store/encoded.h"

#include "core/parallel.h"
#include "light/level/store/tone.h"

#include <algorithm>

namespace q3kiln {

const BakeMesh& StoreJob::meshOfChart(int chart) const {
    const Chart& which = layout.charts[chart];
    return mesh(layout.sheets[which.sheet].triangles[which.triangles[0].source].mesh);
}

Encoded::Encoded(const StoreJob& job) : job_(job), styles_(job.layout.charts.size()) {
    for (int style = 0; style < std::ssize(job.solution.styles); ++style)
        levels_.push_back(levelsOf(style, job.solution.styles[style].received.colour));
    parallelFor(styles_.size(),
                [&](std::size_t chart) { styles_[chart] = stylesAmong(job.layout.charts[chart].receivers); });
}

std::vector<Vec3> Encoded::levelsOf(int style, const std::vector<Vec3>& light) const {
    std::vector<Vec3> levels(light.size());
    parallelForRanges(light.size(), [&](std::size_t first, std::size_t end) {
        for (std::size_t receiver = first; receiver < end; ++receiver)
            levels[receiver] = stored(toned(style, light[receiver], job_.meshOfReceiver(receiver)));
    });
    stitchSeams(job_.lookups.seams, levels);
    return levels;
}

Vec3 Encoded::unclamped(int style, int receiver, const Vec3& light, const Vec3& level) const {
    const Vec3 whole = toned(style, light, job_.meshOfReceiver(receiver));
    return largest(whole) > job_.lights.limits.maxLight ? whole : level;
}

std::vector<int> Encoded::stylesAmong(const std::vector<int>& receivers) const {
    std::vector<std::pair<float, int>> byPeak;
    for (int style = 1; style < static_cast<int>(levels_.size()); ++style) {
        float peak = 0;
        for (const int receiver : receivers)
            peak = std::max(peak, receiver < 0 ? 0 : largest(levels_[style][receiver]));
        if (peak >= 1)
            byPeak.emplace_back(-peak, style);
    }
    std::sort(byPeak.begin(), byPeak.end());
    std::vector<int> styles{0};
    for (std::size_t rank = 0; rank < byPeak.size() && styles.size() < kStyleSlots; ++rank)
        styles.push_back(byPeak[rank].second);
    std::sort(styles.begin(), styles.end());
    return styles;
}

LightStyles Encoded::slotsOf(const std::vector<int>& styles) const {
    LightStyles slots = kSteadyLightOnly;
    for (std::size_t slot = 0; slot < styles.size(); ++slot)
        slots[slot] = static_cast<std::uint8_t>(job_.solution.styles[styles[slot]].style);
    return slots;
}

Vec3 Encoded::toned(int style, const Vec3& light, const BakeMesh& mesh) const {
    if (job_.options.replacesLight())
        return light * job_.options.tone.brightness;
    const Vec3 floored = style == 0 ? glm::max(light, job_.lights.limits.minLight) : light;
    return applyTone(encodedSum(floored, job_.lights.limits.gamma), job_.options.tone) *
           std::max(job_.options.tone.brightness * mesh.settings.brightness, 0.0F);
}

Vec3 Encoded::stored(const Vec3& toned) const {
    return storedLevels(toned, job_.options.replacesLight() ? 255 : job_.lights.limits.maxLight, job_.options.tone);
}

Rgb8 Encoded::vertexColour(int style, const Vec3& light, int surface) const {
    if (job_.options.replacesLight())
        return toBytes(stored(toned(style, light, job_.mesh(surface))), job_.options.tone);
    const Vec3 floored = style == 0 ? glm::max(light, job_.lights.limits.minVertexLight) : light;
    const float scale = job_.options.vertexScale * job_.described.surfaces[surface].vertexScale;
    return toBytes(stored(applyTone(encodedSum(floored, job_.lights.limits.gamma) * scale, job_.options.tone)),
                   job_.options.tone);
}

Vec3 Encoded::lightAt(int style, int chart, const Vec2& uv) const {
    if (job_.filled(chart).empty())
        return style == 0 ? job_.ambientOn(job_.meshOfChart(chart)) : Vec3{0};
    const Bilinear lookup = bilinearAt(job_.layout.charts[chart].box, uv);
    Vec3 light{0};
    for (int term = 0; term < 4; ++term)
        light +=
            job_.solution.styles[style].received.colour[job_.filled(chart)[lookup.texels[term]]] * lookup.weights[term];
    return light;
}

} // namespace q3kiln
