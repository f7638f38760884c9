#pragma once

#include "export/scene/scene.h"

#include <nlohmann/json_fwd.hpp>

#include <functional>
#include <vector>

// What a scene says that glTF has no place for, as docs/export.md and docs/lightgrid.md lay it out.

namespace q3kiln {

using Json = nlohmann::json;

/// Where the glTF has the scene's files.
struct FilePlaces {
    /// For each of Scene::images and Scene::attachments, its buffer view. -1, or no entry, if it is a file of its own.
    std::vector<int> imageViews;
    std::vector<int> attachmentViews;
    /// From an image to a texture of it.
    std::function<int(int)> lightmapTexture;
    std::function<int(int)> skyTexture;
    std::function<int(int image, bool clamp, bool nearest)> stageTexture;
    int skyTriangles = -1; ///< the accessor of Scene::skyTriangles
};

Json sceneExtras(const Scene& scene, const FilePlaces& places);
Json nodeExtras(const SceneNode& node);
Json materialExtras(const Scene& scene, const SceneMaterial& material, const FilePlaces& places);

/// The scene must have a grid.
Json gridDescription(const Scene& scene, const FilePlaces& places);

} // namespace q3kiln
