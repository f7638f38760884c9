#include "q3kiln/export/export.h"

#include "q3kiln/core/text.h"
#include "q3kiln/export/build_scene.h"
#include "q3kiln/export/gltf_writer.h"
#include "q3kiln/export/names.h"

namespace q3kiln {

std::vector<OutputFile> exportLevel(const Level& level, const std::string& name, const std::filesystem::path& target,
                                    const Assets& assets, const ExportOptions& options, Diagnostics& diagnostics) {
    const std::string extension = lowerCase(pathText(target.extension()));
    if (extension != ".gltf" && extension != ".glb")
        throw Error("the name of an export must end in .gltf or .glb", {.file = pathText(target)});

    // Never plain "textures": beside a map, that folder holds the user's own images.
    const std::string textureFolder = fileNamePart(pathText(target.stem())) + "_textures";
    Scene scene = buildScene(level, name, textureFolder, assets, options, diagnostics);
    if (extension == ".gltf")
        return encodeGltf(std::move(scene), target);
    std::vector<OutputFile> files;
    files.push_back({target, encodeGlb(scene)});
    return files;
}

} // namespace q3kiln
