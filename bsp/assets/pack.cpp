#include "bsp/assets/file_system.h"
#include "core/text.h"
#include "q3kiln/core/files.h"

#include <fmt/core.h>
#include <libdeflate.h>
#include <zip.h>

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

/// libzip serves one thread at a time, so it only fetches the packed bytes; they are inflated outside the lock.
class Pack final : public FileSource {
public:
    explicit Pack(const std::filesystem::path& path) : path_(path) {
        int code = 0;
        archive_.reset(zip_open(pathText(path).c_str(), ZIP_RDONLY, &code));
        if (!archive_) {
            zip_error_t error;
            zip_error_init_with_code(&error, code);
            const std::string reason = zip_error_strerror(&error);
            zip_error_fini(&error);
            throw Error(fmt::format("cannot open this pk3 ({}), so no assets come from it", reason), {pathText(path)});
        }
        const zip_int64_t count = zip_get_num_entries(archive_.get(), 0);
        for (zip_int64_t index = 0; index < count; ++index) {
            const char* raw = zip_get_name(archive_.get(), index, ZIP_FL_ENC_RAW);
            if (raw == nullptr || std::string_view(raw).ends_with('/'))
                continue;
            std::string name = cleanAssetName(raw);
            std::string key = lowerCase(name);
            if (!name.empty())
                entries_.insert_or_assign(std::move(key), Entry{std::move(name), static_cast<zip_uint64_t>(index)});
        }
    }

    std::optional<std::string> find(const std::string& name) const override {
        const auto found = entries_.find(name);
        return found == entries_.end() ? std::nullopt : std::optional(found->second.spelling);
    }

    std::vector<std::string> list(const std::string& folder) const override { return namesInside(folder, entries_); }

    std::string read(const std::string& name, std::size_t maxBytes) const override {
        constexpr int kMostLinks = 5;
        constexpr std::size_t kLongestLink = 1024;
        const Entry* entry = &entries_.at(name);
        for (int links = 0; isLink(*entry); ++links) {
            const std::string target = unpack(*entry, kLongestLink);
            const std::string folder = entry->spelling.substr(0, entry->spelling.rfind('/') + 1);
            const auto found = entries_.find(lowerCase(cleanAssetName(folder + target)));
            if (found == entries_.end() || links == kMostLinks)
                throw Error(
                    fmt::format("is a link to {}, which {}", target,
                                links < kMostLinks ? "this pack does not hold" : "leads through too many others"),
                    {pathText(path_) + ":" + entry->spelling});
            entry = &found->second;
        }
        return unpack(*entry, maxBytes);
    }

    std::vector<std::string> spellings() const {
        std::vector<std::string> all;
        all.reserve(entries_.size());
        for (const auto& [name, entry] : entries_)
            all.push_back(entry.spelling);
        return all;
    }

    const std::filesystem::path& path() const override { return path_; }

private:
    struct Entry {
        std::string spelling;
        zip_uint64_t index = 0;
    };

    /// A link holds a path from its own folder. The high half of its attributes is a Unix mode.
    bool isLink(const Entry& entry) const {
        constexpr zip_uint32_t kTypeBits = 0170000;
        constexpr zip_uint32_t kLink = 0120000;
        const std::scoped_lock lock(mutex_);
        zip_uint32_t attributes = 0;
        zip_file_get_external_attributes(archive_.get(), entry.index, 0, nullptr, &attributes);
        return (attributes >> 16 & kTypeBits) == kLink;
    }

    std::string unpack(const Entry& entry, std::size_t maxBytes) const {
        const Location where{pathText(path_) + ":" + entry.spelling};
        zip_stat_t stat{};
        std::optional<std::string> bytes = fetch(entry, maxBytes, stat);
        if (stat.size > maxBytes)
            throw Error(fmt::format("unpacks to {} bytes, over the limit of {}", stat.size, maxBytes), where);
        if (stat.size > kBytesOfAnyExpansion && stat.size / kMaxExpansion > stat.comp_size)
            throw Error(fmt::format("unpacks from {} bytes to {}, over the limit of {} times", stat.comp_size,
                                    stat.size, kMaxExpansion),
                        where);
        if (bytes && stat.comp_method == ZIP_CM_DEFLATE)
            bytes = inflate(*bytes, stat.size);
        if (!bytes || libdeflate_crc32(0, bytes->data(), bytes->size()) != stat.crc)
            throw Error("cannot be unpacked: it is damaged, encrypted, or neither stored nor deflated", where);
        return std::move(*bytes);
    }

    std::optional<std::string> fetch(const Entry& entry, std::size_t maxBytes, zip_stat_t& stat) const {
        const std::scoped_lock lock(mutex_);
        std::error_code ignored;
        if (zip_stat_index(archive_.get(), entry.index, ZIP_FL_ENC_RAW, &stat) != 0 || stat.size > maxBytes ||
            stat.comp_size > maxBytes || stat.comp_size > std::filesystem::file_size(path_, ignored))
            return std::nullopt;
        const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(
            zip_fopen_index(archive_.get(), entry.index, ZIP_FL_COMPRESSED), zip_fclose);
        std::string packed(stat.comp_size, '\0');
        if (!file || zip_fread(file.get(), packed.data(), packed.size()) != static_cast<zip_int64_t>(packed.size()))
            return std::nullopt;
        return packed;
    }

    std::filesystem::path path_;
    std::unique_ptr<zip_t, void (*)(zip_t*)> archive_{nullptr, zip_discard};
    std::map<std::string, Entry> entries_;
    mutable std::mutex mutex_;
};

} // namespace

std::unique_ptr<FileSource> openPack(const std::filesystem::path& file) {
    return std::make_unique<Pack>(file);
}

std::vector<std::string> filesInPack(const std::filesystem::path& file) {
    return Pack(file).spellings();
}

} // namespace q3kiln
