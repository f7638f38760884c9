// The mathematics of the baker's samples: each set must give the integrals that it stands for.

#include "light/baker/direct/light_sampling.h"
#include "light/baker/indirect/gather.h"
#include "light/baker/solve/harmonics.h"

#include <gtest/gtest.h>

namespace q3kiln {
namespace {

/// The mean of `value` over the first `rays` of the `count` gather rays of each phase below `phases`.
template <class Value>
double overGather(int count, int rays, int phases, const Value& value) {
    double sum = 0;
    for (int phase = 0; phase < phases; ++phase)
        for (int ray = 0; ray < rays; ++ray)
            sum += value(gatherDirection(phase, ray, count));
    return sum / (phases * rays);
}

TEST(Sampling, GatherRaysHaveTheDensityOfTheCosine) {
    for (const int count : {8, 24, 64}) {
        const double slack = 0.3 / count;
        EXPECT_NEAR(overGather(count, count, 4, [](const Vec3& d) { return glm::length(d); }), 1, 1e-6);
        EXPECT_NEAR(overGather(count, count, 4, [](const Vec3& d) { return d.z; }), 2.0 / 3, slack / 4);
        EXPECT_NEAR(overGather(count, count, 4, [](const Vec3& d) { return d.x; }), 0, slack);
        EXPECT_NEAR(overGather(count, count, 4, [](const Vec3& d) { return d.y * d.y; }), 0.25, slack);
        // A cone of 45 degrees holds sin^2 of that.
        EXPECT_NEAR(overGather(count, count, 4, [](const Vec3& d) { return d.z > std::sqrt(0.5) ? 1 : 0; }), 0.5,
                    slack);
    }
}

TEST(Sampling, OnePhaseAndTheFirstQuarterOfTheRaysAreEvenToo) {
    const auto height = [](const Vec3& d) { return d.z; };
    EXPECT_NEAR(overGather(64, 64, 1, height), 2.0 / 3, 0.01);
    EXPECT_NEAR(overGather(64, 16, 4, height), 2.0 / 3, 0.03);
    EXPECT_NEAR(overGather(64, 16, 4, [](const Vec3& d) { return d.x; }), 0, 0.05);
}

TEST(Sampling, TheWeightsOfDirtAndFloodlightAverageOne) {
    EXPECT_NEAR(overGather(1024, 1024, 4, [](const Vec3& d) { return dirtWeight(d.z); }), 1, 2e-3);
    EXPECT_NEAR(overGather(1024, 1024, 4, [](const Vec3& d) { return floodWeight(d.z); }), 1, 2e-3);
}

TEST(Sampling, PointsOfTheSphereAreEvenHoweverManyAreTaken) {
    const Vec3 axis = glm::normalize(Vec3{1, -2, 3});
    for (const int count : {32, 128, kSpherePoints}) {
        // The clamped cosine has a mean of 1/4 over the sphere.
        double ofSpiral = 0;
        double ofSequence = 0;
        for (int point = 0; point < count; ++point) {
            ofSpiral += std::max(glm::dot(sphereDirection(point, count), axis), 0.0F);
            ofSequence += std::max(glm::dot(spherePoints()[point], axis), 0.0F);
        }
        EXPECT_NEAR(ofSpiral / count, 0.25, 0.4 / count);
        EXPECT_NEAR(ofSequence / count, 0.25, 2.0 / count);
    }
}

TEST(Sampling, SpreadPointsFillEachSixteenthOfTheSquare) {
    std::array<int, 16> counts{};
    for (int point = 0; point < 256; ++point)
        ++counts[static_cast<int>(spreadPoint(point).x * 4) * 4 + static_cast<int>(spreadPoint(point).y * 4)];
    EXPECT_GE(std::ranges::min(counts), 13);
    EXPECT_LE(std::ranges::max(counts), 19);
}

TEST(Sampling, TangentsMakeARightHandedFrameWithAnyNormal) {
    for (int point = 0; point < 200; ++point) {
        const Vec3 normal = point < 2 ? Vec3(0, 0, 1 - 2 * point) : sphereDirection(point, 200);
        const auto [u, v] = tangentsOf(normal);
        EXPECT_NEAR(glm::length(u), 1, 1e-5);
        EXPECT_NEAR(glm::dot(u, v), 0, 1e-5);
        EXPECT_LT(glm::distance(glm::cross(u, v), normal), 1e-5);
    }
}

TEST(Sampling, TheSunsOfADomeGiveItsIrradiance) {
    Dome dome{.colour = {2, 1, 0}};
    std::fill(dome.shape.bands.begin() + DomeShape::kBands / 2, dome.shape.bands.end(), 50);
    const std::vector<Sun> suns = sunsOfDome(dome, 320);
    const auto irradiance = [&](const Vec3& normal, std::size_t stride) {
        Vec3 sum{0};
        for (std::size_t sun = 0; sun < suns.size(); sun += stride)
            sum += suns[sun].colour * sunFacing({}, suns[sun].direction, normal, Facing::Front);
        return sum * static_cast<float>(stride);
    };
    EXPECT_LT(glm::distance(irradiance({0, 0, 1}, 1), Vec3(100, 50, 0)), 0.1);
    EXPECT_NEAR(irradiance({1, 0, 0}, 1).g, 25, 0.25);
    EXPECT_EQ(irradiance({0, 0, -1}, 1), Vec3(0));
    EXPECT_NEAR(irradiance({0, 0, 1}, 4).g, 50, 0.75);
}

TEST(Sampling, AFaintLampIsDrawnAsOftenAsItIsStrongAndEachPhaseGetsAQuarter) {
    std::vector<Lamp> lamps(400);
    for (int lamp = 0; lamp < 400; ++lamp)
        lamps[lamp].position = Vec3(lamp % 20, lamp / 20, 0) * 64.0F;
    const std::vector<SampledLamp> sampled = sampleLamps(lamps);
    for (int phase = 0; phase < 4; ++phase)
        EXPECT_EQ(std::ranges::count(sampled, phase, &SampledLamp::phase), 100);
    for (const float share : {0.1F, 0.5F, 0.8F}) {
        const auto survives = [&](const SampledLamp& lamp) { return lamp.draw < share; };
        EXPECT_NEAR(std::ranges::count_if(sampled, survives), 400 * share, 2);
        // So it is among any neighbours.
        EXPECT_NEAR(std::ranges::count_if(std::span(sampled).subspan(100, 40), survives), 40 * share, 2);
    }
}

TEST(Sampling, HarmonicsOfOneArrivalFollowTheClampedCosine) {
    const Vec3 from = glm::normalize(Vec3{2, 1, -2});
    Arrival arrival;
    arrival.colour.set(0, Vec3{100});
    arrival.direction.set(0, from);
    const Harmonics light = harmonicsOf({{arrival}})[0];
    // To two bands, max(0, x) is 3/32 + x/2 + 15/32 x^2.
    EXPECT_NEAR(lightFacing(light, from).r, 100 * 34.0 / 32, 0.01);
    EXPECT_NEAR(lightFacing(light, tangentsOf(from)[0]).r, 100 * 3.0 / 32, 0.01);
    EXPECT_NEAR(lightFacing(light, -from).r, 100 * 2.0 / 32, 0.01);
}

} // namespace
} // namespace q3kiln
