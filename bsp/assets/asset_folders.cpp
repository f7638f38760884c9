#include "bsp/assets/file_system.h"
#include "core/text.h"
#include "q3kiln/bsp/assets/assets.h"
#include "q3kiln/core/files.h"

#include <algorithm>

namespace q3kiln {
namespace {

namespace fs = std::filesystem;

/// How many folders above the map are tried.
constexpr int kMaxClimb = 6;

std::string leafOf(const fs::path& path) {
    return lowerCase(pathText(path.filename()));
}

/// What is directly inside `folder` and matches one of the patterns, in their order.
std::vector<fs::path> childrenLike(const fs::path& folder, std::initializer_list<std::string_view> patterns) {
    std::vector<fs::path> children;
    std::error_code failed;
    for (fs::directory_iterator it(folder, failed), end; !failed && it != end; it.increment(failed))
        children.push_back(it->path());
    std::vector<fs::path> matches;
    for (const std::string_view pattern : patterns)
        for (const fs::path& child : children)
            if (matchesPattern(leafOf(child), pattern))
                matches.push_back(child);
    return matches;
}

bool holdsAssets(const fs::path& folder) {
    const auto scripts = childrenLike(folder, {"scripts"});
    return !childrenLike(folder, {"textures", "*.pk3", "*.pk3dir", "*.dpk", "*.dpkdir"}).empty() ||
           (!scripts.empty() && !childrenLike(scripts.front(), {"*.shader"}).empty());
}

} // namespace

std::vector<fs::path> assetFoldersAround(const fs::path& file) {
    std::error_code ignored;
    std::vector<fs::path> folders;
    const auto add = [&](const fs::path& folder) {
        if (std::find(folders.begin(), folders.end(), folder) == folders.end())
            folders.push_back(folder);
    };
    const fs::path whole = fs::absolute(file, ignored).lexically_normal();
    if (namesZippedPack(leafOf(whole)))
        add(whole);

    // The climb ends at the folder that holds maps/, if that has assets, or else at the first one that has any.
    fs::path folder = whole.parent_path();
    std::vector<fs::path> chain;
    for (; chain.size() <= kMaxClimb && folder.has_relative_path(); folder = folder.parent_path())
        chain.push_back(folder);
    const auto maps = std::find_if(chain.begin(), chain.end(), [](const fs::path& p) { return leafOf(p) == "maps"; });
    const auto aboveMaps = maps == chain.end() ? chain.begin() : maps + 1;
    for (auto it = chain.begin(); it != chain.end(); ++it) {
        const bool isGame = maps != chain.end() && it == aboveMaps;
        if (isGame || holdsAssets(*it))
            add(*it);
        if (it < aboveMaps || namesAnyPack(leafOf(*it)) || (!isGame && !holdsAssets(*it)))
            continue;
        // A mod lies beside the game that it builds on.
        const auto bases = childrenLike(it->parent_path(), {"baseq3", "baseoa"});
        if (!bases.empty() && std::find(bases.begin(), bases.end(), *it) == bases.end())
            add(bases.front());
        if (holdsAssets(folders.back()))
            break;
    }
    return folders;
}

} // namespace q3kiln
