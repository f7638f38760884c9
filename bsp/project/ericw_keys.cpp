#include "bsp/project/ericw_keys.h"

#include "bsp/settings/entity_keys.h"
#include "bsp/settings/solid_keys.h"
#include "core/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace q3kiln {
namespace {

constexpr double kDefaultPhongAngle = 89;
/// Stands for no smoothing, since an angle of 0 would leave the world's in force.
constexpr double kSharp = 0.01;

// Numbers for _castShadows and _receiveShadows.
constexpr int kCastsOnWorld = 2;
constexpr int kNotOfWorld = 3;
constexpr int kFirstOwnShadow = 4;
/// Each number costs the baker a copy of the scene, so entities that shadow only themselves take turns at a few.
constexpr int kOwnShadows = 4;

void offer(Entity& keys, const Key& key, double value) {
    if (key.text(keys).empty())
        keys.set(key.name(), fmt::format("{}", value));
}

bool hasBrushes(const MapEntity& entity) {
    return !entity.brushes.empty();
}

bool isOn(const Entity& keys, KeyNames names) {
    return keys.number(names) > 0.0;
}

double phongAngleOf(const Entity& keys, const Entity& world) {
    const auto number = [&](std::string_view key) {
        return keys.number({key}).value_or(world.number({key}).value_or(0));
    };
    const double angle = number("_phong_angle");
    return angle == 0 && number("_phong") != 0 ? kDefaultPhongAngle : angle;
}

/// From 0 to 1, whichever range it is written in.
std::optional<DVec3> minLightColourOf(const Entity& keys) {
    const std::optional<DVec3> colour = keys.vector({"_minlight_color", "_mincolor"});
    if (!colour || largest(*colour) <= 0)
        return std::nullopt;
    return glm::max(*colour, 0.0) / (largest(*colour) > 1 ? 255.0 : 1.0);
}

std::string excludedTextures(const Entity& keys) {
    std::string names;
    for (const auto& [key, value] : keys.pairs)
        if (startsWithIgnoringCase(key, "_minlight_exclude") && !value.empty())
            names += (names.empty() ? "" : " ") + value;
    return names;
}

} // namespace

bool staysInWorld(const Entity& keys) {
    return keys.is("worldspawn") || keys.is("func_group") || startsWithIgnoringCase(keys.classname(), "func_detail");
}

void translateSmoothing(Map& map) {
    const Entity world = map.entities[0].keys;
    bool anySmooth = false;
    for (const MapEntity& entity : map.entities)
        anySmooth = anySmooth || (phongAngleOf(entity.keys, world) > 0 &&
                                  (entity.keys.is("worldspawn") ||
                                   (entity.keys.is("func_group") && entity.place.group >= 0 && hasBrushes(entity))));
    for (MapEntity& entity : map.entities) {
        Entity& keys = entity.keys;
        if (!hasBrushes(entity))
            continue;
        const double angle = phongAngleOf(keys, world);
        if (angle <= 0) {
            if (anySmooth && staysInWorld(keys) && !keys.is("worldspawn"))
                offer(keys, surfaceKey("_shadeangle"), kSharp);
            continue;
        }
        offer(keys, surfaceKey("_shadeangle"), angle);
        if (const std::optional<double> concave = keys.number({"_phong_angle_concave"}); concave > 0.0)
            offer(keys, solidKey("_concaveangle"), *concave);
        if (const double group = keys.number({"_phong_group"}).value_or(0); group != 0)
            offer(keys, solidKey("_smoothgroup"), group);
    }
}

void translateShadows(Map& map) {
    const Key& casts = surfaceKey("_castShadows");
    const Key& receives = surfaceKey("_receiveShadows");
    const bool anyOnWorldOnly = std::ranges::any_of(map.entities, [](const MapEntity& entity) {
        return hasBrushes(entity) && !staysInWorld(entity.keys) && isOn(entity.keys, {"_shadowworldonly"});
    });
    int ownShadows = 0;
    for (MapEntity& entity : std::span(map.entities).subspan(1)) {
        Entity& keys = entity.keys;
        if (!hasBrushes(entity))
            continue;
        const double shadow = keys.number({"_shadow"}).value_or(0);
        if (staysInWorld(keys)) {
            const bool castsNone = keys.is("func_detail_illusionary") ? shadow != 1 : shadow == -1;
            offer(keys, casts, castsNone ? 0 : 1);
            continue;
        }
        // Half-Life's compilers call a brush entity opaque with this bit.
        const bool opaque = (static_cast<std::int64_t>(keys.number({"zhlt_lightflags"}).value_or(0)) & 2) != 0;
        if (shadow > 0 || opaque || isOn(keys, {"_switchableshadow"})) {
            offer(keys, casts, 1);
        } else if (isOn(keys, {"_shadowworldonly"})) {
            offer(keys, casts, kCastsOnWorld);
        } else if (isOn(keys, {"_shadowself", "_selfshadow"})) {
            const int own = kFirstOwnShadow + ownShadows++ % kOwnShadows;
            offer(keys, casts, -own);
            offer(keys, receives, own);
        }
        if (anyOnWorldOnly)
            offer(keys, receives, kNotOfWorld);
    }
}

void translateMinLight(Map& map, Dialect dialect) {
    const Entity world = map.entities[0].keys;
    // Quake's 256 shows a texture unchanged, as 1 does in the other two, and as our 64 does.
    const double levels = dialect == Dialect::Quake ? 0.25 : 64;
    const double worldFloor = dialect == Dialect::Quake ? world.number({"_minlight", "light"}).value_or(0) : 0;
    for (MapEntity& entity : map.entities) {
        Entity& keys = entity.keys;
        if (!hasBrushes(entity))
            continue;
        if (std::string names = excludedTextures(keys); !names.empty())
            keys.set(solidKey("_nominlight").name(), std::move(names));
        const std::optional<double> floor = keys.number({"_minlight"});
        const Key& own = solidKey("_ownminlight");
        // The brighter of the two floors holds, but -1 asks for none.
        if (keys.is("worldspawn") || !floor || (*floor <= worldFloor && *floor != -1) || !own.text(keys).empty())
            continue;
        const DVec3 colour = minLightColourOf(keys).value_or(minLightColourOf(world).value_or(DVec3{1}));
        const DVec3 light = colour * std::max(*floor, 0.0) * levels;
        keys.set(own.name(), fmt::format("{:.6g} {:.6g} {:.6g}", light.r, light.g, light.b));
    }
}

} // namespace q3kiln
