#include "q3kiln/apps/commands.h"

#include "q3kiln/apps/flags.h"
#include "q3kiln/apps/level_input.h"
#include "q3kiln/apps/level_summary.h"
#include "q3kiln/bsp/file/bsp_file.h"
#include "q3kiln/bsp/vis/portal_file.h"
#include "q3kiln/core/files.h"
#include "q3kiln/core/text.h"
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

void endStage(Job& job, const char* stage) {
    job.report.stageSeconds.emplace_back(stage, job.sinceLastStage.seconds());
    job.sinceLastStage = {};
}

void describe(const Level& level, const std::string& name, Job& job) {
    job.report.level = levelFacts(level, name);
    job.report.counts = levelCounts(level);
}

/// The user's folders, then `implied`.
Assets openAssets(const std::vector<Path>& implied, Job& job) {
    AssetOptions options = job.assets;
    for (const Path& folder : options.folders)
        if (!std::filesystem::exists(folder))
            throw Error("there is no such asset folder", {pathText(folder)});
    options.folders.insert(options.folders.end(), implied.begin(), implied.end());
    return {options, job.diagnostics};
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

void checkUsage(const ExportOptions& options) {
    try {
        checkExportOptions(options);
    } catch (const Error& error) {
        throw UsageError(error.what());
    }
}

/// The files of one command, which appear together or not at all.
class Outputs {
public:
    void add(const char* kind, OutputFile file) {
        listing_.push_back({kind, pathText(file.path), file.bytes.size()});
        files_.push_back(std::move(file));
    }
    void write(Job& job) const {
        writeFiles(files_);
        job.report.outputs.insert(job.report.outputs.end(), listing_.begin(), listing_.end());
    }

private:
    std::vector<OutputFile> files_;
    std::vector<WrittenFile> listing_;
};

void writeOne(const char* kind, OutputFile file, Job& job) {
    Outputs outputs;
    outputs.add(kind, std::move(file));
    outputs.write(job);
}

Map readMap(const Path& file, Diagnostics& diagnostics) {
    return parseMap(readFile(file), pathText(file), diagnostics);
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

Compiled compileStage(const Map& map, const Assets& assets, const CompileSettings& settings, const Path& bsp,
                      Job& job) {
    Compiled compiled = compileMap(map, assets, settings.options, job.diagnostics);
    compiled.level.format = settings.format;
    updateLeakFile(compiled.leakPath, Path(bsp).replace_extension(".lin"), job);
    if (!compiled.level.source->sealed)
        removeIfPresent(portalFileOf(bsp));
    endStage(job, "bsp");
    if (settings.leakTest && !compiled.level.source->sealed)
        throw Error("the map is not sealed, so no BSP was written; close the leak, or leave out the leak test",
                    {map.file});
    return compiled;
}

void visStage(Level& level, const Assets& assets, const VisOptions& options, Job& job) {
    level.visibility = computeVisibility(level, assets, options, job.diagnostics);
    endStage(job, "vis");
}

Baked lightStage(Level level, const Assets& assets, LightOptions options, Job& job) {
    options.pageSize = lightmapPageSide(level.format);
    Baked baked = bakeLight(std::move(level), assets, options, job.diagnostics);
    endStage(job, "light");
    return baked;
}

void describe(const Baked& baked, const std::string& name, Job& job) {
    describe(baked.level, name, job);
    job.report.counts.insert(job.report.counts.end(), {{"lights", "light sources", baked.counts.lights},
                                                       {"charts", "charts", baked.counts.charts},
                                                       {"luxels", "luxels", baked.counts.luxels},
                                                       {"rays", "rays", baked.counts.rays}});
}

void exportStage(const Level& level, const std::string& name, const Path& target, const Assets& assets,
                 const ExportOptions& options, Outputs& outputs, Job& job) {
    const char* kind = "gltf";
    for (OutputFile& file : exportLevel(level, name, target, assets, options, job.diagnostics))
        outputs.add(std::exchange(kind, "resource"), std::move(file));
    endStage(job, "export");
}

/// Other compilers strip the lights from a BSP. Returns them from the map beside it, or refuses a run that would
/// replace the level's only copy of their light.
std::vector<Entity> strippedLights(const LevelInput& input, bool mayOverwrite, Job& job) {
    const Level& level = input.level;
    if (level.source || std::ranges::any_of(level.entities, &Entity::isLight))
        return {};
    const Path map = Path(input.file).replace_extension(".map");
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

void runCommand(const BuildRequest& request, Job& job) {
    begin(job, "build", request.map);
    checkUsage(request.exporting);
    const std::string name = pathText(request.map.stem());
    const Path folder = request.output.empty() ? request.map.parent_path() : request.output;
    if (std::filesystem::is_regular_file(folder))
        throw Error("this is a file, but build writes to a folder", {pathText(folder)});
    const Path bsp = folder / pathFromText(name + ".bsp");
    const Path gltf = folder / pathFromText(name + (request.glb ? ".glb" : ".gltf"));
    const Map map = readMap(request.map, job.diagnostics);
    const Assets assets = openAssets(assetFoldersAround(request.map), job);
    endStage(job, "read");

    Compiled compiled = compileStage(map, assets, request.compile, bsp, job);
    const bool draft = request.vis == VisEffort::ByQuality && request.light.quality == Quality::Draft;
    if (request.vis != VisEffort::Off)
        visStage(compiled.level, assets, {.fast = draft || request.vis == VisEffort::Fast}, job);
    const Baked baked = lightStage(std::move(compiled.level), assets, request.light, job);
    describe(baked, name, job);
    Outputs outputs;
    outputs.add("bsp", {bsp, encodeBsp(baked.level)});
    exportStage(baked.level, name, gltf, assets, request.exporting, outputs, job);
    addPortalFile(compiled.portals, baked.level, bsp, outputs);
    outputs.write(job);
    endStage(job, "write");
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
        const Level level = updateEntities(readLevel(bsp, job.diagnostics).level, map, assets, request.compile.options,
                                           job.diagnostics);
        endStage(job, "bsp");
        describe(level, name, job);
        outputs.add("bsp", {bsp, encodeBsp(level)});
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
    if (input.packed && request.output.empty())
        throw UsageError("a BSP inside a pk3 cannot be changed in place; name the output with -o");
    const Path bsp = request.output.empty() ? input.file : outputPath(request.output, {}, input.name, {".bsp"});
    const Assets assets = openAssets(input.assetFolders, job);
    endStage(job, "read");

    visStage(input.level, assets, request.vis, job);
    describe(input.level, input.name, job);
    writeOne("bsp", {bsp, encodeBsp(input.level)}, job);
    if (request.removePortalFile)
        removeIfPresent(portalFileOf(bsp));
    endStage(job, "write");
}

void runCommand(const LightRequest& request, Job& job) {
    begin(job, "light", request.bsp);
    LevelInput input = readLevel(request.bsp, job.diagnostics);
    if (input.packed && request.output.empty())
        throw UsageError("a BSP inside a pk3 cannot be lit in place; name the output with -o");
    const Path bsp = request.output.empty() ? input.file : outputPath(request.output, {}, input.name, {".bsp"});
    const bool inPlace = std::filesystem::exists(bsp) && std::filesystem::equivalent(bsp, input.file);
    const std::vector<Entity> borrowed = strippedLights(input, request.force || !inPlace, job);
    const Assets assets = openAssets(input.assetFolders, job);
    endStage(job, "read");

    std::vector<Entity>& entities = input.level.entities;
    const std::size_t ownEntities = entities.size();
    entities.insert(entities.end(), borrowed.begin(), borrowed.end());
    Baked baked = lightStage(std::move(input.level), assets, request.light, job);
    if (!borrowed.empty())
        baked.level.entities.resize(ownEntities);
    describe(baked, input.name, job);
    writeOne("bsp", {bsp, encodeBsp(baked.level)}, job);
    endStage(job, "write");
}

void runCommand(const ExportRequest& request, Job& job) {
    begin(job, "export", request.bsp);
    checkUsage(request.exporting);
    const LevelInput input = readLevel(request.bsp, job.diagnostics);
    const Path gltf = outputPath(request.output, input.file.parent_path(), input.name, {".gltf", ".glb"});
    const Assets assets = openAssets(input.assetFolders, job);
    describe(input.level, input.name, job);
    endStage(job, "read");

    Outputs outputs;
    exportStage(input.level, input.name, gltf, assets, request.exporting, outputs, job);
    outputs.write(job);
    endStage(job, "write");
}

void runCommand(const RenderRequest& request, Job& job) {
    begin(job, "render", request.bsp);
    const LevelInput input = readLevel(request.bsp, job.diagnostics);
    const Path png = outputPath(request.output, input.file.parent_path(), input.name, {".png"});
    const Assets assets = openAssets(input.assetFolders, job);
    describe(input.level, input.name, job);
    endStage(job, "read");

    const Image picture = renderLevel(input.level, assets, request.render);
    endStage(job, "render");
    writeOne("picture", {png, encodePng(picture)}, job);
    endStage(job, "write");
}

void runCommand(const InfoRequest& request, Job& job) {
    begin(job, "info", request.bsp);
    const LevelInput input = readLevel(request.bsp, job.diagnostics);
    describe(input.level, input.name, job);
    endStage(job, "read");
}

} // namespace

void run(const Request& request, Job& job) {
    std::visit([&](const auto& command) { runCommand(command, job); }, request);
}

} // namespace q3kiln
