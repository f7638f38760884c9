#include "bsp/assets/file_system.h"
#include "bsp/assets/zip_directory.h"
#include "core/text.h"
#include "q3kiln/core/files.h"

#include <fmt/core.h>
#include <libdeflate.h>

#include <map>

namespace q3kiln {
namespace {

/// Deflate cannot expand further than this, so a larger claim is damage and need not be allocated.
constexpr std::size_t kMaxDeflateRatio = 1032;

/// Small files may pack as well as they like. docs/formats.md lists the same numbers.
constexpr std::size_t kMaxExpansion = 100;
constexpr std::size_t kBytesOfAnyExpansion = 96 << 20;

std::optional<std::string> inflate(const std::string& packed, std::size_t size) {
    if (size / kMaxDeflateRatio > packed.size())
        return std::nullopt;
    const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    std::string bytes(size, '\0');
    if (!inflater || libdeflate_deflate_decompress(inflater.get(), packed.data(), packed.size(), bytes.data(), size,
                                                   nullptr) != LIBDEFLATE_SUCCESS)
        return std::nullopt;
    return bytes;
}

class Pack final : public FileSource {
public:
    explicit Pack(const std::filesystem::path& path) : zip_(archiveBytesOf(path)) {
        std::optional<std::vector<ZipEntry>> entries = readZipDirectory(zip_);
        if (!entries)
            throw Error("cannot open this pk3 (it is no zip file, or is cut short), so no assets come from it",
                        {pathText(path)});
        for (ZipEntry& entry : *entries) {
            entry.name = entry.name.ends_with('/') ? "" : cleanAssetName(entry.name);
            if (std::string key = lowerCase(entry.name); !key.empty())
                entries_.insert_or_assign(entries_.end(), std::move(key), std::move(entry));
        }
    }

    std::optional<std::string> find(const std::string& name) const override {
        const auto found = entries_.find(name);
        return found == entries_.end() ? std::nullopt : std::optional(found->second.name);
    }

    std::vector<std::string> list(const std::string& folder) const override { return namesInside(folder, entries_); }

    std::string read(const std::string& name, std::size_t maxBytes) const override {
        constexpr int kMostLinks = 5;
        constexpr std::size_t kLongestLink = 1024;
        // A link holds a path from its own folder.
        const ZipEntry* entry = &entries_.at(name);
        for (int links = 0; entry->isLink; ++links) {
            const std::string target = unpack(*entry, kLongestLink);
            const std::string folder = entry->name.substr(0, entry->name.rfind('/') + 1);
            const auto found = entries_.find(lowerCase(cleanAssetName(folder + target)));
            if (found == entries_.end() || links == kMostLinks)
                throw Error(
                    fmt::format("is a link to {}, which {}", target,
                                links < kMostLinks ? "this pack does not hold" : "leads through too many others"),
                    {pathText(zip_.path) + ":" + entry->name});
            entry = &found->second;
        }
        return unpack(*entry, maxBytes);
    }

    std::vector<std::string> spellings() const {
        std::vector<std::string> all;
        all.reserve(entries_.size());
        for (const auto& [name, entry] : entries_)
            all.push_back(entry.name);
        return all;
    }

    const std::filesystem::path& path() const override { return zip_.path; }

private:
    std::string unpack(const ZipEntry& entry, std::size_t maxBytes) const {
        const Location where{pathText(zip_.path) + ":" + entry.name};
        if (entry.size > maxBytes)
            throw Error(fmt::format("unpacks to {} bytes, over the limit of {}", entry.size, maxBytes), where);
        if (entry.size > kBytesOfAnyExpansion && entry.size / kMaxExpansion > entry.packedSize)
            throw Error(fmt::format("unpacks from {} bytes to {}, over the limit of {} times", entry.packedSize,
                                    entry.size, kMaxExpansion),
                        where);
        std::optional<std::string> bytes = entry.packedSize > maxBytes ? std::nullopt : packedBytes(zip_, entry);
        if (bytes && entry.method == ZipEntry::kDeflated)
            bytes = inflate(*bytes, entry.size);
        if (!bytes || libdeflate_crc32(0, bytes->data(), bytes->size()) != entry.crc)
            throw Error("cannot be unpacked: it is damaged, encrypted, or neither stored nor deflated", where);
        return std::move(*bytes);
    }

    ArchiveBytes zip_;
    std::map<std::string, ZipEntry> entries_;
};

} // namespace

std::unique_ptr<FileSource> openPack(const std::filesystem::path& file) {
    return std::make_unique<Pack>(file);
}

std::vector<std::string> filesInPack(const std::filesystem::path& file) {
    return Pack(file).spellings();
}

} // namespace q3kiln
