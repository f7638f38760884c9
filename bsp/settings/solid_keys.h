#pragma once

#include "bsp/settings/key.h"

namespace q3kiln {

// clang-format off

/// What other dialects' classes and keys become, where Quake 3 has no key for it.
inline constexpr Key kSolidKeys[] = {
    {.names = "_ownminlight", .label = "Least light", .type = KeyType::Vector,
     .help = "A floor on the red, green and blue light of its surfaces, in place of worldspawn's. ericw-tools' "
             "_minlight becomes this."},
    {.names = "_nominlight", .label = "Textures with no least light", .type = KeyType::List,
     .help = "Its faces with these textures have no floor on their light. ericw-tools' _minlight_exclude becomes this."},
    {.names = "_concaveangle", .label = "Smoothing angle in hollows", .range = {0, 180},
     .ignored = Ignored::NotPositive, .help = "Takes the place of the smoothing angle where faces meet in a hollow."},
    {.names = "_smoothgroup", .label = "Smoothing group", .type = KeyType::Whole, .byDefault = "0",
     .range = {-1e9, 1e9}, .help = "Its faces are smoothed only with faces of the same number."},
    {.names = "_nonsolid", .label = "Not solid", .type = KeyType::Switch,
     .help = "Its brushes are drawn, and nothing collides with them."},
    {.names = "_prop", .label = "Name for a model", .type = KeyType::Text,
     .help = "On a point entity, a name for a misc_model to target, which then becomes that entity's model."},
};

// clang-format on

consteval const Key& solidKey(std::string_view name) {
    return keyIn(kSolidKeys, name);
}

} // namespace q3kiln
