#include "bsp/settings/dialects.h"

#include "bsp/settings/entity_keys.h"
#include "core/text.h"

namespace q3kiln {
namespace {

constexpr double kInchesPerMetre = 1 / 0.0254;

constexpr DialectFacts kDialects[] = {
    {Dialect::Quake3, "quake3", "Quake 3", kInchesPerMetre, false},
    {Dialect::Quake, "quake", "Quake", kInchesPerMetre, false},
    {Dialect::Quake2, "quake2", "Quake 2", kInchesPerMetre, false},
    {Dialect::HalfLife, "halflife", "Half-Life", kInchesPerMetre, false},
    {Dialect::Godot, "godot", "Godot (func_godot)", 32, true},
    {Dialect::Qodot, "qodot", "Godot (Qodot)", 16, true},
    {Dialect::TbLoader, "tbloader", "Godot (TBLoader)", 16, true},
    {Dialect::Bevy, "bevy", "Bevy", kInchesPerMetre, true},
    {Dialect::Generic, "generic", "an engine project", kInchesPerMetre, true},
};

} // namespace

std::span<const DialectFacts> dialects() {
    return kDialects;
}

const DialectFacts& factsOf(Dialect dialect) {
    return kDialects[static_cast<std::size_t>(dialect)];
}

std::optional<Dialect> dialectNamed(std::string_view name) {
    for (const DialectFacts& facts : kDialects)
        if (equalsIgnoringCase(facts.name, name))
            return facts.dialect;
    return std::nullopt;
}

Dialect dialectOf(const Entity& worldspawn) {
    return dialectNamed(worldKey("_dialect").text(worldspawn)).value_or(Dialect::Quake3);
}

double unitsPerMetreOf(const Entity& worldspawn) {
    return worldKey("_unitspermetre").over(worldspawn, factsOf(dialectOf(worldspawn)).unitsPerMetre);
}

} // namespace q3kiln
