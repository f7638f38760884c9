#include "apps/input/job_assets.h"

#include "bsp/assets/shader_variants.h"
#include "bsp/project/project_assets.h"
#include "bsp/settings/dialects.h"
#include "q3kiln/core/files.h"

namespace q3kiln {
namespace {

Entity worldspawnOf(const Level& level) {
    return level.entities.empty() ? Entity{} : level.entities.front();
}

} // namespace

AssetOptions assetOptions(const std::vector<std::filesystem::path>& implied, const Job& job) {
    AssetOptions options = job.assets;
    for (const std::filesystem::path& folder : options.folders)
        if (!std::filesystem::exists(folder))
            throw Error("there is no such asset folder", {pathText(folder)});
    if (job.project.searchAround)
        options.folders.insert(options.folders.end(), implied.begin(), implied.end());
    options.confineModelImporter = true;
    return options;
}

Project projectOf(const LevelInput& input, Job& job) {
    Project project = findProject(worldspawnOf(input.level), input.file, job.project);
    job.report.dialect = factsOf(project.dialect).name;
    return project;
}

AssetOptions assetOptions(const LevelInput& input, Job& job) {
    if (input.level.format == BspFormat::Rbsp)
        job.assets.scriptFolder = "shaders";
    std::vector<std::string> textures;
    textures.reserve(input.level.shaders.size());
    for (const auto& shader : input.level.shaders)
        textures.emplace_back(withoutTraits(shader.name));
    return withProjectAssets(assetOptions(input.assetFolders, job), projectOf(input, job), input.file,
                             worldspawnOf(input.level), job.diagnostics, textures);
}

Assets openAssets(const LevelInput& input, Job& job) {
    return {assetOptions(input, job), job.diagnostics};
}

Assets openAssets(LevelInput& input, OldLight light, Job& job) {
    Assets assets = openAssets(input, job);
    restoreGeneratedShaders(input, assets, light, job.diagnostics);
    return assets;
}

} // namespace q3kiln
