#pragma once

#include "q3kiln/core/diagnostics.h"
#include "q3kiln/core/math.h"

#include <optional>
#include <string>

namespace q3kiln {

constexpr int kFirstUdimTile = 1001;
constexpr int kLastUdimTile = 1999;

/// Which UDIM tiles a level's lightmaps take, and what their files are called. Indices count the level's tiles from 0.
struct UdimSet {
    std::string baseName;
    int firstTile = kFirstUdimTile;
    /// Whether other levels may have the tiles that follow.
    bool shared = false;

    std::string fileName(int index) const;
    /// What to add to a UV inside the tile's image. Rows climb where V is up, so in glTF they count down.
    Vec2 offset(int index) const;
};

/// Throws Error if `tile` is not a UDIM tile.
UdimSet udimSetOf(const std::string& levelName, std::optional<int> tile);

/// Tells the user if the level takes more than one tile. Throws Error if it runs past the last.
void reportTileCount(const UdimSet& set, int count, Diagnostics& diagnostics);

} // namespace q3kiln
