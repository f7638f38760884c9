#pragma once

#include "q3kiln/bsp/level.h"

#include <array>
#include <string>
#include <string_view>
#include <vector>

/// The parts of decodeBsp and encodeBsp. docs/formats.md describes the files.
namespace q3kiln::bsp_file {

/// What sets one format apart from the others.
struct Dialect {
    BspFormat format;
    std::string_view magic;
    int version;
    int lumpCount;
    int styleSlots; ///< in each vertex, surface and grid point
    int pageSide;

    bool holdsStyles() const { return styleSlots > 1; }
};
const Dialect& dialectOf(BspFormat format);

/// In the order of the directory.
enum Lump {
    kEntities,
    kShaders,
    kPlanes,
    kNodes,
    kLeaves,
    kLeafSurfaces,
    kLeafBrushes,
    kModels,
    kBrushes,
    kBrushSides,
    kVertices,
    kMeshverts,
    kFogs,
    kSurfaces,
    kLightmaps,
    kGrid,
    kVisibility,
    kGridIndices, ///< in RBSP and FBSP
    kLumpCount,
    kAdvertisements = kGridIndices, ///< in Quake Live's IBSP 47
};
std::string_view lumpName(Lump lump);

/// Quake Live's advertisements are kept under this name in Level::extraLumps.
constexpr std::string_view kAdvertisementsName = "IBSP47_ADVERTISEMENTS";

template <class Bytes>
struct Container {
    BspFormat format = BspFormat::Ibsp46;
    std::array<Bytes, kLumpCount> lumps;
    std::vector<ExtraLump> extras; ///< the BSPX lumps
};

/// Finds the lumps. Throws Error if `bytes` are another kind of file, or are cut short.
Container<std::string_view> splitLumps(std::string_view bytes, const std::string& file);
std::string joinLumps(const Container<std::string>& container);

} // namespace q3kiln::bsp_file
