#pragma once

#include "core/parallel.h"
#include "light/baker/charts/footprints.h"
#include "light/baker/charts/layout.h"

namespace q3kiln {

/// The texels of one chart, for one style of light.
struct ChartImage {
    int chart = 0;
    int style = 0; ///< into Solution::styles
    IVec2 size{0}; ///< without padding
    bool operator==(const ChartImage&) const = default;
};

/// Where chart images lie on pages. No pixel is left empty.
struct PagePacking {
    struct Page {
        std::vector<int> images;
        /// For each pixel, which of the images' texels it shows, counting them end to end.
        BasicImage<int> texels;
        BasicImage<int> owners; ///< for each pixel its chart, or -1
    };
    std::vector<ChartImage> images;
    /// For each chart and each of its images, where the first texel is.
    std::vector<std::vector<Placement>> placements;
    std::vector<Page> pages;
    /// The texels that a bilinear lookup on some triangle reads, and the padding around them.
    std::size_t coveredTexels = 0;
};

PagePacking packPages(const Layout& layout, std::vector<ChartImage> images, const PageFormat& format);

/// Where a point of a chart is on its page, from 0 to 1. `size` is that of its image.
inline Vec2 pageUv(const Chart& chart, const IVec2& size, const Placement& placement, const Vec2& uv, int pageSize) {
    const Vec2 inChart = size == IVec2{1} ? Vec2{0} : uv - Vec2(chart.box.min);
    return (placement.at(inChart) + 0.5F) / static_cast<float>(pageSize);
}

/// The pages, with `texelAt(image, number)` for each texel of each image.
template <class TexelAt>
auto drawPages(const PagePacking& packing, const TexelAt& texelAt) {
    using Pixel = decltype(texelAt(ChartImage{}, 0));
    std::vector<BasicImage<Pixel>> pages(packing.pages.size());
    parallelFor(pages.size(), [&](std::size_t number) {
        const PagePacking::Page& page = packing.pages[number];
        std::vector<Pixel> texels;
        texels.reserve(page.texels.pixels.size());
        for (const int index : page.images)
            for (int texel = 0; texel < packing.images[index].size.x * packing.images[index].size.y; ++texel)
                texels.push_back(texelAt(packing.images[index], texel));
        pages[number] = {page.texels.width, page.texels.height};
        for (std::size_t pixel = 0; pixel < page.texels.pixels.size(); ++pixel)
            pages[number].pixels[pixel] = texels[page.texels.pixels[pixel]];
    });
    return pages;
}

} // namespace q3kiln
