#pragma once

#include "bsp/level/light_styles.h"
#include "core/parallel.h"
#include "q3kiln/core/image.h"

#include <limits>
#include <vector>

namespace q3kiln {

/// The box of the lightmap UVs on one page. It starts empty.
struct UvBounds {
    Vec2 min{std::numeric_limits<float>::max()};
    Vec2 max{std::numeric_limits<float>::lowest()};

    bool empty() const { return min.x > max.x; }
    void add(const Vec2& uv) {
        min = glm::min(min, uv);
        max = glm::max(max, uv);
    }
};

/// Where a rectangle of a page's texels lies in the atlas. Past the page's edge, it repeats the edge: a gutter.
struct AtlasPlace {
    int tile = -1; ///< -1: the page is not used
    IVec2 pageSize{0};
    IVec2 source{0}; ///< the rectangle's first texel on the page
    IVec2 target{0}; ///< and in the tile
    IVec2 size{0};
};

/// Where lightmap pages go in images whose sides are powers of two.
struct Atlas {
    /// Rectangles are cut and placed in cells of this many texels, so that two mip levels and the blocks of GPU
    /// compression never mix two pages.
    static constexpr int kCell = 4;

    std::vector<IVec2> tileSizes;
    std::vector<AtlasPlace> places; ///< one for each page

    /// Where a used page's `uv` is in its tile. The result is at least half a texel inside the page's rectangle, so
    /// bilinear filtering reaches neither a neighbour nor the tile's edge.
    Vec2 tileUv(int page, const Vec2& uv) const;

    /// The first texel of each cell of a tile that no page covers, and of the nearest cell that one does.
    std::vector<std::pair<IVec2, IVec2>> emptyCells(int tile) const;

    /// A tile's image, from `convert` of the pages' texels. What no page covers repeats a near texel, so that mipmaps
    /// keep the colour of the charts.
    template <class Pixel, class Stored, class Convert>
    BasicImage<Pixel> draw(int tile, const std::vector<BasicImage<Stored>>& pages, const Convert& convert) const {
        BasicImage<Pixel> image(tileSizes[tile].x, tileSizes[tile].y, convert(Stored(0)));
        parallelFor(pages.size(), [&](std::size_t page) {
            const AtlasPlace& place = places[page];
            for (int y = 0; place.tile == tile && y < place.size.y; ++y)
                for (int x = 0; x < place.size.x; ++x)
                    image.at(place.target.x + x, place.target.y + y) =
                        convert(texelNear(pages[page], place.source + IVec2(x, y)));
        });
        for (const auto& [cell, covered] : emptyCells(tile))
            for (IVec2 at = cell; at.y < cell.y + kCell; ++at.y)
                for (at.x = cell.x; at.x < cell.x + kCell; ++at.x)
                    image.at(at.x, at.y) = texelNear(image, glm::clamp(at, covered, covered + kCell - 1));
        return image;
    }
};

/// Packs the used part of each page into the smallest tile that holds them all, or else into several of `maxSide`,
/// which is a power of two. A page is never cut, so one that is larger than that makes its tile larger too.
Atlas packAtlas(const std::vector<Image>& pages, const std::vector<UvBounds>& used, int maxSide);

} // namespace q3kiln
