#pragma once

#include "bsp/project/project.h"

#include <map>

namespace q3kiln {

/// Looks for what a map names by paths from someone else's machine, in which case may not have mattered.
class AssetSearch {
public:
    using Path = std::filesystem::path;

    /// `gameFolders` are searched like the project's own.
    AssetSearch(const Path& mapOrBsp, const Project& project, const std::vector<Path>& gameFolders);

    /// The file or folder that `written` leads to from the map's folder, from a game folder or from a folder above the
    /// map; or else the longest end of `written` that leads to one from there.
    std::optional<Path> nearby(const std::string& written) const;
    /// The same for the whole of `written` only.
    std::optional<Path> exactly(const std::string& written) const;
    /// A file of that name anywhere in the project, the one in the nearest folder to its top.
    std::optional<Path> fileNamed(const std::string& name);
    /// For each folder of the project, which of `textures` it would hold if it were textures/.
    std::map<Path, std::set<std::string>> foldersHolding(const std::set<std::string>& textures);

private:
    /// Lists the project when first called.
    const std::vector<Path>& files();

    std::vector<Path> starts_; ///< of relative paths
    std::vector<Path> roots_;  ///< of the project
    std::optional<std::vector<Path>> files_;
};

/// Where `relative` leads from `folder` if case is ignored, if that exists.
std::optional<std::filesystem::path> pathBelow(std::filesystem::path folder, const std::filesystem::path& relative);

} // namespace q3kiln
