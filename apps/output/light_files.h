#pragma once

#include "apps/input/level_input.h"
#include "apps/output/outputs.h"

namespace q3kiln {

// A lit level as files: the BSP and, beside it, its images of light and their script.

/// `options` with the size and padding of the pages, and the styles, that `storage` asks for. With
/// `animated`, styles are kept for an export to play, even if the BSP will have them summed.
LightOptions withPageLayout(LightOptions options, const LightmapStorage& storage, BspFormat format,
                            bool animated = false);

/// Engines that multisample or compress read a little way past a chart's border.
LightOptions paddedForOtherEngines(LightOptions options);

/// Adds the BSP with whatever else holds its light, and marks as stale what an earlier run of q3kiln left.
/// `assets` says where the scripts of its shaders are.
void addLitLevel(Level level, const std::filesystem::path& bsp, const LightmapStorage& storage,
                 const AssetOptions& assets, Outputs& outputs, Diagnostics& diagnostics);

/// Adds the pages, deluxemaps between them, as NAME/lightmap_NNNN.tga beside the BSP.
void addPageCopies(const Level& level, const std::filesystem::path& bsp, Outputs& outputs);

/// Replaces each page by its copy, where there is one. Throws Error if there is none, or one has another size.
void readPageCopies(Level& level, const std::filesystem::path& bsp);

} // namespace q3kiln
