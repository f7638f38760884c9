#pragma once

#include "q3kiln/bsp/level.h"

#include <vector>

namespace q3kiln {

/// The texels of one page that one surface's bilinear lookups read, as ascending indices of its pixels.
struct ReadTexels {
    int surface = 0;
    std::vector<int> texels;
};

/// The box around texels that are joined by the triangles which read them.
struct ChartBox {
    IVec2 min{0};
    IVec2 max{0}; ///< inclusive
};

struct PageSurvey {
    std::vector<ReadTexels> footprints;
    std::vector<ChartBox> charts;
    /// Ascending. The centre of each lies on two triangles, at different places in the world.
    std::vector<int> overlapping;
    /// Ascending. Triangles that cover no area of the page read these.
    std::vector<int> unmapped;
};

/// A texel that several surfaces share is split among them, so that these add up.
struct SurfaceTexels {
    double luxels = 0;
    double unused = 0;   ///< read by nothing, within a texel of the box of one of its charts
    float area = 0;      ///< in square units
    float luxelSize = 0; ///< in units, on average; 0 if it covers no area of a page
    bool overlapping = false;
    bool outOfRange = false; ///< its lightmap coordinates leave the page
    bool unmapped = false;   ///< it can be seen, but covers no area of its page
};

struct TexelSurvey {
    std::vector<PageSurvey> pages;
    std::vector<SurfaceTexels> surfaces;
};

/// How a level uses its pages, from its lightmap coordinates alone, whichever compiler made them.
TexelSurvey surveyTexels(const Level& level);

} // namespace q3kiln
