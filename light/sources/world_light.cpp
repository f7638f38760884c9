#include "light/sources/world_light.h"

#include "bsp/light_keys.h"
#include "core/text.h"
#include "light/sources/penumbra.h"
#include "q3kiln/core/image.h"

#include <algorithm>

namespace q3kiln {
namespace {

using light_keys::amountOf;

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

void readPenumbrae(const Entity& worldspawn, WorldLight& world) {
    world.lightPenumbra = penumbraOf(sourceSizeOf(worldspawn, false), false, world);
    SourceSize sun = sourceSizeOf(worldspawn, true);
    if (const std::optional<float> radius = amountOf(worldspawn, {"_sunlight_penumbra"}); radius && !sun.size)
        sun.size = 2 * *radius;
    world.sunPenumbra = penumbraOf(sun, true, world);
    world.smoothDeviance = worldspawn.flag({"_smoothdeviance"});
}

Vec3 environmentOf(const Entity& worldspawn, KeyNames strength, KeyNames colour, const SourceOptions& options) {
    return normalisedColour(glm::max(writtenColour(worldspawn.vector(colour).value_or(DVec3{1}), options), 0.0F)) *
           amountOf(worldspawn, strength).value_or(0) * options.skyScale;
}

} // namespace

Vec3 normalisedColour(const Vec3& colour) {
    return largest(colour) > 0 ? colour / largest(colour) : Vec3{1};
}

Vec3 writtenColour(const Vec3& colour, const SourceOptions& options) {
    if (!options.srgbColours)
        return colour;
    const Vec3 unit = largest(colour) > 1 ? normalisedColour(colour) : colour;
    return {srgbToLinear(unit.r), srgbToLinear(unit.g), srgbToLinear(unit.b)};
}

WorldLight worldLight(const Entity& worldspawn, const LightOptions& options) {
    Vec3 tint = writtenColour(worldspawn.vector({"_color"}).value_or(DVec3{1}), options.sources);
    if (tint == Vec3{0})
        tint = Vec3{1};
    const auto tinted = [&](KeyNames keys, const Vec3& otherwise) {
        const std::optional<double> value = worldspawn.number(keys);
        return value ? tint * static_cast<float>(*value) : otherwise;
    };
    WorldLight world;
    world.ambient = tinted({"_ambient", "ambient"}, Vec3{0});
    world.minLight = tinted({"_minlight"}, Vec3{0});
    world.minVertexLight = tinted({"_minvertexlight"}, world.minLight);
    world.minGridLight = tinted({"_mingridlight"}, world.minLight);
    world.maxLight = static_cast<float>(glm::clamp(worldspawn.number({"_maxlight"}).value_or(255), 0.0, 255.0));
    if (const std::string_view flood = worldspawn.text({"_floodlight"}); !flood.empty() || options.floodLight)
        world.floodLight = parseFloodLight(flood, options.sources);
    world.shaderSuns = !worldspawn.flag({"_noshadersun"});
    readPenumbrae(worldspawn, world);
    world.environment = {environmentOf(worldspawn, {"_sunlight2", "_environment"},
                                       {"_sunlight2_color", "_sunlight_color2", "_environmentcolor"}, options.sources),
                         environmentOf(worldspawn, {"_sunlight3", "_environment"},
                                       {"_sunlight3_color", "_sunlight_color3", "_environmentcolor"}, options.sources)};
    return world;
}

} // namespace q3kiln
