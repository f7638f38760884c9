#pragma once

#include "q3kiln/core/diagnostics.h"
#include "q3kiln/core/math.h"
#include "q3kiln/export/options.h"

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
    /// Without numbers, each tile is an ordinary image.
    bool numbered = true;

    std::string fileStem(int index) const;
    /// What to add to a UV inside the tile's image. Rows climb where V is up, so in glTF they count down.
    IVec2 offset(int index) const;
};

/// Throws Error if the options name no UDIM tile, or no file.
UdimSet udimSetOf(const std::string& levelName, const ExportOptions& options);

/// Tells the user if the level takes more than one tile. Throws Error if it runs past the last.
void reportTileCount(const UdimSet& set, int count, Diagnostics& diagnostics);

} // namespace q3kiln
