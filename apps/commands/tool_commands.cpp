#include "apps/commands/commands.h"

#include "apps/commands/stages.h"
#include "apps/input/job_assets.h"
#include "apps/input/map_input.h"
#include "apps/output/minimap_files.h"
#include "apps/output/output_paths.h"
#include "bsp/compile/patches.h"
#include "bsp/file/entity_lump.h"
#include "bsp/level/stage_record.h"
#include "bsp/tools/decompile.h"
#include "export/scene/names.h"

#include <algorithm>

#include <fmt/core.h>

namespace q3kiln {
namespace {

using Path = std::filesystem::path;

Path beside(const LevelInput& input, const std::string& ending) {
    return input.file.parent_path() / pathFromText(input.name + ending);
}

void addObj(const MeshesByShader& meshes, const Path& obj, const BitmapOf& bitmapOf, Outputs& outputs) {
    const Path library = Path(obj).replace_extension(".mtl");
    outputs.add("model", {obj, objText(meshes, pathText(library.filename()))});
    outputs.add("resource", {library, mtlText(meshes, bitmapOf)});
}

std::string ownName(const std::string& shader) {
    return shader;
}

/// A folder in which a map at that place will find its models.
Path gameFolderFor(const Path& map) {
    const std::vector<Path> folders = assetFoldersAround(map);
    return folders.empty() ? Path(map).replace_extension(".pk3dir") : folders.front();
}

void addModel(const Level& level, const LevelInput& names, const Assets& assets, const ConvertRequest& request,
              Outputs& outputs) {
    const MeshesByShader meshes = drawnMeshes(level, patchError(request.compile.options.patchStep));
    const BitmapOf bitmapOf = request.shadersAsBitmaps ? ownName : editorImages(assets);
    if (request.target == ConvertRequest::Target::Obj)
        addObj(meshes, beside(names, ".obj"), bitmapOf, outputs);
    else
        outputs.add("model", {beside(names, ".ase"), aseText(meshes, bitmapOf)});
}

OutputFile bspBeside(const LevelInput& input, const char* ending, Diagnostics& diagnostics) {
    if (input.pagePlace == PagePlace::Files)
        diagnostics.note(fmt::format("the lightmaps stay in the folder {0}, so the new BSP has them only once it is "
                                     "renamed {0}.bsp",
                                     input.name));
    return {beside(input, ending), encodeBsp(input.level, input.pagePlace)};
}

std::string entityText(std::vector<Entity> entities) {
    std::ranges::transform(entities, entities.begin(), engineSafe);
    std::string text = encodeEntities(entities);
    text.pop_back();
    return text;
}

} // namespace

void runCommand(const MinimapRequest& request, Job& job) {
    beginCommand(job, "minimap", request.bsp);
    const LevelInput input = readLevel(request.bsp, job.diagnostics);
    const Path image = outputPath(request.output, input.file.parent_path(), input.name + "_mini", {".tga", ".png"});
    describe(input.level, input.name, job);
    endStage(job, "read");

    minimapFiles(drawMinimap(input.level, request.minimap), input.name, image, request).write(job);
    endStage(job, "write");
}

void runCommand(const DecompileRequest& request, Job& job) {
    beginCommand(job, "decompile", request.bsp);
    LevelInput input = readLevel(request.bsp, job.diagnostics);
    const Path map = outputPath(request.output, input.file.parent_path(), input.name + "_decompiled", {".map"});
    const auto unused = [&](Path file) {
        if (!request.force && std::filesystem::exists(file))
            throw Error("this file is there already; name another map with -o, or add --force to replace it",
                        {pathText(file)});
        return file;
    };
    const Assets assets = openAssets(input, OldLight::Ignored, job);
    describe(input.level, input.name, job);
    endStage(job, "read");

    const std::string modelStem = request.models ? "models/" + fileNamePart(pathText(map.stem())) + "/baked" : "";
    const Decompiled decompiled = decompile(std::move(input.level), assets, modelStem, job.diagnostics);
    Outputs outputs;
    outputs.add("map", {unused(map), mapText(decompiled.entities, request.form, assets)});
    for (const auto& [path, meshes] : decompiled.models)
        addObj(meshes, unused(gameFolderFor(map) / pathFromText(path)), ownName, outputs);
    outputs.write(job);
    endStage(job, "write");
}

void runCommand(const ScaleRequest& request, Job& job) {
    beginCommand(job, "scale", request.bsp);
    LevelInput input = readLevel(request.bsp, job.diagnostics);
    endStage(job, "read");

    input.level = scaledLevel(std::move(input.level), request.scale);
    recordStage(input.level.entities[0], job.stageWords);
    describe(input.level, input.name, job);
    writeOne("bsp", bspBeside(input, "_s.bsp", job.diagnostics), job);
    endStage(job, "write");
}

void runCommand(const ConvertRequest& request, Job& job) {
    using enum ConvertRequest::Target;
    beginCommand(job, "convert", request.input);
    Outputs outputs;
    if (hasExtension(request.input, ".map")) {
        auto [map, project, assets] = openMap(request.input, request.compile.dialect, job);
        // A model is seldom sealed.
        map.entities[0].keys.set("_ignoreleaks", "1");
        addModel(compileMap(map, assets, request.compile.options, job.diagnostics).level,
                 {.name = pathText(request.input.stem()), .file = request.input}, assets, request, outputs);
    } else if (LevelInput input = readLevel(request.input, job.diagnostics); request.target == Entities) {
        outputs.add("entities", {beside(input, ".ent"), entityText(input.level.entities)});
    } else if (request.target == Bsp) {
        input.level.format = request.compile.format;
        outputs.add("bsp", bspBeside(input, "_c.bsp", job.diagnostics));
    } else {
        const Assets assets = openAssets(input, OldLight::Ignored, job);
        addModel(input.level, input, assets, request, outputs);
    }
    outputs.write(job);
    endStage(job, "write");
}

} // namespace q3kiln
