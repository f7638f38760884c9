#include "bsp/compile/engine_limits.h"
#include "bsp/compile/parts.h"
#include "core/text.h"

#include "bsp/level/stage_record.h"
#include "bsp/settings/entity_keys.h"

#include <fmt/core.h>

#include <algorithm>

namespace q3kiln {
namespace {

bool hasGeometry(const Map& map) {
    return std::ranges::any_of(
        map.entities, [](const MapEntity& entity) { return !entity.brushes.empty() || !entity.patches.empty(); });
}

void checkModels(const Level& level, const MapParts& parts, const Map& map) {
    if (hasGeometry(map) && parts.models.size() != level.models.size())
        throw Error(fmt::format("the map has {} brush entities and the BSP has {}; compile the whole map",
                                parts.models.size() - 1, level.models.size() - 1),
                    {map.file});
    for (std::size_t i = 0; i < parts.entities.size(); ++i) {
        const std::string_view model = parts.entities[i].text({"model"});
        if (model.starts_with('*') && parseNumber(model.substr(1)) >= static_cast<double>(level.models.size()))
            throw Error(fmt::format("the BSP has no model {}; compile the whole map", model),
                        map.locate(parts.source.entityPlaces[i]));
    }
}

/// Surfaces and the lightgrid were made with the old _skybox and gridsize, which must therefore stay.
void keepBakedSettings(const Level& level, MapParts& parts) {
    for (const char* key : kKeysOfBakedLight)
        if (const std::string_view value = level.entities[0].text({key}); !value.empty())
            parts.entities[0].set(key, std::string(value));
    if (!level.grid.empty()) {
        parts.entities[0].erase("gridsize");
        if (const std::string_view size = worldKey("gridsize").text(level.entities[0]); !size.empty())
            parts.entities[0].set(worldKey("gridsize").name(), std::string(size));
    }
    const auto isSky = [](const Entity& entity) { return entity.is("_skybox"); };
    std::vector<MapPlace>& places = parts.source.entityPlaces;
    if (const auto sky = std::ranges::find_if(parts.entities, isSky); sky != parts.entities.end()) {
        places.erase(places.begin() + (sky - parts.entities.begin()));
        parts.entities.erase(sky);
    }
    if (const auto sky = std::ranges::find_if(level.entities, isSky); sky != level.entities.end() && level.source) {
        parts.entities.push_back(*sky);
        places.push_back(level.source->entityPlaces[sky - level.entities.begin()]);
        places.back().group = -1;
    }
}

/// The surfaces number the old groups, so the new entities must too. One in a new group gets none.
void renumberGroups(LevelSource& fresh, const std::vector<Group>& old) {
    if (fresh.groups == old)
        return;
    const auto renumber = [&](MapPlace& place) {
        if (place.group < 0)
            return;
        const auto same = std::ranges::find(old, fresh.groups[place.group].name, &Group::name);
        place.group = same == old.end() ? -1 : static_cast<int>(same - old.begin());
    };
    std::ranges::for_each(fresh.entityPlaces, renumber);
    std::ranges::for_each(fresh.lights, renumber, &SourceEntity::place);
}

} // namespace

Level updateEntities(Level level, const Map& map, const Assets& assets, const CompileOptions& options,
                     Diagnostics& diagnostics) {
    MapParts parts = gatherParts(map, assets, options, diagnostics);
    checkModels(level, parts, map);
    checkEntityLimits(parts.entities, parts.source.entityPlaces, gameOf(assets.options()).engine, map, diagnostics);
    keepBakedSettings(level, parts);
    level.entities = std::move(parts.entities);
    if (level.source) {
        renumberGroups(parts.source, level.source->groups);
        level.source->entityPlaces = std::move(parts.source.entityPlaces);
        if (hasGeometry(map))
            level.source->importance = std::move(parts.source.importance);
        // A list of entities that was taken from a BSP has lost its lights.
        if (hasGeometry(map) || !parts.source.lights.empty())
            level.source->lights = std::move(parts.source.lights);
    }
    return level;
}

} // namespace q3kiln
