#include "bsp/lights/quake_parts.h"

#include "core/text.h"
#include "q3kiln/core/files.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

namespace q3kiln {
namespace {

using namespace quake;

/// The game stores 256 sqrt((2 direct + bounce) / 256), which is twice 64 sqrt(L / 64) for L = 2 direct + bounce.
constexpr float kUnit = 2;
constexpr float kGamma = 2;
/// Every surface sends on half of its light, whatever its colour, and that is not doubled.
constexpr float kReflectance = 0.5F / kUnit;

/// Open ground gets this share of the sun from the rest of the sky.
constexpr float kSkyShare = 0.125F;
/// A face gives this times its light, times area cos cos / d^2.
constexpr float kFaceScale = 0.1F;
constexpr float kPointDefault = 300;
constexpr float kSpotDefault = 500;

// clang-format off
constexpr Key kLightKeys[] = {
    {.names = "_light", .label = "Light", .type = KeyType::Numbers, .range = {0, 1e5},
     .help = "One number for all channels, a colour, or a colour from 0 to 255 and a brightness. A light of 200 gives "
             "80 at 100 units, and grows with the cube of its brightness; a sun gives its own."},
    {.names = "target", .label = "Aim at", .type = KeyType::Target, .help = "Makes it a spot, aimed at that entity."},
    {.names = "angles", .label = "Direction", .type = KeyType::Vector, .byDefault = "0 0 0",
     .help = "The pitch and the yaw of a light_spot or a light_environment. A pitch of 90 is up."},
    {.names = "angle", .label = "Yaw", .range = {-1e6, 1e6}, .ignored = Ignored::Zero, .help = "In place of that yaw."},
    {.names = "pitch", .label = "Pitch", .range = {-1e6, 1e6}, .ignored = Ignored::Zero,
     .help = "In place of that pitch."},
    {.names = "_cone", .label = "Inner half angle", .byDefault = "10", .range = {0, 180},
     .ignored = Ignored::NotPositive, .help = "Where a spot begins to fade."},
    {.names = "_cone2", .label = "Outer half angle", .range = {0, 180}, .help = "Where it ends."},
    {.names = "_sky", .label = "Sun", .type = KeyType::Switch, .help = "Makes a spot a light_environment."},
};
// clang-format on

consteval const Key& lightKey(std::string_view name) {
    return keyIn(kLightKeys, name);
}

/// Black if the text is no such value.
Vec3 lightFrom(std::string_view text) {
    const std::vector<double> numbers = leadingNumbers(text);
    DVec3 light{numbers.size() == 1 ? numbers[0] : 0};
    if (numbers.size() >= 3)
        light = DVec3(numbers[0], numbers[1], numbers[2]) * (numbers.size() > 3 ? numbers[3] / 255 : 1);
    return glm::clamp(light, 0.0, lightKey("_light").range.max);
}

Vec3 directionOf(const Entity& entity) {
    const DVec3 angles = lightKey("angles").vector(entity);
    const double yaw = lightKey("angle").over(entity, angles[1]);
    if (yaw == -1 || yaw == -2)
        return {0, 0, yaw == -1 ? 1 : -1};
    return directionAt(yaw, lightKey("pitch").over(entity, angles[0]));
}

void addSunAndSky(LightSource light, const Vec3& travel, const Entity& entity, const Reading& reading,
                  LevelLights& lights) {
    DomeShape sky;
    sky.bands.fill(kSkyShare);
    lights.sources.push_back({.shape = sky,
                              .colour = light.colour,
                              .strength = light.strength * reading.options.skyScale,
                              .style = light.style,
                              .indirect = light.indirect});
    makeSun(light, travel, 0, entity, reading);
    lights.sources.push_back(std::move(light));
}

void makePoint(LightSource& light, const std::optional<Vec3>& axis, const Entity& entity, const Reading& reading) {
    PointShape point{entity.origin()};
    if (axis) {
        const double inner = lightKey("_cone").number(entity);
        point.cone = {
            .axis = *axis, .rim = rimBetween(inner, std::max(inner, lightKey("_cone2").number(entity))), .beam = 1};
    }
    light.shape = point;
    const float peak = light.strength / kUnit;
    light.strength *= peak * peak / 10 * (axis ? reading.options.spotScale : reading.options.pointScale);
    light.surfaceCutoff = light.volumeCutoff = kCutoff;
    light.baked = !reading.options.sunOnly;
    softenShadows(light, sourceSizeOf(entity, false), reading.sizes);
}

void addEntities(const Reading& reading, LevelLights& lights) {
    const std::vector<SourceEntity> entities = lightEntities(reading.level);
    const Targets targets(reading.level);
    bool hasSun = false;
    for (LightSource& light : bareLights(entities, reading)) {
        const Entity& entity = entities[light.entity].keys;
        const std::string_view kind = entity.text({"_lightkind"});
        const bool isSun = entity.is("light_environment") || kind == "sun" || lightKey("_sky").isOn(entity);
        std::optional<Vec3> axis = targets.aimOf(entity, light.where, reading.diagnostics);
        if (axis || isSun || entity.is("light_spot") || kind == "spot")
            axis = unitOr(axis.value_or(Vec3{0}), directionOf(entity));
        Vec3 colour = lightFrom(lightKey("_light").text(entity));
        if (colour == Vec3{0})
            colour = Vec3{axis ? kSpotDefault : kPointDefault};
        light.colour = normalisedColour(colour);
        light.strength = kUnit * largest(colour);
        if (!isSun) {
            makePoint(light, axis, entity, reading);
            lights.sources.push_back(std::move(light));
        } else if (!std::exchange(hasSun, true)) {
            // Maps have one in each outdoor area, and a point takes only one of them.
            addSunAndSky(std::move(light), *axis, entity, reading, lights);
        }
    }
}

/// The game's table, then the map's, then the entities'. A later entry wins.
Entity textureLights(const Reading& reading) {
    std::vector<std::string> files{"lights.rad", "maps/lights.rad"};
    if (reading.level.source)
        files.push_back(fmt::format("maps/{}.rad", pathText(pathFromText(reading.level.source->mapName).stem())));
    Entity table;
    for (const std::string& name : files)
        if (const std::optional<AssetFile> file = reading.assets.read(name))
            for (const auto& [texture, light] : parseTextureLights(file->bytes, file->path).pairs)
                table.set(texture, light);
    for (const Entity& entity : reading.level.entities)
        if (entity.is("info_texlights"))
            for (const auto& [texture, light] : entity.pairs)
                table.set(texture, light);
    table.erase("origin");
    return table;
}

void addFaces(const Reading& reading, LevelLights& lights) {
    for (const auto& [texture, value] : textureLights(reading).pairs) {
        const Vec3 colour = kUnit * lightFrom(value);
        for (const int surface : colour == Vec3{0} ? std::vector<int>{} : surfacesWearing(texture, reading.level)) {
            lights.sources.push_back(
                {.shape = MeshShape{.mesh = surface},
                 .colour = normalisedColour(colour),
                 .strength = largest(colour) * kFaceScale * std::numbers::pi_v<float> * reading.options.areaScale,
                 .baked = !reading.options.sunOnly});
            raiseFloor(surface, colour, lights);
        }
    }
}

} // namespace

std::span<const Key> halfLifeLightKeys() {
    return kLightKeys;
}

Entity parseTextureLights(std::string_view text, const std::string& name) {
    if (text.size() > kMaxTextureLightBytes)
        throw Error(fmt::format("a table of texture lights may have at most {} bytes", kMaxTextureLightBytes), {name});
    constexpr std::string_view kBlanks = " \t\r";
    constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
    text.remove_prefix(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
    Entity table;
    for (int number = 1; !text.empty(); ++number) {
        std::string_view line = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(line.size() + 1, text.size()));
        line = line.substr(0, line.find("//"));
        line.remove_prefix(std::min(line.find_first_not_of(kBlanks), line.size()));
        if (line.empty())
            continue;
        const std::string_view texture = line.substr(0, line.find_first_of(kBlanks));
        const std::string_view light = line.substr(texture.size());
        if (const std::size_t count = leadingNumbers(light).size(); count == 0 || count == 2)
            throw Error("expected a texture, and then one, three or four numbers", {name, number});
        table.set(texture, std::string(light));
    }
    return table;
}

void quake::addHalfLifeLights(const Reading& reading, LevelLights& lights) {
    lights.limits.gamma = kGamma;
    lights.limits.maxLight = kBrightestLevel;
    lights.whiteReflectance = kReflectance;
    lights.bounce = {.grey = 1.0F};
    readOwnFloors([](const Vec3& levels) { return levels * levels / 64.0F; }, reading.level, lights);
    addEntities(reading, lights);
    addFaces(reading, lights);
}

} // namespace q3kiln
