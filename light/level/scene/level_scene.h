#pragma once

#include "bsp/level/mesh.h"
#include "bsp/lights/level_lights.h"
#include "light/baker/scene/traced_scene.h"
#include "q3kiln/light/light_options.h"

namespace q3kiln {

/// What is needed of a surface to store its light, and is of no concern to the baker.
struct SurfaceFacts {
    Vec3 offset{0}; ///< from its model to the world
    bool sky = false;
    /// Of a patch: where its mesh has its columns and rows and, if it has luxels, where its control points are among
    /// them.
    PatchCuts cuts;
    std::vector<Vec2> controlUv;

    float vertexScale = 1;
    bool keepsColours = false;
    bool needsLightmap = false; ///< the engine would not fall back on its vertex colours
    bool mayBeSplit = true;
};

/// A level as the baker sees it. Mesh n is surface n, and a material is one of materialNumbers().
struct LevelScene {
    TracedScene scene;
    std::vector<SurfaceFacts> surfaces;
};

/// Of the lights, it depends only on which meshes glow, and on which surfaces have the world's ambient light.
LevelScene describeLevel(const Level& level, const Assets& assets, const LevelLights& lights,
                         const LightOptions& options);

std::vector<std::vector<Plane>> importanceOf(const Level& level);

} // namespace q3kiln
