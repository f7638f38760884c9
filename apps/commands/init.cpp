#include "apps/commands/commands.h"

#include "apps/input/map_input.h"
#include "apps/output/outputs.h"
#include "bsp/project/folders.h"
#include "bsp/project/project_draft.h"
#include "bsp/project/project_file.h"

#include <fmt/core.h>

namespace q3kiln {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostMaps = 64;

/// The maps of an addon are its examples, and say nothing of the project.
std::vector<fs::path> mapsIn(const fs::path& folder) {
    std::vector<fs::path> maps = filesBelow(folder, {".map"});
    std::erase_if(maps, [&](const fs::path& map) {
        const fs::path inside = map.lexically_relative(folder);
        return std::find(inside.begin(), inside.end(), "addons") != inside.end();
    });
    maps.resize(std::min(maps.size(), kMostMaps));
    return maps;
}

/// What is said of a map on the way is for a build to say.
Project addMap(const fs::path& file, const InitRequest& request, const Job& job, ProjectDraft& draft) {
    Job silent{.assets = job.assets, .project = {.readFile = false}};
    const MapInput input = readMapInput(file, request.dialect, silent);
    draft.add(input.map, input.project, assetOptions(input, silent).textureFolders);
    return input.project;
}

} // namespace

void runCommand(const InitRequest& request, Job& job) {
    fs::path folder = request.place.empty() ? "." : request.place;
    beginCommand(job, "init", folder);
    ProjectDraft draft;
    if (fs::is_directory(folder)) {
        for (const fs::path& map : mapsIn(folder)) {
            try {
                addMap(map, request, job, draft);
            } catch (const Error& error) {
                job.diagnostics.warn("left out: " + error.text(), error.where());
            }
        }
    } else {
        const fs::path root = addMap(request.place, request, job, draft).root;
        folder = root.empty() ? request.place.parent_path() : root;
    }
    endStage(job, "read");

    const fs::path file = (folder / kProjectFileName).lexically_normal();
    if (!request.force && fs::exists(fs::symlink_status(file)))
        throw Error("there is a project file already; edit it, or replace it with --force", {pathText(file)});
    writeOne("config", {file, draft.text(fs::absolute(file).parent_path(), request.dialect)}, job);
    endStage(job, "write");
}

} // namespace q3kiln
