#include "bsp/lights/quake_parts.h"

#include "bsp/assets/shader_variants.h"
#include "core/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace q3kiln::quake {
namespace {

constexpr int kFirstSwitchedStyle = 32;
constexpr int kLastStyle = kNoStyle - 2;

} // namespace

Vec3 directionAt(double yaw, double pitch) {
    return directionOf(yaw * kRadiansPerDegree, pitch * kRadiansPerDegree);
}

Vec3 unitColour(const Vec3& written) {
    return glm::clamp(largest(written) > 1 ? written / 255.0F : written, 0.0F, 1e3F);
}

SourceDirt dirtOf(double asked, const Reading& reading) {
    if (asked < 0)
        return {.strength = 0.0F};
    return asked > 0 && !reading.dirty ? SourceDirt{.strength = 1.0F} : SourceDirt{};
}

Fade rimBetween(double inner, double outer) {
    const auto versine = [](double degrees) {
        return static_cast<float>(1 - std::cos(std::min(degrees, 180.0) * kRadiansPerDegree));
    };
    return {
        .start = versine(inner), .width = std::max(versine(outer) - versine(inner), 1e-5F), .power = 1, .exponent = 1};
}

Targets::Targets(const Level& level) {
    for (const Entity& entity : level.entities)
        origins_.try_emplace(lowerCase(entity.text({"targetname"})), entity.origin());
    for (const SourceEntity& light : lightEntities(level))
        origins_.try_emplace(lowerCase(light.keys.text({"targetname"})), light.keys.origin());
}

std::optional<Vec3> Targets::aimOf(const Entity& light, const Location& where, Diagnostics& diagnostics) const {
    const std::string_view name = light.text({"target"});
    if (name.empty())
        return std::nullopt;
    if (const auto found = origins_.find(lowerCase(name)); found != origins_.end())
        return found->second - Vec3(light.origin());
    diagnostics.warn(fmt::format("no entity has the targetname \"{}\", so this light is not aimed at it", name), where);
    return std::nullopt;
}

std::vector<LightSource> bareLights(const std::vector<SourceEntity>& entities, const Reading& reading) {
    const std::optional<LevelSource>& source = reading.level.source;
    std::unordered_map<std::string, int> switched;
    std::vector<LightSource> lights;
    for (const auto& [entity, place] : entities) {
        LightSource light{.entity = static_cast<int>(lights.size()),
                          .where = {source ? source->mapName : "", place.line, place.entity}};
        readNames(entity, light);
        const double style =
            light.name.empty()
                ? entity.number({"style", "_style"}).value_or(0)
                : switched.try_emplace(light.name, kFirstSwitchedStyle + std::ssize(switched)).first->second;
        light.style = static_cast<int>(std::clamp<double>(style, 0, kLastStyle));
        if (light.style != 0 && !reading.bouncesStyles)
            light.indirect.scale = 0;
        if (!reading.options.styles)
            light.style = 0;
        lights.push_back(std::move(light));
    }
    return lights;
}

void makeSun(LightSource& light, const Vec3& travel, float spread, const Entity& keys, const Reading& reading) {
    light.shape = SunShape{-unitOr(travel, Vec3{0, 0, -1})};
    light.strength *= reading.options.skyScale;
    SourceSize size = sourceSizeOf(keys, true);
    if (!size.size && spread > 0)
        size.size = 2 * spread;
    softenShadows(light, size, reading.sizes);
}

std::vector<int> surfacesWearing(std::string_view texture, const Level& level) {
    const std::string name = fmt::format("textures/{}", texture);
    std::vector<bool> wears;
    wears.reserve(level.shaders.size());
    for (const LevelShader& shader : level.shaders)
        wears.push_back(equalsIgnoringCase(withoutTraits(shader.name), name));
    std::vector<int> surfaces;
    for (int number = 0; number < std::ssize(level.surfaces); ++number)
        if (wears[level.surfaces[number].shader])
            surfaces.push_back(number);
    return surfaces;
}

void readOwnFloors(const std::function<Vec3(const Vec3&)>& sumOf, const Level& level, LevelLights& lights) {
    lights.surfaceFloors.clear();
    for (const Surface& surface : level.surfaces)
        lights.surfaceFloors.push_back(surface.bake.minLight ? std::optional(sumOf(*surface.bake.minLight))
                                                             : std::nullopt);
}

void raiseFloor(int surface, const Vec3& floor, LevelLights& lights) {
    std::optional<Vec3>& own = lights.surfaceFloors[surface];
    own = glm::max(own.value_or(lights.floor), floor);
}

} // namespace q3kiln::quake
