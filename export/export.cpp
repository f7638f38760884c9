#include "q3kiln/export/export.h"

#include "core/text.h"
#include "export/build_scene.h"
#include "export/engine_files.h"
#include "export/geometry/optimise.h"
#include "export/gltf/writer.h"
#include "export/godot/level_files.h"
#include "export/scene/conventions.h"
#include "export/scene/names.h"

#include <algorithm>
#include <set>

namespace q3kiln {
namespace {

void addEngineFiles(Engine engine, const std::filesystem::path& folder, std::vector<OutputFile>& files) {
    const std::string prefix = engineName(engine) + '/';
    for (const EmbeddedFile& file : engineFiles())
        if (file.path.starts_with(prefix))
            files.push_back({folder / pathFromText(file.path.substr(prefix.size())), std::string(file.bytes)});
}

void checkPathsDiffer(const std::vector<OutputFile>& files) {
    std::set<std::string> paths;
    for (const OutputFile& file : files)
        if (!paths.insert(lowerCase(pathText(file.path))).second)
            throw Error("two files of the export would have this name: choose another for the atlas",
                        {.file = pathText(file.path)});
}

} // namespace

std::vector<OutputFile> exportLevel(const Level& level, const std::string& name, const std::filesystem::path& target,
                                    const Assets& assets, const ExportOptions& options, Diagnostics& diagnostics,
                                    const Lighting* lighting, ExportMemory* memory) {
    const std::string extension = lowerCase(pathText(target.extension()));
    if (extension != ".gltf" && extension != ".glb")
        throw Error("the name of an export must end in .gltf or .glb", {.file = pathText(target)});
    checkExportOptions(options, extension == ".glb");

    // Never plain "textures": beside a map, that folder holds the user's own images.
    const std::string textureFolder = fileNamePart(pathText(target.stem())) + "_textures";
    Scene scene = buildScene(level, name, textureFolder, assets, options, diagnostics, lighting, memory);
    optimiseMeshes(scene.meshes, memory);
    std::vector<OutputFile> native;
    if (options.engine == Engine::Godot)
        native = godot::levelFiles(scene, level, assets, target, diagnostics);
    std::vector<OutputFile> files;
    if (extension == ".gltf")
        files = encodeGltf(std::move(scene), target);
    else
        files.push_back({target, encodeGlb(scene)});
    std::ranges::move(native, std::back_inserter(files));
    addEngineFiles(options.engine, target.parent_path(), files);
    checkPathsDiffer(files);
    return files;
}

} // namespace q3kiln
