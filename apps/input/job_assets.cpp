#include "apps/input/job_assets.h"

#include "bsp/settings/dialects.h"
#include "q3kiln/core/files.h"

namespace q3kiln {

AssetOptions assetOptions(const std::vector<std::filesystem::path>& implied, const Job& job) {
    AssetOptions options = job.assets;
    for (const std::filesystem::path& folder : options.folders)
        if (!std::filesystem::exists(folder))
            throw Error("there is no such asset folder", {pathText(folder)});
    options.folders.insert(options.folders.end(), implied.begin(), implied.end());
    options.confineModelImporter = true;
    return options;
}

Assets openAssets(const std::vector<std::filesystem::path>& implied, Job& job) {
    return {assetOptions(implied, job), job.diagnostics};
}

Project projectOf(const LevelInput& input, Job& job) {
    const std::vector<Entity>& entities = input.level.entities;
    Project project = findProject(entities.empty() ? Entity{} : entities.front(), input.file, job.project);
    job.report.dialect = factsOf(project.dialect).name;
    return project;
}

Assets openAssets(LevelInput& input, OldLight light, Job& job) {
    if (input.level.format == BspFormat::Rbsp)
        job.assets.scriptFolder = "shaders";
    Assets assets = openAssets(input.assetFolders, job);
    restoreGeneratedShaders(input, assets, light, job.diagnostics);
    return assets;
}

} // namespace q3kiln
