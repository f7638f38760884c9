#include "bsp/vis/front_to_back.h"
#include "bsp/vis/level_portals.h"
#include "bsp/vis/portal_file.h"
#include "core/parallel.h"
#include "q3kiln/bsp/file/bsp_file.h"
#include "q3kiln/bsp/vis/vis.h"
#include "tests/support/test_map.h"

#include <gmock/gmock.h>

#include <bit>
#include <random>
#include <set>

namespace q3kiln::test {
namespace {

using testing::HasSubstr;

/// Adds the clusters along a segment. Returns false where it meets a wall.
bool walk(const Level& level, int child, const DVec3& from, const DVec3& to, std::vector<int>& clusters) {
    if (child < 0) {
        const int cluster = level.leaves[~child].cluster;
        if (cluster >= 0)
            clusters.push_back(cluster);
        return cluster >= 0;
    }
    const Node& node = level.nodes[child];
    const DPlane plane{level.planes[node.plane].normal, level.planes[node.plane].dist};
    const double start = plane.distanceTo(from);
    const double end = plane.distanceTo(to);
    const int side = start < 0 ? 1 : 0;
    if ((start < 0) == (end < 0))
        return walk(level, node.children[side], from, to, clusters);
    const DVec3 crossing = glm::mix(from, to, start / (start - end));
    return walk(level, node.children[side], from, crossing, clusters) &&
           walk(level, node.children[1 - side], crossing, to, clusters);
}

int clusterAt(const Level& level, const DVec3& point) {
    std::vector<int> clusters;
    walk(level, 0, point, point, clusters);
    return clusters.at(0);
}

bool sees(const Level& level, const DVec3& from, const DVec3& to) {
    return level.visibility.sees(clusterAt(level, from), clusterAt(level, to));
}

int pairsInView(const Visibility& visibility) {
    int count = 0;
    for (const std::uint8_t byte : visibility.bits)
        count += std::popcount(byte);
    return count;
}

const Room kHall{{-512, -256, 0}, {512, 256, 256}};
const DVec3 kWest{-500, 10, 10};
const DVec3 kEast{500, 10, 10};

std::string hallWith(const std::string& brushes, const Keys& keys = {}, const Room& shape = kHall) {
    return world(room(shape) + brushes, keys) + playerStart({-490, -240, 32}) + playerStart({490, -240, 32});
}

/// Across the hall at `x`, with a gap 64 wide that starts at `y`.
std::string wallWithGap(double x, double y) {
    return box({x, -256, 0}, {x + 16, y, 256}) + box({x, y + 64, 0}, {x + 16, 256, 256});
}

/// Walls and leaning slabs at random, some of them thin or nearly touching.
std::string clutter(std::mt19937& random) {
    const auto number = [&](int low, int high) { return low + static_cast<double>(random() % (high - low)); };
    std::string brushes;
    for (int i = 0; i < 14; ++i) {
        const DVec3 corner{16 * number(-28, 24) + number(0, 2) / 8, 16 * number(-18, 12), 64 * number(-2, 1)};
        DVec3 x{8 * number(1, 4), 0, 0};
        DVec3 y{0, 16 * number(6, 20), 0};
        DVec3 z{0, 0, 64 * number(3, 8)};
        if (i % 3 == 0) {
            y.x = number(-90, 90);
            z.x = number(-60, 60);
        }
        const DVec3 far = corner + x + y + z;
        brushes += brush({{corner, corner + x, corner + y},
                          {corner, corner + y, corner + z},
                          {corner, corner + z, corner + x},
                          {far, far - y, far - x},
                          {far, far - z, far - y},
                          {far, far - x, far - z}});
    }
    return brushes;
}

class Vis : public testing::Test {
protected:
    Visibility visOf(const Level& level, const VisOptions& options = {}) {
        return computeVisibility(level, game.assets(), options, game.diagnostics);
    }
    Level level(const std::string& map, const VisOptions& options = {}) {
        Level made = game.compile(map).level;
        made.visibility = visOf(made, options);
        return made;
    }

    Game game;
};

TEST_F(Vis, GapsShowTheFarEndOnlyIfALineJoinsThem) {
    const auto hall = [](double middleGap) {
        return hallWith(wallWithGap(-256, -32) + wallWithGap(0, middleGap) + wallWithGap(256, -32));
    };
    EXPECT_TRUE(sees(level(hall(-32)), kWest, kEast));
    EXPECT_TRUE(sees(level(hall(31)), kWest, kEast));
    EXPECT_FALSE(sees(level(hall(33)), kWest, kEast));
    EXPECT_TRUE(sees(level(hall(33), {.fast = true}), kWest, kEast));
}

TEST_F(Vis, OnlyStructureAndAntiportalsBlockSight) {
    const auto seesPast = [&](const std::string& texture, bool detail, bool fast) {
        const Level made = level(hallWith(box({8, -256, 0}, {24, 256, 256}, texture, detail)), {.fast = fast});
        EXPECT_TRUE(sees(made, kWest, kWest));
        return sees(made, kWest, kEast);
    };
    for (const bool fast : {false, true}) {
        EXPECT_FALSE(seesPast("test/grey", false, fast));
        EXPECT_FALSE(seesPast("common/antiportal", false, fast));
        EXPECT_TRUE(seesPast("test/grey", true, fast));
        EXPECT_TRUE(seesPast("common/hint", false, fast));
    }
    EXPECT_TRUE(sees(level(hallWith(box({8, -256, 0}, {24, 200, 256}, "common/antiportal"))), kWest, kEast));
}

TEST_F(Vis, AHintHidesWhatOnlyTheRestOfItsRoomSees) {
    const std::string walls = wallWithGap(0, -32) + wallWithGap(256, -32);
    const DVec3 corner{-20, 240, 10};
    const DVec3 farCorner{500, 240, 10};
    EXPECT_TRUE(sees(level(hallWith(walls)), corner, farCorner));
    EXPECT_FALSE(sees(level(hallWith(walls + box({-64, 192, 0}, {0, 256, 256}, "common/hint"))), corner, farCorner));
}

TEST_F(Vis, AnAreaPortalDividesAreasButNotSight) {
    const Level made = level(hallWith(wallWithGap(0, -32) + box({6, -32, 0}, {10, 32, 256}, "common/areaportal")));
    EXPECT_TRUE(sees(made, kWest, kEast));
    std::vector<int> areas(made.visibility.clusters);
    for (const Leaf& leaf : made.leaves)
        if (leaf.cluster >= 0)
            areas[leaf.cluster] = leaf.area;
    EXPECT_EQ(areas[clusterAt(made, kWest)] + areas[clusterAt(made, kEast)], 1);
}

TEST_F(Vis, SightPassesThroughAVeryThinCluster) {
    const Level made = level(hallWith(box({100, -256, 0}, {100.03125, 256, 256}, "common/hint") +
                                      box({-100, -256, 0}, {100.0625, 256, 256}, "common/hint")));
    EXPECT_EQ(pairsInView(made.visibility), made.visibility.clusters * made.visibility.clusters);
}

TEST_F(Vis, TheFarPlaneHidesDistantClustersButNotTheSky) {
    // The end blocks are 768 apart, their centres 896, and their bounding spheres 309.
    const auto seesEnd = [&](const std::string& key, const std::string& value, const Room& shape = kHall) {
        const Level made = level(hallWith("", {{"_blocksize", "128 0 0"}, {key, value}}, shape));
        EXPECT_TRUE(sees(made, kWest, kWest + DVec3{128, 0, 0}));
        return sees(made, kWest, kEast);
    };
    EXPECT_TRUE(seesEnd("_farplanedist", "320"));
    EXPECT_FALSE(seesEnd("_farplanedist", "300"));
    EXPECT_FALSE(seesEnd("fogclip", "300r"));
    EXPECT_TRUE(seesEnd("distancecull", "770e"));
    EXPECT_FALSE(seesEnd("distancecull", "760E "));
    EXPECT_TRUE(seesEnd("_farplanedist", "900o"));
    EXPECT_FALSE(seesEnd("_farplanedist", "1o"));
    EXPECT_TRUE(seesEnd("_farplanedist", "0"));
    EXPECT_TRUE(seesEnd("_farplanedist", "far"));
    EXPECT_THAT(game.messages(), HasSubstr("the far plane \"far\" is ignored"));
    game.addShader("test/white", "surfaceparm sky");
    EXPECT_TRUE(seesEnd("_farplanedist", "300", {kHall.min, kHall.max, "test/grey", "test/grey", "test/white"}));
}

TEST_F(Vis, ALevelThatLeaksOrIsTooLargeGetsNone) {
    Level open = level(world(box({-64, -64, -16}, {64, 64, 0})) + playerStart());
    EXPECT_EQ(open.visibility.clusters, 0);
    EXPECT_THAT(game.messages(), HasSubstr("the level is not sealed, so it gets no vis"));
    open.source.reset();
    EXPECT_EQ(visOf(open).clusters, 0);

    Level strayLeaves = level(hallWith(""));
    strayLeaves.source.reset();
    strayLeaves.visibility = {};
    // Another compiler's leaf that touches the void, but that no entity can reach.
    strayLeaves.planes.push_back({{0, 0, 1}, 260});
    const int stray = static_cast<int>(strayLeaves.leaves.size());
    strayLeaves.leaves.push_back({.cluster = 99});
    const Node root = strayLeaves.nodes[0];
    strayLeaves.nodes.push_back(root);
    strayLeaves.nodes[0].plane = static_cast<int>(strayLeaves.planes.size()) - 1;
    strayLeaves.nodes[0].children = {~stray, static_cast<int>(strayLeaves.nodes.size()) - 1};
    EXPECT_EQ(visOf(strayLeaves).clusters, 100);

    Level large = level(hallWith(""));
    large.leaves.back().cluster = kMostVisClusters;
    EXPECT_EQ(visOf(large).clusters, 0);
    EXPECT_THAT(game.messages(), HasSubstr("46341 clusters"));
}

TEST_F(Vis, ABspAloneGivesTheCompilersPortalsAndTheSameVis) {
    const Compiled made = game.compile(hallWith(wallWithGap(-256, -32) + wallWithGap(0, 64) +
                                                box({300, -256, 0}, {316, 0, 256}, "common/antiportal")));
    Level foreign = made.level;
    foreign.source.reset();
    foreign = decodeBsp(encodeBsp(foreign), "hall.bsp", game.diagnostics);
    const PortalGraph rebuilt = portalsOf(foreign, game.assets()).graph;
    EXPECT_EQ(rebuilt.clusters, made.portals.clusters);
    EXPECT_EQ(rebuilt.portals.size(), made.portals.portals.size());
    EXPECT_EQ(visOf(foreign), visOf(made.level));

    for (Leaf& leaf : foreign.leaves)
        leaf.cluster = std::min(leaf.cluster, 0);
    EXPECT_EQ(visOf(foreign), (Visibility{1, 8, {1, 0, 0, 0, 0, 0, 0, 0}}));
}

TEST_F(Vis, NoRayJoinsHiddenClustersAndRaysJoinNearlyAllOthers) {
    std::mt19937 random(7);
    const auto point = [&] {
        const auto share = [&] { return static_cast<double>(random()) / std::mt19937::max(); };
        return kHall.min + (kHall.max - kHall.min) * DVec3{share(), share(), share()};
    };
    int joined = 0;
    int inView = 0;
    for (int round = 0; round < 6; ++round) {
        const Level made = level(hallWith(clutter(random), {{"_blocksize", "256"}}));
        const int count = made.visibility.clusters;
        ASSERT_GT(count, 20);
        std::vector<bool> onARay(count * count);
        std::vector<int> clusters;
        for (int ray = 0; ray < 40000; ++ray) {
            const DVec3 from = point();
            const DVec3 direction = glm::normalize(point() - point());
            clusters.clear();
            walk(made, 0, from, from + 2048.0 * direction, clusters);
            for (const int a : clusters)
                for (const int b : clusters)
                    onARay[a * count + b] = true;
        }
        const Visibility fast = visOf(made, {.fast = true});
        for (int pair = 0; pair < count * count; ++pair) {
            const bool shown = made.visibility.sees(pair / count, pair % count);
            ASSERT_TRUE(shown || !onARay[pair]) << "round " << round << ", pair " << pair;
            ASSERT_TRUE(!shown || fast.sees(pair / count, pair % count));
            ASSERT_EQ(shown, made.visibility.sees(pair % count, pair / count));
            joined += onARay[pair] ? 1 : 0;
        }
        inView += pairsInView(made.visibility);
    }
    EXPECT_GT(joined, 0.7 * inView) << joined << " of " << inView;
}

TEST_F(Vis, ThreadsChangeNothingAndTooMuchWorkFallsBackToFast) {
    std::mt19937 random(3);
    const Level made = level(hallWith(clutter(random), {{"_blocksize", "128"}}));
    ASSERT_GT(made.visibility.clusters, 128);
    for (const int threads : {1, 5})
        withThreads(threads, [&] { EXPECT_EQ(visOf(made), made.visibility); });

    const Visibility fast = visOf(made, {.fast = true});
    const Visibility hurried = visOf(made, {.mostBeams = 50 * std::int64_t{made.visibility.clusters}});
    EXPECT_THAT(game.messages(), HasSubstr("got only fast vis"));
    EXPECT_LT(pairsInView(made.visibility), pairsInView(fast));
    for (std::size_t i = 0; i < fast.bits.size(); ++i)
        ASSERT_EQ(hurried.bits[i] & ~fast.bits[i], 0);
    EXPECT_GE(pairsInView(hurried), pairsInView(made.visibility));
}

TEST_F(Vis, AlongAnySightLineFromTheEyeTheRanksRise) {
    std::mt19937 random(5);
    const Level made = level(hallWith(clutter(random), {{"_blocksize", "128"}}));
    const LevelPortals portals = portalsOf(made, game.assets());
    const FrontToBack order(portals.tree, portals.leaves);
    std::vector<int> ranks(made.visibility.clusters);
    for (int cluster = 0; cluster < portals.graph.clusters; ++cluster)
        ranks[made.leaves[portals.leaves[cluster]].cluster] = order.rankOf(cluster, kWest);
    EXPECT_EQ(std::set(ranks.begin(), ranks.end()).size(), ranks.size());
    for (int step = 0; step < 50; ++step) {
        std::vector<int> passed;
        walk(made, 0, kWest, {500, -245 + 10 * step, 3 + 5 * step}, passed);
        EXPECT_EQ(ranks[passed.at(0)], 0);
        EXPECT_TRUE(std::ranges::is_sorted(passed, {}, [&](int cluster) { return ranks[cluster]; }));
    }
}

TEST(PortalFile, ListsEachPortalClockwiseFromItsFirstCluster) {
    const Portal portal{{{0, 0, -0.0}, {8.5, 0, 0}, {0, 8, 1e-9}}, {}, 1, 0, true, true};
    EXPECT_EQ(encodePortalFile({2, {portal}}), "PRT1\n2\n1\n0\n3 0 1 3 (0 0 0 ) (8.5 0 0 ) (0 8 0 ) \n");
}

} // namespace
} // namespace q3kiln::test
