#include "bsp/lights/light_classes.h"

#include "bsp/lights/engine_lights.h"
#include "bsp/lights/quake_lights.h"
#include "bsp/settings/dialects.h"
#include "core/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace q3kiln {
namespace {

constexpr std::string_view kKindKey = "_lightkind";

/// The words of a class's name, which marks, digits or capitals part, without the "3d" of Godot's classes.
std::vector<std::string> wordsOf(std::string_view name) {
    std::vector<std::string> words(1);
    for (std::size_t at = 0; at < name.size(); ++at) {
        const auto isLower = [&](std::size_t index) { return name[index] >= 'a' && name[index] <= 'z'; };
        const bool upper = name[at] >= 'A' && name[at] <= 'Z';
        if ((!upper && !isLower(at)) || (upper && at > 0 && isLower(at - 1)))
            words.emplace_back();
        if (upper || isLower(at))
            words.back() += lowerCase(name.substr(at, 1));
    }
    std::erase_if(words, [](const std::string& word) { return word.empty() || word == "d"; });
    return words;
}

bool isOneOf(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, word) != words.end();
}

bool namesLight(std::string_view word) {
    return isOneOf(word, {"light", "lamp", "torch", "lantern", "sun", "sunlight", "fglight", "dynamiclight",
                          "omnilight", "pointlight", "spotlight", "directionallight"});
}

/// Not a sound, a weapon or a thing to pick up, whatever else its name says.
bool looksLikeLight(const std::vector<std::string>& words) {
    return std::ranges::any_of(words, namesLight) &&
           !isOneOf(words[0], {"ambient", "sound", "weapon", "item", "pickup", "trigger", "target", "func", "info"});
}

/// Whether the name is only that of a kind of light, as an importer's own classes are. One that says more, such as
/// light_lamp_wall, is a prop whose light is in the game's code.
bool isStockName(const std::vector<std::string>& words) {
    return std::ranges::all_of(words, [](const std::string& word) {
        return (namesLight(word) && !isOneOf(word, {"lamp", "torch", "lantern"})) ||
               isOneOf(word, {"omni", "point", "spot", "directional", "dynamic", "static", "baked", "world"});
    });
}

std::string_view kindByName(const std::vector<std::string>& words) {
    for (const std::string& word : words) {
        if (word.starts_with("spot"))
            return "spot";
        if (word.starts_with("directional") || word.starts_with("sun"))
            return "sun";
    }
    return "point";
}

/// The keys that a dialect reads a light's numbers from. An empty one is not read.
struct OwnKeys {
    const char* strength;
    const char* colour;
    const char* range;
    const char* angle;
};

OwnKeys ownKeysOf(Dialect dialect, bool isSun) {
    switch (dialect) {
    case Dialect::Quake3:
        return {"_light", "_color", "", ""};
    case Dialect::Quake:
    case Dialect::Quake2:
    case Dialect::HalfLife:
        return {"light", "_color", "_falloff", "angle"};
    case Dialect::Bevy:
        return {isSun ? "illuminance" : "intensity", "light_color", "omni_range", "outer_angle"};
    default:
        return {"light_energy", "light_color", "omni_range", "spot_angle"};
    }
}

void declare(Entity& entity, const LightClass& declared, Dialect dialect) {
    entity.set(kKindKey, declared.kind);
    if (declared.kind == "none")
        return;
    const OwnKeys own = ownKeysOf(dialect, declared.kind == "sun");
    const auto copy = [&](const std::string& from, std::string_view to) {
        if (std::string text(entity.text({from})); !from.empty() && !text.empty() && !to.empty())
            entity.set(to, std::move(text));
    };
    copy(declared.strengthKey, own.strength);
    copy(declared.colourKey, own.colour);
    copy(declared.rangeKey, own.range);
    copy(declared.angleKey, own.angle);
    if (declared.strength && !entity.number({own.strength}))
        entity.set(own.strength, fmt::format("{}", *declared.strength));
    if (const std::optional<DVec3>& colour = declared.colour; colour && !entity.vector({own.colour, "_color", "color"}))
        entity.set(own.colour, fmt::format("{} {} {}", colour->r, colour->g, colour->b));

    if (factsOf(dialect).isEngine) {
        if (declared.scale != 1)
            entity.set("_lightscale", fmt::format("{}", declared.scale));
        return;
    }
    if (const std::optional<double> strength = entity.number({own.strength}); strength && declared.scale != 1)
        entity.set(own.strength, fmt::format("{}", *strength * declared.scale));
    if (declared.kind == "sun")
        entity.set("_sun", "1");
}

/// Returns false for an entity that looks like a light and is not understood.
bool markByName(Entity& entity, Dialect dialect) {
    const std::vector<std::string> words = wordsOf(entity.classname());
    if (!factsOf(dialect).isEngine)
        return entity.isLight() || !looksLikeLight(words);
    const bool looks = looksLikeLight(words);
    const bool understood =
        (looks && (hasEngineUnits(entity) || (dialect != Dialect::Generic && isStockName(words)))) ||
        entity.number({"light_energy"});
    if (understood)
        entity.set(kKindKey, std::string(kindByName(words)));
    else if (entity.isLight())
        entity.set(kKindKey, "none");
    return understood || !looks;
}

/// bevy_trenchbroom keeps the class light for maps that ericw-tools bakes.
bool hasOnlyEricwLights(const Map& map, const std::vector<LightClass>& declared) {
    const auto isEricws = [](const Entity& entity) { return entity.is("light") && !hasEngineUnits(entity); };
    const auto isEngines = [&](const Entity& entity) {
        const std::vector<std::string> words = wordsOf(entity.classname());
        return !isEricws(entity) && looksLikeLight(words) && (hasEngineUnits(entity) || isStockName(words));
    };
    return declared.empty() && std::ranges::any_of(map.entities, isEricws, &MapEntity::keys) &&
           std::ranges::none_of(map.entities, isEngines, &MapEntity::keys);
}

} // namespace

void markLights(Map& map, const std::vector<LightClass>& declared, Diagnostics& diagnostics) {
    Entity& worldspawn = map.entities[0].keys;
    Dialect dialect = dialectOf(worldspawn);
    if (dialect == Dialect::Bevy && worldspawn.text({"_ericw"}).empty() && hasOnlyEricwLights(map, declared)) {
        worldspawn.set("_ericw", "1");
        diagnostics.note(
            "its lights are read as ericw-tools bakes them; give worldspawn _ericw 0 for Bevy's live light");
    }
    if (factsOf(dialect).isEngine && isLitByEricw(worldspawn))
        dialect = Dialect::Quake;

    std::map<std::string, int> unknown;
    int known = 0;
    for (MapEntity& entity : std::span(map.entities).subspan(1)) {
        Entity& keys = entity.keys;
        const auto own =
            std::ranges::find_if(declared, [&](const LightClass& other) { return keys.is(other.classname); });
        if (!entity.brushes.empty() || !entity.patches.empty()) {
            if (keys.isLight() && dialect != Dialect::Quake3)
                keys.set(kKindKey, "none");
        } else if (!keys.text({kKindKey}).empty()) {
            // The mapper has said.
        } else if (own != declared.end()) {
            declare(keys, *own, dialect);
        } else if (dialect != Dialect::Quake3 && !markByName(keys, dialect) &&
                   unknown[lowerCase(keys.classname())]++ == 0) {
            diagnostics.warn(
                fmt::format("the class {} looks like a light, but its units are not known, so it gives none; to "
                            "declare it, run q3kiln init and fill in its entry in the project file",
                            keys.classname().substr(0, 60)),
                map.locate(entity.place));
        }
        known += keys.isLight() ? 1 : 0;
    }

    // With most of its light missing, the level would be nearly black.
    int missing = 0;
    for (const auto& [name, count] : unknown)
        missing += count;
    if (known > 0 && missing > known && worldspawn.text({"_defaultlight"}).empty())
        worldspawn.set("_defaultlight", "1");
}

} // namespace q3kiln
