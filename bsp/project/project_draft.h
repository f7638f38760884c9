#pragma once

#include "bsp/project/project.h"

#include <map>
#include <set>

namespace q3kiln {

/// A first project file, made from what a project's maps show.
class ProjectDraft {
public:
    /// `map` is as it was written, and `textureFolders` are those that were found for it.
    void add(const Map& map, const Project& project, const std::vector<std::filesystem::path>& textureFolders);

    /// For a file in `folder`, which is absolute. It states only what all the maps agree on, and has the rest as
    /// comments, so that it changes no result until it is edited.
    std::string text(const std::filesystem::path& folder, std::optional<Dialect> asked) const;

private:
    struct SeenClass {
        int count = 0;
        std::set<std::string> keys;
    };
    std::string dialectText(std::optional<Dialect> asked) const;
    std::string lightsText() const;

    std::map<Dialect, std::vector<std::string>> reasons_; ///< one for each map
    std::set<double> scales_;
    std::set<std::filesystem::path> textureFolders_;
    std::map<std::string, SeenClass> lights_;
};

} // namespace q3kiln
