#include "core/parallel.h"
#include "light/baker/atlas/seams.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

namespace q3kiln::test {
namespace {

using Levels = std::vector<Vec3>;
using Seams = std::vector<SeamSample>;

/// What the stitch takes a change of one level in one luxel to cost, beside a step of one level in one sample.
constexpr float kChangeCost = 0.02F;

/// Lies `s` of the way from luxel `a` to the next, and `t` of the way from luxel `b` to the next.
SeamSample between(int a, float s, int b, float t) {
    return {{a, s > 0 ? a + 1 : -1, -1, -1, b, t > 0 ? b + 1 : -1, -1, -1}, {1 - s, s, 0, 0, t - 1, -t, 0, 0}};
}

Vec3 stepAt(const SeamSample& seam, const Levels& levels) {
    Vec3 step{0};
    for (int term = 0; term < 8; ++term)
        if (seam.receivers[term] >= 0)
            step += levels[seam.receivers[term]] * seam.weights[term];
    return step;
}

float squaredSteps(const Seams& seams, const Levels& levels) {
    float sum = 0;
    for (const SeamSample& seam : seams)
        sum += glm::dot(stepAt(seam, levels), stepAt(seam, levels));
    return sum;
}

Levels stitched(const Seams& seams, Levels levels) {
    stitchSeams(seamSystems(seams, levels.size()), levels);
    return levels;
}

/// Pairs of noisy rows of 20 luxels, one brighter than the other, whose lattices are out of step.
struct Rows {
    Rows(unsigned seed, int pairs) {
        std::mt19937 random(seed);
        const auto noise = [&] { return static_cast<float>(random() % 1000) / 100; };
        for (int first = 0; first < 40 * pairs; first += 40) {
            for (int luxel = 0; luxel < 40; ++luxel)
                levels.push_back(Vec3{noise(), noise(), noise()} + (luxel < 20 ? Vec3(80, 60, 90) : Vec3(140, 90, 50)));
            const float shift = noise() / 10;
            for (int sample = 0; sample < 3 * 18; ++sample) {
                const float s = (static_cast<float>(sample) + 0.5F) / 3;
                seams.push_back(between(first + static_cast<int>(s), glm::fract(s),
                                        first + 20 + static_cast<int>(s + shift), glm::fract(s + shift)));
            }
        }
    }

    Levels levels;
    Seams seams;
};

// (step - 2 d)^2 + 2 cost d^2 is least at d = step / (2 + cost).
TEST(Stitch, TwoLuxelsMeetInTheMiddleInEachColour) {
    const Levels before{{100, 40, 7}, {60, 90, 7}, {1, 2, 3}};
    const Levels after = stitched({between(0, 0, 1, 0)}, before);
    const Vec3 move = (before[0] - before[1]) / (2 + kChangeCost);
    EXPECT_LT(glm::distance(after[0], before[0] - move), 1e-3F);
    EXPECT_LT(glm::distance(after[1], before[1] + move), 1e-3F);
    EXPECT_EQ(after[0].b, 7) << "a colour with no step";
    EXPECT_EQ(after[2], before[2]) << "a luxel on no seam";
}

TEST(Stitch, ALuxelMovesInProportionToItsWeight) {
    const Levels after = stitched({between(0, 0.25F, 2, 0)}, {Vec3(100), Vec3(100), Vec3(60)});
    const float pull = 40 / (0.75F * 0.75F + 0.25F * 0.25F + 1 + kChangeCost);
    EXPECT_NEAR(after[0].r, 100 - 0.75F * pull, 1e-3F);
    EXPECT_NEAR(after[1].r, 100 - 0.25F * pull, 1e-3F);
    EXPECT_NEAR(after[2].r, 60 + pull, 1e-3F);
}

TEST(Stitch, LightWithNoStepIsLeftExactly) {
    const Levels ramp{Vec3(10), Vec3(30), Vec3(15), Vec3(35)};
    EXPECT_EQ(stitched({between(0, 0.5F, 2, 0.25F), between(0, 0.75F, 2, 0.5F)}, ramp), ramp);
}

TEST(Stitch, LevelsStayWithinAByte) {
    const Levels after = stitched({between(0, 0.25F, 2, 0)}, {{255, 0, 0}, {0, 255, 0}, {0, 255, 0}});
    EXPECT_EQ(after[1], Vec3(0, 255, 0));
}

TEST(Stitch, StepsVanishByTheLeastChange) {
    for (unsigned seed = 0; seed < 10; ++seed) {
        SCOPED_TRACE(seed);
        const Rows rows(seed, 1);
        const Levels after = stitched(rows.seams, rows.levels);
        EXPECT_LT(squaredSteps(rows.seams, after), 1e-3F * squaredSteps(rows.seams, rows.levels));

        // The sum of the squared steps and the cost of the changes is convex, so it is least where its gradient is 0.
        Levels gradient(after.size());
        Vec3 lightAdded{0};
        for (std::size_t luxel = 0; luxel < after.size(); ++luxel) {
            gradient[luxel] = (after[luxel] - rows.levels[luxel]) * kChangeCost;
            lightAdded += after[luxel] - rows.levels[luxel];
        }
        for (const SeamSample& seam : rows.seams)
            for (int term = 0; term < 8; ++term)
                if (seam.receivers[term] >= 0)
                    gradient[seam.receivers[term]] += stepAt(seam, after) * seam.weights[term];
        for (const Vec3& slope : gradient)
            EXPECT_LT(glm::length(slope), 0.05F);
        EXPECT_LT(glm::length(lightAdded), 0.05F);
    }
}

TEST(Stitch, SeamsThatShareNoLuxelAreSolvedApartOnAnyThreads) {
    const Rows rows(1, 30);
    EXPECT_EQ(seamSystems(rows.seams, rows.levels.size()).size(), 30U);
    Levels alone;
    withThreads(1, [&] { alone = stitched(rows.seams, rows.levels); });
    withThreads(4, [&] { EXPECT_EQ(stitched(rows.seams, rows.levels), alone); });
    const Rows first(1, 1);
    alone.resize(first.levels.size());
    EXPECT_EQ(stitched(first.seams, first.levels), alone);
}

} // namespace
} // namespace q3kiln::test
