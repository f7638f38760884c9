#pragma once

#include "q3kiln/bsp/file/bsp_file.h"

namespace q3kiln::bsp_file {

/// The lightmap lump: each page, followed by its deluxemap if there are any.
std::string encodePages(const Level& level);

/// Every page of the lump, deluxemaps included.
std::vector<Image> decodePages(std::string_view lump, int side);

/// Throws Error if that many pages of that size are over kMaxExternalTexels.
void checkExternalTexels(std::size_t pages, const IVec2& size, const std::string& file);

/// The pages that the surfaces name and the one after them, up to the first that is missing.
/// Throws Error if they differ in size.
std::vector<Image> loadExternalPages(const Level& level, const ExternalPages& externalPages, const std::string& file);

/// Takes a level whose `lightmaps` and surfaces count pages as the file does. Moves the deluxemaps, if the odd pages
/// are such, to `deluxemaps`, and leaves every surface with a page that exists or with none.
/// Unless `hasDeluxemaps` tells, they are recognised by their pixels.
void sortPages(Level& level, std::optional<bool> hasDeluxemaps, const std::string& file, Diagnostics& diagnostics);

} // namespace q3kiln::bsp_file
