#pragma once

#include "bsp/level/mesh.h"
#include "q3kiln/bsp/assets/assets.h"

namespace q3kiln {

/// The part of a model that has one material. Z is up.
struct ModelMesh {
    std::string name; ///< what a skin file calls it
    std::string shader;
    Mesh mesh;
    std::vector<Vec2> secondUvs; ///< for each vertex, if the file has them
};

/// Reads one frame of a model, and the files that it names, from `assets` alone. Throws Error, with no location.
std::vector<ModelMesh> loadModel(const Assets& assets, const std::string& path, int frame);

// The shader of a mesh whose image lies in the model is the model's path, one of these, and a number.
constexpr std::string_view kModelImageMark = "-image";
constexpr std::string_view kModelColourMark = "-colour";

/// The images inside a model. Each path is what follows the model's, as in -image0.png and -image0_normal.png. Throws
/// Error.
std::vector<AssetFile> loadModelImages(const FileSystem& files, const std::string& path, bool confined);

/// From a mesh's name or shader to the shader that replaces it.
using Skin = std::vector<std::pair<std::string, std::string>>;

/// Reads model_NAME.skin, or model.md3_NAME.skin. Throws Error, with no location.
Skin loadSkin(const Assets& assets, const std::string& modelPath, std::string_view name);

} // namespace q3kiln
