#pragma once

#include "bsp/tools/map_text.h"
#include "bsp/tools/model_text.h"

namespace q3kiln {

/// Triangles that were baked in from models, as one misc_model.
struct BakedModel {
    std::string path; ///< as its entity names it
    MeshesByShader meshes;
};

struct Decompiled {
    std::vector<WrittenEntity> entities;
    std::vector<BakedModel> models;
};

/// A map that compiles to the same level. Faces that were not drawn get caulk. What no face or patch accounts for goes
/// into models, whose paths start with `modelStem`; if that is empty, it is left out.
Decompiled decompile(Level level, const Assets& assets, const std::string& modelStem, Diagnostics& diagnostics);

} // namespace q3kiln
