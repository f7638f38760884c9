#pragma once

#include "q3kiln/bsp/level.h"
#include "q3kiln/core/diagnostics.h"

#include <optional>
#include <string>
#include <string_view>

namespace q3kiln::bsp_file {

constexpr std::string_view kOwnLumpName = "Q3KILN";
/// A new field needs no new version, as readers pass over names that they do not know. A new meaning for a field does.
constexpr std::uint32_t kOwnLumpVersion = 1;

/// All of a Level that the standard lumps cannot hold.
std::string encodeOwnLump(const Level& level);

/// What the lump says of the standard ones.
struct OwnLumpFacts {
    std::optional<bool> hasDeluxemaps;
};

/// Adds the lump's content to a level that was read from the standard lumps. A lump of a later version, or of another
/// level, is passed over with a warning. Throws Error if it is damaged.
OwnLumpFacts applyOwnLump(std::string_view bytes, Level& level, const std::string& file, Diagnostics& diagnostics);

} // namespace q3kiln::bsp_file
