#include "bsp/compile/edited_map.h"

#include "bsp/compile/engine_limits.h"
#include "bsp/compile/space.h"
#include "bsp/lights/light_keys.h"
#include "bsp/settings/entity_keys.h"
#include "core/text.h"

#include <algorithm>
#include <map>

namespace q3kiln {
namespace {

using Entities = std::vector<const MapEntity*>;

/// Only keys that are known to be harmless go, so that another costs a compile and not a wrong result.
Entity withoutLightAndGameKeys(Entity worldspawn, std::span<const Key> bakeKeys) {
    for (const char* key : {"_keepLights", "message", "music", "gravity", "author"})
        worldspawn.erase(key);
    for (const std::span<const Key> table : {bakeKeys, worldLightKeys(), softShadowKeys()})
        for (const Key& key : table)
            std::erase_if(worldspawn.pairs, [&](const auto& pair) { return key.isNamed(pair.first); });
    return worldspawn;
}

bool isSkyBox(const Entity& keys) {
    return keys.is("_skybox");
}

/// The entities that have a part in the level's surfaces, brushes or models.
Entities shapingEntities(const Map& map, const CompileOptions& options) {
    const auto projects = [&](const Entity& keys) {
        return keys.is("_decal") ||
               (options.flares && keys.isLight() &&
                !(flareKey("_flare").text(keys).empty() && flareKey("_flareshader").text(keys).empty()));
    };
    std::set<std::string_view> aims;
    for (const MapEntity& entity : map.entities)
        if (projects(entity.keys) && !entity.keys.text({"target"}).empty())
            aims.insert(entity.keys.text({"target"}));
    const bool hasSkyBox = std::ranges::any_of(map.entities, isSkyBox, &MapEntity::keys);
    Entities shaping;
    for (const MapEntity& entity : map.entities) {
        const Entity& keys = entity.keys;
        if (!entity.brushes.empty() || !entity.patches.empty() || joinsWorld(keys) || keys.is("misc_model") ||
            isSkyBox(keys) || projects(keys) || aims.contains(keys.text({"targetname"})) ||
            !cloneKey("_clone").text(keys).empty() || keys.text({"model"}).starts_with('*') ||
            (hasSkyBox && startsWithIgnoringCase(keys.classname(), "info_player")))
            shaping.push_back(&entity);
    }
    return shaping;
}

bool isSameFace(const MapFace& a, const MapFace& b) {
    const TextureProjection& p = a.projection;
    const TextureProjection& q = b.projection;
    return a.plane == b.plane && a.shader == b.shader && a.detail == b.detail && a.flags == b.flags && p.u == q.u &&
           p.v == q.v && p.offset == q.offset && p.inTexels == q.inTexels;
}

bool isSamePatch(const MapPatch& a, const MapPatch& b) {
    return a.shader == b.shader && a.size == b.size &&
           std::ranges::equal(a.points, b.points, [](const PatchControl& p, const PatchControl& q) {
               return p.position == q.position && p.st == q.st;
           });
}

bool isSameShape(const MapEntity* a, const MapEntity* b, std::span<const Key> bakeKeys) {
    const auto isSameBrush = [](const MapBrush& p, const MapBrush& q) {
        return std::ranges::equal(p.faces, q.faces, isSameFace);
    };
    return (a->keys.is("worldspawn")
                ? withoutLightAndGameKeys(a->keys, bakeKeys) == withoutLightAndGameKeys(b->keys, bakeKeys)
                : a->keys == b->keys) &&
           a->place.group == b->place.group && std::ranges::equal(a->brushes, b->brushes, isSameBrush) &&
           std::ranges::equal(a->patches, b->patches, isSamePatch);
}

/// Where the same entities and brushes are in the file, now that others have come or gone before them.
class Moves {
public:
    Moves(const Entities& before, const Entities& after) {
        for (std::size_t i = 0; i < before.size(); ++i) {
            add(before[i]->place, after[i]->place);
            for (std::size_t brush = 0; brush < before[i]->brushes.size(); ++brush)
                add(before[i]->brushes[brush].place, after[i]->brushes[brush].place);
            for (std::size_t patch = 0; patch < before[i]->patches.size(); ++patch)
                add(before[i]->patches[patch].place, after[i]->patches[patch].place);
        }
    }

    /// To a MapPlace or a Location.
    template <class Place>
    void apply(Place& place) const {
        if (const auto found = moves_.find({place.entity, place.brush}); found != moves_.end()) {
            const auto& [from, to] = found->second;
            place.entity = to.entity;
            place.brush = to.brush;
            place.line += to.line - from.line;
        }
    }

private:
    void add(const MapPlace& from, const MapPlace& to) {
        if (from != to)
            moves_[{from.entity, from.brush}] = {from, to};
    }

    std::map<std::pair<int, int>, std::pair<MapPlace, MapPlace>> moves_;
};

} // namespace

EditedMap::EditedMap(Map map, Compiled compiled, std::vector<Message> messages, const Assets& assets,
                     const CompileOptions& options)
    : map_(std::move(map)), compiled_(std::move(compiled)), options_(options), messages_(std::move(messages)) {
    Diagnostics repeated;
    const MapParts parts = gatherParts(map_, assets, options_, repeated);
    rough_ = roughCells(parts);
    inside_ = findInside(parts, rough_, map_, repeated).open;
    checkEntityLimits(parts.entities, parts.source.entityPlaces, gameOf(assets.options()).engine, map_, repeated);
    for (const Message& again : repeated.messages())
        std::erase_if(messages_, [&](const Message& message) { return message.text == again.text; });
}

bool EditedMap::follow(Map& map, const Assets& assets, Diagnostics& diagnostics, std::span<const Key> bakeKeys) {
    const Entities before = shapingEntities(map_, options_);
    const Entities after = shapingEntities(map, options_);
    const auto isSame = [&](const MapEntity* a, const MapEntity* b) { return isSameShape(a, b, bakeKeys); };
    if (map.groups != map_.groups || !std::ranges::equal(before, after, isSame))
        return false;
    Diagnostics said;
    MapParts parts = gatherParts(map, assets, options_, said);
    Flood flood = findInside(parts, rough_, map, said);
    Level& level = compiled_.level;
    if (flood.open != inside_ || flood.sealed != level.source->sealed)
        return false;

    if (const auto sky = std::ranges::find_if(parts.entities, isSkyBox);
        sky != parts.entities.end() && std::ranges::none_of(level.entities, isSkyBox)) {
        parts.source.entityPlaces.erase(parts.source.entityPlaces.begin() + (sky - parts.entities.begin()));
        parts.entities.erase(sky);
    }
    checkEntityLimits(parts.entities, parts.source.entityPlaces, gameOf(assets.options()).engine, map, said);
    const Moves moves(before, after);
    for (Surface& surface : level.surfaces)
        moves.apply(surface.place);
    for (Brush& brush : level.brushes)
        moves.apply(brush.place);
    for (Message& message : messages_)
        moves.apply(message.where);
    level.entities = std::move(parts.entities);
    level.source = std::move(parts.source);
    level.source->sealed = flood.sealed;
    compiled_.leakPath = std::move(flood.leakPath);
    map_ = std::move(map);
    for (const std::vector<Message>& messages : {said.messages(), messages_})
        for (const Message& message : messages)
            sayAgain(message, diagnostics);
    return true;
}

void sayAgain(const Message& message, Diagnostics& diagnostics) {
    if (message.severity == Severity::Warning)
        diagnostics.warn(message.text, message.where);
    else
        diagnostics.note(message.text, message.where);
}

} // namespace q3kiln
