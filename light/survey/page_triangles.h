#pragma once

#include "light/baker/charts/sheets.h"
#include "q3kiln/bsp/level.h"

namespace q3kiln {

/// A triangle of a lit level, on one of its pages.
struct PageTriangle {
    int surface = 0;
    int slot = 0;
    FlatTriangle uv{}; ///< with the centres of texels at whole numbers
    Triangle corners{};

    float area() const { return glm::length(areaVector(corners)) / 2; }
    float texelArea() const { return glm::abs(doubleArea(uv)) / 2; }
    Vec3 positionAt(const Vec2& point) const;
};

/// Patches are cut into triangles that stray this many units at most.
constexpr float kSurveyPatchError = 2;

/// Models that borrow their light lie over other surfaces' charts on purpose, and take no texels.
enum class Borrowers { LeftOut, Included };

/// For each page, the triangles that it lights, in the order of their surfaces.
std::vector<std::vector<PageTriangle>> pageTriangles(const Level& level, Borrowers borrowers = Borrowers::LeftOut);

/// The texels that bilinear lookups on the triangle read, as indices of the page's pixels. Beyond the page's edge they
/// read the edge, so there is at least one.
std::vector<int> texelsRead(const FlatTriangle& uv, const IVec2& pageSize);

} // namespace q3kiln
