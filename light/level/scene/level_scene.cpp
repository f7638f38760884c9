#include "light/level/scene/level_scene.h"

#include "core/parallel.h"
#include "light/level/scene/scene_parts.h"

namespace q3kiln {

LevelScene describeLevel(const Level& level, const Assets& assets, const LevelLights& lights,
                         const LightOptions& options) {
    DescribedSurfaces surfaces = describeSurfaces(level, assets, lights, options);
    BakeScene scene{.meshes = std::move(surfaces.meshes),
                    .importance = importanceOf(level),
                    .volumeShadowGroup = options.shadows ? kWorldShadows : 0};
    parallelInvoke([&] { scene.interior = describeInterior(level, assets, scene, surfaces.facts); },
                   [&] { scene.materials = describeMaterials(level, assets, scene.meshes, lights, options); });
    return {TracedScene(std::move(scene)), std::move(surfaces.facts)};
}

std::vector<std::vector<Plane>> importanceOf(const Level& level) {
    return level.source ? level.source->importance : std::vector<std::vector<Plane>>{};
}

} // namespace q3kiln
