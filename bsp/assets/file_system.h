#pragma once

#include "q3kiln/bsp/assets/assets.h"

namespace q3kiln {

/// No file of a game may be longer than this, loose or unpacked.
constexpr std::size_t kMaxAssetBytes = std::size_t{1} << 30;

/// `name` with forward slashes, and with empty, "." and ".." parts resolved. Empty if it climbs above its root.
std::string cleanAssetName(std::string_view name);

/// A folder, a pk3, a PAK or a WAD. Names passed in are clean and lower case.
class FileSource {
public:
    virtual ~FileSource() = default;
    /// The name as the source spells it, if it has such a file.
    virtual std::optional<std::string> find(const std::string& name) const = 0;
    /// The names of the files directly inside `folder`, clean and lower case.
    virtual std::vector<std::string> list(const std::string& folder) const = 0;
    /// The bytes of a file that it has. Throws Error.
    virtual std::string read(const std::string& name, std::size_t maxBytes) const = 0;
    virtual const std::filesystem::path& path() const = 0;
    /// The place on disk of a file that it has and spells so, for messages.
    virtual std::string where(const std::string& spelling) const;
};

/// FileSource::list for a std::map whose keys are the names of files.
template <class Entries>
std::vector<std::string> namesInside(const std::string& folder, const Entries& entries) {
    const std::string prefix = folder.empty() ? "" : folder + "/";
    std::vector<std::string> names;
    for (auto it = entries.lower_bound(prefix); it != entries.end() && it->first.starts_with(prefix); ++it)
        if (it->first.find('/', prefix.size()) == std::string::npos)
            names.push_back(it->first);
    return names;
}

std::unique_ptr<FileSource> openFolder(const std::filesystem::path& folder);
/// Throws Error.
std::unique_ptr<FileSource> openPack(const std::filesystem::path& file);
/// The paths of all its files, as it spells them. Throws Error.
std::vector<std::string> filesInPack(const std::filesystem::path& file);

/// A file that exists. Valid as long as its FileSystem.
struct FoundFile {
    const FileSource* source = nullptr;
    std::string name;     ///< as the source spells it
    std::size_t root = 0; ///< which of the game folders holds it

    /// Its place on disk, for messages.
    std::string where() const { return source->where(name); }
};

/// For each game folder, its own files and its packs, in the order of the search.
using FileSources = std::vector<std::vector<std::unique_ptr<FileSource>>>;

/// Whether a file's name is that of a pk3 or a dpk; or also of a folder that stands for one.
bool namesZippedPack(std::string_view name);
bool namesAnyPack(std::string_view name);

/// A game folder itself, then its pk3s and dpks, zipped or not, and, unless the dialect is Quake 3, its PAKs; the last
/// name first. Those that the options forbid are left out.
std::vector<std::filesystem::path> sourcesOf(const std::filesystem::path& root, const AssetOptions& options);

using SourceWrapper = std::function<std::unique_ptr<FileSource>(std::unique_ptr<FileSource>)>;

/// The options' game folders, then each texture folder and each WAD as one more. What cannot be opened costs a warning.
/// `wrap` is given each source as it lies on disk.
FileSources openSources(const AssetOptions& options, Diagnostics& diagnostics, const SourceWrapper& wrap = {});

/// Game folders and their packs as one tree of files, searched in the engine's order. Safe to share between threads.
class FileSystem {
public:
    FileSystem(FileSources sources, Diagnostics& diagnostics) : roots_(std::move(sources)), diagnostics_(diagnostics) {}

    /// It is searched last.
    void add(std::unique_ptr<FileSource> source) { roots_.emplace_back().push_back(std::move(source)); }

    const FileSources& sources() const { return roots_; }
    Diagnostics& diagnostics() const { return diagnostics_; }

    /// The first of `name` + ending in the first game folder that has any.
    std::optional<FoundFile> find(std::string_view name, const std::vector<std::string>& endings = {""}) const;
    /// The files directly inside `folder` that match `pattern`, in search order, hidden copies included.
    std::vector<FoundFile> list(std::string_view folder, std::string_view pattern) const;
    /// A file that is damaged or too long counts as missing, with a warning.
    std::optional<std::string> read(const FoundFile& file, std::size_t maxBytes = kMaxAssetBytes) const;

private:
    FileSources roots_;
    Diagnostics& diagnostics_;
};

} // namespace q3kiln
