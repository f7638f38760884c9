#include "apps/commands.h"

#include "apps/costs/cost_stages.h"
#include "apps/flags.h"
#include "apps/job_assets.h"
#include "apps/level_summary.h"
#include "apps/light_files.h"
#include "apps/map_input.h"
#include "apps/relight.h"
#include "apps/setup.h"
#include "apps/stale_exports.h"
#include "apps/view/view.h"
#include "apps/watch/watch_loop.h"
#include "bsp/file/bot_file.h"
#include "bsp/vis/portal_file.h"
#include "core/parallel.h"
#include "core/text.h"
#include "q3kiln/bsp/file/bsp_file.h"
#include "q3kiln/core/files.h"
#include "q3kiln/light/light.h"

#include <fmt/core.h>

#include <algorithm>

namespace q3kiln {
namespace {

using Path = std::filesystem::path;

void begin(Job& job, const char* command, const Path& input) {
    job.report.command = command;
    job.report.input = pathText(input);
}

void describe(const Level& level, const std::string& name, Job& job) {
    job.report.level = levelFacts(level, name);
    job.report.counts = levelCounts(level);
}

/// The file to write: `requested`, which must end in one of `extensions`, or else `name` in a folder.
Path outputPath(const Path& requested, const Path& defaultFolder, const std::string& name,
                const std::vector<std::string>& extensions) {
    const Path file = pathFromText(name + extensions.front());
    if (requested.empty())
        return defaultFolder / file;
    if (!requested.has_filename() || std::filesystem::is_directory(requested))
        return requested / file;
    if (std::ranges::none_of(extensions, [&](const std::string& wanted) { return hasExtension(requested, wanted); }))
        throw UsageError(fmt::format("the output \"{}\" must end in {}{}", pathText(requested), extensions.front(),
                                     extensions.size() > 1 ? " or " + extensions.back() : ""));
    return requested;
}

/// Where a changed BSP goes: to `requested`, or else back in place.
Path rewrittenPath(const LevelInput& input, const Path& requested) {
    if (input.packed && requested.empty())
        throw UsageError("a BSP inside a pk3 cannot be changed in place; name the output with -o");
    return requested.empty() ? input.file : outputPath(requested, {}, input.name, {".bsp"});
}

void checkUsage(const ExportOptions& options, bool glb) {
    try {
        checkExportOptions(options, glb);
    } catch (const Error& error) {
        throw UsageError(error.what());
    }
}

void removeIfPresent(const Path& file) {
    if (std::filesystem::is_regular_file(file))
        std::filesystem::remove(file);
}

/// Writes the leak's path for an editor to show or, if there is none, removes the one from an earlier run.
void updateLeakFile(const std::vector<DVec3>& leakPath, const Path& file, Job& job) {
    if (leakPath.empty()) {
        removeIfPresent(file);
        return;
    }
    std::string text;
    for (const DVec3& point : leakPath)
        text += fmt::format("{:.3f} {:.3f} {:.3f}\n", point.x, point.y, point.z);
    writeOne("leak", {file, std::move(text)}, job);
    job.diagnostics.note(fmt::format("to see the leak, load {} as a point file in the editor", pathText(file)));
}

Path portalFileOf(Path bsp) {
    return bsp.replace_extension(".prt");
}

void addPortalFile(const PortalGraph& portals, const Level& level, const Path& bsp, Outputs& outputs) {
    if (level.source->sealed)
        outputs.add("portals", {portalFileOf(bsp), encodePortalFile(portals)});
}

/// Says where the map leaks, if it does, and fails the leak test.
void reportLeak(const Compiled& compiled, const Map& map, const CompileSettings& settings, const Path& bsp, Job& job) {
    updateLeakFile(compiled.leakPath, Path(bsp).replace_extension(".lin"), job);
    if (compiled.level.source->sealed)
        return;
    removeIfPresent(portalFileOf(bsp));
    if (settings.leakTest)
        throw Error("the map is not sealed, so no BSP was written; close the leak, or leave out the leak test",
                    {map.file});
}

Compiled compileStage(const Map& map, const Assets& assets, const CompileSettings& settings, const Path& bsp,
                      Job& job) {
    Compiled compiled = compileMap(map, assets, settings.options, job.diagnostics);
    compiled.level.format = settings.format;
    endStage(job, "bsp");
    reportLeak(compiled, map, settings, bsp, job);
    return compiled;
}

void visStage(Level& level, const Assets& assets, const VisOptions& options, Job& job) {
    level.visibility = job.crew->vis(level, assets, options, job);
    endStage(job, "vis");
}

void describe(const Baked& baked, const std::string& name, Job& job) {
    describe(baked.level, name, job);
    job.report.counts.insert(job.report.counts.end(), {{"lights", "light sources", baked.counts.lights},
                                                       {"charts", "charts", baked.counts.charts},
                                                       {"luxels", "luxels", baked.counts.luxels},
                                                       {"rays", "rays", baked.counts.rays}});
    const std::vector<Image>& pages = baked.level.lightmaps;
    const std::size_t texels = pages.empty() ? 0 : pages.size() * pages[0].pixels.size();
    job.report.counts.insert(
        job.report.counts.end(),
        {{"pageTexels", "texels of pages", texels}, {"coveredTexels", "texels in charts", baked.counts.coveredTexels}});
}

void exportStage(const Level& level, const std::string& name, const Path& target, const Assets& assets,
                 const ExportOptions& options, Outputs& outputs, Job& job, const Lighting* lighting = nullptr,
                 ExportMemory* memory = nullptr) {
    markOldLightStale(target, outputs);
    const char* kind = "gltf";
    for (OutputFile& file : exportLevel(level, name, target, assets, options, job.diagnostics, lighting, memory))
        outputs.add(std::exchange(kind, "resource"), std::move(file));
    endStage(job, "export");
}

/// What follows from the request of a build.
struct BuildPlan {
    std::string name;
    Path bsp;
    Path gltf;
    std::optional<VisOptions> vis;
    LightOptions light;
};

BuildPlan planOf(const BuildRequest& request) {
    checkUsage(request.exporting, request.glb);
    const std::string name = pathText(request.map.stem());
    const Path folder = request.output.empty() ? request.map.parent_path() : request.output;
    for (Path above = folder; above.has_relative_path(); above = above.parent_path())
        if (std::filesystem::is_regular_file(above))
            throw Error("this is a file, but build writes to a folder", {pathText(above)});
    const bool draft = request.vis == VisEffort::ByQuality && request.light.quality == Quality::Draft;
    const bool onlyCharts = request.vis == VisEffort::ByQuality && request.light.debug == DebugLight::Charts;
    const VisOptions vis{.fast = draft || request.vis == VisEffort::Fast};
    const LightOptions light =
        request.exporting.engine == Engine::None ? request.light : paddedForOtherEngines(request.light);
    return {name, folder / pathFromText(name + ".bsp"), folder / pathFromText(name + (request.glb ? ".glb" : ".gltf")),
            request.vis == VisEffort::Off || onlyCharts ? std::nullopt : std::optional(vis),
            withPageLayout(timedFor(request.costs, light), request.storage, request.compile.format)};
}

Outputs outputsOf(const Baked& baked, const PortalGraph& portals, const BuildRequest& request, const BuildPlan& plan,
                  const Assets& assets, Job& job, ExportMemory* memory = nullptr) {
    describe(baked, plan.name, job);
    Outputs outputs;
    Outputs exported;
    const AssetOptions scripts = assetOptions(assetFoldersAround(request.map), job);
    parallelInvoke([&] { addLitLevel(baked.level, plan.bsp, request.storage, scripts, outputs, job.diagnostics); },
                   [&] {
                       exportStage(baked.level, plan.name, plan.gltf, assets, request.exporting, exported, job,
                                   &baked.lighting, memory);
                   });
    outputs.add(std::move(exported));
    addPortalFile(portals, baked.level, plan.bsp, outputs);
    addCostReport(baked, plan.name, request.costs, outputs, job);
    return outputs;
}

void runCommand(const BuildRequest& request, Job& job) {
    begin(job, "build", request.map);
    const BuildPlan plan = planOf(request);
    const Map map = readMap(request.map, job.diagnostics);
    const Assets assets = openAssets(assetFoldersAround(request.map), job);
    endStage(job, "read");

    Compiled compiled = compileStage(map, assets, request.compile, plan.bsp, job);
    if (plan.vis)
        visStage(compiled.level, assets, *plan.vis, job);
    const Baked baked = job.crew->light(std::move(compiled.level), assets, plan.light, job);
    endStage(job, "light");
    outputsOf(baked, compiled.portals, request, plan, assets, job).write(job);
    endStage(job, "write");
}

void runCommand(const WatchRequest& watch, Job& session) {
    const BuildRequest& request = watch.build;
    begin(session, "watch", request.map);
    const BuildPlan plan = planOf(request);
    checkWatchable(request.map, session);
    LiveMap live(request.map, request.compile, plan.vis, plan.light);
    WrittenBefore written;
    const auto build = [&](Job& job) {
        const EditedMap& edited = live.compile(job);
        reportLeak(edited.compiled(), edited.map(), request.compile, plan.bsp, job);
        outputsOf(live.light(job), edited.compiled().portals, request, plan, live.assets(), job, &live.exportMemory())
            .write(job, &written);
        endStage(job, "write");
    };
    watchUntilStopped({{request.map}, &live, build}, session);
}

void runCommand(const BspRequest& request, Job& job) {
    begin(job, "bsp", request.map);
    const std::string name = pathText(request.map.stem());
    const Path bsp = outputPath(request.output, request.map.parent_path(), name, {".bsp"});
    const Map map = readMap(request.map, job.diagnostics);
    const Assets assets = openAssets(assetFoldersAround(request.map), job);
    endStage(job, "read");

    Outputs outputs;
    if (request.compile.onlyEntities) {
        LevelInput old = readLevel(bsp, job.diagnostics);
        const Level level = updateEntities(std::move(old.level), map, assets, request.compile.options, job.diagnostics);
        endStage(job, "bsp");
        describe(level, name, job);
        outputs.add("bsp", {bsp, encodeBsp(level, old.pagePlace)});
    } else {
        const Compiled compiled = compileStage(map, assets, request.compile, bsp, job);
        describe(compiled.level, name, job);
        outputs.add("bsp", {bsp, encodeBsp(compiled.level)});
        addPortalFile(compiled.portals, compiled.level, bsp, outputs);
    }
    outputs.write(job);
    endStage(job, "write");
}

void runCommand(const VisRequest& request, Job& job) {
    begin(job, "vis", request.bsp);
    LevelInput input = readLevel(request.bsp, job.diagnostics);
    const Path bsp = rewrittenPath(input, request.output);
    const Assets assets = openAssets(input.assetFolders, job);
    endStage(job, "read");

    visStage(input.level, assets, request.vis, job);
    describe(input.level, input.name, job);
    writeOne("bsp", {bsp, encodeBsp(input.level, input.pagePlace)}, job);
    if (request.removePortalFile)
        removeIfPresent(portalFileOf(bsp));
    endStage(job, "write");
}

void runCommand(const LightRequest& request, Job& job) {
    begin(job, "light", request.bsp);
    LevelInput input = readLevel(request.bsp, job.diagnostics);
    const Path bsp = rewrittenPath(input, request.output);
    const bool inPlace = std::filesystem::exists(bsp) && std::filesystem::equivalent(bsp, input.file);
    const bool showsErrors = request.light.debug == DebugLight::Errors;
    const Assets assets = openAssets(input, showsErrors ? OldLight::Loaded : OldLight::Ignored, job);
    const AssetOptions scripts = assetOptions(input.assetFolders, job);
    const std::string name = input.name;
    endStage(job, "read");

    input.level.format = request.format.value_or(input.level.format);
    LightmapStorage storage = request.storage;
    const LightOptions light = withPageLayout(timedFor(request.costs, request.light), storage, input.level.format);
    const bool mayOverwrite = request.force || !inPlace;
    Baked baked = showsErrors && !input.level.lightmaps.empty()
                      ? paintOldCharts(std::move(input), mayOverwrite, storage, job)
                      : relight(std::move(input), assets, light, mayOverwrite, job);
    endStage(job, "light");
    describe(baked, name, job);
    Outputs outputs;
    addCostReport(baked, name, request.costs, outputs, job);
    addLitLevel(std::move(baked.level), bsp, storage, scripts, outputs, job.diagnostics);
    outputs.write(job);
    endStage(job, "write");
}

void runCommand(const ExportRequest& request, Job& job) {
    begin(job, "export", request.bsp);
    checkUsage(request.exporting, hasExtension(request.output, ".glb"));
    LevelInput input = readLevel(request.bsp, job.diagnostics);
    const Path gltf = outputPath(request.output, input.file.parent_path(), input.name, {".gltf", ".glb"});
    const Assets assets = openAssets(input, OldLight::Loaded, job);
    describe(input.level, input.name, job);
    endStage(job, "read");

    Outputs outputs;
    exportStage(input.level, input.name, gltf, assets, request.exporting, outputs, job);
    outputs.write(job);
    endStage(job, "write");
}

void runCommand(const RenderRequest& request, Job& job) {
    begin(job, "render", request.bsp);
    LevelInput input = readLevel(request.bsp, job.diagnostics);
    const Path png = outputPath(request.output, input.file.parent_path(), input.name, {".png"});
    const Assets assets = openAssets(input, OldLight::Loaded, job);
    describe(input.level, input.name, job);
    endStage(job, "read");

    const Image picture = renderLevel(input.level, assets, request.render);
    endStage(job, "render");
    writeOne("picture", {png, encodePng(picture)}, job);
    endStage(job, "write");
}

void runCommand(const ViewRequest& request, Job& job) {
    begin(job, "view", request.input);
    runView(request, job);
}

void runCommand(const InfoRequest& request, Job& job) {
    begin(job, "info", request.bsp);
    LevelInput input = readLevel(request.bsp, job.diagnostics);
    describe(input.level, input.name, job);
    findCosts(std::move(input), request, job);
}

void runCommand(const LightmapsRequest& request, Job& job) {
    begin(job, "lightmaps", request.bsp);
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
    begin(job, "fix-aas", request.bsp);
    if (!hasExtension(request.bsp, ".bsp") || namesPack(request.bsp))
        throw UsageError("name the .bsp file that the bot file lies beside, outside any pk3");
    const std::uint32_t checksum = bspChecksum(readFile(request.bsp));
    const Path aas = botFileOf(request.bsp);
    writeOne("aas", {aas, withBspChecksum(readFile(aas), checksum, pathText(aas))}, job);
    endStage(job, "write");
}

void runCommand(const SetupRequest& request, Job& job) {
    begin(job, "setup", request.dataFolder);
    setUpTrenchBroom(request, job);
    endStage(job, "write");
}

} // namespace

void endStage(Job& job, const char* stage) {
    job.report.stageSeconds.emplace_back(stage, job.sinceLastStage.seconds());
    job.sinceLastStage = {};
}

void attempt(Report& report, const std::function<void()>& work) {
    try {
        work();
    } catch (const UsageError& error) {
        report.failure = Failure{.badUsage = true, .text = error.what()};
    } catch (const Error& error) {
        report.failure = Failure{.text = error.text(), .where = error.where()};
    } catch (const std::bad_alloc&) {
        report.failure = Failure{.text = "out of memory; a larger sample size needs less"};
    } catch (const std::exception& error) {
        report.failure = Failure{.text = error.what()};
    }
}

void run(const Request& request, Job& job) {
    std::visit([&](const auto& command) { runCommand(command, job); }, request);
}

} // namespace q3kiln
