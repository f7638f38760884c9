#include "bsp/project/solids.h"

#include "bsp/assets/built_in_shaders.h"
#include "bsp/assets/shader_variants.h"
#include "bsp/project/ericw_keys.h"
#include "bsp/project/external_maps.h"
#include "bsp/project/face_flags.h"
#include "bsp/settings/dialects.h"
#include "bsp/settings/entity_keys.h"
#include "bsp/settings/solid_keys.h"
#include "core/text.h"

#include <algorithm>

namespace q3kiln {
namespace {

enum class Role {
    Drawn,
    NotSolid,
    Hidden, ///< a volume for the game, whatever its texture
};

struct SolidClass {
    std::string_view patterns; ///< separated by spaces
    Role role;
};

constexpr SolidClass kQuakeClasses[] = {
    {"trigger_* func_areaportal", Role::Hidden},
    {"func_illusionary_visblocker", Role::NotSolid},
};

constexpr SolidClass kHalfLifeClasses[] = {
    {"trigger_* func_ladder func_monsterclip func_clip func_friction func_mortar_field func_tankcontrols "
     "func_traincontrols func_vehiclecontrols func_buyzone func_bomb_target func_hostage_rescue func_vip_safetyzone "
     "func_escapezone env_bubbles game_zone_player",
     Role::Hidden},
};

/// The stock classes of func_godot, Qodot, TBLoader and Scopa, and names made like them.
constexpr SolidClass kEngineClasses[] = {
    {"trigger* *_trigger *_trigger_* area area_* func_area", Role::Hidden},
    {"*illusion* nocollision", Role::NotSolid},
};

Role roleOf(const Entity& keys, Dialect dialect) {
    using Table = std::span<const SolidClass>;
    const Table table = factsOf(dialect).isEngine      ? Table(kEngineClasses)
                        : dialect == Dialect::HalfLife ? Table(kHalfLifeClasses)
                                                       : Table(kQuakeClasses);
    for (const SolidClass& row : table)
        for (std::string_view rest = row.patterns; !rest.empty();)
            if (matchesPattern(keys.classname(), takeWord(rest)))
                return row.role;
    return Role::Drawn;
}

bool isOrigin(const MapBrush& brush, const Assets& assets) {
    return std::ranges::any_of(brush.faces, [&](const MapFace& face) {
        return (assets.shader(face.shader).contents & contents::kOrigin) != 0;
    });
}

void retexture(MapBrush& brush, std::string_view shader) {
    for (MapFace& face : brush.faces)
        face.shader = shader;
}

void hide(MapEntity& entity, const Assets& assets) {
    for (MapBrush& brush : entity.brushes)
        if (!isOrigin(brush, assets))
            retexture(brush, "textures/common/trigger");
}

/// Changes the names of the faces whose textures mean nothing special.
void varyPlainFaces(MapEntity& entity, Dialect dialect, const auto& vary) {
    for (MapBrush& brush : entity.brushes)
        for (MapFace& face : brush.faces)
            if (!builtInShader(withoutTraits(face.shader), dialect))
                face.shader = vary(face.shader);
}

/// Quake's engines have the key alpha, and Half-Life has modes 1 to 3 and 5, which blend by renderamt.
double opacityOf(const Entity& keys, Dialect dialect) {
    if (dialect != Dialect::HalfLife)
        return keys.number({"alpha"}) > 0.0 ? *keys.number({"alpha"}) : 1;
    const double mode = keys.number({"rendermode"}).value_or(0);
    return mode == 0 || mode == 4 ? 1 : std::max(keys.number({"renderamt"}).value_or(0), 0.0) / 255;
}

void applyLooks(MapEntity& entity, Dialect dialect) {
    if (entity.keys.flag({"_mirrorinside"}))
        varyPlainFaces(entity, dialect, [](const std::string& name) { return withTrait(name, "twosided"); });
    if (const double opacity = opacityOf(entity.keys, dialect); opacity < 1 && !staysInWorld(entity.keys))
        varyPlainFaces(entity, dialect, [&](const std::string& name) {
            return withTrait(name, "alpha", static_cast<float>(glm::round(opacity * 100) / 100));
        });
}

/// An importer leaves brushes where the editor shows them, and takes the key origin as their pivot.
void pivotOnOrigin(MapEntity& entity, const Assets& assets) {
    const std::optional<DVec3> origin = entity.keys.vector({"origin"});
    if (!origin || staysInWorld(entity.keys))
        return;
    entity.keys.erase("origin");
    if (std::ranges::any_of(entity.brushes, [&](const MapBrush& brush) { return isOrigin(brush, assets); }))
        return;
    MapBrush pivot{.place = entity.place};
    for (int side = 0; side < 6; ++side) {
        DVec3 normal{0};
        normal[side / 2] = side % 2 == 0 ? -1 : 1;
        pivot.faces.push_back({.plane = {normal, glm::dot(normal, *origin) + 1}, .shader = "textures/common/origin"});
    }
    entity.brushes.push_back(std::move(pivot));
}

/// An engine makes a mesh of each class, and only what it draws stops light.
void makeMesh(MapEntity& entity, Role role, const Assets& assets) {
    const auto isUnseenWall = [&](const MapFace& face) {
        const Shader& shader = assets.shader(face.shader);
        return !shader.isDrawn() && !shader.translucent;
    };
    for (MapBrush& brush : entity.brushes)
        if (role != Role::Hidden && std::ranges::all_of(brush.faces, isUnseenWall))
            retexture(brush, "textures/common/weapclip");
    const Key& casts = surfaceKey("_castShadows");
    const bool castsAlready = staysInWorld(entity.keys);
    if (role != Role::Hidden && !casts.written(entity.keys)) {
        if (entity.keys.number({"_shadow"}) == -1.0)
            entity.keys.set(casts.name(), "0");
        else if (!castsAlready)
            entity.keys.set(casts.name(), "1");
    }
    pivotOnOrigin(entity, assets);
}

} // namespace

void translateSolids(Map& map, const Project& project, const Assets& assets, Diagnostics& diagnostics) {
    const Dialect dialect = project.dialect;
    if (dialect == Dialect::Quake3)
        return;
    takeInExternalMaps(map, project.root, diagnostics);
    if (dialect == Dialect::Quake2)
        applyFaceFlags(map, assets);
    translateSmoothing(map);
    const bool isEngine = factsOf(dialect).isEngine;
    if (!isEngine) {
        translateShadows(map);
        translateMinLight(map, dialect);
    }
    for (MapEntity& entity : map.entities) {
        if (entity.brushes.empty() && entity.patches.empty())
            continue;
        const Role role = roleOf(entity.keys, dialect);
        if (role == Role::Hidden)
            hide(entity, assets);
        else if (role == Role::NotSolid)
            entity.keys.set(solidKey("_nonsolid").name(), "1");
        if (isEngine)
            makeMesh(entity, role, assets);
        else
            applyLooks(entity, dialect);
    }
}

} // namespace q3kiln
