#include "bsp/assets/file_system.h"
#include "bsp/assets/quake_archives.h"
#include "bsp/games/games.h"
#include "core/parallel.h"
#include "core/text.h"
#include "q3kiln/core/files.h"

#include <algorithm>
#include <map>
#include <ranges>

namespace q3kiln {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kTextures = "textures/";

/// A folder's files as if it were called textures/.
class TextureFolder final : public FileSource {
public:
    explicit TextureFolder(std::unique_ptr<FileSource> folder) : folder_(std::move(folder)) {}

    std::optional<std::string> find(const std::string& name) const override {
        const auto spelling = name.starts_with(kTextures) ? folder_->find(inner(name)) : std::nullopt;
        return spelling ? std::optional(std::string(kTextures) + *spelling) : std::nullopt;
    }

    std::vector<std::string> list(const std::string& folder) const override {
        if (!(folder + '/').starts_with(kTextures))
            return {};
        std::vector<std::string> names = folder_->list(inner(folder));
        for (std::string& name : names)
            name.insert(0, kTextures);
        return names;
    }

    std::string read(const std::string& name, std::size_t maxBytes) const override {
        return folder_->read(inner(name), maxBytes);
    }

    const fs::path& path() const override { return folder_->path(); }
    std::string where(const std::string& spelling) const override { return folder_->where(inner(spelling)); }

private:
    static std::string inner(const std::string& name) { return name.substr(std::min(name.size(), kTextures.size())); }

    std::unique_ptr<FileSource> folder_;
};

std::unique_ptr<FileSource> openSource(const fs::path& path, bool isWad) {
    std::error_code ignored;
    const std::string extension = lowerCase(pathText(path.extension()));
    if (fs::is_directory(path, ignored))
        return openFolder(path);
    if (isWad || extension == ".wad")
        return openWad(archiveBytesOf(path));
    if (!fs::is_regular_file(path, ignored))
        throw Error("there is no such folder or pk3, so no assets come from it", {pathText(path)});
    return extension == ".pak" ? openPak(archiveBytesOf(path)) : openPack(path);
}

} // namespace

bool namesZippedPack(std::string_view name) {
    return matchesPattern(name, "*.pk3") || matchesPattern(name, "*.dpk");
}

bool namesAnyPack(std::string_view name) {
    return namesZippedPack(name) || matchesPattern(name, "*.pk3dir") || matchesPattern(name, "*.dpkdir");
}

std::vector<fs::path> sourcesOf(const fs::path& root, const AssetOptions& options) {
    const auto isForbidden = [&](const fs::path& path) {
        const std::string name = pathText((path.has_filename() ? path : path.parent_path()).filename());
        return std::ranges::any_of(options.forbidden,
                                   [&](const std::string& pattern) { return matchesPattern(name, pattern); });
    };
    if (isForbidden(root))
        return {};
    const bool inLowerCase = options.dialect != Dialect::Quake3 || gameOf(options).engine.ordersPacksInLowerCase;
    std::multimap<std::string, fs::path, std::greater<>> packs;
    std::error_code failed;
    for (fs::directory_iterator it(root, failed), end; !failed && it != end; it.increment(failed)) {
        const std::string name = lowerCase(pathText(it->path().filename()));
        const bool isPak = name.ends_with(".pak") && options.dialect != Dialect::Quake3;
        if ((namesAnyPack(name) || isPak) && !name.starts_with("._") && !isForbidden(it->path()))
            packs.emplace(inLowerCase ? name : upperCase(name), it->path());
    }
    std::vector<fs::path> sources{root};
    for (const auto& pack : packs)
        sources.push_back(pack.second);
    return sources;
}

FileSources openSources(const AssetOptions& options, Diagnostics& diagnostics, const SourceWrapper& wrap) {
    enum class Role { Game, Textures, Wad };
    struct Opening {
        std::size_t root;
        Role role;
        fs::path path;
        std::unique_ptr<FileSource> source;
        std::string failure;
    };
    std::vector<Opening> openings;
    std::size_t roots = 0;
    for (; roots < options.folders.size(); ++roots)
        for (fs::path& path : sourcesOf(options.folders[roots], options))
            openings.push_back({roots, Role::Game, std::move(path)});
    for (const fs::path& folder : options.textureFolders)
        openings.push_back({roots++, Role::Textures, folder});
    for (const fs::path& wad : std::views::reverse(options.wads))
        openings.push_back({roots++, Role::Wad, wad});
    parallelFor(openings.size(), [&](std::size_t i) {
        try {
            openings[i].source = openSource(openings[i].path, openings[i].role == Role::Wad);
        } catch (const Error& error) {
            openings[i].failure = error.what();
        }
    });

    FileSources sources(roots);
    for (auto& [root, role, path, source, failure] : openings) {
        if (!source) {
            diagnostics.warn(failure);
            continue;
        }
        if (wrap)
            source = wrap(std::move(source));
        if (role == Role::Textures)
            source = std::make_unique<TextureFolder>(std::move(source));
        sources[root].push_back(std::move(source));
    }
    return sources;
}

} // namespace q3kiln
