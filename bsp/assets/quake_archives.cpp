#include "bsp/assets/quake_archives.h"

#include "bsp/assets/image_names.h"
#include "core/binary_fields.h"
#include "core/text.h"
#include "q3kiln/core/files.h"

#include <fmt/core.h>

#include <fstream>
#include <map>

namespace q3kiln {
namespace {

/// docs/formats.md lists it.
constexpr std::size_t kMaxEntries = 1 << 17;
constexpr std::size_t kHeaderBytes = 12;

/// Files that lie one after another, unpacked, with a directory of their places.
class PlainArchive final : public FileSource {
public:
    /// `kind` is for messages.
    PlainArchive(ArchiveBytes bytes, std::string_view kind) : bytes_(std::move(bytes)), kind_(kind) {}

    [[noreturn]] void refuse(const std::string& reason) const {
        throw Error(fmt::format("cannot open this {} ({}), so no assets come from it", kind_, reason),
                    {pathText(bytes_.path)});
    }

    std::string header() const { return piece("its header", 0, kHeaderBytes); }

    std::string directory(std::size_t offset, std::size_t entries, std::size_t entryBytes) const {
        if (entries > kMaxEntries)
            refuse(fmt::format("it claims {} entries, and the limit is {}", entries, kMaxEntries));
        return piece("its directory", offset, entries * entryBytes);
    }

    /// Of two with one name the first wins, as in the games.
    void add(std::string_view name, std::size_t offset, std::size_t size) {
        checkHolds(name, offset, size);
        if (const std::string clean = cleanAssetName(name); !clean.empty())
            entries_.try_emplace(lowerCase(clean), Entry{clean, offset, size});
    }

    std::optional<std::string> find(const std::string& name) const override {
        const auto found = entries_.find(name);
        return found == entries_.end() ? std::nullopt : std::optional(found->second.spelling);
    }

    std::vector<std::string> list(const std::string& folder) const override { return namesInside(folder, entries_); }

    std::string read(const std::string& name, std::size_t maxBytes) const override {
        const Entry& entry = entries_.at(name);
        if (entry.size > maxBytes)
            throw Error(fmt::format("has {} bytes, over the limit of {}", entry.size, maxBytes),
                        {where(entry.spelling)});
        return bytes_.read(entry.offset, entry.size);
    }

    const std::filesystem::path& path() const override { return bytes_.path; }

private:
    struct Entry {
        std::string spelling;
        std::size_t offset = 0;
        std::size_t size = 0;
    };

    void checkHolds(std::string_view what, std::size_t offset, std::size_t size) const {
        if (offset > bytes_.size || size > bytes_.size - offset)
            refuse(fmt::format("it is cut short: {} ends at byte {}, and the file has {}", what, offset + size,
                               bytes_.size));
    }

    std::string piece(std::string_view what, std::size_t offset, std::size_t size) const {
        checkHolds(what, offset, size);
        return bytes_.read(offset, size);
    }

    ArchiveBytes bytes_;
    std::string_view kind_;
    std::map<std::string, Entry> entries_;
};

} // namespace

ArchiveBytes archiveBytesOf(const std::filesystem::path& file) {
    std::error_code failed;
    const std::uintmax_t size = std::filesystem::file_size(file, failed);
    if (failed)
        throw Error(fmt::format("cannot be read ({}), so no assets come from it", failed.message()), {pathText(file)});
    return {file, static_cast<std::size_t>(size), [file](std::size_t offset, std::size_t length) {
                std::string bytes(length, '\0');
                std::ifstream stream(file, std::ios::binary);
                if (!stream.seekg(static_cast<std::streamoff>(offset)).read(bytes.data(), std::ssize(bytes)))
                    throw Error("cannot be read, or has changed since it was opened", {pathText(file)});
                return bytes;
            }};
}

std::unique_ptr<FileSource> openWad(ArchiveBytes bytes) {
    constexpr std::size_t kEntryBytes = 32;
    auto wad = std::make_unique<PlainArchive>(std::move(bytes), "WAD");
    const std::string header = wad->header();
    const bool isHalfLifes = header.starts_with("WAD3");
    if (!isHalfLifes && !header.starts_with("WAD2"))
        wad->refuse("it starts with neither WAD2 nor WAD3");
    const std::string directory = wad->directory(unsignedAt(header, 8), unsignedAt(header, 4), kEntryBytes);
    for (std::string_view entry = directory; !entry.empty(); entry.remove_prefix(kEntryBytes)) {
        const std::string name(nameAt(entry, 16, 16));
        const char type = entry[12];
        const auto add = [&](const std::string& path) { wad->add(path, unsignedAt(entry, 0), unsignedAt(entry, 4)); };
        if (type == 'D' || (type == 'C' && isHalfLifes))
            add(fmt::format("textures/{}{}", name, type == 'D' ? kMipExtension : kHalfLifeMipExtension));
        else if (type == '@' && equalsIgnoringCase(name, "palette"))
            add("gfx/palette.lmp");
    }
    return wad;
}

std::unique_ptr<FileSource> openPak(ArchiveBytes bytes) {
    constexpr std::size_t kEntryBytes = 64;
    auto pak = std::make_unique<PlainArchive>(std::move(bytes), "PAK");
    const std::string header = pak->header();
    if (!header.starts_with("PACK"))
        pak->refuse("it does not start with PACK");
    const std::size_t length = unsignedAt(header, 8);
    if (length % kEntryBytes != 0)
        pak->refuse(fmt::format("its directory has {} bytes, which is no multiple of {}", length, kEntryBytes));
    const std::string directory = pak->directory(unsignedAt(header, 4), length / kEntryBytes, kEntryBytes);
    for (std::string_view entry = directory; !entry.empty(); entry.remove_prefix(kEntryBytes))
        pak->add(nameAt(entry, 0, 56), unsignedAt(entry, 56), unsignedAt(entry, 60));
    return pak;
}

} // namespace q3kiln
