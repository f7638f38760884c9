#include "bsp/lights/quake_parts.h"

#include "bsp/settings/dialects.h"
#include "core/text.h"

#include <algorithm>

namespace q3kiln {
namespace {

using namespace quake;

/// A face sends on half its light times cos cos / d^2, where Lambert's law has 1 / pi.
constexpr float kWhiteReflectance = std::numbers::pi_v<float> / 2;
constexpr BounceLaw kBounceLaw{.nearest = 128, .grey = 127.0F / 255};

constexpr float kQuake2Range = 1;
constexpr float kQuake2BounceScale = 0.85F;
constexpr float kQuake2FaceScale = 0.65F;
/// Quake 2 writes its least light from 0 to 1.
constexpr float kQuake2FloorScale = 128;

constexpr Range kEitherSign{-1e6, 1e6};

// clang-format off
constexpr Key kWorldKeys[] = {
    {.names = "_ericw", .label = "Lit as by ericw-tools", .type = KeyType::Switch,
     .help = "In an engine project, reads the lights as a Quake map's. A Bevy map has it if all its lights are of the "
             "class light, with no key of Bevy's."},
    {.names = "_range range", .label = "Brightness", .byDefault = "0.5", .range = {0, 100},
     .help = "Multiplies all light. In Quake 2 the default is 1."},
    {.names = "_gamma gamma", .label = "Gamma", .byDefault = "1", .range = {0.1, 10}, .ignored = Ignored::NotPositive,
     .help = "Above 1 brightens dim light."},
    {.names = "_maxlight maxlight", .label = "Maximum light", .range = kAnyAmount, .ignored = Ignored::NotPositive,
     .help = "Light above twice this is scaled down, keeping its hue."},
    {.names = "_dist dist", .label = "Distance scale", .byDefault = "1", .range = {1e-3, 100},
     .help = "Multiplies every light's wait."},
    {.names = "_anglescale _anglesense anglescale anglesense", .label = "Angle scale", .byDefault = "0.5",
     .range = {0, 1}, .help = "The share of a light that depends on the angle at which it strikes."},
    {.names = "_minlight light _light minlight", .label = "Minimum light", .byDefault = "0", .range = kAnyAmount,
     .help = "Raises anything darker to this. In Quake 2 it is multiplied by 128."},
    {.names = "_minlight_color _mincolor minlight_color", .label = "Minimum light's colour", .type = KeyType::Colour,
     .byDefault = "1 1 1", .help = "From 0 to 1 or from 0 to 255, like every colour here. A darker one gives less."},
    {.names = "_addmin", .label = "Add minimum light", .type = KeyType::Switch,
     .help = "Adds the minimum light, and that of lights with a delay of 4, to the rest."},
    {.names = "_sunlight _sun_light sunlight", .label = "Sun", .byDefault = "0", .range = kEitherSign,
     .help = "The light of a sun that shines from sky faces."},
    {.names = "_sunlight_color _sun_color", .label = "Sun's colour", .type = KeyType::Colour, .byDefault = "1 1 1",
     .help = "The colour of that sun."},
    {.names = "_sunlight_mangle _sun_mangle _sun_angle", .label = "Sun's direction", .type = KeyType::Vector,
     .byDefault = "0 -90 0", .help = "The yaw and the pitch in which its light travels. A pitch of -90 is down."},
    {.names = "_sunlight_penumbra", .label = "Sun's penumbra", .byDefault = "0", .range = {0, 180},
     .help = "The radius of both suns, in degrees."},
    {.names = "_sun2", .label = "Second sun", .byDefault = "0", .range = kEitherSign, .help = "As _sunlight."},
    {.names = "_sun2_color", .label = "Second sun's colour", .type = KeyType::Colour, .byDefault = "1 1 1",
     .help = "As _sunlight_color."},
    {.names = "_sun2_mangle", .label = "Second sun's direction", .type = KeyType::Vector, .byDefault = "0 -90 0",
     .help = "As _sunlight_mangle."},
    {.names = "_sunlight2 sunlight2", .label = "Upper sky", .byDefault = "0", .range = kAnyAmount,
     .help = "Light from the whole sky above the horizon. Open ground gets 0.78 of it."},
    {.names = "_sunlight2_color _sunlight_color2", .label = "Upper sky's colour", .type = KeyType::Colour,
     .byDefault = "1 1 1", .help = "The colour of that light."},
    {.names = "_sunlight3 sunlight3", .label = "Lower sky", .byDefault = "0", .range = kAnyAmount,
     .help = "The same from below the horizon."},
    {.names = "_sunlight3_color _sunlight_color3", .label = "Lower sky's colour", .type = KeyType::Colour,
     .byDefault = "1 1 1", .help = "The colour of that light."},
    {.names = "_dirt _dirty dirt", .label = "Dirt", .type = KeyType::Switch, .flag = "--dirt",
     .help = "Darkens corners, for all light that does not say otherwise."},
    {.names = "_sunlight_dirt", .label = "Dirt on the suns", .type = KeyType::Tristate,
     .help = "1 or -1, in place of _dirt."},
    {.names = "_sunlight2_dirt", .label = "Dirt on the sky's light", .type = KeyType::Tristate,
     .help = "1 or -1, in place of _dirt."},
    {.names = "_minlight_dirt", .label = "Dirt on the minimum light", .type = KeyType::Whole, .range = {-1, 1},
     .help = "1, or 0 for none, in place of _dirt."},
    {.names = "_bounce bounce", .label = "Bounces", .type = KeyType::Whole, .range = {0, 100}, .flag = "--bounces",
     .help = "How many times light bounces: by default never in Quake, and once in Quake 2."},
    {.names = "_bouncecolorscale", .label = "Bounce colour", .range = {0, 1}, .flag = "--bounce-colour",
     .help = "0 makes every surface reflect mid grey, and 1 its texture. The default is 0, or 0.5 in Quake 2."},
    {.names = "_bouncestyled", .label = "Bounce styled lights", .type = KeyType::Whole, .range = {-1, 1},
     .help = "1 lets flickering and switched lights bounce, as they do by default in Quake 2."},
    {.names = "_spotlightautofalloff", .label = "End spots at their targets", .type = KeyType::Switch,
     .help = "A linear spot with a target and no _falloff ends one radius of its pool past the target."},
    {.names = "_surflight_radiosity", .label = "Surface lights as in Quake 2", .type = KeyType::Whole, .range = {0, 1},
     .help = "The default of _surface_radiosity: 0, or 1 in Quake 2."},
    {.names = "_surflightskyscale", .label = "Sky faces' scale", .range = kAnyAmount,
     .help = "Multiplies the light of sky faces that shine. The default is 1, or 0.65 in Quake 2."},
};
// clang-format on

consteval const Key& worldKey(std::string_view name) {
    return keyIn(kWorldKeys, name);
}

float numberOf(const Key& key, const Entity& worldspawn) {
    return static_cast<float>(key.number(worldspawn));
}

/// The game stores B = 255 (S range / 255)^(1 / gamma) for a sum S, and that is to be B / 2 levels.
void readScale(const Entity& worldspawn, Reading& reading, LightLimits& limits) {
    const float range = reading.isQuake2 && !worldKey("_range").given(worldspawn)
                            ? kQuake2Range
                            : numberOf(worldKey("_range"), worldspawn);
    limits.gamma = numberOf(worldKey("_gamma"), worldspawn);
    reading.unit = range / 255 * 64 * std::pow(kBrightestLevel / 64, limits.gamma);
    const auto most = static_cast<float>(worldKey("_maxlight").given(worldspawn).value_or(kAnyAmount.max));
    limits.maxLight = kBrightestLevel * std::pow(std::min(2 * most * range / 255, 1.0F), 1 / limits.gamma);
}

void readDefaults(const Entity& worldspawn, Reading& reading) {
    const double byGame = reading.isQuake2 ? 1 : 0;
    reading.distanceScale = numberOf(worldKey("_dist"), worldspawn);
    reading.angleScale = numberOf(worldKey("_anglescale"), worldspawn);
    reading.dirty = worldKey("_dirt").isOn(worldspawn);
    reading.addsFloors = worldKey("_addmin").isOn(worldspawn);
    reading.fadesSpotsAtTarget = worldKey("_spotlightautofalloff").isOn(worldspawn);
    reading.bouncesStyles = worldKey("_bouncestyled").over(worldspawn, byGame) > 0;
    reading.radiosity = worldKey("_surflight_radiosity").over(worldspawn, byGame) > 0;
    // The key _surflightscale is already in the options, and takes the place of the game's own factor.
    const float faceScale = reading.isQuake2 ? kQuake2FaceScale : 1;
    reading.faceScale = reading.options.areaScale * (worldspawn.number({"_surflightscale"}) ? 1 : faceScale);
    reading.skyFaceScale =
        reading.options.skyScale * static_cast<float>(worldKey("_surflightskyscale").over(worldspawn, faceScale));
}

void readBounce(const Entity& worldspawn, bool isQuake2, LevelLights& lights) {
    // As _surflightscale above.
    lights.whiteReflectance =
        kWhiteReflectance * (isQuake2 && !worldspawn.number({"_bouncescale"}) ? kQuake2BounceScale : 1);
    lights.bounce = kBounceLaw;
}

/// A surface's own floor is in the levels that it has with the usual _range and _gamma.
void readFloors(const Entity& worldspawn, const Reading& reading, LevelLights& lights) {
    const float unit = reading.unit * (reading.isQuake2 ? kQuake2FloorScale : 1);
    const Vec3 floor = unitColour(worldKey("_minlight_color").vector(worldspawn)) *
                       (numberOf(worldKey("_minlight"), worldspawn) * unit);
    (reading.addsFloors ? lights.ambient : lights.floor) += floor;
    lights.limits.minGridLight = lights.floor;
    if (const std::optional<double> dirt = worldKey("_minlight_dirt").given(worldspawn))
        lights.floorDirt = dirtOf(*dirt > 0 ? 1 : -1, reading);
    const float usualUnit = (reading.isQuake2 ? kQuake2Range : numberOf(worldKey("_range"), {})) / 2;
    readOwnFloors([&](const Vec3& levels) { return levels * (reading.unit / usualUnit); }, reading.level, lights);
}

void addSky(const Entity& worldspawn, const Reading& reading, LevelLights& lights) {
    const auto lightOf = [&](const Key& strength, const Key& colour, const Key& dirt) {
        const float value = numberOf(strength, worldspawn);
        return LightSource{
            .colour = unitColour(colour.vector(worldspawn)) * std::copysign(1.0F, value),
            .strength = std::abs(value) * reading.unit,
            .falloff = {.incidence = {.weight = reading.angleScale, .halfLambert = reading.options.halfLambert}},
            .dirt = dirtOf(dirt.number(worldspawn), reading),
            .mixing = value < 0 ? Mixing::AddLast : Mixing::Add};
    };
    const auto addSun = [&](const Key& strength, const Key& colour, const Key& direction) {
        LightSource sun = lightOf(strength, colour, worldKey("_sunlight_dirt"));
        std::vector<double> angles = leadingNumbers(direction.text(worldspawn));
        if (angles.empty())
            angles = leadingNumbers(direction.byDefault);
        angles.resize(2);
        makeSun(sun, directionAt(angles[0], angles[1]), numberOf(worldKey("_sunlight_penumbra"), worldspawn),
                worldspawn, reading);
        if (sun.strength > 0)
            lights.sources.push_back(std::move(sun));
    };
    const auto addDome = [&](const Key& strength, const Key& colour, bool upper) {
        LightSource dome = lightOf(strength, colour, worldKey("_sunlight2_dirt"));
        dome.shape = halfDome(upper);
        dome.strength *= reading.options.skyScale;
        if (dome.strength > 0)
            lights.sources.push_back(std::move(dome));
    };
    addSun(worldKey("_sunlight"), worldKey("_sunlight_color"), worldKey("_sunlight_mangle"));
    addSun(worldKey("_sun2"), worldKey("_sun2_color"), worldKey("_sun2_mangle"));
    addDome(worldKey("_sunlight2"), worldKey("_sunlight2_color"), true);
    addDome(worldKey("_sunlight3"), worldKey("_sunlight3_color"), false);
}

} // namespace

bool isLitByEricw(const Entity& worldspawn) {
    const Dialect dialect = dialectOf(worldspawn);
    return dialect == Dialect::Quake || dialect == Dialect::Quake2 ||
           (factsOf(dialect).isEngine && worldKey("_ericw").isOn(worldspawn));
}

std::span<const Key> quakeWorldKeys() {
    return kWorldKeys;
}

QuakeBakeKeys quakeBakeKeys(const Entity& worldspawn) {
    if (!isLitByEricw(worldspawn))
        return {};
    QuakeBakeKeys keys{worldKey("_bounce").given(worldspawn), worldKey("_bouncecolorscale").given(worldspawn),
                       worldKey("_dirt").isOn(worldspawn)};
    // An engine's dialect brings our own bounces, for which ericw-tools' law is far too bright.
    if (factsOf(dialectOf(worldspawn)).isEngine)
        return {keys.bounces.value_or(0), keys.bounceColour.value_or(0), keys.dirt};
    return keys;
}

bool hasDirtOnlyOnSomeLights(const Level& level) {
    const Entity& worldspawn = level.entities[0];
    if (!isLitByEricw(worldspawn) || worldKey("_dirt").isOn(worldspawn))
        return false;
    return worldKey("_sunlight_dirt").number(worldspawn) > 0 || worldKey("_sunlight2_dirt").number(worldspawn) > 0 ||
           worldKey("_minlight_dirt").number(worldspawn) > 0 ||
           std::ranges::any_of(lightEntities(level), asksForDirt, &SourceEntity::keys);
}

void addQuakeLights(const Level& level, const Assets& assets, const LightReadOptions& options, Dialect dialect,
                    LevelLights& lights, Diagnostics& diagnostics) {
    const Entity& worldspawn = level.entities[0];
    Reading reading{level, assets, options, diagnostics, dialect == Dialect::Quake2};
    reading.sizes = {penumbraOf(sourceSizeOf(worldspawn, false), false, {}),
                     penumbraOf(sourceSizeOf(worldspawn, true), true, {}), worldspawn.flag({"_smoothdeviance"})};
    if (dialect == Dialect::HalfLife)
        return addHalfLifeLights(reading, lights);

    readScale(worldspawn, reading, lights.limits);
    readDefaults(worldspawn, reading);
    readBounce(worldspawn, reading.isQuake2, lights);
    readFloors(worldspawn, reading, lights);
    if (reading.isQuake2)
        convertGlows(reading, lights);
    addSky(worldspawn, reading, lights);
    addEntityLights(reading, lights);
}

} // namespace q3kiln
