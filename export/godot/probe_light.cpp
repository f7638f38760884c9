#include "export/godot/probe_light.h"

#include "bsp/level/level_queries.h"
#include "export/light/encoding.h"
#include "export/light/lightgrid.h"
#include "export/scene/space.h"

namespace q3kiln::godot {

// A point's light depends only on the cosine x to its direction, so it is a sum of a(l) P(l, x) over Legendre's
// polynomials. Each of those is 4 pi / (2 l + 1) times the sum of the products of its band's harmonics, and Godot
// multiplies the bands by pi, 2 pi / 3 and pi / 4.
std::optional<Harmonics> probeOf(const GridPoint& point, const ExportOptions& options, const LightCurve& curve) {
    constexpr int kSteps = 16;
    constexpr std::array<int, 9> kBands{0, 1, 1, 1, 2, 2, 2, 2, 2};
    // The two upper bands are damped, or the fit would ring below zero.
    constexpr std::array kFromLegendre{4.F, 2 * 0.85F, 3.2F * 0.5F};
    const std::optional<std::array<Vec3, 2>> stored = summedLight(point);
    if (!stored)
        return std::nullopt;
    const LightEncoding encoding = pngEncoding(options);
    const Vec3 ambient = Vec3(encoding.texel((*stored)[0])) / 255.F * static_cast<float>(kAmbientScale);
    const Vec3 directed = Vec3(encoding.texel((*stored)[1])) / 255.F;
    const auto gain = static_cast<float>(encoding.texelGain().display);
    std::array<Vec3, 3> weights{};
    for (int step = 0; step < kSteps; ++step) {
        const float x = (2.F * step + 1) / kSteps - 1;
        const Vec3 light = curve.linear(glm::min(ambient + directed * std::max(x, 0.F), 1.F) * gain) / float{kSteps};
        weights[0] += light;
        weights[1] += light * 3.F * x;
        weights[2] += light * 5.F * (1.5F * x * x - 0.5F + 0.5F / (kSteps * kSteps));
    }
    const std::array<float, 9> terms = harmonicsOf(yUp(gridDirection(point)));
    Harmonics probe;
    for (std::size_t i = 0; i < probe.size(); ++i)
        probe[i] = weights[kBands[i]] * kFromLegendre[kBands[i]] * terms[i];
    return probe;
}

} // namespace q3kiln::godot
