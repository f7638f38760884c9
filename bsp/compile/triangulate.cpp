#include "bsp/compile/facets.h"
#include "core/box_index.h"
#include "core/parallel.h"

#include <algorithm>
#include <numeric>

namespace q3kiln {
namespace {

/// A point this near an edge is on it.
constexpr double kOnEdge = 0.05;

/// The edges of the convex polygon that a corner lies on: the same one twice if it was added along it.
using Edges = std::array<std::size_t, 2>;

/// The points along an edge, in order, each with how far along it is, from 0 to 1.
std::vector<std::pair<double, int>> pointsAlong(const DVec3& from, const DVec3& to, const std::vector<DVec3>& points,
                                                const BoxIndex& index) {
    const double length = glm::distance(from, to);
    const DVec3 along = (to - from) / length;
    const DBounds reach = DBounds{glm::min(from, to), glm::max(from, to)}.grown(kOnEdge);
    const bool axial = largest(glm::abs(along)) > 1 - 1e-9;
    const auto nearEdge = [&](const DBounds& box) {
        if (!box.overlaps(reach))
            return false;
        if (axial)
            return true;
        const DVec3 away = glm::cross(box.centre() - from, along);
        const DVec3 half = box.size() / 2.0 + kOnEdge;
        return glm::dot(away, away) <= glm::dot(half, half);
    };
    std::vector<std::pair<double, int>> found;
    index.search(nearEdge, [&](int point) {
        const double at = glm::dot(points[point] - from, along);
        if (at > kOnEdge && at < length - kOnEdge && glm::distance(points[point], from + along * at) < kOnEdge)
            found.emplace_back(at / length, point);
    });
    std::sort(found.begin(), found.end());
    return found;
}

std::vector<Edges> addJunctions(Facet& facet, const std::vector<DVec3>& points, const BoxIndex* index) {
    const std::vector<FacetCorner> corners = facet.corners;
    std::vector<Edges> edges;
    edges.reserve(corners.size());
    facet.corners.clear();
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const FacetCorner& from = corners[i];
        const FacetCorner& to = corners[(i + 1) % corners.size()];
        facet.corners.push_back(from);
        edges.push_back({(i + corners.size() - 1) % corners.size(), i});
        if (index == nullptr || from.point == to.point)
            continue;
        for (const auto& [at, point] : pointsAlong(points[from.point], points[to.point], points, *index)) {
            // Near the tip of a sliver, one edge passes the corners of the other.
            const auto same = [point = point](const FacetCorner& corner) { return corner.point == point; };
            if (std::any_of(corners.begin(), corners.end(), same) ||
                std::any_of(facet.corners.begin(), facet.corners.end(), same))
                continue;
            facet.corners.push_back(
                {point, unitOr(glm::mix(from.normal, to.normal, at), facet.normal), glm::mix(from.st, to.st, at)});
            edges.push_back({i, i});
        }
    }
    return edges;
}

/// Cuts off ears, shortest cut first. A cut between two corners of one edge would leave a triangle with no area on one
/// side of it; in a convex polygon any other cut is sound.
std::vector<int> clipEars(const Facet& facet, const std::vector<Edges>& edges, const std::vector<DVec3>& points) {
    std::vector<int> ring(facet.corners.size());
    std::iota(ring.begin(), ring.end(), 0);
    std::vector<int> triangles;
    triangles.reserve(3 * (ring.size() - 2));
    const auto before = [&](std::size_t i) { return ring[i == 0 ? ring.size() - 1 : i - 1]; };
    const auto after = [&](std::size_t i) { return ring[i + 1 == ring.size() ? 0 : i + 1]; };
    while (ring.size() >= 3) {
        std::size_t ear = 1;
        double shortest = std::numeric_limits<double>::max();
        for (std::size_t i = 0; i < ring.size() && ring.size() > 3; ++i) {
            const Edges& a = edges[before(i)];
            const Edges& b = edges[after(i)];
            const DVec3 cut = points[facet.corners[before(i)].point] - points[facet.corners[after(i)].point];
            if (a[1] != b[0] && a[0] != b[1] && glm::dot(cut, cut) < shortest) {
                shortest = glm::dot(cut, cut);
                ear = i;
            }
        }
        triangles.insert(triangles.end(), {before(ear), ring[ear], after(ear)});
        ring.erase(ring.begin() + static_cast<std::ptrdiff_t>(ear));
    }
    return triangles;
}

} // namespace

void triangulate(Facets& all, bool repairTJunctions) {
    std::vector<DBounds> boxes;
    boxes.reserve(all.points.size());
    for (const DVec3& point : all.points)
        boxes.push_back({point, point});
    const BoxIndex index(boxes);
    parallelFor(all.facets.size(), [&](std::size_t i) {
        Facet& facet = all.facets[i];
        if (facet.shader->autosprite && facet.corners.size() == 4) {
            facet.triangles = {0, 1, 2, 0, 2, 3};
            return;
        }
        const bool repair = repairTJunctions && !facet.shader->geometry.noTJunctions;
        const std::vector<Edges> edges = addJunctions(facet, all.points, repair ? &index : nullptr);
        facet.triangles = clipEars(facet, edges, all.points);
    });
}

} // namespace q3kiln
