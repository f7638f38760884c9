#include "bsp/games/games.h"
#include "bsp/lights/default_light.h"
#include "bsp/lights/engine_lights.h"
#include "bsp/lights/light_parts.h"
#include "bsp/lights/quake_lights.h"
#include "bsp/settings/dialects.h"
#include "core/text.h"

#include <algorithm>
#include <iterator>

#include <fmt/core.h>

namespace q3kiln {
namespace {

// clang-format off
constexpr Key kWorldLightKeys[] = {
    {.names = "_ambient ambient", .label = "Ambient light",
     .help = "Light added evenly to the whole map, whatever is in the way."},
    {.names = "_color", .label = "Ambient colour", .type = KeyType::Colour, .byDefault = "1 1 1",
     .help = "Red, green and blue from 0 to 1. Multiplies the ambient light and the minimum light, so a darker colour "
             "gives less."},
    {.names = "_minlight", .label = "Minimum light", .byDefault = "0",
     .help = "Raises anything darker to this level and leaves the rest alone. Unlike ambient light, it does not "
             "bounce."},
    {.names = "_minvertexlight", .label = "Minimum vertex light",
     .help = "The minimum for vertex colours, if it should differ from _minlight."},
    {.names = "_mingridlight", .label = "Minimum grid light",
     .help = "The minimum ambient light on players and items, if it should differ from _minlight."},
    {.names = "_maxlight", .label = "Maximum light", .byDefault = "255", .range = {0, 255},
     .help = "Brighter light is scaled down to this level, keeping its hue."},
    {.names = "_floodlight", .label = "Floodlight", .type = KeyType::Numbers, .flag = "--floodlight",
     .help = "Soft fill that is strongest in open space. Red, green, blue, distance and intensity, such as 240 240 "
             "255 1024 128. An optional sixth number weights it in deluxemaps."},
    {.names = "_environment", .label = "Environment light", .byDefault = "0", .range = kAnyAmount,
     .help = "Light that comes evenly from every sky face, or from the void of a map that is not sealed. Open ground "
             "gets this much."},
    {.names = "_environmentcolor", .label = "Environment colour", .type = KeyType::Colour, .byDefault = "1 1 1",
     .help = "Red, green and blue, from 0 to 1 or from 0 to 255. Only their proportions count."},
    {.names = "_sunlight2", .label = "Upper environment light", .range = kAnyAmount,
     .help = "In place of _environment, for the half above the horizon."},
    {.names = "_sunlight2_color _sunlight_color2", .label = "Upper environment colour", .type = KeyType::Colour,
     .help = "In place of _environmentcolor, for the half above the horizon."},
    {.names = "_sunlight3", .label = "Lower environment light", .range = kAnyAmount,
     .help = "In place of _environment, for the half below the horizon."},
    {.names = "_sunlight3_color _sunlight_color3", .label = "Lower environment colour", .type = KeyType::Colour,
     .help = "In place of _environmentcolor, for the half below the horizon."},
    {.names = "_defaultlight", .label = "Default light", .type = KeyType::Tristate, .flag = "--no-default-light",
     .help = "A map in which nothing gives light gets a sun and a sky, or a fill if it is closed. 1 adds those to the "
             "map's own lights, and -1 leaves it dark."},
    {.names = "_noshadersun", .label = "Ignore shader suns", .type = KeyType::Switch,
     .help = "Turns off the suns of sky shaders, so that a sun entity can replace them. Sky light stays."},
    {.names = "_sunlight_penumbra", .label = "Sun's penumbra", .range = kAnyAmount,
     .help = "Half of _sourceangle, as ericw-tools has it."},
    {.names = "_smoothdeviance", .label = "Smooth deviance", .type = KeyType::Switch,
     .help = "Takes each light's _deviance and each q3map_sunExt's for the radius of the source, in place of making "
             "copies of it."},
    {.names = "_shadowmaps", .label = "Shadow maps", .type = KeyType::List, .flag = "--shadow-map",
     .help = "The names of lights that get a shadow map which stays sharp, with commas between them. sun is the "
             "brightest sun."},
};
// clang-format on

consteval const Key& worldLightKey(std::string_view name) {
    return keyIn(kWorldLightKeys, name);
}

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
    Vec3 tint = writtenColour(worldLightKey("_color").vector(worldspawn), options);
    if (tint == Vec3{0})
        tint = Vec3{1};
    const auto tinted = [&](const Key& key, const Vec3& otherwise) {
        const std::optional<double> value = key.given(worldspawn);
        return value ? tint * static_cast<float>(*value) : otherwise;
    };
    lights.ambient = tinted(worldLightKey("_ambient"), Vec3{0});
    LightLimits& limits = lights.limits;
    limits.minLight = tinted(worldLightKey("_minlight"), Vec3{0});
    limits.minVertexLight = tinted(worldLightKey("_minvertexlight"), limits.minLight);
    limits.minGridLight = tinted(worldLightKey("_mingridlight"), limits.minLight);
    limits.maxLight = static_cast<float>(worldLightKey("_maxlight").number(worldspawn));
    if (const std::string_view flood = worldLightKey("_floodlight").text(worldspawn);
        !flood.empty() || options.floodLight)
        lights.floodLight = parseFloodLight(flood, options);
}

LightDefaults defaultsOf(const Entity& worldspawn) {
    SourceSize sun = sourceSizeOf(worldspawn, true);
    if (const std::optional<float> radius = worldLightKey("_sunlight_penumbra").given(worldspawn); radius && !sun.size)
        sun.size = 2 * *radius;
    return {penumbraOf(sourceSizeOf(worldspawn, false), false, {}), penumbraOf(sun, true, {}),
            worldLightKey("_smoothdeviance").isOn(worldspawn)};
}

/// An even dome above the horizon and one below it, which any sky lets in.
std::vector<LightSource> readEnvironment(const Entity& worldspawn, const SourceOptions& options) {
    constexpr int kHalf = DomeShape::kBands / 2;
    std::vector<LightSource> domes;
    const auto add = [&](int firstBand, const Key& ownStrength, const Key& ownTint) {
        const Key& strength = ownStrength.text(worldspawn).empty() ? worldLightKey("_environment") : ownStrength;
        const Key& tint = ownTint.text(worldspawn).empty() ? worldLightKey("_environmentcolor") : ownTint;
        const Vec3 written = writtenColour(
            tint.givenVector(worldspawn).value_or(worldLightKey("_environmentcolor").vector({})), options);
        const Vec3 colour = normalisedColour(glm::max(written, 0.0F)) *
                            static_cast<float>(strength.number(worldspawn)) * options.skyScale;
        if (largest(colour) <= 0)
            return;
        DomeShape dome{.colour = {{Vec4(normalisedColour(colour), 1)}}};
        std::fill_n(dome.bands.begin() + firstBand, kHalf, largest(colour));
        domes.push_back({.shape = dome, .falloff = {.incidence = {.halfLambert = options.halfLambert}}});
    };
    add(kHalf, worldLightKey("_sunlight2"), worldLightKey("_sunlight2_color"));
    add(0, worldLightKey("_sunlight3"), worldLightKey("_sunlight3_color"));
    return domes;
}

void append(std::vector<LightSource> more, Lights& lights) {
    std::ranges::move(more, std::back_inserter(lights.sources));
}

/// The suns of shaders, and all that our own keys of worldspawn give.
void addWorldLights(const Level& level, const Assets& assets, const LightReadOptions& options, LevelLights& lights) {
    const Entity& worldspawn = level.entities[0];
    if (!worldLightKey("_noshadersun").isOn(worldspawn))
        append(readShaderSuns(level, assets, defaultsOf(worldspawn), options), lights);
    append(readEnvironment(worldspawn, options), lights);
    readFill(worldspawn, options, lights);
}

} // namespace

std::span<const Key> worldLightKeys() {
    return kWorldLightKeys;
}

LevelLights readLights(const Level& level, const Assets& assets, const LightReadOptions& options,
                       std::vector<LightSource> shaderLights, Diagnostics& diagnostics) {
    const Entity& worldspawn = level.entities[0];
    LevelLights lights{{std::move(shaderLights)}};
    const Dialect dialect = dialectOf(worldspawn);
    if (factsOf(dialect).isEngine && !isLitByEricw(worldspawn)) {
        addWorldLights(level, assets, options, lights);
        makeLinear(lights);
        append(readEngineLights(level, defaultsOf(worldspawn), options, diagnostics), lights);
    } else if (dialect != Dialect::Quake3) {
        addQuakeLights(level, assets, options, dialect, lights, diagnostics);
    } else {
        addWorldLights(level, assets, options, lights);
        append(readEntityLights(level, defaultsOf(worldspawn), options, diagnostics), lights);
    }

    // The Jedi games index their styles unchecked.
    const int styles = gameOf(assets.options()).engine.lightStyles;
    for (LightSource& light : lights.sources) {
        if (light.style >= styles) {
            diagnostics.warn(fmt::format("the game has light styles up to {}, so style {} is taken as steady",
                                         styles - 1, light.style),
                             light.where);
            light.style = 0;
        }
    }

    // Another compiler's BSP has lost its lights, and is not lit as if it never had any.
    const bool wanted = options.defaultLight && level.source && isDark(level, lights);
    if (worldLightKey("_defaultlight").over(worldspawn, wanted ? 1 : 0) > 0)
        addDefaultLight(level, assets, lights, diagnostics);
    lights.shadowMaps = worldLightKey("_shadowmaps").text(worldspawn);
    return lights;
}

} // namespace q3kiln
