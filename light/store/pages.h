#pragma once

#include "light/charts/footprints.h"
#include "light/store/encoded.h"
#include "light/store/filling.h"

namespace q3kiln {

struct Pages {
    std::vector<Image> lightmaps;
    std::vector<Image> deluxemaps;
    std::vector<FloatImage> unclamped;
    /// For each chart and each of its layers, where its first texel is. Empty for a chart that was left out.
    std::vector<std::vector<Placement>> placements;
};

/// Packs and draws charts. It packs again only if other charts or layers are wanted than the last time.
class PageMaker {
public:
    /// Draws the charts that are `wanted`. No texel is left empty.
    Pages make(const Layout& layout, const Solution& solution, const Encoded& encoded, const std::vector<bool>& wanted,
               const BakeJob& job);

    /// Pages like the last that were made, with other texels: each is given by its chart and its number in that.
    std::vector<Image> draw(const std::function<Rgba8(int chart, std::size_t texel)>& texelAt) const;

    /// Gives each chart of the pages that were last made a hue of its own, chequered by luxel. Unused texels are black.
    void paintCharts(Pages& pages) const;

    /// The texels of those pages that a bilinear lookup on some triangle reads, and the padding around them.
    std::size_t coveredTexels() const { return coveredTexels_; }

    /// One layer of a chart.
    struct Rectangle {
        int chart;
        int layer;
        IVec2 size; ///< without padding
        bool operator==(const Rectangle&) const = default;
    };

private:
    struct Page {
        std::vector<int> rectangles;
        /// For each pixel, which of the rectangles' texels it shows, counting them end to end.
        BasicImage<int> texels;
        BasicImage<int> owners; ///< for each pixel its chart, or -1
    };

    void pack(const Layout& layout, const LightOptions& options);

    std::vector<Rectangle> rectangles_;
    std::vector<Placement> placements_; ///< for each rectangle, where its first texel is
    std::vector<Page> pages_;
    std::size_t coveredTexels_ = 0;
};

} // namespace q3kiln
