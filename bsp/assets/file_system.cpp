#include "bsp/assets/file_system.h"

#include "core/text.h"
#include "q3kiln/core/files.h"

#include <algorithm>
#include <map>

namespace q3kiln {
namespace {

namespace fs = std::filesystem;

/// Names are only ever matched against listings, never handed to the system, so none can lead outside the folder.
class Folder final : public FileSource {
public:
    explicit Folder(fs::path path) : path_(std::move(path)) {}

    std::optional<std::string> find(const std::string& name) const override {
        const std::size_t slash = name.rfind('/');
        const std::scoped_lock lock(mutex_);
        const auto& files = listing(slash == std::string::npos ? "" : name.substr(0, slash)).files;
        const auto found = files.find(name);
        return found == files.end() ? std::nullopt : std::optional(found->second);
    }

    std::vector<std::string> list(const std::string& folder) const override {
        const std::scoped_lock lock(mutex_);
        std::vector<std::string> names;
        for (const auto& file : listing(folder).files)
            names.push_back(file.first);
        return names;
    }

    std::string read(const std::string& name, std::size_t maxBytes) const override {
        return readFile(path_ / pathFromText(find(name).value()), maxBytes);
    }

    const fs::path& path() const override { return path_; }

private:
    /// From lower-case names to real ones, both from the root. Folders that differ only in case are merged.
    struct Listing {
        std::map<std::string, std::string> files;
        std::multimap<std::string, std::string> folders;
    };

    const Listing& listing(const std::string& folder) const {
        if (const auto known = listings_.find(folder); known != listings_.end())
            return known->second;
        Listing result;
        if (folder.empty()) {
            addEntries("", result);
        } else {
            const std::size_t slash = folder.rfind('/');
            const Listing& parent = listing(slash == std::string::npos ? "" : folder.substr(0, slash));
            for (auto [it, end] = parent.folders.equal_range(folder); it != end; ++it)
                addEntries(it->second + "/", result);
        }
        return listings_[folder] = std::move(result);
    }

    void addEntries(const std::string& prefix, Listing& result) const {
        std::error_code failed;
        std::error_code ignored;
        for (fs::directory_iterator it(path_ / pathFromText(prefix), failed), end; !failed && it != end;
             it.increment(failed)) {
            const std::string name = prefix + pathText(it->path().filename());
            if (it->is_directory(ignored)) {
                result.folders.emplace(lowerCase(name), name);
            } else if (it->is_regular_file(ignored)) {
                // Among twins the choice must not depend on the order of the listing.
                std::string& spelling = result.files[lowerCase(name)];
                spelling = std::max(spelling, name);
            }
        }
    }

    fs::path path_;
    mutable std::mutex mutex_;
    mutable std::map<std::string, Listing> listings_;
};

} // namespace

std::string cleanAssetName(std::string_view name) {
    constexpr std::size_t kMaxLength = 1024;
    if (name.size() > kMaxLength)
        return {};
    std::string clean;
    for (std::size_t start = 0; start < name.size();) {
        std::size_t end = start;
        while (end < name.size() && name[end] != '/' && name[end] != '\\')
            ++end;
        const std::string_view part = name.substr(start, end - start);
        start = end + 1;
        if (part == "..") {
            if (clean.empty())
                return {};
            const std::size_t slash = clean.rfind('/');
            clean.resize(slash == std::string::npos ? 0 : slash);
        } else if (!part.empty() && part != ".") {
            clean.append(clean.empty() ? "" : "/").append(part);
        }
    }
    return clean;
}

std::unique_ptr<FileSource> openFolder(const fs::path& folder) {
    return std::make_unique<Folder>(folder);
}

std::string FileSource::where(const std::string& spelling) const {
    std::error_code ignored;
    return pathText(path()) + (fs::is_directory(path(), ignored) ? "/" : ":") + spelling;
}

std::optional<FoundFile> FileSystem::find(std::string_view name, const std::vector<std::string>& endings) const {
    const std::string stem = lowerCase(cleanAssetName(name));
    if (stem.empty())
        return std::nullopt;
    for (std::size_t root = 0; root < roots_.size(); ++root) {
        for (const std::string& ending : endings) {
            const std::string whole = stem + ending;
            for (const auto& source : roots_[root])
                if (auto spelling = source->find(whole))
                    return FoundFile{source.get(), std::move(*spelling), root};
        }
    }
    return std::nullopt;
}

std::vector<FoundFile> FileSystem::list(std::string_view folder, std::string_view pattern) const {
    const std::string clean = lowerCase(cleanAssetName(folder));
    std::vector<FoundFile> files;
    for (std::size_t root = 0; root < roots_.size(); ++root) {
        for (const auto& source : roots_[root]) {
            for (const std::string& name : source->list(clean)) {
                const std::string leaf = name.substr(name.rfind('/') + 1);
                // macOS leaves a "._" twin beside each file that it copies.
                if (matchesPattern(leaf, pattern) && !leaf.starts_with("._"))
                    files.push_back({source.get(), source->find(name).value(), root});
            }
        }
    }
    return files;
}

std::optional<std::string> FileSystem::read(const FoundFile& file, std::size_t maxBytes) const {
    try {
        return file.source->read(lowerCase(file.name), maxBytes);
    } catch (const Error& error) {
        diagnostics_.warn(error.what());
        return std::nullopt;
    }
}

} // namespace q3kiln
