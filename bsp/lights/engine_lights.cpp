#include "bsp/lights/engine_lights.h"

#include "bsp/settings/dialects.h"
#include "core/text.h"

#include <algorithm>
#include <cmath>
#include <glm/exponential.hpp>

namespace q3kiln {
namespace {

constexpr float kWhite = 64;
constexpr float kGamma = 2.2F;
/// Below 1, so that light in a closed white room still dies away.
constexpr float kWhiteReflectance = 0.9F;
/// The lux that show a texture unchanged at Bevy's default exposure: pi 1.2 2^9.7.
constexpr double kBevyWhiteLux = 3136;
/// What Qodot's FGD gives a light's mangle, to say that it has none.
constexpr double kQodotNoYaw = 0.005;

constexpr Range kMetres{0, 1e4};
constexpr Range kHalfAngle{0, 180};

// clang-format off
constexpr Key kEngineLightKeys[] = {
    {.names = "_lightkind", .label = "Kind of light", .type = KeyType::Text,
     .help = "point, spot or sun makes any entity a light, and none makes it no light. Without it, the class's name "
             "or the project file decides."},
    {.names = "_lightscale", .label = "Strength scale", .byDefault = "1", .range = kAnyAmount,
     .help = "Multiplies the light's strength."},
    {.names = "light_color _color color", .label = "Colour", .type = KeyType::Colour, .byDefault = "1 1 1",
     .help = "sRGB, from 0 to 1 or from 0 to 255. A dark colour gives a dim light."},
    {.names = "light_energy energy", .label = "Energy", .byDefault = "1", .range = kAnyAmount,
     .help = "Godot's. 1 shows a texture unchanged: a metre from a lamp, or anywhere under a sun."},
    {.names = "omni_range spot_range range", .label = "Range", .range = kMetres,
     .help = "Metres at which the light has faded to nothing: 5 in func_godot, 10 in TBLoader and 20 in Bevy."},
    {.names = "omni_attenuation spot_attenuation attenuation", .label = "Attenuation", .byDefault = "1",
     .range = {0, 16}, .help = "Godot's. The light is divided by the distance to this power."},
    {.names = "spot_angle", .label = "Spot angle", .byDefault = "45", .range = kHalfAngle,
     .help = "Godot's. Degrees from the axis to the edge of the cone."},
    {.names = "spot_angle_attenuation", .label = "Spot softness", .byDefault = "1", .range = {0.01, 100},
     .help = "Godot's. Below 1 the edge of the cone is harder, and above 1 softer."},
    {.names = "light_indirect_energy", .label = "Indirect energy", .byDefault = "1", .range = kAnyAmount,
     .help = "Godot's. Multiplies what bounces of this light."},
    {.names = "light_negative", .label = "Negative", .type = KeyType::Switch, .help = "Godot's. The light darkens."},
    {.names = "light_size radius", .label = "Source radius", .range = {0, 100},
     .help = "In metres. A larger source gives softer shadows."},
    {.names = "light_angular_distance", .label = "Sun's angle", .range = {0, 120},
     .help = "Godot's. How many degrees across a sun is."},
    {.names = "intensity", .label = "Lumens", .byDefault = "1000000", .range = {0, 1e12},
     .help = "Bevy's. The default shows a texture unchanged at 5 metres."},
    {.names = "illuminance", .label = "Lux", .byDefault = "10000", .range = {0, 1e9},
     .help = "Bevy's, for a sun. 3136 shows a texture unchanged."},
    {.names = "outer_angle", .label = "Outer angle", .byDefault = "45", .range = kHalfAngle,
     .help = "Bevy's. Degrees from the axis to the edge of the cone."},
    {.names = "inner_angle", .label = "Inner angle", .byDefault = "0", .range = kHalfAngle,
     .help = "Bevy's. The cone starts to fade at this many degrees from its axis."},
    {.names = "light", .label = "Brightness", .byDefault = "300", .range = kAnyAmount,
     .help = "In Qodot, 100 times the energy; the range is 16 metres at 300, and grows as its square. In Bevy, "
             "thousands of lumens."},
    {.names = "wait", .label = "Range scale", .byDefault = "1", .range = kAnyAmount,
     .help = "Qodot's. Multiplies the range."},
    {.names = "delay", .label = "Attenuation", .type = KeyType::Whole, .byDefault = "0", .range = {0, 5},
     .ignored = Ignored::OutOfRange, .help = "Qodot's. 0 to 5 give an attenuation of 1, 0.5, 0.25, 0.15, 0 and 0.9."},
};
// clang-format on

consteval const Key& engineKey(std::string_view name) {
    return keyIn(kEngineLightKeys, name);
}

enum class Kind { Point, Spot, Sun };

/// A light in an engine's own terms. Lengths are in metres.
struct EngineLight {
    double gain = 1; ///< the factor on a texture that faces it: a metre from a lamp, or anywhere under a sun
    double exponent = 1;
    double range = 5;
    Fade rim; ///< if it is a spot
};

Fade rimBetween(double innerDegrees, double outerDegrees, double power, double exponent) {
    const double inner = std::cos(std::min(innerDegrees, outerDegrees) * kRadiansPerDegree);
    const double width = std::max(inner - std::cos(outerDegrees * kRadiansPerDegree), 1e-4);
    return {static_cast<float>(1 - inner), static_cast<float>(width), static_cast<float>(power),
            static_cast<float>(exponent)};
}

EngineLight godotLight(const Entity& entity, Dialect dialect) {
    return {engineKey("light_energy").number(entity), engineKey("attenuation").number(entity),
            engineKey("range").over(entity, dialect == Dialect::TbLoader ? 10 : 5),
            rimBetween(0, engineKey("spot_angle").number(entity),
                       1 / engineKey("spot_angle_attenuation").number(entity), 1)};
}

/// Quake's keys, with other meanings.
EngineLight qodotLight(const Entity& entity) {
    constexpr std::array kExponents{1.0, 0.5, 0.25, 0.15, 0.0, 0.9};
    const double brightness = engineKey("light").number(entity);
    const double range = 16 * engineKey("wait").number(entity) * std::pow(brightness / 300, 2);
    const double halfAngle =
        engineKey("spot_angle").over(entity, std::clamp(entity.number({"angle"}).value_or(45), 0.0, 180.0));
    return {brightness / 100, kExponents[static_cast<std::size_t>(engineKey("delay").number(entity))],
            engineKey("range").over(entity, std::min(range, kMetres.max)), rimBetween(0, halfAngle, 1, 1)};
}

/// A spot has the brightness that its lumens would give a whole sphere.
EngineLight bevyLight(const Entity& entity, Kind kind) {
    const Key& intensity = engineKey("intensity");
    const bool bakedKeys = entity.is("light") && !intensity.given(entity);
    const double lumens = bakedKeys ? 1000 * engineKey("light").number(entity) : intensity.number(entity);
    const double lux = kind == Kind::Sun ? engineKey("illuminance").number(entity) : lumens / (4 * std::numbers::pi);
    return {lux / kBevyWhiteLux, 2, engineKey("range").over(entity, 20),
            rimBetween(engineKey("inner_angle").number(entity), engineKey("outer_angle").number(entity), 1, 2)};
}

bool has(const Entity& entity, const Key& key) {
    return key.written(entity).has_value();
}

/// Keys tell more than the dialect does, since projects copy each other's classes.
EngineLight inOwnTerms(const Entity& entity, Kind kind, Dialect dialect) {
    if (has(entity, engineKey("light_energy")))
        return godotLight(entity, dialect);
    if (dialect == Dialect::Bevy || has(entity, engineKey("intensity")) || has(entity, engineKey("illuminance")))
        return bevyLight(entity, kind);
    if (has(entity, engineKey("light")) || has(entity, engineKey("wait")) ||
        (dialect == Dialect::Qodot && entity.is("light")))
        return qodotLight(entity);
    return godotLight(entity, dialect);
}

std::optional<DVec3> mangleOf(const Entity& entity) {
    const std::optional<DVec3> mangle = entity.vector({"mangle"});
    return mangle && std::abs(mangle->x - kQodotNoYaw) > 1e-4 ? mangle : std::nullopt;
}

Kind kindOf(const Entity& entity) {
    const std::string_view kind = engineKey("_lightkind").text(entity);
    if (equalsIgnoringCase(kind, "sun"))
        return Kind::Sun;
    return equalsIgnoringCase(kind, "spot") || (entity.is("light") && mangleOf(entity)) ? Kind::Spot : Kind::Point;
}

/// Where the entity faces, as TrenchBroom shows it. Importers differ in which key comes first.
Vec3 aimOf(const Entity& entity, Dialect dialect) {
    const auto facing = [](double yaw, double down) {
        return directionOf(yaw * kRadiansPerDegree, -down * kRadiansPerDegree);
    };
    std::optional<Vec3> byAngles;
    std::optional<Vec3> byMangle;
    std::optional<Vec3> byAngle;
    if (const std::optional<DVec3> angles = entity.vector({"angles"}))
        byAngles = facing(angles->y, angles->x);
    if (const std::optional<DVec3> mangle = mangleOf(entity))
        byMangle = startsWithIgnoringCase(entity.classname(), "light") ? facing(mangle->x, -mangle->y)
                                                                       : facing(mangle->y, mangle->x);
    if (const std::optional<double> angle = entity.number({"angle"})) {
        const bool special =
            dialect != Dialect::Qodot && dialect != Dialect::TbLoader && (*angle == -1 || *angle == -2);
        byAngle = special ? Vec3(0, 0, *angle == -1 ? 1 : -1) : facing(*angle, 0);
    }
    const auto order = dialect == Dialect::TbLoader ? std::array{byAngle, byAngles, byMangle}
                       : dialect == Dialect::Bevy   ? std::array{byMangle, byAngles, byAngle}
                                                    : std::array{byAngles, byMangle, byAngle};
    return order[0].value_or(order[1].value_or(order[2].value_or(Vec3{1, 0, 0})));
}

Vec3 colourOf(const Entity& entity) {
    const DVec3 written = glm::max(engineKey("light_color").vector(entity), 0.0);
    const Vec3 unit = glm::min(largest(written) > 1 ? written / 255.0 : written, 1.0);
    const Vec3 linear{srgbToLinear(unit.r), srgbToLinear(unit.g), srgbToLinear(unit.b)};
    return engineKey("light_negative").isOn(entity) ? -linear : linear;
}

/// gain (1 - (d / range)^4)^2 / d^exponent, with d in metres.
void applyFalloffLaw(LightSource& light, const EngineLight& own, double unitsPerMetre) {
    // An engine shows no more than white beside a lamp, but here the excess would bounce.
    constexpr double kMostGainNearby = 100;
    const double nearest = std::max(0.1, own.exponent > 0 ? std::pow(kMostGainNearby, -1 / own.exponent) : 0);
    light.falloff = {.exponent = static_cast<float>(own.exponent),
                     .nearest = static_cast<float>(nearest * unitsPerMetre),
                     .range = {.width = static_cast<float>(std::max(own.range * unitsPerMetre, 1e-3)), .power = 4}};
    light.strength = static_cast<float>(std::min(light.strength * std::pow(unitsPerMetre, own.exponent), 1e30));
}

Vec3 decoded(const Vec3& levels) {
    return kWhite * glm::pow(glm::max(levels, 0.0F) / kWhite, Vec3(kGamma));
}

} // namespace

std::span<const Key> engineLightKeys() {
    return kEngineLightKeys;
}

bool hasEngineUnits(const Entity& entity) {
    return has(entity, engineKey("light_energy")) || has(entity, engineKey("intensity")) ||
           has(entity, engineKey("illuminance"));
}

void makeLinear(LevelLights& lights) {
    lights.whiteReflectance = kWhiteReflectance;
    lights.linearTextures = true;
    LightLimits& limits = lights.limits;
    limits.gamma = kGamma;
    for (Vec3* levels : {&lights.ambient, &limits.minLight, &limits.minVertexLight, &limits.minGridLight})
        *levels = decoded(*levels);
    if (lights.floodLight)
        lights.floodLight->intensity = decoded(Vec3(lights.floodLight->intensity)).r;
    for (LightSource& light : lights.sources) {
        if (auto* dome = std::get_if<DomeShape>(&light.shape))
            std::ranges::transform(dome->bands, dome->bands.begin(), [](float band) { return decoded(Vec3(band)).r; });
        else if (std::holds_alternative<SunShape>(light.shape))
            light.strength = decoded(Vec3(light.strength)).r;
    }
}

std::vector<LightSource> readEngineLights(const Level& level, const LightDefaults& defaults,
                                          const SourceOptions& options, Diagnostics& diagnostics) {
    const Dialect dialect = dialectOf(level.entities[0]);
    const double unitsPerMetre = unitsPerMetreOf(level.entities[0]);
    std::vector<LightSource> lights;
    for (const auto& [entity, place] : lightEntities(level)) {
        const Kind kind = kindOf(entity);
        const EngineLight own = inOwnTerms(entity, kind, dialect);
        LightSource light{.colour = colourOf(entity),
                          .strength = static_cast<float>(kWhite * own.gain * engineKey("_lightscale").number(entity)),
                          .indirect = {static_cast<float>(engineKey("light_indirect_energy").number(entity))},
                          .entity = static_cast<int>(lights.size()),
                          .where = {level.source ? level.source->mapName : "", place.line, place.entity}};
        readNames(entity, light);

        Vec3 aim = aimOf(entity, dialect);
        SourceSize size = sourceSizeOf(entity, kind == Kind::Sun);
        if (kind == Kind::Sun) {
            if (aim.z > 1e-3F)
                diagnostics.note("this sun points upward, so its project must read angles in another way; it is turned "
                                 "to point down as steeply",
                                 light.where);
            aim.z = -std::abs(aim.z);
            light.shape = SunShape{-aim};
            light.strength *= options.skyScale;
            if (!size.size)
                size.size = engineKey("light_angular_distance").given(entity);
        } else {
            light.shape = PointShape{entity.origin(), kind == Kind::Spot ? Cone{.axis = aim, .rim = own.rim} : Cone{}};
            light.strength *= kind == Kind::Spot ? options.spotScale : options.pointScale;
            light.baked = !options.sunOnly;
            applyFalloffLaw(light, own, unitsPerMetre);
            if (const std::optional<double> metres = engineKey("light_size").given(entity); metres > 0.0 && !size.size)
                size.size = *metres * unitsPerMetre;
        }
        softenShadows(light, size, defaults);
        lights.push_back(std::move(light));
    }
    return lights;
}

} // namespace q3kiln
