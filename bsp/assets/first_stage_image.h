#pragma once

#include "q3kiln/bsp/assets/shader.h"

namespace q3kiln {

/// The one stage image that q3map2 reads, to size a texture and to colour its light. Empty if no stage names a file.
inline std::string firstStageImage(const Shader& shader) {
    for (const ShaderStage& stage : shader.stages)
        if (!stage.image.empty() && !stage.image.starts_with('$'))
            return stage.image;
    return {};
}

} // namespace q3kiln
