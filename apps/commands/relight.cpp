#include "apps/commands/relight.h"

#include "apps/input/map_input.h"
#include "apps/job/level_summary.h"
#include "bsp/file/surface_file.h"
#include "q3kiln/core/files.h"

#include <fmt/core.h>

#include <algorithm>

namespace q3kiln {
namespace {

using Path = std::filesystem::path;

/// Other compilers strip the lights from a BSP. Returns them from the map beside it, or refuses a run that would
/// replace the level's only copy of their light.
std::vector<Entity> strippedLights(const LevelInput& input, const Path& map, bool mayOverwrite, Job& job) {
    const Level& level = input.level;
    if (std::ranges::any_of(level.entities, &Entity::isLight))
        return {};
    if (!input.packed && std::filesystem::is_regular_file(map)) {
        std::vector<Entity> lights;
        for (MapEntity& entity : readMap(map, job.diagnostics).entities)
            if (entity.keys.isLight())
                lights.push_back(std::move(entity.keys));
        job.diagnostics.note(fmt::format("the BSP has no light entities; using the {} in this map", lights.size()),
                             {pathText(map)});
        return lights;
    }
    const std::string problem = "the BSP has no light entities, and its map is not beside it";
    if (isLit(level) && !mayOverwrite)
        throw Error(problem + ", so lighting it in place could darken it for good; write to another file with -o, or "
                              "add --force",
                    {job.report.input});
    job.diagnostics.warn(problem + "; only skies, glowing surfaces and ambient light it", {job.report.input});
    return {};
}

/// Whether its surfaces hold the settings of a .srf. Lighting splits surfaces, so the file itself fits only once.
bool hasSurfaceSettings(const Level& level) {
    return std::ranges::any_of(level.surfaces, [](const Surface& surface) { return surface.place.entity >= 0; });
}

void readSurfaceFile(LevelInput& input, const Path& file, const Assets& assets, LightOptions& options,
                     Diagnostics& diagnostics) {
    if (input.packed || !std::filesystem::is_regular_file(file))
        return;
    const SurfaceFile settings = parseSurfaceFile(readFile(file), pathText(file));
    if (hasSurfaceSettings(input.level) || applySurfaceFile(settings, assets, input.level)) {
        options.sampleSize = options.sampleSize.value_or(settings.defaults.sampleSize);
        diagnostics.note("using the sample sizes and shadow groups in this file", {pathText(file)});
    } else {
        diagnostics.warn("this file describes other surfaces than the BSP has, so its sample sizes and shadow groups "
                         "are not used; compile the map again",
                         {pathText(file)});
    }
}

/// With a source, a level's bake settings are taken at their word, those of its brush entities too.
LevelSource sourceOf(const Level& level) {
    LevelSource source{.entityPlaces = std::vector<MapPlace>(level.entities.size())};
    for (const Entity& entity : level.entities)
        if (entity.isLight())
            source.lights.push_back({entity});
    return source;
}

} // namespace

Baked relight(LevelInput input, const SideFiles& files, const Assets& assets, LightOptions options, bool mayDarken,
              Job& job) {
    Level& level = input.level;
    if (level.source)
        return job.runner->light(std::move(level), assets, options, job);

    const std::size_t ownEntities = level.entities.size();
    for (Entity& light : strippedLights(input, files.map, mayDarken, job))
        level.entities.push_back(std::move(light));
    readSurfaceFile(input, files.surfaces, assets, options, job.diagnostics);
    if (hasSurfaceSettings(level))
        level.source = sourceOf(level);
    Baked baked = job.runner->light(std::move(level), assets, options, job);
    // The BSP keeps none of the borrowed lights, so that the next run sees what the map has by then.
    baked.level.source.reset();
    baked.level.entities.resize(ownEntities);
    return baked;
}

} // namespace q3kiln
