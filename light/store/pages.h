#pragma once

#include "q3kiln/light/store/encoded.h"
#include "q3kiln/light/store/packing.h"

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
    };

    void pack(const LightOptions& options);

    std::vector<Rectangle> rectangles_;
    std::vector<Placement> placements_; ///< for each rectangle, where its first texel is
    std::vector<Page> pages_;
};

} // namespace q3kiln
