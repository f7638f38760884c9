#pragma once

#include "export/godot/folder.h"
#include "export/godot/light_curve.h"

namespace q3kiln::godot {

/// Every slice of Godot's lightmap has one size: that of the largest tile.
IVec2 sliceSizeOf(const Scene& scene);

/// The path of a layer's image, from the level's own folder.
std::string lightmapPath(const std::string& layer);

/// Adds the whole light and that of each style slot, each as one image that Godot imports as a slice for each tile.
void addLightmapFiles(const Scene& scene, const LightCurve& curve, Folder& folder);

} // namespace q3kiln::godot
