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

/// Where a BSP's images of light and their script go by default.
std::filesystem::path lightFolderOf(const std::filesystem::path& bsp);
std::filesystem::path lightScriptOf(const std::filesystem::path& bsp, const AssetOptions& assets);

/// Adds the BSP with whatever else holds its light, which was baked with `options`, and marks as stale what an earlier
/// run of q3kiln left.
void addLitLevel(Level level, const std::filesystem::path& bsp, const LightOptions& options,
                 const LightmapStorage& storage, const Assets& assets, Outputs& outputs, Job& job);

/// Adds the pages, deluxemaps between them, as NAME/lightmap_NNNN.tga beside the BSP.
void addPageCopies(const Level& level, const std::filesystem::path& bsp, Outputs& outputs);

/// Replaces each page by its copy, where there is one. Throws Error if there is none, or one has another size.
void readPageCopies(Level& level, const std::filesystem::path& bsp);

} // namespace q3kiln
