#pragma once

#include "core/words.h"
#include "q3kiln/bsp/entity.h"

#include <limits>
#include <span>

namespace q3kiln {

/// The values that a number may take, ends included.
struct Range {
    double min = -std::numeric_limits<double>::infinity();
    double max = std::numeric_limits<double>::infinity();
    bool operator==(const Range&) const = default;
};

enum class KeyType {
    Number,
    Whole,
    Factor,   ///< on what its flag says
    Limit,    ///< a whole number that what its flag says may not pass
    Switch,   ///< on if it starts with 1
    Tristate, ///< on above 0, and off below
    Choice,
    Bits,
    Numbers, ///< one or more
    Vector,
    Colour,
    Text,
    List,   ///< words that add to its flag's
    Target, ///< the targetname of another entity
};

/// The numbers that count as no value at all. Any other is clamped to the key's range.
enum class Ignored { None, Zero, NotPositive, OutOfRange };

/// One value of a Choice, or one of Bits.
struct KeyChoice {
    int number = 0;
    std::string_view label;
    std::string_view help;
    std::string_view word; ///< if the map spells it so, and not by its number
};

/// The declaration of a key of a map. Code reads the key through it, and the FGD and the manual are made from it.
struct Key {
    std::string_view names; ///< separated by spaces; of those that an entity has, the first wins
    std::string_view label;
    KeyType type = KeyType::Number;
    std::string_view byDefault; ///< as a mapper would write it; empty if that depends on something else
    Range range;
    Ignored ignored = Ignored::None;
    std::span<const KeyChoice> choices;
    std::string_view shownAs; ///< if the name that mappers know is not the first
    std::string_view flag;    ///< the one that gives the value where the map does not
    std::string_view help;

    std::string_view name() const;
    /// Whether `word` is one of its names. Case is ignored.
    bool isNamed(std::string_view word) const;

    // What an entity says, or nothing.

    std::string_view text(const Entity& entity) const;
    /// Neither ignored nor clamped.
    std::optional<double> written(const Entity& entity) const;
    std::optional<double> given(const Entity& entity) const;
    std::optional<DVec3> givenVector(const Entity& entity) const;
    /// The number of the choice whose word it has.
    std::optional<int> chosen(const Entity& entity) const;
    bool isOn(const Entity& entity) const { return text(entity).starts_with('1'); }

    // What an entity says, or else the default.

    double number(const Entity& entity) const;
    /// Unless it is a Vector or a Colour, a single number stands for all three.
    DVec3 vector(const Entity& entity) const;

    /// The rule between a flag and a key. `value` is what holds without the key, and the key has the last word: a
    /// factor multiplies it, a limit caps it, a switch that is 0 leaves it, and any other number replaces it.
    double over(const Entity& entity, double value) const;
};

/// The row of `table` that has this name. Any other name does not compile.
consteval const Key& keyIn(std::span<const Key> table, std::string_view name) {
    for (const Key& key : table)
        for (std::string_view rest = key.names; !rest.empty();)
            if (takeWord(rest) == name)
                return key;
    throw "no such key is declared";
}

} // namespace q3kiln
