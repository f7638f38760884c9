#pragma once

#include "bsp/compile/solid.h"
#include "q3kiln/bsp/compile/compile.h"

#include <memory>

namespace q3kiln {

/// Which leaves list a surface of the world.
enum class SeenFrom { Nearby, Sky, Everywhere, Nowhere };

/// A surface before its shader has a number. It stands where it does in the world.
struct DraftSurface {
    Surface surface;
    const Shader* shader = nullptr;
    SeenFrom seenFrom = SeenFrom::Nearby;
    // If false, these override the shader.
    bool drawn = true;
    bool collides = true;
};

/// A patch of a _decal.
struct Decal {
    DraftSurface triangles;
    DVec3 reach{0}; ///< from the patch to the target
};

/// All that makes up one model.
struct ModelParts {
    std::vector<Solid> solids;
    /// Surfaces that do not come from the faces of `solids`, such as patches and models. They may be of any size.
    std::vector<DraftSurface> surfaces;
    std::vector<Clip> clips;
    DBounds clipBounds;
    /// The centre of its origin brush. The model is stored relative to that.
    DVec3 origin{0};

    bool empty() const { return solids.empty() && surfaces.empty() && clips.empty(); }
};

/// A map, sorted by what becomes of each thing in it.
struct MapParts {
    std::vector<ModelParts> models; ///< the world first
    std::vector<Entity> entities;   ///< those that the game gets
    LevelSource source;
    std::vector<Decal> decals;
    /// The point entities, which a sealed level must enclose.
    std::vector<const MapEntity*> occupants;
    /// They own the shaders of their faces and patches.
    std::vector<std::shared_ptr<Terrain>> terrains;
};

MapParts gatherParts(const Map& map, const Assets& assets, const CompileOptions& options, Diagnostics& diagnostics);

/// Whether an entity's brushes become part of the world, as those of an editor layer do.
bool joinsWorld(const Entity& keys);

/// An entity's settings, with those that a shader overrides.
BakeSettings withShader(BakeSettings bake, const Shader& shader);

/// The first entity that the `target` among `keys` names, or null.
const MapEntity* targetOf(const Entity& keys, const Map& map);

/// The triangle that starts at `indices[first]`.
Winding triangleOf(const std::vector<Vertex>& vertices, const std::vector<int>& indices, std::size_t first);

/// The bounds of the world. They take in the other models too if it is empty, and in an engine project, whose floors
/// and walls may be of any class.
DBounds extentOf(const MapParts& parts);

/// Of solids and surfaces.
DBounds boundsOf(const ModelParts& model);
DBounds boundsOf(const Surface& surface);

} // namespace q3kiln
