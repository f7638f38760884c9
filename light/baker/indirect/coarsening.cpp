#include "light/baker/indirect/coarsening.h"

#include "core/parallel.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace q3kiln {
namespace {

constexpr int kCellSide = 2;
/// Filtering a larger block would take longer than the rays that it saves.
constexpr int kLargestBlock = 8;
/// A receiver takes the samples of another only if their normals are within about 20 degrees.
constexpr float kLeastAgreement = 0.94F;

int blockSideInside(const BakeOptions& options) {
    return std::clamp(static_cast<int>(std::lround(kCellSide * options.levelScale)), kCellSide, kLargestBlock);
}

/// For each receiver, the first of those that are in its block and joined to it by cells.
std::vector<int> groupsOf(const Layout& layout, const std::vector<int>& sides) {
    const auto blockOf = [&](int receiver) {
        const int side = sides[receiver];
        return IVec3(glm::floor((DVec2(layout.latticePoints[receiver]) + 0.5) / static_cast<double>(side)), side);
    };
    DisjointSets sets(sides.size());
    joinWithinBlocks(layout, blockOf, sets);
    std::vector<int> groups(sides.size());
    for (std::size_t receiver = 0; receiver < groups.size(); ++receiver)
        groups[receiver] = sets.find(static_cast<int>(receiver));
    return groups;
}

/// For each group, the cell within it that is nearest to its middle, or null.
std::vector<const LuxelCell*> middleCells(const Layout& layout, const std::vector<int>& groups) {
    std::vector<DVec3> sums(groups.size(), DVec3{0});
    for (std::size_t receiver = 0; receiver < groups.size(); ++receiver)
        sums[groups[receiver]] += DVec3(layout.latticePoints[receiver], 1);
    const auto offMiddle = [&](const LuxelCell& cell) {
        const DVec3& sum = sums[groups[cell[0]]];
        return glm::distance(DVec2(layout.latticePoints[cell[0]] + layout.latticePoints[cell[3]]) / 2.0,
                             DVec2(sum) / sum.z);
    };
    std::vector<const LuxelCell*> middles(groups.size());
    for (const LuxelCell& cell : layout.cells) {
        const int group = groups[cell[0]];
        if (std::ranges::all_of(cell, [&](int corner) { return groups[corner] == group; }) &&
            (middles[group] == nullptr || offMiddle(cell) < offMiddle(*middles[group])))
            middles[group] = &cell;
    }
    return middles;
}

} // namespace

bool isImportant(const TracedScene& scene, const Vec3& point, float margin) {
    const auto holds = [&](const std::vector<Plane>& volume) {
        return std::ranges::all_of(volume, [&](const Plane& side) { return side.distanceTo(point) <= margin; });
    };
    return scene.importance().empty() || std::ranges::any_of(scene.importance(), holds);
}

int blockSide(const Receiver& receiver, const TracedScene& scene, const BakeOptions& options) {
    return isImportant(scene, receiver.position, receiver.size) ? blockSideInside(options) : kLargestBlock;
}

Coarsening coarsen(const Layout& layout, const TracedScene& scene, const BakeOptions& options) {
    if (scene.importance().empty() && blockSideInside(options) == kCellSide)
        return {};
    const std::size_t count = layout.receivers.size();
    std::vector<int> sides(count, kCellSide);
    parallelForRanges(layout.luxelCount, [&](std::size_t first, std::size_t end) {
        for (std::size_t luxel = first; luxel < end; ++luxel)
            sides[luxel] = blockSide(layout.receivers[luxel], scene, options);
    });
    const std::vector<int> groups = groupsOf(layout, sides);
    const std::vector<const LuxelCell*> middles = middleCells(layout, groups);

    Coarsening coarsening{std::vector<int>(count), Passes(count)};
    std::iota(coarsening.standIns.begin(), coarsening.standIns.end(), 0);
    for (std::size_t luxel = 0; luxel < layout.luxelCount; ++luxel) {
        // Each pass adds half a luxel squared to the variance, so the blur's deviation is about a third of the block.
        coarsening.passes[luxel] = static_cast<std::uint8_t>(sides[luxel] * sides[luxel] / 4 - 1);
        if (const LuxelCell* middle = middles[groups[luxel]]) {
            const int other = (*middle)[phaseOf(layout.latticePoints[luxel])];
            if (glm::dot(layout.receivers[other].normal, layout.receivers[luxel].normal) >= kLeastAgreement)
                coarsening.standIns[luxel] = other;
        }
    }
    return coarsening;
}

} // namespace q3kiln
