#include "bsp/lights/light_parts.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

namespace q3kiln {
namespace {

/// A linear light gives intensity * kLinearScale - fade * d.
constexpr float kLinearScale = 0.9375F;
constexpr float kSpotEdgeWidth = 32;

constexpr int kLinearFlag = 1;
constexpr int kNoAngleFlag = 2;
constexpr int kNoGridFlag = 16;
constexpr int kRawColourFlag = 32;

constexpr Range kEitherSign{-1e9, 1e9};

// clang-format off
constexpr KeyChoice kLightFlags[] = {
    {kLinearFlag, "Linear",
     "Fades evenly to nothing at a distance close to the intensity, and ignores the angle."},
    {kNoAngleFlag, "Ignore angle", "Surfaces at a slant get as much as those that face the light."},
    {kNoGridFlag, "Leave out of the grid", "Lights the map, but not players and items."},
    {kRawColourFlag, "Keep colour's brightness",
     "Uses the colour as written, so a dark colour gives a dim light."},
};

constexpr Key kLightKeys[] = {
    {.names = "_light light", .label = "Intensity", .byDefault = "300", .range = kEitherSign, .ignored = Ignored::Zero,
     .shownAs = "light",
     .help = "At 300, a surface 200 units away and facing the light gets about 56, nearly the texture's own "
             "brightness. Twice as far gets a quarter. A negative value darkens; 0 means 300."},
    {.names = "_color", .label = "Colour", .type = KeyType::Colour, .byDefault = "1 1 1",
     .help = "Red, green and blue, from 0 to 1 or from 0 to 255. Only their proportions count, unless the flag Keep "
             "colour's brightness is set."},
    {.names = "scale", .label = "Intensity scale", .byDefault = "1", .range = kEitherSign, .ignored = Ignored::Zero,
     .help = "Multiplies the intensity."},
    {.names = "target", .label = "Aim at", .type = KeyType::Target,
     .help = "The name of an entity, usually an info_null. Makes this a spot light, which always fades with the "
             "square of distance."},
    {.names = "radius", .label = "Spot radius", .byDefault = "64", .range = kEitherSign, .ignored = Ignored::Zero,
     .help = "The radius of the pool of light at the target. The edge fades over 32 units."},
    {.names = "_sun", .label = "Sun", .type = KeyType::Switch,
     .help = "With a target, shines parallel rays from the sky in that direction. They do not fade, so an intensity "
             "near 100 is full daylight."},
    {.names = "_shadowmap", .label = "Shadow map", .type = KeyType::Text,
     .help = "1, or a name for the layer: the export gets a map of the distance to this light's shadows, which stays "
             "sharp when magnified."},
    {.names = "fade", .label = "Linear fade", .byDefault = "1", .range = {1e-4, 1e9}, .ignored = Ignored::Zero,
     .help = "How much a linear light loses with each unit of distance. 2 halves its reach."},
    {.names = "_anglescale", .label = "Angle scale", .range = {0, 1e9}, .ignored = Ignored::NotPositive,
     .help = "Below 1, light that strikes at a slant loses less of its strength. Setting it also makes a linear light "
             "depend on the angle."},
    {.names = "_extradist", .label = "Extra distance", .byDefault = "0", .range = kEitherSign, .ignored = Ignored::Zero,
     .flag = "--extra-distance",
     .help = "Softens the hot spot on nearby surfaces, as if the light were set back by this many units."},
    {.names = "_deviance _deviation _jitter", .label = "Scatter", .byDefault = "0", .range = kAnyAmount,
     .help = "Softens shadows by scattering the light's samples up to this many units from it, or degrees for a sun. "
             "Needs _samples."},
    {.names = "_samples", .label = "Source samples", .type = KeyType::Whole, .byDefault = "1",
     .range = {1, kMaxLightCopies},
     .help = "How many scattered copies share the intensity. More give smoother soft shadows and take longer."},
    {.names = "_indirectscale _bouncescale", .label = "Indirect scale", .byDefault = "1", .range = kAnyAmount,
     .help = "Multiplies what bounces of this light, and leaves its direct light alone."},
    {.names = "_indirectsaturation", .label = "Indirect saturation", .byDefault = "1", .range = kAnyAmount,
     .help = "How much of its colour this light keeps when it bounces. 0 is grey."},
    {.names = "_filterradius _filteradius _filter", .label = "Blur radius", .byDefault = "0", .range = {0, 1e9},
     .help = "Blurs this light's share of the lightmap over this many world units."},
    {.names = "_style style", .label = "Style", .type = KeyType::Whole, .byDefault = "0", .range = kEitherSign,
     .shownAs = "style",
     .help = "0 is steady. Other numbers, up to 253, get a lightmap of their own, animated by worldspawn's style "
             "keys. A surface holds four styles at most."},
    {.names = "spawnflags", .type = KeyType::Bits, .choices = kLightFlags},
};
// clang-format on

consteval const Key& lightKey(std::string_view name) {
    return keyIn(kLightKeys, name);
}

float numberOf(const Key& key, const Entity& entity) {
    return static_cast<float>(key.number(entity));
}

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
    const Vec3 written = writtenColour(colourOfLight(entity), options);
    const float intensity = numberOf(lightKey("_light"), entity) * numberOf(lightKey("scale"), entity);
    light.colour = (entity.spawnflags() & kRawColourFlag) != 0 ? written : normalisedColour(written);
    light.colour *= intensity < 0 ? -1 : 1;
    light.strength = std::abs(intensity);
    light.falloff.incidence.halfLambert = options.halfLambert;
    light.style = options.styles ? static_cast<int>(numberOf(lightKey("_style"), entity)) : 0;
    light.filterRadius = numberOf(lightKey("_filterradius"), entity);
    light.indirect = {numberOf(lightKey("_indirectscale"), entity), numberOf(lightKey("_indirectsaturation"), entity)};
    light.lightsSurfaces = !entity.is("lightJunior");
    light.lightsVolume = (entity.spawnflags() & kNoGridFlag) == 0;
    readNames(entity, light);
    return light;
}

/// Gives a point light the law that its keys ask for, and scales its strength to suit. A spotlight is never linear.
void applyFalloffLaw(LightSource& light, const Entity& entity, bool isSpot, const SourceOptions& options) {
    const bool linearFlag = (entity.spawnflags() & kLinearFlag) != 0;
    const bool angleFlag = (entity.spawnflags() & kNoAngleFlag) != 0;
    const bool byAngle = options.linearByDefault ? linearFlag || angleFlag : !linearFlag && !angleFlag;
    const float angleScale = numberOf(lightKey("_anglescale"), entity);

    Falloff& law = light.falloff = kInverseSquare;
    law.softening = static_cast<float>(lightKey("_extradist").over(entity, options.extraDistance));
    law.incidence = {.weight = isSpot || byAngle || angleScale > 0 ? 1.0F : 0.0F,
                     .fullAt = angleScale > 0 ? angleScale : 1,
                     .halfLambert = options.halfLambert};
    if (!isSpot && linearFlag != options.linearByDefault) {
        law.exponent = 0;
        law.slope = numberOf(lightKey("fade"), entity);
        light.strength *= kLinearScale * options.linearScale;
    } else {
        light.strength *= kInverseSquareScale * (isSpot ? options.spotScale : options.pointScale);
    }
}

/// `aim` runs from the light to its target.
Cone coneOf(const Entity& entity, const Vec3& aim) {
    const float distance = aim == Vec3{0} ? 64 : glm::length(aim);
    return {.axis = unitOr(aim, Vec3{0, 0, -1}),
            .slope = std::max(numberOf(lightKey("radius"), entity) + 16, 1e-3F) / distance,
            .edgeWidth = kSpotEdgeWidth,
            .focus = distance};
}

} // namespace

std::span<const Key> lightKeys() {
    return kLightKeys;
}

void readNames(const Entity& entity, LightSource& light) {
    light.name = entity.text({"targetname"});
    if (const std::string_view mark = lightKey("_shadowmap").text(entity); !mark.empty() && mark != "0")
        light.shadowMap = mark == "1" ? "" : mark;
}

DVec3 colourOfLight(const Entity& light) {
    return lightKey("_color").vector(light);
}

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
        if (const std::string_view name = lightKey("target").text(entity); !name.empty() && targets.contains(name))
            aim = targets.at(name) - origin;
        else if (!name.empty())
            diagnostics.warn(fmt::format("no entity has the targetname \"{}\", so this light shines every way", name),
                             light.where);

        const bool isSun = aim && lightKey("_sun").isOn(entity);
        if (isSun) {
            light.shape = SunShape{-unitOr(*aim, Vec3{0, 0, -1})};
            light.strength *= options.skyScale;
        } else {
            light.shape = PointShape{origin, aim ? coneOf(entity, *aim) : Cone{}};
            light.surfaceCutoff = light.volumeCutoff = kPointCutoff;
            light.baked = !options.sunOnly;
            applyFalloffLaw(light, entity, aim.has_value(), options);
        }
        SourceSize size = sourceSizeOf(entity, isSun);
        size.deviance = numberOf(lightKey("_deviance"), entity);
        size.samples = static_cast<int>(numberOf(lightKey("_samples"), entity));
        softenShadows(light, size, defaults);
        lights.push_back(std::move(light));
    }
    return lights;
}

} // namespace q3kiln
