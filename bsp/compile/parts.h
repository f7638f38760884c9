#pragma once

#include "q3kiln/bsp/compile/compile.h"
#include "q3kiln/bsp/compile/solid.h"

namespace q3kiln {

/// A surface before its shader has a number. It stands where it does in the world.
struct DraftSurface {
    Surface surface;
    const Shader* shader = nullptr;
};

/// All that makes up one model.
struct ModelParts {
    std::vector<Solid> solids;
    /// Surfaces that do not come from the faces of `solids`, such as patches. They are neither cut nor merged.
    std::vector<DraftSurface> surfaces;
    /// The centre of its origin brush. The model is stored relative to that.
    DVec3 origin{0};
};

/// A map, sorted by what becomes of each thing in it.
struct MapParts {
    std::vector<ModelParts> models; ///< the world first
    std::vector<Entity> entities;   ///< those that the game gets
    LevelSource source;
    /// The point entities, which a sealed level must enclose.
    std::vector<const MapEntity*> occupants;
};

/// Throws Error if the world is empty, or the engine could not load the result.
MapParts gatherParts(const Map& map, const Assets& assets, const CompileOptions& options, Diagnostics& diagnostics);

/// An entity's settings, with those that a shader overrides.
BakeSettings withShader(BakeSettings bake, const Shader& shader);

/// Of solids and surfaces.
DBounds boundsOf(const ModelParts& model);
DBounds boundsOf(const Surface& surface);

} // namespace q3kiln
