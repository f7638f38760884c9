#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace q3kiln {

// The engine loads a map's bot file, its .aas, only if that holds the checksum of the whole BSP file.

/// The four words of the file's MD4 digest, XORed.
std::uint32_t bspChecksum(std::string_view bsp);

/// The bot file with `checksum` in its header. Throws Error, naming `file`, unless it is an AAS of version 4 or 5.
std::string withBspChecksum(std::string aas, std::uint32_t checksum, const std::string& file);

} // namespace q3kiln
