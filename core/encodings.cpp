#include "core/encodings.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace q3kiln {
namespace {

static_assert(std::endian::native == std::endian::little, "MD4's words are copied from bytes");

constexpr std::size_t kBlockBytes = 64;

void digest(std::string_view block, std::array<std::uint32_t, 4>& state) {
    constexpr int kOrders[3][16] = {{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15},
                                    {0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15},
                                    {0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15}};
    constexpr int kShifts[3][4] = {{3, 7, 11, 19}, {3, 5, 9, 13}, {3, 9, 11, 15}};
    std::uint32_t words[16];
    block.copy(reinterpret_cast<char*>(words), sizeof words);
    std::array<std::uint32_t, 4> turning = state;
    for (int round = 0; round < 3; ++round) {
        for (int step = 0; step < 16; ++step) {
            const auto [a, b, c, d] = turning;
            const std::uint32_t mixed = round == 0   ? (b & c) | (~b & d)
                                        : round == 1 ? ((b & c) | (b & d) | (c & d)) + 0x5a827999
                                                     : (b ^ c ^ d) + 0x6ed9eba1;
            turning = {d, std::rotl(a + mixed + words[kOrders[round][step]], kShifts[round][step % 4]), b, c};
        }
    }
    for (int i = 0; i < 4; ++i)
        state[i] += turning[i];
}

} // namespace

std::string base64(std::string_view bytes) {
    constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text;
    for (std::size_t at = 0; at < bytes.size(); at += 3) {
        const std::size_t count = std::min<std::size_t>(3, bytes.size() - at);
        std::uint32_t group = 0;
        for (std::size_t i = 0; i < count; ++i)
            group |= std::uint32_t{static_cast<std::uint8_t>(bytes[at + i])} << (16 - 8 * i);
        for (std::size_t i = 0; i < 4; ++i)
            text += i <= count ? kDigits[(group >> (18 - 6 * i)) % 64] : '=';
    }
    return text;
}

std::array<std::uint32_t, 4> md4(std::string_view bytes) {
    std::array<std::uint32_t, 4> state{0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476};
    const std::uint64_t bits = std::uint64_t{8} * bytes.size();
    for (; bytes.size() >= kBlockBytes; bytes.remove_prefix(kBlockBytes))
        digest(bytes, state);
    std::string tail = std::string(bytes) + '\x80';
    tail.resize(tail.size() + sizeof bits <= kBlockBytes ? kBlockBytes : 2 * kBlockBytes);
    std::memcpy(&tail[tail.size() - sizeof bits], &bits, sizeof bits);
    for (std::size_t at = 0; at < tail.size(); at += kBlockBytes)
        digest(std::string_view(tail).substr(at), state);
    return state;
}

} // namespace q3kiln
