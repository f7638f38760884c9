#pragma once

#include "apps/output/outputs.h"

namespace q3kiln {

/// Marks as stale the lightmaps, layers, grid and probes of the q3kiln export that is at `gltf` now, if there is one.
/// Engines find UDIM tiles by their names, so an old tile would join the new set. Textures may be shared, and stay.
void markOldLightStale(const std::filesystem::path& gltf, Outputs& outputs);

/// Marks as stale the meshes and materials that an earlier export for Godot made.
void markOldGodotFilesStale(const std::filesystem::path& gltf, Outputs& outputs);

} // namespace q3kiln
