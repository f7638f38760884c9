#include "apps/commands/commands.h"

#include "apps/commands/cost_stages.h"
#include "apps/commands/stages.h"
#include "apps/input/job_assets.h"
#include "apps/input/map_input.h"
#include "apps/output/light_files.h"
#include "apps/output/output_paths.h"
#include "apps/settings/project_defaults.h"
#include "apps/watch/watch_loop.h"
#include "bsp/level/stage_record.h"
#include "bsp/vis/portal_file.h"
#include "core/parallel.h"

#include <fmt/core.h>

namespace q3kiln {
namespace {

using Path = std::filesystem::path;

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
    if (job.onLeak)
        job.onLeak(leakPath);
}

void addPortalFile(const PortalGraph& portals, const Level& level, const SideFiles& files, Outputs& outputs) {
    if (level.source->sealed)
        outputs.add("portals", {files.portals, encodePortalFile(portals)});
}

/// Says where the map leaks, if it does, and fails the leak test.
void reportLeak(const Compiled& compiled, const Map& map, const CompileSettings& settings, const SideFiles& files,
                Job& job) {
    updateLeakFile(compiled.leakPath, files.leak, job);
    if (compiled.level.source->sealed)
        return;
    removeIfPresent(files.portals);
    if (settings.leakTest)
        throw Error("the map is not sealed, so no BSP was written; close the leak, or leave out the leak test",
                    {map.file});
}

Compiled compileStage(const Map& map, const Assets& assets, const CompileSettings& settings, const SideFiles& files,
                      Job& job) {
    Compiled compiled = compileMap(map, assets, settings.options, job.diagnostics);
    compiled.level.format = settings.format;
    endStage(job, "bsp");
    reportLeak(compiled, map, settings, files, job);
    return compiled;
}

/// What follows from the request of a build.
struct BuildPlan {
    std::string name;
    Path bsp;
    Path gltf;
    std::optional<VisOptions> vis;
    LightOptions light;
};

/// A Quake 3 map that names no engine is built for its BSP, whose light is best baked steady.
bool isAnimated(Engine engine, Dialect dialect) {
    return engine == Engine::Three || engine == Engine::Godot || (engine == Engine::None && dialect != Dialect::Quake3);
}

BuildPlan planOf(const BuildRequest& request, Dialect dialect = Dialect::Quake3) {
    checkUsage(request.exporting, request.glb);
    const std::string name = nameOfInput(request.map);
    const Path folder = request.output.empty() ? fileOnDisk(request.map).parent_path() : request.output;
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
            withPageLayout(timedFor(request.costs, light), request.storage, request.compile.format,
                           isAnimated(request.exporting.engine, dialect))};
}

Outputs outputsOf(const Baked& baked, const PortalGraph& portals, const BuildRequest& request, const BuildPlan& plan,
                  const Assets& assets, Job& job, ExportMemory* memory = nullptr) {
    describe(baked, plan.name, job);
    Outputs outputs;
    Outputs exported;
    parallelInvoke([&] { addLitLevel(baked.level, plan.bsp, plan.light, request.storage, assets, outputs, job); },
                   [&] {
                       exportStage(baked.level, plan.name, plan.gltf, assets, request.exporting, exported, job,
                                   &baked.lighting, memory);
                   });
    outputs.add(std::move(exported));
    addPortalFile(portals, baked.level, sideFilesOf(plan.bsp), outputs);
    addCostReport(baked, plan.name, request.costs, outputs, job);
    return outputs;
}

} // namespace

void runCommand(const BuildRequest& asked, Job& job) {
    beginCommand(job, "build", asked.map);
    planOf(asked); // refuses wrong flags before anything is read
    const auto [map, project, assets] = openMap(asked.map, asked.compile.dialect, job);
    const BuildRequest request = withDefaults(asked, project, job);
    const BuildPlan plan = planOf(request, project.dialect);
    endStage(job, "read");

    Compiled compiled = compileStage(map, assets, request.compile, sideFilesOf(plan.bsp), job);
    if (plan.vis)
        visStage(compiled.level, assets, *plan.vis, job);
    const Baked baked = job.runner->light(std::move(compiled.level), assets, plan.light, job);
    endStage(job, "light");
    outputsOf(baked, compiled.portals, request, plan, assets, job).write(job);
    endStage(job, "write");
}

void runCommand(const WatchRequest& watch, Job& session) {
    BuildRequest request = watch.build;
    beginCommand(session, "watch", request.map);
    BuildPlan plan = planOf(request);
    checkWatchable(fileOnDisk(request.map), session);
    LiveMap live(request.map, request.compile.dialect, [&](const Project& project, const Job& job) {
        request = withDefaults(watch, project, job).build;
        plan = planOf(request, project.dialect);
        return LiveMap::Settings{request.compile, plan.vis, plan.light};
    });
    WrittenBefore written;
    const auto build = [&](Job& job) {
        const EditedMap& edited = live.compile(job);
        reportLeak(edited.compiled(), edited.map(), request.compile, sideFilesOf(plan.bsp), job);
        outputsOf(live.light(job), edited.compiled().portals, request, plan, live.assets(), job, &live.exportMemory())
            .write(job, &written);
        endStage(job, "write");
    };
    watchUntilStopped({{fileOnDisk(request.map)}, &live, build}, session);
}

void runCommand(const BspRequest& asked, Job& job) {
    beginCommand(job, "bsp", asked.map);
    const std::string name = nameOfInput(asked.map);
    const Path bsp = outputPath(asked.output, fileOnDisk(asked.map).parent_path(), name, {".bsp"});
    std::optional<LevelInput> old;
    std::optional<Dialect> dialect = asked.compile.dialect;
    if (asked.compile.onlyEntities) {
        // New entities must mean what the geometry that stays was made to mean.
        old = readLevel(bsp, job.diagnostics);
        dialect = dialect.value_or(projectOf(*old, job).dialect);
    }
    const auto [map, project, assets] = openMap(asked.map, dialect, job);
    const BspRequest request = withDefaults(asked, project, job);
    endStage(job, "read");

    Outputs outputs;
    if (old) {
        const Level level =
            updateEntities(std::move(old->level), map, assets, request.compile.options, job.diagnostics);
        endStage(job, "bsp");
        describe(level, name, job);
        outputs.add("bsp", {bsp, encodeBsp(level, old->pagePlace)});
    } else {
        const SideFiles files = sideFilesOf(bsp, request.sideFiles);
        Compiled compiled = compileStage(map, assets, request.compile, files, job);
        recordStage(compiled.level.entities[0], job.stageWords);
        describe(compiled.level, name, job);
        Outputs portals;
        parallelInvoke([&] { outputs.add("bsp", {bsp, encodeBsp(compiled.level)}); },
                       [&] { addPortalFile(compiled.portals, compiled.level, files, portals); });
        outputs.add(std::move(portals));
    }
    outputs.write(job);
    endStage(job, "write");
}

} // namespace q3kiln
