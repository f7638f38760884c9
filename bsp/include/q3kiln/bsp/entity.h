#pragma once

#include "q3kiln/core/math.h"

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace q3kiln {

/// A key and its aliases, the one that wins first: `entity.number({"_light", "light"})`.
using KeyNames = std::initializer_list<std::string_view>;

/// Keys and values in file order. Keys match without case, and the first of a repeated key wins.
struct Entity {
    std::vector<std::pair<std::string, std::string>> pairs;

    /// Empty if the key is absent.
    std::string_view text(KeyNames keys) const;
    /// The number that the value starts with.
    std::optional<double> number(KeyNames keys) const;
    /// The three numbers that the value starts with.
    std::optional<DVec3> vector(KeyNames keys) const;
    /// Whether the value starts with 1.
    bool flag(KeyNames keys) const { return text(keys).starts_with('1'); }

    std::string_view classname() const { return text({"classname"}); }
    /// Compares the classname, without case.
    bool is(std::string_view name) const;
    /// Any classname that begins with "light" is a light, unless the key _lightkind says whether it is.
    bool isLight() const;
    DVec3 origin() const { return vector({"origin"}).value_or(DVec3{0}); }
    int spawnflags() const;

    /// Replaces the value in place, or adds the key at the end.
    void set(std::string_view key, std::string value);
    void erase(std::string_view key);

    bool operator==(const Entity&) const = default;
};

} // namespace q3kiln
