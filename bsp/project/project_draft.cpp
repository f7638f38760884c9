#include "bsp/project/project_draft.h"

#include "bsp/project/map_traits.h"
#include "bsp/project/project_file.h"
#include "bsp/settings/dialects.h"
#include "core/text.h"
#include "q3kiln/core/files.h"

#include <fmt/core.h>

#include <algorithm>

namespace q3kiln {
namespace {

// These keep the file within its own limits, whatever the maps hold.
constexpr std::size_t kMostClasses = 32;
constexpr std::size_t kLongestName = 48;

/// For each entry of a class, the keys that are likely to be the one that it should name.
constexpr std::pair<std::string_view, std::string_view> kLikelyKeys[] = {
    {"strength-key", "light _light *energy *intensity illuminance brightness strength power"},
    {"colour-key", "*color *colour"},
    {"range-key", "*range radius distance"},
    {"angle-key", "spot_angle outer_angle *cone"},
};

bool isShortName(std::string_view name) {
    return name.size() <= kLongestName && std::ranges::count(name, '.') < 3;
}

bool mayBeLight(const MapEntity& entity) {
    const std::string_view name = entity.keys.classname();
    return entity.brushes.empty() && entity.patches.empty() && isShortName(name) &&
           matchesAny(name, "*light* *lamp* *torch* *lantern* *candle* sun sun_* *_sun") &&
           !matchesAny(name, "*lightning* *flight* ambient_*");
}

std::string_view likelyKind(std::string_view name) {
    if (matchesAny(name, "*directional* *environment* sun sun_* *_sun"))
        return "sun";
    return matchesAny(name, "*spot*") ? "spot" : "point";
}

} // namespace

void ProjectDraft::add(const Map& map, const Project& project,
                       const std::vector<std::filesystem::path>& textureFolders) {
    reasons_[project.dialect].push_back(project.reason);
    scales_.insert(project.unitsPerMetre.value_or(factsOf(project.dialect).unitsPerMetre));
    textureFolders_.insert(textureFolders.begin(), textureFolders.end());
    for (const MapEntity& entity : map.entities) {
        const std::string name = lowerCase(entity.keys.classname());
        // Quake's compilers know what any class that starts with "light" means.
        if (!mayBeLight(entity) || (!factsOf(project.dialect).isEngine && entity.keys.isLight()) ||
            (lights_.size() == kMostClasses && !lights_.contains(name)))
            continue;
        SeenClass& seen = lights_[name];
        ++seen.count;
        for (const auto& [key, value] : entity.keys.pairs)
            if (!value.empty() && isShortName(key))
                seen.keys.insert(key);
    }
}

std::string ProjectDraft::dialectText(std::optional<Dialect> asked) const {
    std::string text = fmt::format("# What the maps were made for: {}.\n", dialectNames());
    if (reasons_.empty())
        text += fmt::format("{}dialect = \"{}\"\n", asked ? "" : "# ", factsOf(asked.value_or(Dialect::Quake3)).name);
    if (reasons_.size() > 1)
        text += "# They differ, so each is left to be recognised by itself.\n";
    for (const auto& [dialect, reasons] : reasons_)
        text +=
            fmt::format("{}dialect = \"{}\" # {} {}, because {}\n", reasons_.size() > 1 ? "# " : "",
                        factsOf(dialect).name, reasons.size(), reasons.size() == 1 ? "map" : "maps", reasons.front());
    return text;
}

std::string ProjectDraft::lightsText() const {
    std::string text =
        "# A class of your own can be a light of the kind point, spot or sun, or \"none\" if it only seems one.\n"
        "# Name its keys with strength-key, colour-key, range-key and angle-key. Where it has none, give\n"
        "# strength = 300 or colour = [1, 0.8, 0.5]. scale = 2 doubles its strength.\n";
    for (const auto& [name, seen] : lights_) {
        text += fmt::format("\n# [lights.{}] # {} in the maps\n# kind = \"{}\"\n", quotedForProjectFile(name),
                            seen.count, likelyKind(name));
        for (const auto& likely : kLikelyKeys) {
            const auto key =
                std::ranges::find_if(seen.keys, [&](const std::string& one) { return matchesAny(one, likely.second); });
            if (key != seen.keys.end())
                text += fmt::format("# {} = {}\n", likely.first, quotedForProjectFile(*key));
        }
    }
    return lights_.empty() ? text + "\n# [lights.torch]\n# kind = \"point\"\n# strength-key = \"power\"\n" : text;
}

std::string ProjectDraft::text(const std::filesystem::path& folder, std::optional<Dialect> asked) const {
    std::string textures;
    for (const std::filesystem::path& found : textureFolders_) {
        const std::filesystem::path inside = found.lexically_relative(folder);
        std::string name = pathText(inside);
        std::ranges::replace(name, '\\', '/');
        if (!inside.empty() && *inside.begin() != "..")
            textures += (textures.empty() ? "" : ", ") + quotedForProjectFile(name);
    }
    const bool statesScale = scales_.size() == 1 && reasons_.size() == 1 &&
                             *scales_.begin() != factsOf(reasons_.begin()->first).unitsPerMetre;
    return fmt::format("# q3kiln reads this for every map in this folder and below it.\nversion = {}\n\n{}\n"
                       "# The scale of the game's importer. Lights' ranges and the export follow it.\n"
                       "{}units-per-metre = {:g}\n\n"
                       "# Folders that the faces' textures are named from.\n{}textures = [{}]\n\n"
                       "# Defaults for the flags of build and render. The command line has the last word.\n"
                       "[flags]\n# quality = \"final\"\n# collision = true\n\n{}",
                       kProjectFileVersion, dialectText(asked), statesScale ? "" : "# ",
                       scales_.empty() ? 32 : *scales_.begin(), textures.empty() ? "# " : "",
                       textures.empty() ? "\"textures\"" : textures, lightsText());
}

} // namespace q3kiln
