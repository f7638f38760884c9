#include "apps/commands/commands.h"

#include "apps/commands/cost_stages.h"
#include "apps/commands/relight.h"
#include "apps/commands/stages.h"
#include "apps/input/job_assets.h"
#include "apps/job/usage_error.h"
#include "apps/output/light_files.h"
#include "apps/output/output_paths.h"
#include "apps/settings/project_defaults.h"
#include "bsp/file/bot_file.h"
#include "bsp/level/stage_record.h"

namespace q3kiln {
namespace {

using Path = std::filesystem::path;

} // namespace

void runCommand(const VisRequest& request, Job& job) {
    beginCommand(job, "vis", request.bsp);
    LevelInput input = readLevel(request.bsp, job.diagnostics);
    const Path bsp = rewrittenPath(input, request.output);
    const Assets assets = openAssets(input, job);
    endStage(job, "read");

    visStage(input.level, assets, request.vis, job);
    recordStage(input.level.entities[0], job.stageWords);
    describe(input.level, input.name, job);
    writeOne("bsp", {bsp, encodeBsp(input.level, input.pagePlace)}, job);
    if (request.removePortalFile)
        removeIfPresent(sideFilesOf(bsp, request.sideFiles).portals);
    endStage(job, "write");
}

void runCommand(const LightRequest& asked, Job& job) {
    beginCommand(job, "light", asked.bsp);
    LevelInput input = readLevel(asked.bsp, job.diagnostics);
    const LightRequest request = withDefaults(asked, projectOf(input, job), job);
    const Path bsp = rewrittenPath(input, request.output);
    const bool inPlace = std::filesystem::exists(bsp) && std::filesystem::equivalent(bsp, input.file);
    const bool showsErrors = request.light.debug == DebugLight::Errors;
    const Assets assets = openAssets(input, showsErrors ? OldLight::Loaded : OldLight::Ignored, job);
    const SideFiles sideFiles = sideFilesOf(input.file, request.sideFiles);
    const std::string name = input.name;
    endStage(job, "read");

    input.level.format = request.format.value_or(input.level.format);
    LightmapStorage storage = request.storage;
    const LightOptions light = withPageLayout(timedFor(request.costs, request.light), storage, input.level.format);
    const bool mayOverwrite = request.force || !inPlace;
    Baked baked = showsErrors && !input.level.lightmaps.empty()
                      ? paintOldCharts(std::move(input), mayOverwrite, storage, job)
                      : relight(std::move(input), sideFiles, assets, light, mayOverwrite, job);
    endStage(job, "light");
    describe(baked, name, job);
    Outputs outputs;
    addCostReport(baked, name, request.costs, outputs, job);
    addLitLevel(std::move(baked.level), bsp, light, storage, assets, outputs, job);
    outputs.write(job);
    endStage(job, "write");
}

void runCommand(const ExportRequest& asked, Job& job) {
    beginCommand(job, "export", asked.bsp);
    checkUsage(asked.exporting, hasExtension(asked.output, ".glb"));
    LevelInput input = readLevel(asked.bsp, job.diagnostics);
    const ExportRequest request = withDefaults(asked, projectOf(input, job), job);
    checkUsage(request.exporting, hasExtension(request.output, ".glb"));
    const Path gltf = outputPath(request.output, input.file.parent_path(), input.name, {".gltf", ".glb"});
    const Assets assets = openAssets(input, OldLight::Loaded, job);
    describe(input.level, input.name, job);
    endStage(job, "read");

    Outputs outputs;
    exportStage(input.level, input.name, gltf, assets, request.exporting, outputs, job);
    outputs.write(job);
    endStage(job, "write");
}

void runCommand(const RenderRequest& asked, Job& job) {
    beginCommand(job, "render", asked.bsp);
    LevelInput input = readLevel(asked.bsp, job.diagnostics);
    const RenderRequest request = withDefaults(asked, projectOf(input, job), job);
    const Path png = outputPath(request.output, input.file.parent_path(), input.name, {".png"});
    const Assets assets = openAssets(input, OldLight::Loaded, job);
    describe(input.level, input.name, job);
    endStage(job, "read");

    const Image picture = renderLevel(input.level, assets, request.render);
    endStage(job, "render");
    writeOne("picture", {png, encodePng(picture)}, job);
    endStage(job, "write");
}

void runCommand(const InfoRequest& asked, Job& job) {
    beginCommand(job, "info", asked.bsp);
    LevelInput input = readLevel(asked.bsp, job.diagnostics);
    const InfoRequest request = withDefaults(asked, projectOf(input, job), job);
    describe(input.level, input.name, job);
    findCosts(std::move(input), request, job);
}

void runCommand(const LightmapsRequest& request, Job& job) {
    beginCommand(job, "lightmaps", request.bsp);
    LevelInput input = readLevel(request.bsp, job.diagnostics);
    if (input.packed && request.importing)
        throw UsageError("a BSP inside a pk3 cannot be changed; unpack it first");
    if (input.level.lightmaps.empty() || input.pagePlace == PagePlace::Files)
        throw Error("the BSP holds no lightmaps: it is not lit, or they are images in a folder beside it",
                    {job.report.input});
    describe(input.level, input.name, job);
    endStage(job, "read");

    Outputs outputs;
    if (request.importing) {
        readPageCopies(input.level, input.file);
        outputs.add("bsp", {input.file, encodeBsp(input.level)});
    } else {
        addPageCopies(input.level, input.file.parent_path() / pathFromText(input.name + ".bsp"), outputs);
    }
    outputs.write(job);
    endStage(job, "write");
}

void runCommand(const FixAasRequest& request, Job& job) {
    beginCommand(job, "fix-aas", request.bsp);
    if (!hasExtension(request.bsp, ".bsp") || namesPack(request.bsp))
        throw UsageError("name the .bsp file that the bot file lies beside, outside any pk3");
    const std::uint32_t checksum = bspChecksum(readFile(request.bsp));
    const Path aas = botFileOf(request.bsp);
    writeOne("aas", {aas, withBspChecksum(readFile(aas), checksum, pathText(aas))}, job);
    endStage(job, "write");
}

} // namespace q3kiln
