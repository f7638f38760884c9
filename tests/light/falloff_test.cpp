// The mathematics of one light at one point, with no scene and no ray.

#include "light/baker/direct/light_sampling.h"

#include <gtest/gtest.h>

#include <random>

namespace q3kiln {
namespace {

constexpr float kPi = std::numbers::pi_v<float>;
constexpr Vec3 kUp{0, 0, 1};

Tile tileAt(const Vec3& position, const Vec3& normal, Facing facing) {
    Tile tile{.active = 1, .bounds = {position, position}, .facing = facing};
    for (int lane = 0; lane < kLanes; ++lane) {
        tile.position.set(lane, position);
        tile.normal.set(lane, normal);
    }
    return tile;
}

/// Through the kernel that packets take.
float given(const Lamp& lamp, const Vec3& position, const Vec3& normal = kUp, Facing facing = Facing::Front) {
    return unshadowed(lamp, tileAt(position, normal, facing), 0)[0];
}

/// A lamp at the origin, on a floor that far below it.
float below(const Falloff& law, float strength, float distance) {
    return given({.strength = strength, .falloff = law}, {0, 0, -distance});
}

/// Two units from the origin, that many degrees from straight down, and facing it.
float offAxis(const Lamp& lamp, float degrees) {
    const Vec3 direction{std::sin(degrees * kPi / 180), 0, -std::cos(degrees * kPi / 180)};
    return given(lamp, direction * 2.0F, -direction);
}

TEST(Falloff, EachTermOfTheLawGivesItsWorkedValue) {
    EXPECT_FLOAT_EQ(below({}, 1e6F, 100), 100);
    EXPECT_FLOAT_EQ(below({.nearest = 16}, 2560, 4), 10);
    EXPECT_FLOAT_EQ(below({.softening = 40}, 2500, 30), 1);
    EXPECT_FLOAT_EQ(below({.exponent = 1}, 128 * 300, 256), 150);
    EXPECT_FLOAT_EQ(below({.offset = 128}, 128 * 128 * 300, 128), 75);
    EXPECT_FLOAT_EQ(below({.exponent = 0}, 300, 5000), 300);
    EXPECT_FLOAT_EQ(below({.exponent = 0.5F}, 300, 100), 30);
    EXPECT_FLOAT_EQ(below({.exponent = 0, .slope = 2}, 300, 100), 100);
    EXPECT_EQ(below({.exponent = 0, .slope = 2}, 300, 200), 0);
}

TEST(Falloff, ARangeFadesItOut) {
    const Falloff straight{.exponent = 0, .range = {.width = 300, .power = 1, .exponent = 1}};
    EXPECT_FLOAT_EQ(below(straight, 300, 100), 200);
    EXPECT_EQ(below(straight, 300, 301), 0);
    // (1 - (1/2)^4)^2 = 225 / 256
    EXPECT_FLOAT_EQ(below({.exponent = 1, .range = {.width = 200, .power = 4}}, 25600, 100), 225);
    EXPECT_FLOAT_EQ(below({.exponent = 0, .range = {.start = 100, .width = 100}}, 16, 150), 9);
}

TEST(Falloff, IncidenceShapesTheCosineOfPointsAndSunsAlike) {
    const Vec3 tilted{std::sqrt(0.75F), 0, 0.5F};
    for (const auto& [law, share] : std::vector<std::pair<Incidence, float>>{{{}, 0.5F},
                                                                             {{.weight = 0.5F}, 0.75F},
                                                                             {{.weight = 0}, 1},
                                                                             {{.fullAt = 0.8F}, 0.625F},
                                                                             {{.fullAt = 0.25F}, 1},
                                                                             {{.halfLambert = true}, 0.5625F}}) {
        const Lamp lamp{.strength = 100, .falloff = {.incidence = law}};
        // A light that partly ignores the angle counts as 0.05 units higher.
        const double slack = law.weight > 0 && law.weight < 1 ? 0.05 / 10 : 1e-6;
        EXPECT_NEAR(given(lamp, {0, 0, -10}, tilted), share, slack);
        EXPECT_EQ(given(lamp, {0, 0, -10}, -tilted), 0);
        EXPECT_NEAR(given(lamp, {0, 0, -10}, -tilted, Facing::BothSides), share, slack);
        EXPECT_NEAR(given(lamp, {0, 0, -10}, Vec3{0}, Facing::EveryWay), 1, 1e-6);
        EXPECT_NEAR(sunFacing(law, kUp, tilted, Facing::Front), share, 1e-6);
        EXPECT_EQ(sunFacing(law, kUp, -tilted, Facing::Front), 0);
    }
}

TEST(Falloff, AConeFadesByWidthOrByAngle) {
    const Lamp edged{
        .strength = 1, .falloff = {.exponent = 0, .incidence = {.weight = 0}}, .cone = {.slope = 1, .edgeWidth = 32}};
    EXPECT_FLOAT_EQ(given(edged, {60, 0, -100}), 1);
    EXPECT_NEAR(given(edged, {92, 0, -100}), 0.25, 1e-4);
    EXPECT_NEAR(given(edged, {392, 0, -400}), 0.25, 1e-3);
    EXPECT_EQ(given(edged, {101, 0, -100}), 0);

    // From an inner angle of 0 to an outer one of 90 degrees, so t is 1 - cos.
    Lamp rimmed{.strength = 4, .cone = {.rim = {.width = 1, .power = 1, .exponent = 1}}};
    EXPECT_NEAR(offAxis(rimmed, 0), 1, 1e-5);
    EXPECT_NEAR(offAxis(rimmed, 60), 0.5, 1e-5);
    EXPECT_EQ(offAxis(rimmed, 91), 0);
    rimmed.cone.rim.exponent = 2;
    EXPECT_NEAR(offAxis(rimmed, 60), 0.25, 1e-5);
    rimmed.cone.beam = 1;
    EXPECT_NEAR(offAxis(rimmed, 60), 0.125, 1e-5);
}

TEST(Falloff, PacketsPointsAndTheFormulaAgreeOnAnyLawAndItsReachHolds) {
    std::mt19937 random(12); // NOLINT(cert-msc32-c,cert-msc51-cpp): the test must repeat
    const auto upTo = [&](float most) { return most * static_cast<float>(random() % 1000 + 1) / 1000; };
    const auto sometimes = [&](float most) { return random() % 2 == 0 ? 0 : upTo(most); };
    int lit = 0;
    for (int round = 0; round < 2000; ++round) {
        const Falloff law{random() % 2 == 0 ? static_cast<float>(random() % 3) : upTo(3),
                          upTo(32),
                          sometimes(64),
                          sometimes(128),
                          sometimes(0.5F),
                          {sometimes(100), sometimes(900), upTo(4), upTo(3)}};
        const Lamp lamp{.strength = upTo(400) * std::pow(100.0F, law.exponent), .falloff = law};
        const float distance = 1 + upTo(600);
        const auto expected = static_cast<float>(law.at(lamp.strength, distance));
        const float tolerance = 1e-3F * (1 + expected);
        ASSERT_NEAR(given(lamp, {0, 0, -distance}), expected, tolerance) << round;
        ASSERT_NEAR(std::max(lampAt<Facing::Front>(lamp, {0, 0, -distance}, kUp), 0.0F), expected, tolerance) << round;
        const float level = upTo(50);
        ASSERT_TRUE(distance <= reachOf(lamp, level) || expected <= level + tolerance) << round;
        lit += expected > 1 ? 1 : 0;
    }
    EXPECT_GT(lit, 500);
}

/// A square of that half side around the origin, which shines down.
Lamp panel(float half) {
    const Emitter piece{{{{-half, -half, 0}, {-half, half, 0}, {half, half, 0}, {half, -half, 0}}},
                        -kUp,
                        4 * half * half,
                        half * std::sqrt(2.0F)};
    return {.strength = 1, .emitter = piece};
}

/// The integral of cos cos / (pi d^2) over a panel, by the midpoint rule.
float integrated(float half, const Vec3& position, const Vec3& normal) {
    constexpr int kSteps = 200;
    const double step = 2.0 * half / kSteps;
    double sum = 0;
    for (int row = 0; row < kSteps; ++row) {
        for (int column = 0; column < kSteps; ++column) {
            const DVec3 way = DVec3((column + 0.5) * step - half, (row + 0.5) * step - half, 0) - DVec3(position);
            sum += glm::dot(way, DVec3(normal)) * way.z / std::pow(glm::dot(way, way), 2);
        }
    }
    return static_cast<float>(sum * step * step / std::numbers::pi);
}

TEST(FormFactor, UnderASquareItIsTheClosedForm) {
    // Four rectangles seen from under a corner, with sides X = half / height: (4 / pi) r atan(r), r = X / sqrt(1 +
    // X^2).
    for (const float height : {10.0F, 50.0F, 200.0F}) {
        const float r = 1 / std::hypot(height / 50, 1.0F);
        EXPECT_NEAR(given(panel(50), {0, 0, -height}), 4 / kPi * r * std::atan(r), 1e-4) << height;
    }
    EXPECT_NEAR(given(panel(1e4F), {0, 0, -10}), 1, 1e-3);
}

TEST(FormFactor, OffTheAxisItIsTheIntegralAndTheFarFormErrsAsTheSquareOfItsSize) {
    for (const Vec3& near : {Vec3{70, 20, -40}, Vec3{-90, 60, -120}}) {
        const Vec3 normal = glm::normalize(kUp - near / 400.0F);
        EXPECT_NEAR(given(panel(50), near, normal) / integrated(50, near, normal), 1, 2e-3);
        // A point in place of the panel leaves out the terms in (radius / distance)^2.
        for (const float radii : {5.25F, 10.0F, 20.0F}) {
            const Vec3 far = glm::normalize(near) * radii * panel(50).emitter->radius;
            EXPECT_NEAR(given(panel(50), far, normal) / integrated(50, far, normal), 1, 2 / (radii * radii));
        }
    }
}

TEST(FormFactor, APanelLightsOnlyItsFrontUnlessItIsTwoSidedAndNeverItself) {
    Lamp lamp = panel(50);
    EXPECT_EQ(given(lamp, {0, 0, 50}, -kUp), 0);
    EXPECT_EQ(given(lamp, {0, 0, -1}, -kUp), 0);
    lamp.emitter->twoSided = true;
    EXPECT_NEAR(given(lamp, {0, 0, 50}, -kUp), given(lamp, {0, 0, -50}), 1e-6);
    EXPECT_LE(given(lamp, {0, 0, -reachOf(lamp, 0.001F)}), 0.001F);
}

} // namespace
} // namespace q3kiln
