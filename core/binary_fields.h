#pragma once

#include <cstdint>
#include <string_view>

namespace q3kiln {

// Fields of binary files. The caller has checked that `bytes` holds them.

/// Little-endian. A negative number comes out above 2^31, and so fails any check of a limit.
inline std::size_t unsignedAt(std::string_view bytes, std::size_t offset, std::size_t width = 4) {
    std::size_t value = 0;
    while (width-- > 0)
        value = value << 8 | static_cast<std::uint8_t>(bytes[offset + width]);
    return value;
}

/// It ends at a zero byte, or with its field.
inline std::string_view nameAt(std::string_view bytes, std::size_t offset, std::size_t width) {
    const std::string_view field = bytes.substr(offset, width);
    return field.substr(0, field.find('\0'));
}

} // namespace q3kiln
