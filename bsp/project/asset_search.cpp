#include "bsp/project/asset_search.h"

#include "bsp/assets/image_names.h"
#include "bsp/project/folders.h"
#include "core/text.h"
#include "q3kiln/core/files.h"

#include <algorithm>

namespace q3kiln {
namespace {

namespace fs = std::filesystem;

// docs/formats.md lists these limits.
constexpr std::size_t kMaxClimb = 6;
constexpr std::size_t kMaxPartsOfPath = 8;

bool isThere(const fs::path& path) {
    std::error_code ignored;
    return fs::exists(path, ignored);
}

bool isWithin(const fs::path& path, const fs::path& folder) {
    return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

fs::path wholePath(const fs::path& path) {
    std::error_code ignored;
    const fs::path whole = fs::absolute(path, ignored).lexically_normal();
    return whole.has_filename() ? whole : whole.parent_path();
}

fs::path withForwardSlashes(std::string written) {
    std::ranges::replace(written, '\\', '/');
    return pathFromText(written).lexically_normal();
}

/// The name of the texture that a file would be, in lower case and with all its folders. Empty for any other file.
std::string textureStemOf(const fs::path& file) {
    std::string path = lowerCase(pathText(file));
    std::ranges::replace(path, '\\', '/');
    const bool isMaterial = path.ends_with(".tres") || path.ends_with(".toml");
    const std::string_view stem =
        isMaterial ? std::string_view(path).substr(0, path.rfind('.')) : withoutImageExtension(path, true);
    return std::string(stem.size() == path.size() ? "" : stem);
}

} // namespace

std::optional<fs::path> pathBelow(fs::path folder, const fs::path& relative) {
    for (const fs::path& part : relative) {
        fs::path next = folder / part;
        if (!isThere(next)) {
            next.clear();
            std::error_code failed;
            for (fs::directory_iterator it(folder, failed), end; !failed && it != end; it.increment(failed))
                if (equalsIgnoringCase(pathText(it->path().filename()), pathText(part)))
                    next = std::max(next, it->path());
        }
        if (next.empty())
            return std::nullopt;
        folder = std::move(next);
    }
    return wholePath(folder);
}

AssetSearch::AssetSearch(const Path& mapOrBsp, const Project& project, const std::vector<Path>& gameFolders) {
    std::vector<Path> above = foldersAbove(mapOrBsp);
    above.resize(std::min(above.size(), kMaxClimb + 1));
    std::error_code ignored;
    for (const Path& folder : gameFolders)
        if (fs::is_directory(folder, ignored))
            roots_.push_back(wholePath(folder));
    if (!project.root.empty())
        roots_.push_back(wholePath(project.root));
    if (above.empty())
        return;
    starts_.push_back(above.front());
    starts_.insert(starts_.end(), roots_.begin(), roots_.end());
    starts_.insert(starts_.end(), above.begin() + 1, above.end());
    // A mod that was named with --assets lies beside its game.
    for (const Path& root : roots_)
        if (std::ranges::find(starts_, root.parent_path()) == starts_.end())
            starts_.push_back(root.parent_path());

    const auto repository = std::ranges::find_if(above, [](const Path& folder) { return isThere(folder / ".git"); });
    if (repository != above.end())
        roots_.push_back(*repository);
    if (roots_.empty())
        roots_.push_back(above.front());
}

std::optional<fs::path> AssetSearch::exactly(const std::string& written) const {
    const Path path = withForwardSlashes(written);
    if (path.is_absolute())
        return isThere(path) ? std::optional(path) : std::nullopt;
    for (const Path& start : starts_)
        if (std::optional<Path> found = pathBelow(start, path))
            return found;
    return std::nullopt;
}

std::optional<fs::path> AssetSearch::nearby(const std::string& written) const {
    std::optional<Path> found = exactly(written);
    const Path path = withForwardSlashes(written).relative_path();
    const std::vector<Path> parts(path.begin(), path.end());
    for (std::size_t count = std::min(parts.size(), kMaxPartsOfPath); !found && count > 0; --count) {
        Path end;
        for (std::size_t i = parts.size() - count; i < parts.size(); ++i)
            end /= parts[i];
        found = exactly(pathText(end));
    }
    return found;
}

const std::vector<fs::path>& AssetSearch::files() {
    if (files_)
        return *files_;
    files_.emplace();
    for (auto root = roots_.begin(); root != roots_.end(); ++root) {
        if (std::any_of(roots_.begin(), root, [&](const Path& earlier) { return isWithin(*root, earlier); }))
            continue;
        std::vector<Path> below = filesBelow(*root, {""});
        std::ranges::stable_sort(
            below, {}, [](const Path& file) { return std::ranges::count(file.native(), Path::preferred_separator); });
        std::ranges::move(below, std::back_inserter(*files_));
    }
    return *files_;
}

std::optional<fs::path> AssetSearch::fileNamed(const std::string& name) {
    const auto found = std::ranges::find_if(
        files(), [&](const Path& file) { return equalsIgnoringCase(pathText(file.filename()), name); });
    return found == files().end() ? std::nullopt : std::optional(*found);
}

std::map<fs::path, std::set<std::string>> AssetSearch::foldersHolding(const std::set<std::string>& textures) {
    // By the ends of paths, such as /base/wall, that their files would have.
    std::map<std::string, std::string> wanted;
    for (const std::string& texture : textures) {
        for (const std::string& stem : fileStemsOf(lowerCase(texture.substr(texture.find('/'))))) {
            wanted.emplace(stem, texture);
            wanted.emplace(stem + std::string(kFullbrightMark), texture);
        }
    }
    std::map<Path, std::set<std::string>> folders;
    for (const Path& file : files()) {
        const std::string stem = textureStemOf(file);
        Path folder = file;
        for (std::size_t slash = stem.size(); slash > 0 && (slash = stem.rfind('/', slash - 1)) != std::string::npos;) {
            folder = folder.parent_path();
            const auto found = wanted.find(stem.substr(slash));
            const auto holds = [&](const Path& root) { return isWithin(folder, root); };
            if (found != wanted.end() && std::ranges::any_of(roots_, holds))
                folders[folder].insert(found->second);
        }
    }
    return folders;
}

} // namespace q3kiln
