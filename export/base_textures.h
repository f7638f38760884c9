#pragma once

#include "q3kiln/bsp/assets/assets.h"
#include "q3kiln/core/diagnostics.h"
#include "q3kiln/export/scene.h"

#include <string>
#include <vector>

namespace q3kiln {

struct BaseTextures {
    std::vector<SceneImage> images;
    /// For each appearance, an index into `images`; -1 if its image is missing or damaged.
    std::vector<int> imageOf;
};

/// The appearances' images as files in `folder`, each once. JPEG and PNG pixels are passed on as they are, unless the
/// blend is one that glTF lacks.
BaseTextures gatherBaseTextures(const std::vector<Appearance>& appearances, const std::string& folder,
                                const Assets& assets, Diagnostics& diagnostics);

} // namespace q3kiln
