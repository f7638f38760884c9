#include "light/baker/charts/footprints.h"

#include "core/parallel.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <set>

namespace q3kiln::test {
namespace {

using Footprints = std::vector<Footprint>;

Footprint solid(int width, int height, bool mayTurn = true) {
    return {{width, height, 1}, mayTurn};
}

Footprint shaped(int width, int height, const auto& isNeeded) {
    Footprint footprint = solid(width, height);
    for (int y = 0; y < height; ++y)
        for (int x = 0; x < width; ++x)
            footprint.texels.at(x, y) = isNeeded(x, y) ? 1 : 0;
    return footprint;
}

bool isTurned(const Placement& placement) {
    return placement.right != IVec2(1, 0);
}

/// Checks all that holds for any packing, and returns how many pages this one takes.
int pagesFor(const Footprints& footprints, int side) {
    const std::vector<Placement> placements = packFootprints(footprints, side);
    EXPECT_EQ(placements.size(), footprints.size());
    std::set<int> pages;
    std::set<std::array<int, 3>> taken;
    int overlaps = 0;
    int outside = 0;
    for (std::size_t index = 0; index < footprints.size(); ++index) {
        const Placement& placement = placements.at(index);
        const BasicImage<std::uint8_t>& texels = footprints[index].texels;
        EXPECT_TRUE(footprints[index].mayTurn || !isTurned(placement));
        EXPECT_TRUE(placement.right + placement.down == IVec2(1) && placement.right.x * placement.right.y == 0);
        pages.insert(placement.page);
        for (int y = 0; y < texels.height; ++y) {
            for (int x = 0; x < texels.width; ++x) {
                const IVec2 at = placement.at(IVec2(x, y));
                outside += at != glm::clamp(at, 0, side - 1) ? 1 : 0;
                overlaps += texels.at(x, y) != 0 && !taken.insert({placement.page, at.x, at.y}).second ? 1 : 0;
            }
        }
    }
    EXPECT_EQ(overlaps, 0);
    EXPECT_EQ(outside, 0);
    EXPECT_TRUE(pages.empty() || (*pages.begin() == 0 && *pages.rbegin() == std::ssize(pages) - 1)) << "an empty page";
    return static_cast<int>(pages.size());
}

/// Boxes, triangles and scatters of texels.
Footprints randomFootprints(unsigned seed, int largest) {
    std::mt19937 random(seed);
    Footprints footprints;
    for (int count = 0; count < 60; ++count) {
        const int width = 1 + static_cast<int>(random() % largest);
        const int height = 1 + static_cast<int>(random() % largest);
        footprints.push_back(shaped(width, height, [&](int x, int y) {
            return x + y == 0 || count % 3 == 0 || (count % 3 == 1 ? x * height <= y * width : random() % 2 == 0);
        }));
        footprints.back().mayTurn = random() % 4 != 0;
    }
    return footprints;
}

TEST(Packing, BoxesThatTileAPageFillItToTheLastTexel) {
    EXPECT_EQ(pagesFor({}, 16), 0);
    EXPECT_EQ(pagesFor({solid(16, 16), solid(16, 16)}, 16), 2);
    Footprints squares(16, solid(4, 4));
    EXPECT_EQ(pagesFor(squares, 16), 1);
    squares.push_back(solid(1, 1));
    EXPECT_EQ(pagesFor(squares, 16), 2);

    Footprints halvings{solid(1, 1)};
    for (const int side : {1, 2, 4, 8})
        halvings.insert(halvings.end(), 3, solid(side, side));
    EXPECT_EQ(pagesFor(halvings, 16), 1) << "though the smallest come first";
}

TEST(Packing, AFootprintTurnsIfItMayAndThatSavesAPage) {
    EXPECT_EQ(pagesFor({solid(16, 12, false), solid(4, 16, false)}, 16), 2);
    EXPECT_EQ(pagesFor({solid(16, 12, false), solid(4, 16)}, 16), 1);
    const Footprints beside{solid(12, 16, false), solid(16, 4)};
    EXPECT_EQ(pagesFor(beside, 16), 1);
    const Placement turned = packFootprints(beside, 16)[1];
    EXPECT_EQ(turned.at(IVec2(15, 3)), IVec2(15, 15));
    EXPECT_EQ(turned.at(Vec2(2.5F, 0.5F)), Vec2(12.5F, 2.5F));
}

TEST(Packing, TexelsThatAreNotNeededGoToOthers) {
    const Footprint frame = shaped(16, 16, [](int x, int y) { return std::min(x, y) < 2 || std::max(x, y) >= 14; });
    EXPECT_EQ(pagesFor({frame, solid(12, 12)}, 16), 1);
    EXPECT_EQ(pagesFor({frame, solid(13, 12)}, 16), 2);
    const Footprint half = shaped(15, 15, [](int x, int y) { return x <= y; });
    EXPECT_EQ(pagesFor({half, half}, 16), 1);
}

TEST(Packing, RandomFootprintsNeitherOverlapNorLeaveTheirPages) {
    for (unsigned seed = 0; seed < 20; ++seed) {
        SCOPED_TRACE(seed);
        const Footprints footprints = randomFootprints(seed, seed % 2 == 0 ? 12 : 32);
        int boxes = 0;
        for (const Footprint& footprint : footprints)
            boxes += footprint.texels.width * footprint.texels.height;
        EXPECT_LE(pagesFor(footprints, 32), 1.25 * boxes / (32 * 32) + 1);
    }
}

TEST(Packing, ThreadsMoveNothing) {
    const auto placed = [](int threads) {
        std::vector<std::array<int, 4>> places;
        withThreads(threads, [&] {
            for (const Placement& at : packFootprints(randomFootprints(1, 20), 32))
                places.push_back({at.page, at.corner.x, at.corner.y, at.right.x});
        });
        return places;
    };
    EXPECT_EQ(placed(1), placed(4));
}

} // namespace
} // namespace q3kiln::test
