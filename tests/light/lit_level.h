#pragma once

#include "tests/support/test_map.h"

#include "q3kiln/light/light.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

namespace q3kiln::test {

constexpr Vec3 kUp{0, 0, 1};

/// Options with no bounce, as the formulas for direct light assume.
LightOptions directOnly();

/// The 256-unit white cube that the reference values are measured in. The middle of its floor is the origin.
Room whiteCube();

/// A square patch that faces up, reaching `half` each way from the Z axis.
std::string flatPatch(double half, double height, const std::string& texture = "test/grey");

Level bake(Game& game, const std::string& mapText, const LightOptions& options = directOnly());

/// The surface at a point that faces along `normal`, and the vertex that it has there.
struct SurfacePoint {
    const Surface* surface = nullptr;
    Vertex vertex;
    Vec3 colour{0};
};
std::vector<SurfacePoint> surfacesAt(const Level& level, const Vec3& point, const Vec3& normal = kUp,
                                     float slack = 0.1F);

Vec3 bilinear(const Image& page, const Vec2& uv);

/// The bytes that the engine looks up there: the lightmap, or else the vertex colours. Throws if there is no surface.
Vec3 lightAt(const Level& level, const Vec3& point, const Vec3& normal = kUp, int style = 0, float slack = 0.1F);

/// The least and the most red light over a rectangle of the floor, sampled every `step` units.
Vec2 floorRange(const Level& level, const Vec2& min, const Vec2& max, float step = 3);

const GridPoint& gridAt(const Level& level, const Vec3& point);

testing::AssertionResult isNear(const Vec3& actual, const Vec3& expected, float tolerance);

} // namespace q3kiln::test
