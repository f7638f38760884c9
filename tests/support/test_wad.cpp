#include "tests/support/test_wad.h"

namespace q3kiln::test {
namespace {

std::string numbers(std::initializer_list<std::size_t> values) {
    std::string bytes;
    for (const std::size_t value : values)
        for (int shift = 0; shift < 32; shift += 8)
            bytes += static_cast<char>(value >> shift);
    return bytes;
}

std::string padded(std::string name, std::size_t size) {
    name.resize(size);
    return name;
}

/// The size and the offsets, and then the pixels.
std::pair<std::string, std::string> mipmaps(const IVec2& size, int left, int right, std::size_t headerBytes) {
    std::string fields = numbers({static_cast<std::size_t>(size.x), static_cast<std::size_t>(size.y)});
    std::string pixels;
    for (int level = 0; level < 4; ++level) {
        fields += numbers({headerBytes + pixels.size()});
        const IVec2 reduced = size >> level;
        for (int i = 0; i < reduced.x * reduced.y; ++i)
            pixels += static_cast<char>(i % reduced.x < reduced.x / 2 ? left : right);
    }
    return {fields, pixels};
}

} // namespace

std::string palette(int blue) {
    std::string bytes;
    for (int i = 0; i < 256; ++i)
        bytes += {static_cast<char>(i), static_cast<char>(255 - i), static_cast<char>(blue)};
    return bytes;
}

std::string mipTexture(const IVec2& size, int left, int right, const std::string& palette) {
    const auto [fields, pixels] = mipmaps(size, left, right, 40);
    return padded("unused", 16) + fields + pixels + (palette.empty() ? "" : std::string{0, 1} + palette);
}

std::string wal(const IVec2& size, int index, const std::string& nextFrame, const IVec3& flagsContentsValue) {
    const auto [fields, pixels] = mipmaps(size, index, index, 100);
    const glm::vec<3, std::size_t> last(flagsContentsValue);
    return padded("unused", 32) + fields + padded(nextFrame, 32) + numbers({last.x, last.y, last.z}) + pixels;
}

std::string wad(const std::string& magic, const NamedBytes& textures) {
    std::string data;
    std::string directory;
    for (const auto& [name, bytes] : textures) {
        const char* type = name == "PALETTE" ? "@" : magic == "WAD3" ? "C" : "D";
        directory += numbers({12 + data.size(), bytes.size(), bytes.size()}) + padded(type, 4) + padded(name, 16);
        data += bytes;
    }
    return magic + numbers({textures.size(), 12 + data.size()}) + data + directory;
}

std::string pak(const NamedBytes& files) {
    std::string data;
    std::string directory;
    for (const auto& [name, bytes] : files) {
        directory += padded(name, 56) + numbers({12 + data.size(), bytes.size()});
        data += bytes;
    }
    return "PACK" + numbers({12 + data.size(), directory.size()}) + data + directory;
}

} // namespace q3kiln::test
