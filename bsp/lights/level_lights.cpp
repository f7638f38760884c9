#include "bsp/lights/light_parts.h"
#include "core/text.h"

#include <algorithm>
#include <iterator>

namespace q3kiln {
namespace {

/// "r g b distance intensity direction-scale", in which a missing or zero number keeps its default.
FloodLight parseFloodLight(std::string_view text, const SourceOptions& options) {
    std::vector<double> numbers = leadingNumbers(text);
    numbers.resize(6);
    FloodLight flood;
    if (const Vec3 colour(numbers[0], numbers[1], numbers[2]); largest(colour) > 0)
        flood.colour = normalisedColour(writtenColour(colour, options));
    if (numbers[3] >= 1)
        flood.distance = static_cast<float>(numbers[3]);
    if (numbers[4] >= 1)
        flood.intensity = static_cast<float>(numbers[4]);
    if (numbers[5] > 0)
        flood.directionScale = static_cast<float>(numbers[5]);
    return flood;
}

/// Ambient light, floodlight and the limits.
void readFill(const Entity& worldspawn, const LightReadOptions& options, LevelLights& lights) {
    Vec3 tint = writtenColour(worldspawn.vector({"_color"}).value_or(DVec3{1}), options);
    if (tint == Vec3{0})
        tint = Vec3{1};
    const auto tinted = [&](KeyNames keys, const Vec3& otherwise) {
        const std::optional<double> value = worldspawn.number(keys);
        return value ? tint * static_cast<float>(*value) : otherwise;
    };
    lights.ambient = tinted({"_ambient", "ambient"}, Vec3{0});
    LightLimits& limits = lights.limits;
    limits.minLight = tinted({"_minlight"}, Vec3{0});
    limits.minVertexLight = tinted({"_minvertexlight"}, limits.minLight);
    limits.minGridLight = tinted({"_mingridlight"}, limits.minLight);
    limits.maxLight = static_cast<float>(glm::clamp(worldspawn.number({"_maxlight"}).value_or(255), 0.0, 255.0));
    if (const std::string_view flood = worldspawn.text({"_floodlight"}); !flood.empty() || options.floodLight)
        lights.floodLight = parseFloodLight(flood, options);
}

LightDefaults defaultsOf(const Entity& worldspawn) {
    SourceSize sun = sourceSizeOf(worldspawn, true);
    if (const std::optional<float> radius = amountKey(worldspawn, {"_sunlight_penumbra"}); radius && !sun.size)
        sun.size = 2 * *radius;
    return {penumbraOf(sourceSizeOf(worldspawn, false), false, {}), penumbraOf(sun, true, {}),
            worldspawn.flag({"_smoothdeviance"})};
}

/// An even dome above the horizon and one below it, which any sky lets in.
std::vector<LightSource> readEnvironment(const Entity& worldspawn, const SourceOptions& options) {
    constexpr int kHalf = DomeShape::kBands / 2;
    std::vector<LightSource> domes;
    const auto add = [&](int firstBand, KeyNames strength, KeyNames tint) {
        const Vec3 written = writtenColour(worldspawn.vector(tint).value_or(DVec3{1}), options);
        const Vec3 colour =
            normalisedColour(glm::max(written, 0.0F)) * amountKey(worldspawn, strength).value_or(0) * options.skyScale;
        if (largest(colour) <= 0)
            return;
        DomeShape dome{.colour = {{Vec4(normalisedColour(colour), 1)}}};
        std::fill_n(dome.bands.begin() + firstBand, kHalf, largest(colour));
        domes.push_back({.shape = dome, .falloff = {.incidence = {.halfLambert = options.halfLambert}}});
    };
    add(kHalf, {"_sunlight2", "_environment"}, {"_sunlight2_color", "_sunlight_color2", "_environmentcolor"});
    add(0, {"_sunlight3", "_environment"}, {"_sunlight3_color", "_sunlight_color3", "_environmentcolor"});
    return domes;
}

} // namespace

LevelLights readLights(const Level& level, const Assets& assets, const LightReadOptions& options,
                       std::vector<LightSource> shaderLights, Diagnostics& diagnostics) {
    const Entity& worldspawn = level.entities[0];
    const LightDefaults defaults = defaultsOf(worldspawn);
    LevelLights lights{{std::move(shaderLights)}};
    const auto add = [&](std::vector<LightSource> more) {
        std::ranges::move(more, std::back_inserter(lights.sources));
    };
    if (!worldspawn.flag({"_noshadersun"}))
        add(readShaderSuns(level, assets, defaults, options));
    add(readEnvironment(worldspawn, options));
    add(readEntityLights(level, defaults, options, diagnostics));
    readFill(worldspawn, options, lights);
    lights.shadowMaps = worldspawn.text({"_shadowmaps"});
    return lights;
}

} // namespace q3kiln
