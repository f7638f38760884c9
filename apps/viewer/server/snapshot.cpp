#include "apps/viewer/server/snapshot.h"

#include "apps/input/job_assets.h"
#include "apps/job/level_summary.h"
#include "apps/output/light_files.h"
#include "apps/settings/project_defaults.h"
#include "core/text.h"
#include "q3kiln/core/files.h"

namespace q3kiln {
namespace {

using Path = std::filesystem::path;

struct ShownLevel {
    Level level;
    std::string name;
    std::vector<DVec3> leakPath;
    std::optional<Map> map;
    std::optional<Lighting> lighting;
};

Path leakFileOf(Path bsp) {
    return bsp.replace_extension(".lin");
}

std::vector<DVec3> readLeakPath(const LevelInput& input) {
    std::vector<DVec3> path;
    if (input.packed || !std::filesystem::is_regular_file(leakFileOf(input.file)))
        return path;
    const std::vector<double> numbers = leadingNumbers(readFile(leakFileOf(input.file)));
    for (std::size_t i = 0; i + 2 < numbers.size(); i += 3)
        path.emplace_back(numbers[i], numbers[i + 1], numbers[i + 2]);
    return path;
}

Snapshot snapshotOf(ShownLevel shown, const Assets& assets, ExportOptions options, Job& job,
                    ExportMemory* memory = nullptr) {
    job.report.level = levelFacts(shown.level, shown.name);
    job.report.counts = levelCounts(shown.level);
    options.metresPerUnit = 1;
    std::vector<OutputFile> files = exportLevel(shown.level, shown.name, "level.glb", assets, options, job.diagnostics,
                                                shown.lighting ? &*shown.lighting : nullptr, memory);
    return {std::move(files.front().bytes), std::move(shown.leakPath),
            Picker(std::move(shown.level), std::move(shown.map), assets, options.patchError)};
}

} // namespace

SnapshotMaker::SnapshotMaker(ViewRequest request) : request_(std::move(request)) {
    if (!hasExtension(request_.input, ".map"))
        return;
    live_.emplace(request_.input, request_.compile.dialect, [this](const Project& project, const Job& job) {
        const ViewRequest full = withDefaults(request_, project, job);
        look_ = full.exporting;
        // The page draws everything, so there is no vis.
        return LiveMap::Settings{full.compile, std::nullopt,
                                 withPageLayout(paddedForOtherEngines(full.light), {}, full.compile.format, true)};
    });
}

Snapshot SnapshotMaker::make(Job& job) {
    if (live_) {
        const EditedMap& edited = live_->compile(job);
        Baked baked = live_->light(job);
        return snapshotOf({std::move(baked.level), nameOfInput(request_.input), edited.compiled().leakPath,
                           edited.map(), std::move(baked.lighting)},
                          live_->assets(), look_, job, &live_->exportMemory());
    }
    watched_.takeChange(assetFolders_);
    LevelInput input = readLevel(request_.input, job.diagnostics);
    const AssetOptions options = assetOptions(input, job);
    assetFolders_ = options.folders;
    watched_.forget(assetFolders_);
    const std::shared_ptr<const Assets> assets =
        watched_.open(options, [&job](const Message& message) { sayAgain(message, job.diagnostics); });
    restoreGeneratedShaders(input, *assets, OldLight::Loaded, job.diagnostics);
    look_ = withDefaults(request_, projectOf(input, job), job).exporting;
    return snapshotOf({std::move(input.level), input.name, readLeakPath(input)}, *assets, look_, job);
}

std::vector<Path> snapshotSources(const ViewRequest& request) {
    if (namesPack(request.input) || hasExtension(request.input, ".map"))
        return {fileOnDisk(request.input)};
    return {request.input, leakFileOf(request.input)};
}

} // namespace q3kiln
