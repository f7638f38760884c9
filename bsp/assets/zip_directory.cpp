#include "bsp/assets/zip_directory.h"

#include "core/binary_fields.h"

#include <algorithm>

namespace q3kiln {
namespace {

constexpr std::size_t kEndBytes = 22;
constexpr std::size_t kLocatorBytes = 20;
constexpr std::size_t kLongEndBytes = 56;
constexpr std::size_t kEntryBytes = 46;
constexpr std::size_t kHeaderBytes = 30;
constexpr std::size_t kLongestComment = 0xffff;
/// A field with this value stands for one of 64 bits elsewhere.
constexpr std::size_t kTooLong = 0xffffffff;

std::optional<std::string> bytesAt(const ArchiveBytes& zip, std::size_t offset, std::size_t length) {
    if (offset > zip.size || length > zip.size - offset)
        return std::nullopt;
    return zip.read(offset, length);
}

/// The directory that the record at `end` of the file's `tail` points to.
std::optional<std::string> directoryOf(const ArchiveBytes& zip, std::string_view tail, std::size_t end) {
    if (end < kLocatorBytes || !tail.substr(end - kLocatorBytes).starts_with("PK\6\7"))
        return bytesAt(zip, unsignedAt(tail, end + 16), unsignedAt(tail, end + 12));
    const auto longEnd = bytesAt(zip, unsignedAt(tail, end - kLocatorBytes + 8, 8), kLongEndBytes);
    return longEnd ? bytesAt(zip, unsignedAt(*longEnd, 48, 8), unsignedAt(*longEnd, 40, 8)) : std::nullopt;
}

void readLongFields(std::string_view extras, ZipEntry& entry) {
    while (extras.size() >= 4) {
        std::string_view values = extras.substr(4, unsignedAt(extras, 2, 2));
        const bool isZip64 = unsignedAt(extras, 0, 2) == 1;
        extras.remove_prefix(4 + values.size());
        for (std::size_t* field : {&entry.size, &entry.packedSize, &entry.headerOffset}) {
            if (isZip64 && *field == kTooLong && values.size() >= 8) {
                *field = unsignedAt(values, 0, 8);
                values.remove_prefix(8);
            }
        }
    }
}

std::optional<std::vector<ZipEntry>> entriesOf(std::string_view directory) {
    constexpr std::size_t kUnixTypeBits = 0170000;
    constexpr std::size_t kUnixLink = 0120000;
    std::vector<ZipEntry> entries;
    while (directory.size() >= kEntryBytes && directory.starts_with("PK\1\2")) {
        const std::size_t nameBytes = unsignedAt(directory, 28, 2);
        const std::size_t extraBytes = unsignedAt(directory, 30, 2);
        const std::size_t allBytes = kEntryBytes + nameBytes + extraBytes + unsignedAt(directory, 32, 2);
        if (allBytes > directory.size())
            return std::nullopt;
        entries.push_back({.name = std::string(nameAt(directory, kEntryBytes, nameBytes)),
                           .size = unsignedAt(directory, 24),
                           .packedSize = unsignedAt(directory, 20),
                           .headerOffset = unsignedAt(directory, 42),
                           .crc = static_cast<std::uint32_t>(unsignedAt(directory, 16)),
                           .method = static_cast<int>(unsignedAt(directory, 10, 2)),
                           .isLink = (unsignedAt(directory, 40, 2) & kUnixTypeBits) == kUnixLink});
        readLongFields(directory.substr(kEntryBytes + nameBytes, extraBytes), entries.back());
        directory.remove_prefix(allBytes);
    }
    // Only a signature may follow.
    return directory.empty() || directory.starts_with("PK\5\5") ? std::optional(std::move(entries)) : std::nullopt;
}

} // namespace

std::optional<std::vector<ZipEntry>> readZipDirectory(const ArchiveBytes& zip) {
    const std::size_t length = std::min(zip.size, kLocatorBytes + kEndBytes + kLongestComment);
    const std::string tail = zip.read(zip.size - length, length);
    // The comment may hold what looks like an end record.
    constexpr int kMostEndsTried = 4;
    std::size_t end = length < kEndBytes ? std::string::npos : tail.rfind("PK\5\6", length - kEndBytes);
    for (int tried = 0; tried < kMostEndsTried && end != std::string::npos; ++tried) {
        const std::optional<std::string> directory = directoryOf(zip, tail, end);
        std::optional<std::vector<ZipEntry>> entries = directory ? entriesOf(*directory) : std::nullopt;
        if (const std::size_t count = unsignedAt(tail, end + 10, 2);
            entries && (count == 0xFFFF || count == entries->size() % 0x10000))
            return entries;
        end = end == 0 ? std::string::npos : tail.rfind("PK\5\6", end - 1);
    }
    return std::nullopt;
}

std::optional<std::string> packedBytes(const ArchiveBytes& zip, const ZipEntry& entry) {
    const std::optional<std::string> header = bytesAt(zip, entry.headerOffset, kHeaderBytes);
    if (!header)
        return std::nullopt;
    return bytesAt(zip, entry.headerOffset + kHeaderBytes + unsignedAt(*header, 26, 2) + unsignedAt(*header, 28, 2),
                   entry.packedSize);
}

} // namespace q3kiln
