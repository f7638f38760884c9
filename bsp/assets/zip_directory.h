#pragma once

#include "bsp/assets/quake_archives.h"

namespace q3kiln {

// A game's packs hold tens of thousands of files, and libzip takes longer to list them than a map takes to compile.
// The records are those of PKWARE's APPNOTE.TXT, sections 4.3 and 4.5.3.

struct ZipEntry {
    enum Method { kStored = 0, kDeflated = 8 };

    std::string name;
    std::size_t size = 0;
    std::size_t packedSize = 0;
    std::size_t headerOffset = 0;
    std::uint32_t crc = 0;
    int method = kStored;
    bool isLink = false;
};

/// Nothing if the file is no zip, or its directory is damaged.
std::optional<std::vector<ZipEntry>> readZipDirectory(const ArchiveBytes& zip);

/// Nothing if they lie outside the file.
std::optional<std::string> packedBytes(const ArchiveBytes& zip, const ZipEntry& entry);

} // namespace q3kiln
