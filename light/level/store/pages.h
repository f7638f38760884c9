#pragma once

#include "light/baker/atlas/page_packing.h"
#include "light/level/store/encoded.h"

namespace q3kiln {

/// What goes on the pages.
struct PagePlan {
    /// For each surface: false if it has no luxels, or if its vertex colours will do.
    std::vector<char> keepsLightmap;
    std::vector<ChartImage> images;
};

PagePlan planPages(const Encoded& encoded, const StoreJob& job);

struct Pages {
    std::vector<Image> lightmaps;
    std::vector<Image> deluxemaps;
    std::vector<FloatImage> unclamped;
};

Pages drawLight(const PagePacking& packing, const Encoded& encoded, const StoreJob& job);

} // namespace q3kiln
