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

/// From a mesh's name or shader to the shader that replaces it.
using Skin = std::vector<std::pair<std::string, std::string>>;

/// Reads model_NAME.skin, or model.md3_NAME.skin. Throws Error, with no location.
Skin loadSkin(const Assets& assets, const std::string& modelPath, std::string_view name);

} // namespace q3kiln
