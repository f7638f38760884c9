#pragma once

#include "light/survey/texel_survey.h"
#include "q3kiln/light/bake_times.h"

#include <optional>
#include <string>

namespace q3kiln {

struct SurfaceCost {
    std::string shader;
    int model = 0;
    MapPlace place;
    std::string layer; ///< empty if it is in none
    std::string group; ///< the innermost
    Bounds bounds;     ///< in the world
    bool lightmapped = false;
    SurfaceTexels texels;
    /// Estimated for a surface that has no lightmap, unless its shader takes none.
    std::optional<double> lightmappedBytes;
    std::size_t vertexLitBytes = 0;
    double seconds = 0;
};

/// Seconds of CPU time.
struct TimeTotals {
    double total = 0;
    double surfaces = 0;
    double grid = 0;

    double other() const { return total - surfaces - grid; }
    double shareOf(double seconds) const { return total > 0 ? seconds / total : 0; }
};

struct Costs {
    std::vector<SurfaceCost> surfaces; ///< as the level's
    std::vector<PageSurvey> pages;
    std::size_t texels = 0; ///< of all pages
    std::size_t luxels = 0;
    std::size_t unusedTexels = 0;
    std::size_t pageBytes = 0;
    std::optional<TimeTotals> time;

    std::size_t freeTexels() const { return texels - luxels - unusedTexels; }
};

/// All but the time.
Costs costsOf(const Level& level);

/// `bySurface` is whichever list of `times` belongs to the level of `costs`.
void addTimes(Costs& costs, const BakeTimes& times, const std::vector<double>& bySurface);

/// The totals, and the `top` surfaces that take the most time or, if that is unknown, the most texels.
std::string costsText(const Costs& costs, std::size_t top);

/// One object, as docs/costs.md describes it.
std::string costsJson(const Costs& costs);

/// A web page that needs no other file.
std::string costsPage(const Costs& costs, const Level& level, const std::string& name);

} // namespace q3kiln
