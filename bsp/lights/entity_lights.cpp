#include "bsp/lights/light_parts.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

namespace q3kiln {
namespace {

constexpr float kDefaultIntensity = 300;
/// A linear light gives intensity * kLinearScale - fade * d.
constexpr float kLinearScale = 0.9375F;
constexpr float kSpotEdgeWidth = 32;

constexpr int kLinearFlag = 1;
constexpr int kNoAngleFlag = 2;
constexpr int kNoGridFlag = 16;
constexpr int kRawColourFlag = 32;

/// Where the first entity of each targetname is. The names point into `level`.
std::unordered_map<std::string_view, Vec3> targetOrigins(const Level& level) {
    std::unordered_map<std::string_view, Vec3> targets;
    for (const Entity& entity : level.entities)
        targets.try_emplace(entity.text({"targetname"}), entity.origin());
    if (level.source)
        for (const SourceEntity& light : level.source->lights)
            targets.try_emplace(light.keys.text({"targetname"}), light.keys.origin());
    return targets;
}

/// All that does not depend on its shape. Its strength is still the bare intensity.
LightSource lightOf(const Entity& entity, const SourceOptions& options) {
    LightSource light;
    const Vec3 written = writtenColour(entity.vector({"_color"}).value_or(DVec3{1}), options);
    const float intensity =
        nonZeroKey(entity, {"_light", "light"}, kDefaultIntensity) * nonZeroKey(entity, {"scale"}, 1);
    light.colour = (entity.spawnflags() & kRawColourFlag) != 0 ? written : normalisedColour(written);
    light.colour *= intensity < 0 ? -1 : 1;
    light.strength = std::abs(intensity);
    light.falloff.incidence.halfLambert = options.halfLambert;
    light.style = options.styles ? static_cast<int>(nonZeroKey(entity, {"_style", "style"}, 0)) : 0;
    light.filterRadius = std::max(nonZeroKey(entity, {"_filterradius", "_filteradius", "_filter"}, 0), 0.0F);
    light.indirect = {amountKey(entity, {"_indirectscale", "_bouncescale"}).value_or(1),
                      amountKey(entity, {"_indirectsaturation"}).value_or(1)};
    light.lightsSurfaces = !entity.is("lightJunior");
    light.lightsVolume = (entity.spawnflags() & kNoGridFlag) == 0;
    light.name = entity.text({"targetname"});
    if (const std::string_view mark = entity.text({"_shadowmap"}); !mark.empty() && mark != "0")
        light.shadowMap = mark == "1" ? "" : mark;
    return light;
}

/// Gives a point light the law that its keys ask for, and scales its strength to suit. A spotlight is never linear.
void applyFalloffLaw(LightSource& light, const Entity& entity, bool isSpot, const SourceOptions& options) {
    const bool linearFlag = (entity.spawnflags() & kLinearFlag) != 0;
    const bool angleFlag = (entity.spawnflags() & kNoAngleFlag) != 0;
    const bool byAngle = options.linearByDefault ? linearFlag || angleFlag : !linearFlag && !angleFlag;
    const float angleScale = nonZeroKey(entity, {"_anglescale"}, 0);

    Falloff& law = light.falloff = kInverseSquare;
    law.softening = nonZeroKey(entity, {"_extradist"}, options.extraDistance);
    law.incidence = {.weight = isSpot || byAngle || angleScale > 0 ? 1.0F : 0.0F,
                     .fullAt = angleScale > 0 ? angleScale : 1,
                     .halfLambert = options.halfLambert};
    if (!isSpot && linearFlag != options.linearByDefault) {
        law.exponent = 0;
        law.slope = std::max(nonZeroKey(entity, {"fade"}, 1), 1e-4F);
        light.strength *= kLinearScale * options.linearScale;
    } else {
        light.strength *= kInverseSquareScale * (isSpot ? options.spotScale : options.pointScale);
    }
}

/// `aim` runs from the light to its target.
Cone coneOf(const Entity& entity, const Vec3& aim) {
    const float distance = aim == Vec3{0} ? 64 : glm::length(aim);
    return {.axis = unitOr(aim, Vec3{0, 0, -1}),
            .slope = std::max(nonZeroKey(entity, {"radius"}, 64) + 16, 1e-3F) / distance,
            .edgeWidth = kSpotEdgeWidth,
            .focus = distance};
}

} // namespace

std::vector<SourceEntity> lightEntities(const Level& level) {
    if (level.source)
        return level.source->lights;
    std::vector<SourceEntity> lights;
    for (std::size_t index = 0; index < level.entities.size(); ++index)
        if (level.entities[index].isLight())
            lights.push_back({level.entities[index], {.entity = static_cast<int>(index)}});
    return lights;
}

std::vector<LightSource> readEntityLights(const Level& level, const LightDefaults& defaults,
                                          const SourceOptions& options, Diagnostics& diagnostics) {
    const auto targets = targetOrigins(level);
    std::vector<LightSource> lights;
    for (const auto& [entity, place] : lightEntities(level)) {
        LightSource light = lightOf(entity, options);
        light.entity = static_cast<int>(lights.size());
        light.where = {level.source ? level.source->mapName : "", place.line, place.entity};
        if (light.style < 0 || light.style >= kNoStyle - 1) {
            diagnostics.warn("a light's style must be from 0 to 253; this one is taken as steady", light.where);
            light.style = 0;
        }

        const Vec3 origin = entity.origin();
        std::optional<Vec3> aim;
        if (const std::string_view name = entity.text({"target"}); !name.empty() && targets.contains(name))
            aim = targets.at(name) - origin;
        else if (!name.empty())
            diagnostics.warn(fmt::format("no entity has the targetname \"{}\", so this light shines every way", name),
                             light.where);

        const bool isSun = aim && entity.flag({"_sun"});
        if (isSun) {
            light.shape = SunShape{-unitOr(*aim, Vec3{0, 0, -1})};
            light.strength *= options.skyScale;
        } else {
            light.shape = PointShape{origin, aim ? coneOf(entity, *aim) : Cone{}};
            light.surfaceCutoff = light.volumeCutoff = kPointCutoff;
            light.baked = !options.sunOnly;
            applyFalloffLaw(light, entity, aim.has_value(), options);
        }
        softenShadows(light, sourceSizeOf(entity, isSun), defaults);
        lights.push_back(std::move(light));
    }
    return lights;
}

} // namespace q3kiln
