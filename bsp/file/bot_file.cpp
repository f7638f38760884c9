#include "bsp/file/bot_file.h"

#include "bsp/file/bytes.h"
#include "core/encodings.h"

namespace q3kiln {

std::uint32_t bspChecksum(std::string_view bsp) {
    const std::array<std::uint32_t, 4> words = md4(bsp);
    return words[0] ^ words[1] ^ words[2] ^ words[3];
}

std::string withBspChecksum(std::string aas, std::uint32_t checksum, const std::string& file) {
    const Error unknown("this is not a Quake 3 bot file (AAS version 4 or 5); make it again with bspc", {file});
    bsp_file::Reader header(aas, unknown);
    const bool named = header.take(4) == "EAAS";
    const int version = header.next<int>();
    header.need(sizeof checksum);
    if (!named || (version != 4 && version != 5))
        throw Error(unknown);
    // Version 5 XORs byte k after the version with 119 k.
    constexpr std::size_t kOffset = 8;
    for (std::size_t k = 0; k < sizeof checksum; ++k)
        aas[kOffset + k] = static_cast<char>((checksum >> (8 * k)) ^ (version == 5 ? 119 * k : 0));
    return aas;
}

} // namespace q3kiln
