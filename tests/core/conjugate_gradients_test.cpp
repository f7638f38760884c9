#include "core/conjugate_gradients.h"

#include <gtest/gtest.h>

namespace q3kiln::test {
namespace {

/// A row of unit springs whose two ends are tied to walls.
void springs(std::span<const DVec2> x, std::span<DVec2> forces) {
    for (std::size_t at = 0; at < x.size(); ++at)
        forces[at] = 2.0 * x[at] - (at > 0 ? x[at - 1] : DVec2{0}) - (at + 1 < x.size() ? x[at + 1] : DVec2{0});
}

TEST(ConjugateGradients, AnEvenLoadBendsSpringsIntoAParabola) {
    const std::vector<DVec2> x = solveByConjugateGradients<DVec2>(springs, std::vector(9, DVec2{2, -4}), 1e-20, 9);
    for (int at = 1; at <= 9; ++at)
        EXPECT_LT(glm::distance(x[at - 1], DVec2(1, -2) * (at * (10.0 - at))), 1e-9);
}

TEST(ConjugateGradients, StopsWhenCloseEnoughOrOutOfSteps) {
    const std::vector load(4, DVec2{1, 0});
    EXPECT_EQ(solveByConjugateGradients<DVec2>(springs, load, 4, 10), std::vector(4, DVec2{0}));
    // One step along the load b goes b.b / b.Ab = 4 / 2.
    EXPECT_EQ(solveByConjugateGradients<DVec2>(springs, load, 0, 1), std::vector(4, DVec2{2, 0}));
}

TEST(ConjugateGradients, ABreakdownGivesZeros) {
    const auto nothing = [](std::span<const Vec4> /*x*/, std::span<Vec4> product) { product[0] = Vec4{0}; };
    EXPECT_EQ(solveByConjugateGradients<Vec4>(nothing, {Vec4{1}}, 0, 5), std::vector{Vec4{0}});
}

} // namespace
} // namespace q3kiln::test
