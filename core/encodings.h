#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace q3kiln {

/// RFC 4648.
std::string base64(std::string_view bytes);

/// RFC 1320, as four little-endian words. Quake 3 tells files apart by it; it is no proof against forgery.
std::array<std::uint32_t, 4> md4(std::string_view bytes);

} // namespace q3kiln
