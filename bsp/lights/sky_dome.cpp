#include "bsp/lights/sky_dome.h"

#include "bsp/shading/sky_box.h"
#include "core/image_sampling.h"
#include "core/parallel.h"

#include <algorithm>
#include <cmath>

namespace q3kiln {
namespace {

constexpr double kQuarterTurn = std::numbers::pi / 2;

std::pair<double, double> elevations(const ShaderSkyLight& directive) {
    const double low = std::clamp(directive.minElevation * kRadiansPerDegree, -kQuarterTurn, kQuarterTurn);
    return {low, std::clamp(directive.maxElevation * kRadiansPerDegree, low, kQuarterTurn)};
}

Vec3 sideAxis(int side) {
    Vec3 axis{0};
    axis[side / 2] = side % 2 == 0 ? 1 : -1;
    return axis;
}

} // namespace

DomeShape skyDome(const ShaderSkyLight& directive, float scale) {
    const int steps = std::min(directive.iterations, 64);
    const double step = kQuarterTurn / steps;
    const auto [low, high] = elevations(directive);

    // Rings of 4 (steps - 1) suns, each standing for a band of the dome, and one sun for the cap at a pole.
    struct Ring {
        double from;
        double to;
        double elevation;
        double suns;
    };
    std::vector<Ring> rings;
    for (int ring = -steps; ring < steps; ++ring) {
        const bool cap = ring == -steps || ring == steps - 1;
        const double elevation = cap ? std::copysign(kQuarterTurn, ring) : (ring + 0.5) * step;
        if (elevation >= low - 1e-6 && elevation <= high + 1e-6)
            rings.push_back({ring * step, (ring + 1) * step, elevation, cap ? 1 : 4.0 * (steps - 1)});
    }
    if (rings.empty())
        rings.push_back(
            {std::max(low - step / 2, -kQuarterTurn), std::min(high + step / 2, kQuarterTurn), (low + high) / 2, 1});
    double suns = 0;
    for (const Ring& ring : rings)
        suns += ring.suns;
    const double total = directive.value * scale * std::max(0.25, (high - low) / kQuarterTurn);

    DomeShape light;
    for (const Ring& ring : rings) {
        // A band of strength s from height a to b gives level ground s (b^2 - a^2). Its suns give it their sum times
        // the sine of their elevation.
        const double bottom = std::sin(ring.from);
        const double top = std::sin(ring.to);
        const double tilt = bottom * top >= 0 ? std::sin(ring.elevation) / (top + bottom) : 0.5;
        const double strength = total * ring.suns / suns * tilt / (top - bottom);
        for (int band = 0; band < DomeShape::kBands; ++band) {
            const double height = 2.0 / DomeShape::kBands;
            const double shared = std::min(top, (band + 1) * height - 1) - std::max(bottom, band * height - 1);
            light.bands[band] += static_cast<float>(strength * std::max(shared, 0.0) / height);
        }
    }
    return light;
}

std::optional<DomeColour> skyBoxColour(const Shader& shader, const ShaderSkyLight& directive, const Assets& assets,
                                       bool srgb) {
    constexpr int kSide = 8;
    std::array<FloatImage, 6> sides;
    parallelFor(shader.skyBox.empty() ? 0 : sides.size(), [&](std::size_t side) {
        if (const std::optional<Image> image = assets.image(shader.skyBox + kBoxSides[side].suffix))
            sides[side] = reduceImage(*image, kSide, srgb);
    });
    if (std::any_of(sides.begin(), sides.end(), [](const FloatImage& side) { return side.pixels.empty(); }))
        return std::nullopt;

    // max(0, x) is nearly 3/32 + x/2 + 15/32 x^2, and x is the dot product of two directions.
    constexpr float kSquare = 15.0F / 32;
    constexpr std::array kCosine{3.0F / 32, 0.5F,    0.5F,        0.5F,        kSquare,
                                 kSquare,   kSquare, 2 * kSquare, 2 * kSquare, 2 * kSquare};
    DomeColour dome{.weights = {}};
    std::vector<Vec3> onDome;
    const auto [low, high] = elevations(directive);
    for (int side = 0; side < 6; ++side) {
        for (int texel = 0; texel < kSide * kSide; ++texel) {
            const Vec2 st = (Vec2(texel % kSide, texel / kSide) + 0.5F) / static_cast<float>(kSide);
            const Vec3 point =
                sideAxis(side) + kBoxSides[side].right * (2 * st.x - 1) + kBoxSides[side].up * (1 - 2 * st.y);
            const Vec3 direction = glm::normalize(point);
            // A dome on one side of the horizon takes no colour from the other. Texels count alike, and each is
            // dimmed by its slant: that is how existing maps were coloured.
            if ((low >= 0 && direction.z < 0) || (low < 0 && high <= 0 && direction.z > 0))
                continue;
            const Vec4 texelColour(wrappedTexel(sides[side], st) / glm::length(point), 1);
            const auto terms = DomeColour::termsOf(direction);
            for (int term = 0; term < DomeColour::kTerms; ++term)
                dome.weights[term] += texelColour * (kCosine[term] * terms[term]);
            if (direction.z > std::sin(low) && direction.z < std::sin(high) + 0.25)
                onDome.push_back(direction);
        }
    }
    float brightest = 0;
    for (const Vec3& direction : onDome)
        brightest = std::max(brightest, largest(dome.towards(direction)));
    if (brightest <= 0)
        return std::nullopt;
    for (Vec4& weight : dome.weights)
        weight.a *= brightest;
    return dome;
}

} // namespace q3kiln
