#include "export/light/ktx2.h"

#include <string_view>

// As the KTX File Format Specification 2.0 and the Khronos Data Format Specification 1.3 lay it out.

namespace q3kiln {
namespace {

using namespace std::string_view_literals;

template <class Word>
void put(std::string& bytes, std::initializer_list<std::size_t> words) {
    for (const std::uint64_t word : words)
        for (std::size_t byte = 0; byte < sizeof(Word); ++byte)
            bytes += static_cast<char>(word >> (8 * byte));
}

std::string formatDescriptor() {
    constexpr std::size_t kBlockSize = 24 + 4 * 16;
    constexpr std::size_t kVersion = 2;
    constexpr std::size_t kModelRgbsda = 1;
    constexpr std::size_t kTransferLinear = 1;
    constexpr std::size_t kAlpha = 15;
    std::string bytes;
    put<std::uint32_t>(bytes, {4 + kBlockSize, 0, kVersion | kBlockSize << 16});
    put<std::uint8_t>(bytes, {kModelRgbsda, 0, kTransferLinear, 0}); // no primaries, and straight alpha
    put<std::uint32_t>(bytes, {0, sizeof(Rgba8), 0});                // blocks of one texel, in one plane
    for (std::size_t sample = 0; sample < 4; ++sample) {
        put<std::uint16_t>(bytes, {8 * sample});
        put<std::uint8_t>(bytes, {8 - 1, sample == 3 ? kAlpha : sample});
        put<std::uint32_t>(bytes, {0, 0, 255}); // its position, and the values for 0 and 1
    }
    return bytes;
}

std::string keysAndValues() {
    std::string bytes;
    for (const std::string_view pair : {"KTXorientation\0rdi\0"sv, "KTXwriter\0q3kiln\0"sv}) {
        put<std::uint32_t>(bytes, {pair.size()});
        bytes += pair;
        bytes.resize((bytes.size() + 3) / 4 * 4);
    }
    return bytes;
}

} // namespace

std::string encodeKtx2(const IVec3& size, std::span<const Rgba8> texels) {
    constexpr std::size_t kR8G8B8A8Unorm = 37;
    constexpr std::size_t kDescriptorOffset = 80 + 24; // after the header and one level's index
    const std::string descriptor = formatDescriptor();
    const std::string pairs = keysAndValues();
    const std::size_t pairsOffset = kDescriptorOffset + descriptor.size();
    const glm::vec<3, std::size_t> extent(size);

    std::string bytes = "\xabKTX 20\xbb\r\n\x1a\n";
    put<std::uint32_t>(bytes, {kR8G8B8A8Unorm, 1, extent.x, extent.y, extent.z});
    put<std::uint32_t>(bytes, {0, 1, 1, 0}); // no array, one face, one level, no supercompression
    put<std::uint32_t>(bytes, {kDescriptorOffset, descriptor.size(), pairsOffset, pairs.size()});
    put<std::uint64_t>(bytes, {0, 0, pairsOffset + pairs.size(), texels.size_bytes(), texels.size_bytes()});
    bytes += descriptor + pairs;
    bytes.append(reinterpret_cast<const char*>(texels.data()), texels.size_bytes());
    return bytes;
}

} // namespace q3kiln
