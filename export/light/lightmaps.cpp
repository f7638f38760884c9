#include "export/light/lightmaps.h"

#include "export/light/encoding.h"
#include "export/light/exr.h"

#include <fmt/core.h>

#include <algorithm>

namespace q3kiln {

std::vector<LightmapTile> addTiles(std::vector<SceneFile>& files, const Atlas& atlas, const UdimSet& udim,
                                   const char* extension, const std::function<std::string(int)>& encode) {
    std::vector<LightmapTile> tiles;
    tiles.reserve(atlas.tileSizes.size());
    for (int i = 0; i < std::ssize(atlas.tileSizes); ++i)
        tiles.push_back({.number = udim.firstTile + i,
                         .offset = udim.offset(i),
                         .size = atlas.tileSizes[i],
                         .file = appended(files, {udim.fileStem(i) + extension})});
    parallelFor(tiles.size(), [&](std::size_t i) { files[tiles[i].file].bytes = encode(static_cast<int>(i)); });
    return tiles;
}

Atlas atlasFor(const Level& level, const std::vector<DrawnSurface>& surfaces, const UdimSet& udim,
               const ExportOptions& options, Diagnostics& diagnostics) {
    std::vector<UvBounds> used(level.lightmaps.size());
    for (const DrawnSurface& surface : surfaces) {
        if (surface.page < 0)
            continue;
        for (const int corner : surface.mesh.indices)
            used[surface.page].add(surface.mesh.vertices[corner].lightmapUv[0]);
    }
    if (options.preview)
        return packAtlas(level.lightmaps, used, kMaxImageSide);

    const int maxSide = options.atlasSize.value_or(options.maxAtlasSize);
    Atlas atlas = packAtlas(level.lightmaps, used, maxSide);
    for (IVec2& size : atlas.tileSizes) {
        if (std::max(size.x, size.y) > maxSide)
            diagnostics.warn(
                fmt::format("the level's lightmap pages do not fit an atlas of {}, so its tiles are larger: "
                            "light it with smaller pages to keep to that size",
                            maxSide));
        size = glm::max(size, options.atlasSize.value_or(0));
        // Unreal makes no virtual texture of tiles that differ in shape.
        if (options.engine == Engine::Unreal)
            size = IVec2(std::max(size.x, size.y));
    }
    reportTileCount(udim, static_cast<int>(atlas.tileSizes.size()), diagnostics);
    return atlas;
}

std::vector<Image> encodedTiles(const Atlas& atlas, const Level& level, const ExportOptions& options) {
    const LightEncoding encoding = pngEncoding(options);
    std::vector<Image> tiles(atlas.tileSizes.size());
    for (int i = 0; i < std::ssize(tiles); ++i)
        tiles[i] = atlas.draw<Rgba8>(i, level.lightmaps, [&](const Rgba8& stored) { return encoding.texel(stored); });
    return tiles;
}

void addLightmaps(Scene& scene, const Atlas& atlas, const UdimSet& udim, const Level& level, const Lighting& lighting) {
    if (atlas.tileSizes.empty())
        return;
    const bool hdr = scene.options.range == LightRange::Hdr;
    const LightEncoding encoding = pngEncoding(scene.options);
    const std::vector<Image> tiles = encodedTiles(atlas, level, scene.options);
    const auto png = [&](int tile) { return encodePng(tiles[tile]); };
    scene.lightmaps.push_back({.name = hdr ? "fallback" : "light",
                               .gain = encoding.texelGain(),
                               .tiles = addTiles(scene.images, atlas, udim, ".png", png)});
    if (!hdr)
        return;
    const auto linear = [&](const Vec3& stored) { return encoding.linear(stored); };
    const auto exr = [&](int tile) { return encodeExr(atlas.draw<Vec3>(tile, lighting.lightmaps, linear)); };
    scene.lightmaps.push_back(
        {.name = "light", .linear = true, .tiles = addTiles(scene.attachments, atlas, udim, ".exr", exr)});
}

} // namespace q3kiln
