#include "tests/support/test_pack.h"

#include <cstdint>

namespace q3kiln::test {
namespace {

std::string little(std::size_t value, int bytes) {
    std::string text;
    for (int i = 0; i < bytes; ++i)
        text += static_cast<char>(value >> (8 * i));
    return text;
}

std::uint32_t crc32(const std::string& bytes) {
    std::uint32_t crc = ~0U;
    for (const unsigned char byte : bytes) {
        crc ^= byte;
        for (int bit = 0; bit < 8; ++bit)
            crc = (crc >> 1) ^ ((crc & 1) * 0xEDB88320U);
    }
    return ~crc;
}

} // namespace

std::string pk3(const std::vector<Packed>& files, bool zip64) {
    constexpr std::size_t kTooLong = 0xffffffff;
    std::string body;
    std::string directory;
    for (const Packed& file : files) {
        const std::size_t size = file.bytes.size();
        const std::string data = file.deflated ? "\1" + little(size, 2) + little(~size, 2) + file.bytes : file.bytes;
        const std::string header = little(20, 2) + little(0, 2) + little(file.deflated ? 8 : 0, 2) + little(0, 4) +
                                   little(crc32(file.bytes), 4) + little(data.size(), 4) +
                                   little(file.claimedSize != 0 ? file.claimedSize : size, 4) +
                                   little(file.name.size(), 2);
        const std::string extra = zip64 ? little(1, 2) + little(8, 2) + little(body.size(), 8) : "";
        directory.append("PK\1\2" + little(20, 2)).append(header).append(little(extra.size(), 2)).append(6, '\0');
        directory.append(little(file.isLink ? 0120777U << 16 : 0, 4));
        directory.append(little(zip64 ? kTooLong : body.size(), 4)).append(file.name).append(extra);
        body.append("PK\3\4").append(header).append(2, '\0').append(file.name).append(data);
    }
    const std::string longEnd = "PK\6\6" + little(44, 8) + std::string(12, '\0') + little(files.size(), 8) +
                                little(files.size(), 8) + little(directory.size(), 8) + little(body.size(), 8) +
                                "PK\6\7" + little(0, 4) + little(body.size() + directory.size(), 8) + little(1, 4);
    return body + directory + (zip64 ? longEnd : "") + "PK\5\6" + little(0, 4) + little(files.size(), 2) +
           little(files.size(), 2) + little(directory.size(), 4) + little(zip64 ? kTooLong : body.size(), 4) +
           little(0, 2);
}

} // namespace q3kiln::test
