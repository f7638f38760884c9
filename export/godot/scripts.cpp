#include "export/godot/scripts.h"

#include "bsp/project/folders.h"
#include "export/godot/text_resource.h"
#include "q3kiln/core/files.h"

#include <algorithm>
#include <iomanip>
#include <sstream>

namespace q3kiln::godot {
namespace {

using Path = std::filesystem::path;

/// The word after the first `keyword` of a script that is in no comment, without its quotes.
std::string wordAfter(std::string_view keyword, const Path& script) {
    constexpr std::size_t kHeadingBytes = 8192;
    std::istringstream lines(startOfFile(script, kHeadingBytes));
    for (std::string line; std::getline(lines, line);) {
        std::istringstream words(line.substr(0, line.find('#')));
        for (std::string word, next; words >> word;)
            if (word == keyword && words >> std::quoted(next))
                return next;
    }
    return {};
}

/// Its class, or the path of the scene that it inherits.
std::string rootOf(const Path& scene) {
    constexpr std::size_t kMostBytes = 16 << 20;
    const std::vector<Section> sections = readSections(startOfFile(scene, kMostBytes));
    for (const Section& section : sections)
        if (section.kind == "node")
            return section.field("type").empty() ? otherPathsOf(sections)[section.field("instance")]
                                                 : section.field("type");
    return {};
}

} // namespace

Path fileOf(const std::string& resourcePath, const Path& root) {
    return resourcePath.starts_with(kResourceRoot) ? root / pathFromText(resourcePath.substr(kResourceRoot.size()))
                                                   : Path();
}

std::string resourcePathOf(const Path& inside) {
    std::string path = pathText(inside);
    std::ranges::replace(path, '\\', '/');
    return path.insert(0, kResourceRoot);
}

std::string Scripts::pathOf(const std::string& name) {
    if (name.empty() || name.starts_with(kResourceRoot))
        return name;
    if (!paths_) {
        paths_.emplace();
        for (const Path& file : filesBelow(root_, {".gd"}))
            paths_->emplace(wordAfter("class_name", file), resourcePathOf(file.lexically_relative(root_)));
    }
    return paths_->contains(name) ? paths_->at(name) : "";
}

std::string Scripts::nativeClassOf(std::string name) {
    constexpr int kMostAncestors = 32;
    for (int ancestor = 0; ancestor < kMostAncestors; ++ancestor) {
        const std::string path = pathOf(name);
        if (path.empty())
            return name;
        const Path file = fileOf(path, root_);
        name = path.ends_with(".gd") ? wordAfter("extends", file) : path.ends_with(".tscn") ? rootOf(file) : "";
        if (name.find('.') != name.npos && !name.starts_with(kResourceRoot))
            name =
                resourcePathOf((file.parent_path() / pathFromText(name)).lexically_normal().lexically_relative(root_));
    }
    return {};
}

} // namespace q3kiln::godot
