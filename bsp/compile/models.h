#pragma once

#include "bsp/assets/model_file.h"
#include "bsp/compile/charting.h"
#include "bsp/compile/parts.h"

namespace q3kiln {

/// Turns misc_model entities into triangles and collision brushes. Each file is read once.
class ModelPlacer {
public:
    ModelPlacer(const Map& map, const Assets& assets, const CompileOptions& options, Diagnostics& diagnostics)
        : map_(map), assets_(assets), options_(options), diagnostics_(diagnostics) {}

    /// Counts that many copies of the model against the limits, before any is placed. Throws Error.
    void count(const MapEntity& entity, std::size_t copies);

    /// Adds the model to `parts`, moved by `shift`. One that cannot be used costs a warning.
    void add(const MapEntity& entity, const BakeSettings& bake, const DVec3& shift, ModelParts& parts);

private:
    /// The meshes that the entity's skin shows, each with its shader.
    std::vector<std::pair<const ModelMesh*, const Shader*>> partsOf(const MapEntity& entity);
    const std::vector<ModelMesh>& meshesOf(const MapEntity& entity);
    Skin skinOf(const MapEntity& entity) const;
    Skin remapsOf(const MapEntity& entity) const;

    const Map& map_;
    const Assets& assets_;
    const CompileOptions& options_;
    Diagnostics& diagnostics_;
    std::map<std::pair<std::string, int>, std::vector<ModelMesh>> files_; ///< by path and frame
    std::size_t triangles_ = 0;
    std::size_t solidTriangles_ = 0;
    ModelUnwrapper unwrapper_;
};

} // namespace q3kiln
