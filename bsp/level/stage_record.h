#pragma once

#include "q3kiln/bsp/entity.h"

#include <span>

namespace q3kiln {

// Worldspawn's _q3map2_cmdline lists the stages that made a BSP, as "-bsp -meta; -vis; -light -fast". Dæmon learns from
// it alone whether there are deluxemaps, and which colour space the light is in.

/// The keys that describe the light that a BSP holds.
constexpr const char* kKeysOfBakedLight[] = {"_q3map2_cmdline", "deluxeMaps"};

/// Adds a stage, in place of an earlier run of it. `words` are its mode and its options.
void recordStage(Entity& worldspawn, std::span<const std::string> words);

/// What an engine must know to show a bake rightly.
struct StoredLight {
    bool deluxe = false;
    bool tangentSpace = false;
    bool srgbLight = false;
    bool srgbTextures = false;
    bool srgbColours = false;
};

/// Records a bake so that engines read just what is true of it, whatever was typed. With no `words`, a plain bake
/// only takes away the record of an earlier one.
void recordLight(Entity& worldspawn, std::span<const std::string> words, const StoredLight& encoding);

} // namespace q3kiln
