#pragma once

#include "export/scene/scene.h"

namespace q3kiln {

/// What one export of a level leaves for the next, so that a change of light does not make it all again. It holds only
/// for the same options, the same target and assets with the same images and stages.
struct ExportMemory {
    /// The images of the materials and of the sky.
    struct Textures {
        std::vector<SceneMaterial> materials;
        std::size_t firstImage = 0;
        std::vector<SceneFile> images;
        std::optional<SceneSky> sky;
    };
    std::optional<Textures> textures;
    /// For each primitive: as it was built, and as it was then optimised.
    std::vector<std::pair<ScenePrimitive, ScenePrimitive>> primitives;
};

} // namespace q3kiln
