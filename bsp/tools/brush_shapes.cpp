#include "bsp/tools/brush_shapes.h"

#include "bsp/compile/solid.h"
#include "core/parallel.h"

#include <algorithm>
#include <map>

namespace q3kiln {
namespace {

/// Planes are stored as floats, so a corner may be this far from where the map had it.
constexpr double kRounding = 0.02;
constexpr double kFinestGrid = 0.125;
/// The search for a face's widest triangle grows as the cube of its corners.
constexpr std::size_t kMostCornersTried = 16;

DPlane exact(const Plane& plane) {
    const double length = glm::length(DVec3(plane.normal));
    return length > 0 ? DPlane{DVec3(plane.normal) / length, plane.dist / length} : DPlane{};
}

bool isSliver(const Winding& winding) {
    return winding.size() < 3 || windingArea(winding) < kRounding * glm::length(windingBounds(winding).size());
}

Winding windingOf(const BrushSide& side, const std::vector<BrushFace>& faces, const Level& level) {
    Winding winding = windingOnPlane(exact(level.planes[side.plane]), 4 * kWorldLimit);
    for (const BrushFace& other : faces)
        if (other.side.plane != side.plane && !winding.empty())
            winding = clipWinding(std::move(winding), exact(level.planes[other.side.plane]), 1e-6);
    return winding;
}

std::vector<BrushFace> shapeOf(const Brush& brush, const Level& level) {
    std::vector<BrushFace> faces;
    for (const BrushSide& side : brush.sides)
        if (std::ranges::none_of(faces, [&](const BrushFace& face) { return face.side.plane == side.plane; }))
            faces.push_back({side});
    // Bevels shave the corners of the real faces, so those are found again without them.
    for (int pass = 0; pass < 2; ++pass) {
        for (BrushFace& face : faces)
            face.winding = windingOf(face.side, faces, level);
        std::erase_if(faces, [](const BrushFace& face) { return isSliver(face.winding); });
    }
    const auto isOpen = [](const BrushFace& face) {
        return largest(windingBounds(face.winding).size()) > 2 * kWorldLimit;
    };
    return faces.size() < 4 || std::ranges::any_of(faces, isOpen) ? std::vector<BrushFace>{} : faces;
}

} // namespace

BrushShapes::BrushShapes(const Level& level)
    : level_(level), faces_(level.brushes.size()), spans_(level.planes.size()) {
    std::map<std::array<float, 4>, int> firsts;
    for (const Plane& plane : level.planes) {
        const Plane positive = plane.normal[dominantAxis(plane.normal)] > 0 ? plane : plane.flipped();
        const std::array key{positive.normal.x, positive.normal.y, positive.normal.z, positive.dist};
        twins_.push_back(firsts.try_emplace(key, static_cast<int>(twins_.size())).first->second);
    }
    parallelFor(faces_.size(), [&](std::size_t i) { faces_[i] = shapeOf(level.brushes[i], level); });
    for (const std::vector<BrushFace>& faces : faces_)
        for (const BrushFace& face : faces)
            offer(face);
}

/// The widest triangle is the best, but one that is on the grid beats any that is not.
void BrushShapes::offer(const BrushFace& face) {
    constexpr double kGridMerit = 1e12;
    const DPlane plane = exact(level_.planes[face.side.plane]);
    Span& best = spans_[twins_[face.side.plane]];
    const auto tryAll = [&](const Winding& corners, double bonus) {
        const std::size_t step = corners.size() / kMostCornersTried + 1;
        for (std::size_t a = 0; a < corners.size(); a += step)
            for (std::size_t b = a + step; b < corners.size(); b += step)
                for (std::size_t c = b + step; c < corners.size(); c += step)
                    if (const double area = windingArea({corners[a], corners[b], corners[c]});
                        area > windingArea(face.winding) / 16 && area + bonus > best.merit)
                        best = {{corners[a], corners[b], corners[c]}, area + bonus};
    };
    Winding onGrid;
    for (const DVec3& corner : face.winding) {
        const DVec3 near = glm::round(corner / kFinestGrid) * kFinestGrid;
        if (glm::distance(near, corner) < kRounding && std::abs(plane.distanceTo(near)) < kRounding / 20)
            onGrid.push_back(near);
    }
    tryAll(face.winding, 0);
    tryAll(onGrid, kGridMerit);
}

std::array<DVec3, 3> BrushShapes::pointsOn(int plane) const {
    auto [a, b, c] = spans_[twins_[plane]].points;
    if (glm::dot(glm::cross(c - a, b - a), DVec3(level_.planes[plane].normal)) < 0)
        std::swap(b, c);
    return {a, b, c};
}

} // namespace q3kiln
