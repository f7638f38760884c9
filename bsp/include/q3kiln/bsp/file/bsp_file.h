#pragma once

#include "q3kiln/bsp/level.h"
#include "q3kiln/core/diagnostics.h"

#include <functional>
#include <string>
#include <string_view>

namespace q3kiln {

/// Gives maps/<name>/lm_NNNN for a page number, or nothing if there is no such image.
using ExternalPages = std::function<std::optional<Image>(int page)>;

/// Throws Error, naming `file` and what was found, unless `bytes` make a Level that keeps its contract.
/// What the engine tolerates (a grid of the wrong size, a lightmap index past the last page) is mended.
/// `externalPages` is asked only if surfaces name lightmaps and the file holds none.
Level decodeBsp(std::string_view bytes, const std::string& file, Diagnostics& diagnostics,
                const ExternalPages& externalPages = {});

/// Whether a BSP holds its pages, or only numbers that stand for the files maps/<name>/lm_NNNN.
enum class PagePlace { Bsp, Files };

/// The file for `level.format`. Level::source and the surfaces' settings go into a versioned BSPX lump.
/// IBSP holds only the first style slot. Throws Error if it is to hold pages that are not lightmapPageSide()
/// square.
std::string encodeBsp(const Level& level, PagePlace pages = PagePlace::Bsp);

int lightmapPageSide(BspFormat format);
bool holdsLightStyles(BspFormat format);
/// Such as "IBSP 46".
std::string formatName(BspFormat format);

} // namespace q3kiln
