#pragma once

#include "light/solve/solve.h"
#include "light/store/seams.h"

namespace q3kiln {

/// What encoding needs to know of the charts, whatever their light.
struct ChartLookups {
    ChartLookups(const Layout& layout, const ChartIndex& index, const BakeJob& job);

    std::vector<SeamSystem> seams;
    std::vector<std::vector<int>> filled; ///< see Encoded::filled
};

/// A solution, ready to be looked up through the charts and rounded to bytes. What it is made from must outlive it.
class Encoded {
public:
    Encoded(const Layout& layout, const ChartLookups& lookups, const Solution& solution, const BakeJob& job);

    /// The layers of the solution that a chart shows: the steady one, then the brightest styles.
    const std::vector<int>& layersOf(int chart) const { return layers_[chart]; }
    /// The same for any receivers; -1 among them is passed over.
    std::vector<int> layersAmong(const std::vector<int>& receivers) const;
    LightStyles stylesOf(const std::vector<int>& layers) const;

    /// A chart's receivers, with the texels that nothing reads filled from the nearest. Empty if it is wholly buried.
    const std::vector<int>& filled(int chart) const { return filled_[chart]; }

    /// Whether a chart is wholly buried, and need not keep its place in a block.
    bool isOneTexel(int chart) const {
        return filled_[chart].empty() && layout_.sheets[layout_.charts[chart].sheet].block < 0;
    }

    /// What the lightmap stores for a luxel, before rounding.
    const Vec3& level(int layer, int receiver) const { return levels_[layer][receiver]; }
    /// What it would store for this light on that surface, if nothing were clamped.
    Vec3 toned(int layer, const Vec3& light, const BakeSurface& surface) const;
    Vec3 stored(const Vec3& toned) const;
    Rgb8 vertexColour(int layer, const Vec3& light, const BakeSurface& surface) const;

    /// The unencoded light at a point of a chart.
    Vec3 lightAt(int layer, int chart, const Vec2& uv) const;
    const BakeSurface& surfaceOf(int chart) const;

private:
    const Layout& layout_;
    const Solution& solution_;
    const BakeJob& job_;
    std::vector<std::vector<Vec3>> levels_;
    std::vector<std::vector<int>> layers_;
    const std::vector<std::vector<int>>& filled_;
};

} // namespace q3kiln
