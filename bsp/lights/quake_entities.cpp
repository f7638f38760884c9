#include "bsp/lights/quake_parts.h"

#include "core/image_sampling.h"
#include "core/text.h"

#include <fmt/core.h>
#include <glm/gtc/matrix_transform.hpp>

#include <algorithm>

namespace q3kiln {
namespace {

using namespace quake;

enum Delay { Linear, Inverse, InverseSquare, Endless, Floor, SoftInverseSquare };

/// The distance at which an inverse law gives the light's own value.
constexpr float kUnitDistance = 128;
constexpr double kQuake2HalfAngle = 10;
/// A template makes its faces of Quake 2 as good as fullbright.
constexpr float kQuake2TemplateFloor = 64;
/// A texel of 128 leaves a projected light as it is.
constexpr float kSlideScale = 2;
constexpr int kSlideSide = 256;

// clang-format off
constexpr KeyChoice kDelays[] = {
    {Linear, "Linear", "light - x, where x is the distance times wait.", "linear"},
    {Inverse, "Inverse", "light * 128 / x.", "inverse"},
    {InverseSquare, "Inverse square", "light * (128 / x)^2.", "inverse2"},
    {Endless, "No falloff", "light, at any distance.", "infinite"},
    {Floor, "Local minimum", "Raises all that it sees to light, whatever the angle.", "localmin"},
    {SoftInverseSquare, "Soft inverse square", "light * (128 / (x + 128))^2.", "inverse2a"},
};

constexpr Key kLightKeys[] = {
    {.names = "light _light", .label = "Brightness", .type = KeyType::Numbers, .byDefault = "300", .range = {-1e6, 1e6},
     .help = "256 shows a texture unchanged, or 128 in Quake 2. A negative value darkens, even below the minimum "
             "light. Four numbers are a colour and a brightness."},
    {.names = "_color color", .label = "Colour", .type = KeyType::Colour, .byDefault = "1 1 1",
     .help = "From 0 to 1 or from 0 to 255. A darker colour gives less light."},
    {.names = "delay _delay", .label = "Falloff", .type = KeyType::Choice, .byDefault = "0", .choices = kDelays,
     .help = "The law, by its number from 0 to 5 or its word. With any other, there is no light."},
    {.names = "wait _wait", .label = "Distance scale", .byDefault = "1", .range = {1e-4, 1e4},
     .ignored = Ignored::NotPositive, .help = "Above 1, the light fades sooner."},
    {.names = "_falloff", .label = "Reach", .range = {1e-3, 1e6}, .ignored = Ignored::NotPositive,
     .help = "The distance at which a linear light ends, in place of wait."},
    {.names = "_anglescale _anglesense", .label = "Angle scale", .range = {0, 1}, .ignored = Ignored::OutOfRange,
     .help = "In place of worldspawn's."},
    {.names = "target", .label = "Aim at", .type = KeyType::Target, .help = "Makes it a spot, aimed at that entity."},
    {.names = "mangle _mangle", .label = "Direction", .type = KeyType::Vector,
     .help = "Makes it a spot, with this yaw and pitch. A pitch of 90 is up."},
    {.names = "angle", .label = "Spot angle", .byDefault = "40", .range = {-360, 360}, .ignored = Ignored::Zero,
     .help = "The whole angle of a spot. In Quake 2 the default is 20."},
    {.names = "_cone", .label = "Spot half angle", .range = {-180, 180}, .ignored = Ignored::Zero,
     .help = "Half of it, in place of angle."},
    {.names = "_softangle", .label = "Inner angle", .range = {0, 360}, .ignored = Ignored::NotPositive,
     .help = "The whole angle at which a spot begins to fade."},
    {.names = "_deviance", .label = "Scatter", .byDefault = "0", .range = {0, 4096},
     .help = "Scatters copies up to this many units from it. For a sun, its radius in degrees."},
    {.names = "_samples", .label = "Copies", .type = KeyType::Whole, .byDefault = "16", .range = {1, 1e4},
     .ignored = Ignored::NotPositive, .help = "They share the light, but with a delay of 0 or 4 each has all of it."},
    {.names = "style _style", .label = "Style", .type = KeyType::Whole, .byDefault = "0", .range = {0, 253},
     .help = "0 is steady. Lights with a targetname get a style from 32 on for each name, and are baked as on."},
    {.names = "_sun", .label = "Sun", .type = KeyType::Switch, .help = "Makes it a sun, aimed by target or mangle."},
    {.names = "_sunlight2", .label = "Upper sky", .type = KeyType::Switch, .help = "Makes it the light of that sky."},
    {.names = "_sunlight3", .label = "Lower sky", .type = KeyType::Switch, .help = "Makes it the light of that sky."},
    {.names = "_suntexture", .label = "Sky texture", .type = KeyType::Text,
     .help = "A sun or a sky's light comes only from faces with this texture."},
    {.names = "_dirt", .label = "Dirt", .type = KeyType::Tristate, .help = "1 or -1, in place of worldspawn's."},
    {.names = "_dirtscale", .label = "Dirt strength", .range = {0, 100}, .ignored = Ignored::NotPositive,
     .help = "In place of worldspawn's."},
    {.names = "_dirtgain", .label = "Dirt exponent", .range = {0.01, 100}, .ignored = Ignored::NotPositive,
     .help = "In place of worldspawn's."},
    {.names = "_bouncescale", .label = "Bounce scale", .byDefault = "1", .range = {0, 100},
     .help = "Multiplies what bounces of this light."},
    {.names = "_surface", .label = "Texture", .type = KeyType::Text,
     .help = "Makes it a template: a copy stands on every 128 units of the faces with this texture."},
    {.names = "_surface_offset", .label = "Copies' height", .byDefault = "2", .range = {-4096, 4096},
     .ignored = Ignored::Zero, .help = "How far in front of the face the copies stand."},
    {.names = "_surface_spotlight", .label = "Aim the copies", .type = KeyType::Switch,
     .help = "Makes each copy a spot, aimed away from its face."},
    {.names = "_surface_radiosity", .label = "Shine as in Quake 2", .type = KeyType::Whole, .range = {0, 1},
     .help = "1 makes the faces themselves shine, with light as their value, in place of copies."},
    {.names = "_surface_is_sky", .label = "Shine as sky", .type = KeyType::Switch,
     .help = "Such faces shine as Quake 2's sky does."},
    {.names = "_surflight_minlight_scale", .label = "Faces' own light", .range = {0, 510},
     .help = "Such faces are at least this times as bright as their value. The default is 1, or 64 in Quake 2."},
    {.names = "_project_texture", .label = "Projected texture", .type = KeyType::Text,
     .help = "The light throws this texture, as a projector does."},
    {.names = "_project_mangle", .label = "Projector's direction", .type = KeyType::Vector,
     .help = "Its yaw, pitch and roll, in place of mangle or angles."},
    {.names = "_project_fov", .label = "Projector's angle", .byDefault = "90", .range = {1, 179},
     .help = "The angle across the longer side of the texture."},
    {.names = "_nostaticlight", .label = "Not baked", .type = KeyType::Switch, .help = "Leaves it out of the bake."},
};
// clang-format on

consteval const Key& lightKey(std::string_view name) {
    return keyIn(kLightKeys, name);
}

float numberOf(const Key& key, const Entity& entity) {
    return static_cast<float>(key.number(entity));
}

/// What a light's keys say of its brightness, in the units of the map.
struct Brightness {
    float value = 0;
    std::optional<Vec3> colour;
};

Brightness brightnessOf(const Entity& entity) {
    const Key& key = lightKey("light");
    const std::vector<double> numbers = leadingNumbers(key.text(entity));
    Brightness brightness{numberOf(key, entity)};
    if (numbers.size() >= 3)
        brightness = {numbers.size() > 3 ? static_cast<float>(std::clamp(numbers[3], key.range.min, key.range.max))
                                         : numberOf(key, {}),
                      unitColour({numbers[0], numbers[1], numbers[2]})};
    if (const std::optional<DVec3> colour = lightKey("_color").givenVector(entity))
        brightness.colour = unitColour(*colour);
    return brightness;
}

std::optional<Delay> delayOf(const Entity& entity) {
    const Key& key = lightKey("delay");
    const double number = std::trunc(key.chosen(entity).value_or(0) + key.number(entity));
    return number >= 0 && number < std::size(kDelays) ? std::optional(static_cast<Delay>(number)) : std::nullopt;
}

/// Yaw, pitch up and roll, from `key`, or else from an engine's angles.
Vec3 anglesOf(const Key& key, const Entity& entity) {
    if (const std::optional<DVec3> mangle = key.givenVector(entity))
        return *mangle;
    const DVec3 angles = entity.vector({"angles"}).value_or(DVec3{0});
    return {angles[1], -angles[0], angles[2]};
}

/// All that does not depend on its shape.
void readCommon(LightSource& light, const Entity& entity, const Brightness& brightness, const Reading& reading) {
    light.colour = brightness.colour.value_or(Vec3{1}) * std::copysign(1.0F, brightness.value);
    light.strength = std::abs(brightness.value) * reading.unit;
    light.mixing = brightness.value < 0 ? Mixing::AddLast : Mixing::Add;
    light.falloff.incidence = {.weight = static_cast<float>(lightKey("_anglescale").over(entity, reading.angleScale)),
                               .halfLambert = reading.options.halfLambert};
    light.indirect.scale *= numberOf(lightKey("_bouncescale"), entity);
    light.dirt = dirtOf(lightKey("_dirt").number(entity), reading);
    light.dirt.scale = lightKey("_dirtscale").given(entity);
    light.dirt.gain = lightKey("_dirtgain").given(entity);
    light.baked = !lightKey("_nostaticlight").isOn(entity) && entity.text({"_switchableshadow_target"}).empty();
}

int skyOf(const Entity& entity, const Reading& reading) {
    const std::string_view texture = lightKey("_suntexture").text(entity);
    const std::vector<int> surfaces = texture.empty() ? std::vector<int>{} : surfacesWearing(texture, reading.level);
    return surfaces.empty() || reading.options.oneSky
               ? kAnySky
               : materialNumbers(reading.level, reading.assets)[reading.level.surfaces[surfaces[0]].shader];
}

double halfAngleOf(const Entity& entity, const Reading& reading) {
    if (const std::optional<double> cone = lightKey("_cone").given(entity))
        return std::abs(*cone);
    return reading.isQuake2 && !lightKey("angle").given(entity) ? kQuake2HalfAngle
                                                                : std::abs(lightKey("angle").number(entity)) / 2;
}

/// `reach` is where a linear light ends, if not where its value runs out.
void applyLaw(LightSource& light, Delay delay, float value, std::optional<float> reach, float scale,
              const Reading& reading) {
    Falloff& law = light.falloff;
    const float unitDistance = kUnitDistance / scale;
    law.exponent = delay == Inverse ? 1 : delay == InverseSquare || delay == SoftInverseSquare ? 2 : 0;
    light.strength *= std::pow(unitDistance, law.exponent);
    if (delay == Linear)
        law.range = {.width = reach.value_or(std::abs(value) / scale), .power = 1, .exponent = 1};
    if (delay == SoftInverseSquare)
        law.offset = unitDistance;
    if (delay == Floor) {
        law.incidence.weight = 0;
        light.mixing = reading.addsFloors ? Mixing::Add : Mixing::Floor;
    }
}

void scatter(LightSource& light, const Entity& entity, Delay delay, const Reading& reading) {
    SourceSize size = sourceSizeOf(entity, false);
    size.samples = static_cast<int>(numberOf(lightKey("_samples"), entity));
    size.deviance = size.samples > 1 ? numberOf(lightKey("_deviance"), entity) : 0;
    softenShadows(light, size, reading.sizes);
    if (light.mixing == Mixing::Floor)
        light.strength *= static_cast<float>(light.jitter.copies);
    else if (delay == Linear && size.deviance > 0)
        light.strength *= static_cast<float>(size.samples);
}

std::optional<Slide> slideOf(const Entity& entity, const Location& where, const Reading& reading) {
    const std::string_view texture = lightKey("_project_texture").text(entity);
    if (texture.empty())
        return std::nullopt;
    const Assets& assets = reading.assets;
    const std::optional<Image> image = assets.image(fmt::format("textures/{}", texture));
    if (!image) {
        reading.diagnostics.warn(fmt::format("the texture {} is missing, so this light projects none", texture), where);
        return std::nullopt;
    }
    const Key& own = lightKey("_project_mangle");
    const Vec3 angles = glm::radians(anglesOf(own.givenVector(entity) ? own : lightKey("mangle"), entity));
    const glm::mat3 turn = glm::rotate(
        glm::rotate(glm::rotate(glm::mat4{1}, angles[0], {0, 0, 1}), -angles[1], {0, 1, 0}), angles[2], {1, 0, 0});
    const Vec2 half = Vec2(image->width, image->height) / static_cast<float>(std::max(image->width, image->height)) *
                      std::tan(glm::radians(numberOf(lightKey("_project_fov"), entity) / 2));
    return Slide{std::make_shared<const FloatImage>(reduceImage(*image, kSlideSide, false)), turn[0], -turn[1] * half.x,
                 turn[2] * half.y};
}

/// `aim` runs to its target, if it has one.
void makePoint(LightSource& light, const Entity& entity, Delay delay, float value, const std::optional<Vec3>& aim,
               const Reading& reading) {
    PointShape point{.position = entity.origin(), .slide = slideOf(entity, light.where, reading)};
    std::optional<float> reach = lightKey("_falloff").given(entity);
    const bool isSpot = aim || lightKey("mangle").givenVector(entity) || lightKey("_surface_spotlight").isOn(entity) ||
                        entity.text({"_lightkind"}) == "spot";
    if (isSpot) {
        const Vec3 angles = anglesOf(lightKey("mangle"), entity);
        const double outer = halfAngleOf(entity, reading);
        const double inner = std::min(lightKey("_softangle").over(entity, 2 * outer) / 2, outer);
        point.cone = {.axis = aim ? unitOr(*aim, Vec3{0, 0, -1}) : directionAt(angles[0], angles[1]),
                      .rim = rimBetween(inner, outer)};
        if (aim && !reach && reading.fadesSpotsAtTarget && outer < 90)
            reach = std::max(glm::length(*aim) * static_cast<float>(1 + std::tan(outer * kRadiansPerDegree)), 1.0F);
    }
    applyLaw(light, delay, value, reach, reading.distanceScale * numberOf(lightKey("wait"), entity), reading);
    const SourceOptions& options = reading.options;
    light.strength *= (point.slide ? kSlideScale : 1) * (isSpot            ? options.spotScale
                                                         : delay == Linear ? options.linearScale
                                                                           : options.pointScale);
    light.shape = point;
    light.surfaceCutoff = light.volumeCutoff = kCutoff;
    light.baked = light.baked && !options.sunOnly;
    scatter(light, entity, delay, reading);
}

/// Whether it is a sun or a sky's light.
bool makeSkyLight(LightSource& light, const Entity& entity, const std::optional<Vec3>& aim, const Reading& reading) {
    const bool declared = entity.text({"_lightkind"}) == "sun";
    if (declared || lightKey("_sun").isOn(entity)) {
        const Vec3 angles = anglesOf(lightKey("mangle"), entity);
        // With no aim at all, it shines towards the middle of the world.
        const bool turned = declared || lightKey("mangle").vector(entity) != DVec3{0};
        makeSun(light, aim.value_or(turned ? directionAt(angles[0], angles[1]) : -Vec3(entity.origin())),
                numberOf(lightKey("_deviance"), entity), entity, reading);
        std::get<SunShape>(light.shape).sky = skyOf(entity, reading);
        return true;
    }
    if (!lightKey("_sunlight2").isOn(entity) && !lightKey("_sunlight3").isOn(entity))
        return false;
    DomeShape dome = halfDome(lightKey("_sunlight2").isOn(entity));
    dome.sky = skyOf(entity, reading);
    light.shape = dome;
    light.strength *= reading.options.skyScale;
    return true;
}

void addTemplate(LightSource light, const Entity& entity, Delay delay, const Brightness& brightness,
                 const Reading& reading, LevelLights& lights) {
    const std::string_view texture = lightKey("_surface").text(entity);
    const std::vector<int> surfaces = surfacesWearing(texture, reading.level);
    if (surfaces.empty()) {
        reading.diagnostics.warn(fmt::format("no face has the texture {}, so this light gives none", texture),
                                 light.where);
    } else if (lightKey("_surface_radiosity").over(entity, reading.radiosity ? 1 : 0) > 0) {
        const double floorScale =
            lightKey("_surflight_minlight_scale").over(entity, reading.isQuake2 ? kQuake2TemplateFloor : 1);
        addFaceLights(surfaces, std::move(light),
                      {brightness.value, brightness.colour, lightKey("_surface_is_sky").isOn(entity),
                       static_cast<float>(floorScale)},
                      reading, lights);
    } else {
        makePoint(light, entity, delay, brightness.value, std::nullopt, reading);
        addCopiesOver(surfaces, light, numberOf(lightKey("_surface_offset"), entity),
                      lightKey("_surface_spotlight").isOn(entity), reading.level, lights);
    }
}

} // namespace

std::span<const Key> quakeLightKeys() {
    return kLightKeys;
}

bool quake::asksForDirt(const Entity& light) {
    return lightKey("_dirt").number(light) > 0;
}

void quake::addEntityLights(const Reading& reading, LevelLights& lights) {
    std::vector<SourceEntity> entities = lightEntities(reading.level);
    // ericw-tools takes no notice of spaces after a key, so maps have them.
    for (SourceEntity& entity : entities)
        for (auto& [key, value] : entity.keys.pairs)
            key.erase(key.find_last_not_of(' ') + 1);
    const Targets targets(reading.level);
    for (LightSource& light : bareLights(entities, reading)) {
        const Entity& entity = entities[light.entity].keys;
        const Brightness brightness = brightnessOf(entity);
        const std::optional<Delay> delay = delayOf(entity);
        if (!delay)
            reading.diagnostics.warn("a light's delay must be from 0 to 5, so this one gives no light", light.where);
        if (!delay || brightness.value == 0)
            continue;
        readCommon(light, entity, brightness, reading);
        if (!lightKey("_surface").text(entity).empty()) {
            addTemplate(std::move(light), entity, *delay, brightness, reading, lights);
            continue;
        }
        const std::optional<Vec3> aim = targets.aimOf(entity, light.where, reading.diagnostics);
        if (brightness.value < 0 || !makeSkyLight(light, entity, aim, reading))
            makePoint(light, entity, *delay, brightness.value, aim, reading);
        lights.sources.push_back(std::move(light));
    }
}

} // namespace q3kiln
