#include "q3kiln/apps/view/snapshot.h"

#include "q3kiln/apps/job_assets.h"
#include "q3kiln/apps/level_summary.h"
#include "q3kiln/apps/light_files.h"
#include "q3kiln/core/files.h"
#include "q3kiln/core/text.h"
#include "q3kiln/light/light.h"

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

/// The page draws everything, so there is no vis.
ShownLevel buildInMemory(const ViewRequest& request, const Assets& assets, Diagnostics& diagnostics) {
    Map map = parseMap(readFile(request.input), pathText(request.input), diagnostics);
    Compiled compiled = compileMap(map, assets, request.compile.options, diagnostics);
    compiled.level.format = request.compile.format;
    const LightOptions light = withPageLayout(request.light, {}, request.compile.format);
    Baked baked = bakeLight(std::move(compiled.level), assets, light, diagnostics);
    return {std::move(baked.level), pathText(request.input.stem()), std::move(compiled.leakPath), std::move(map),
            std::move(baked.lighting)};
}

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

Snapshot snapshotOf(ShownLevel shown, const Assets& assets, ExportOptions options, Job& job) {
    job.report.level = levelFacts(shown.level, shown.name);
    job.report.counts = levelCounts(shown.level);
    options.metresPerUnit = 1;
    std::vector<OutputFile> files = exportLevel(shown.level, shown.name, "level.glb", assets, options, job.diagnostics,
                                                shown.lighting ? &*shown.lighting : nullptr);
    return {std::move(files.front().bytes), std::move(shown.leakPath),
            Picker(std::move(shown.level), std::move(shown.map), assets, options.patchError)};
}

} // namespace

Snapshot makeSnapshot(const ViewRequest& request, Job& job) {
    if (hasExtension(request.input, ".map")) {
        const Assets assets = openAssets(assetFoldersAround(request.input), job);
        return snapshotOf(buildInMemory(request, assets, job.diagnostics), assets, request.exporting, job);
    }
    LevelInput input = readLevel(request.input, job.diagnostics);
    const Assets assets = openAssets(input, OldLight::Loaded, job);
    return snapshotOf({std::move(input.level), input.name, readLeakPath(input)}, assets, request.exporting, job);
}

std::vector<Path> snapshotSources(const ViewRequest& request) {
    if (namesPack(request.input) || hasExtension(request.input, ".map"))
        return {fileOnDisk(request.input)};
    return {request.input, leakFileOf(request.input)};
}

} // namespace q3kiln
