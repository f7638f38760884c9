#pragma once

#include "q3kiln/bsp/assets/model_file.h"
#include "q3kiln/bsp/compile/parts.h"

namespace q3kiln {

/// Turns misc_model entities into triangles and collision brushes. Each file is read once.
class ModelPlacer {
public:
    ModelPlacer(const Map& map, const Assets& assets, const CompileOptions& options, Diagnostics& diagnostics)
        : map_(map), assets_(assets), options_(options), diagnostics_(diagnostics) {}

    /// Adds the model to `parts`, moved by `shift`. One that cannot be used costs a warning.
    void add(const MapEntity& entity, const BakeSettings& bake, const DVec3& shift, ModelParts& parts);

private:
    const std::vector<ModelMesh>& meshesOf(const MapEntity& entity);
    Skin skinOf(const MapEntity& entity) const;
    Skin remapsOf(const MapEntity& entity) const;

    const Map& map_;
    const Assets& assets_;
    const CompileOptions& options_;
    Diagnostics& diagnostics_;
    std::map<std::pair<std::string, int>, std::vector<ModelMesh>> files_; ///< by path and frame
};

} // namespace q3kiln
