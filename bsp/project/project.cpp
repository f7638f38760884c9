#include "bsp/project/project.h"

#include "bsp/project/detect_dialect.h"
#include "bsp/project/project_file.h"
#include "bsp/settings/dialects.h"
#include "bsp/settings/entity_keys.h"
#include "core/text.h"
#include "q3kiln/core/files.h"

#include <fmt/core.h>

#include <algorithm>

namespace q3kiln {
namespace {

using Path = std::filesystem::path;

/// Fills in all that the nearest project file says but the dialect, which it returns.
std::optional<Dialect> readProjectFile(const Path& input, Project& project) {
    const std::vector<Path> places = projectFilePlaces(input);
    std::error_code ignored;
    const auto found = std::ranges::find_if(places, [&](const Path& file) { return is_regular_file(file, ignored); });
    if (found == places.end())
        return std::nullopt;
    ProjectFile file = parseProjectFile(readFile(*found, kMaxProjectFileBytes), pathText(*found));
    project.file = *found;
    project.root = found->parent_path();
    project.unitsPerMetre = file.unitsPerMetre;
    project.lightClasses = std::move(file.lightClasses);
    project.scenes = std::move(file.scenes);
    project.flags = std::move(file.flags);
    for (const auto& [name, line] : file.textureFolders) {
        const Path folder = (project.root / pathFromText(name)).lexically_normal();
        if (!is_directory(folder, ignored))
            throw Error(fmt::format("textures names \"{}\", but there is no such folder beside this file", name),
                        {pathText(*found), line});
        project.textureFolders.push_back(folder);
    }
    return file.dialect;
}

std::optional<Verdict> namedDialect(const Map& map, std::optional<Dialect> ofFlag, std::optional<Dialect> ofFile) {
    if (ofFlag)
        return Verdict{*ofFlag, "that was asked for"};
    if (ofFile)
        return Verdict{*ofFile, fmt::format("{} says so", kProjectFileName)};
    const MapEntity& world = map.entities.front();
    const std::string_view name = worldKey("_dialect").text(world.keys);
    if (name.empty())
        return std::nullopt;
    if (const std::optional<Dialect> dialect = dialectNamed(name))
        return Verdict{*dialect, "its key _dialect says so"};
    throw Error(fmt::format("_dialect needs {}, not \"{}\"", dialectNames(), name), map.locate(world.place));
}

/// An engine's own folder comes before the project file's, since the paths in its resources start there.
void findRoot(const Path& input, const EngineProject& engine, Project& project) {
    if (factsOf(project.dialect).isEngine && !engine.root.empty())
        project.root = engine.root;
    if (!project.root.empty() || project.dialect == Dialect::Quake3)
        return;
    if (const std::vector<Path> folders = assetFoldersAround(input); !folders.empty())
        project.root = folders.front();
}

void addKnownGame(const KnownGame& game, Project& project) {
    if (!project.unitsPerMetre)
        project.unitsPerMetre = game.unitsPerMetre;
    const auto isIt = [&](const LightClass& declared) { return equalsIgnoringCase(declared.classname, game.noLight); };
    if (!game.noLight.empty() && std::ranges::none_of(project.lightClasses, isIt))
        project.lightClasses.push_back({.classname = std::string(game.noLight), .kind = "none"});
}

} // namespace

Project findProject(const Map& map, const Path& mapFile, const ProjectChoice& asked, Diagnostics& diagnostics) {
    Project project;
    std::optional<Verdict> verdict =
        namedDialect(map, asked.dialect, asked.readFile ? readProjectFile(mapFile, project) : std::nullopt);
    const bool guesses = !verdict && asked.guess;
    if (!verdict && !guesses)
        verdict = {Dialect::Quake3, "nothing names another dialect"};
    const EngineProject engine =
        guesses || factsOf(verdict->dialect).isEngine ? findEngineProject(mapFile) : EngineProject{};
    if (guesses)
        verdict = detectDialect(map, mapFile, engine);
    project.dialect = verdict->dialect;
    project.reason = verdict->reason;
    findRoot(mapFile, engine, project);

    if (!project.unitsPerMetre)
        project.unitsPerMetre = worldKey("_unitspermetre").given(map.entities.front().keys);
    if (!project.unitsPerMetre && engine.scales.contains(project.dialect))
        project.unitsPerMetre = engine.scales.at(project.dialect);
    if (const KnownGame* game = knownGameOf(map); game != nullptr && game->dialect == project.dialect)
        addKnownGame(*game, project);

    if (project.dialect != Dialect::Quake3 || verdict->contested) {
        const std::string scale =
            project.unitsPerMetre ? fmt::format(" at {:g} units a metre", *project.unitsPerMetre) : "";
        diagnostics.note(fmt::format("read as a map for {}{}, because {}{}", factsOf(project.dialect).title, scale,
                                     project.reason, guesses ? "; --dialect chooses another" : ""),
                         {map.file});
    }
    return project;
}

Project findProject(const Entity& worldspawn, const Path& bspFile, const ProjectChoice& asked) {
    Project project{.dialect = dialectOf(worldspawn), .reason = "the BSP was compiled so"};
    if (asked.readFile)
        readProjectFile(bspFile, project);
    findRoot(bspFile, factsOf(project.dialect).isEngine ? findEngineRoot(bspFile) : EngineProject{}, project);
    if (!project.unitsPerMetre)
        project.unitsPerMetre = worldKey("_unitspermetre").given(worldspawn);
    return project;
}

} // namespace q3kiln
