#include "bsp/compile/unwrap/flat_mesh.h"

#include "core/conjugate_gradients.h"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace q3kiln {
namespace {

/// Normals within about 8 degrees make a smooth edge, as they do for stitching.
constexpr double kSmoothCosine = 0.99;
/// A triangle's height over its longest edge, below which rounding decides its shape.
constexpr double kThinnest = 1e-6;
constexpr int kRelaxRounds = 4;
constexpr int kMostSolverSteps = 150;
/// In squared strain. The solver stops at a step that gains less.
constexpr double kSmallestGain = 1e-10;

double across(const DVec2& a, const DVec2& b) {
    return a.x * b.y - a.y * b.x;
}

/// Whether an edge of `a` has all of `b` outside it. Both are counter-clockwise.
bool keepsOut(const std::array<DVec2, 3>& a, const std::array<DVec2, 3>& b) {
    for (int edge = 0; edge < 3; ++edge) {
        const DVec2 along = a[(edge + 1) % 3] - a[edge];
        const double touching = 1e-5 * glm::dot(along, along);
        if (std::ranges::all_of(b, [&](const DVec2& point) { return across(along, point - a[edge]) <= touching; }))
            return true;
    }
    return false;
}

using Places = std::vector<DVec2>;

/// Between two unknowns, the lower first.
struct Spring {
    std::pair<std::size_t, std::size_t> ends;
    double stiffness;
};

/// One spring for each pair of ends, multiplied by the scales of both.
std::vector<Spring> mergedAndScaled(std::vector<Spring> springs, const std::vector<double>& scales) {
    std::ranges::sort(springs, {}, &Spring::ends);
    std::vector<Spring> merged;
    merged.reserve(springs.size());
    for (const auto& [ends, stiffness] : springs) {
        if (merged.empty() || merged.back().ends != ends)
            merged.push_back({ends, 0});
        merged.back().stiffness += stiffness * scales[ends.first] * scales[ends.second];
    }
    return merged;
}

} // namespace

FlatMesh::FlatMesh(const std::vector<UnwrapCorner>& corners)
    : uv(corners.size(), DVec2{0}), corners_(corners), shapes_(corners.size() / 3), twins_(corners.size(), -1),
      inChart_(shapes_.size()) {
    std::vector<std::tuple<int, int, int>> edges;
    for (int first = 0; first < std::ssize(corners); first += 3) {
        const DVec3 second = corners[first + 1].position - corners[first].position;
        const DVec3 third = corners[first + 2].position - corners[first].position;
        const double twice = glm::length(glm::cross(second, third));
        const double longest = std::max({length(first), length(first + 1), length(first + 2)});
        if (twice <= kThinnest * longest * longest)
            continue;
        Shape& shape = shapes_[first / 3];
        const double base = glm::length(second);
        shape = {glm::cross(second, third) / twice,
                 twice / 2,
                 {DVec2{0}, DVec2{base, 0}, DVec2{glm::dot(second, third) / base, twice / base}}};
        for (int corner = 0; corner < 3; ++corner) {
            const DVec2 opposite = shape.corners[(corner + 2) % 3] - shape.corners[(corner + 1) % 3];
            shape.gradients[corner] = DVec2(-opposite.y, opposite.x) / twice;
            const auto [low, high] = std::minmax(corners[first + corner].point, corners[next(first + corner)].point);
            edges.emplace_back(low, high, first + corner);
        }
    }
    std::ranges::sort(edges);
    // A few triangles meet at an edge of a two-sided model. More than this many are left as a border.
    constexpr std::size_t kMostAtEdge = 8;
    for (std::size_t first = 0; first < edges.size(); ++first) {
        const auto [low, high, edge] = edges[first];
        for (std::size_t at = first + 1; at < std::min(edges.size(), first + kMostAtEdge); ++at) {
            const auto [otherLow, otherHigh, other] = edges[at];
            if (otherLow == low && otherHigh == high && twins_[edge] < 0 && twins_[other] < 0 &&
                corners[edge].point != corners[other].point && isSmooth(edge, other)) {
                twins_[edge] = other;
                twins_[other] = edge;
            }
        }
    }
}

bool FlatMesh::isSmooth(int edge, int other) const {
    const double bend = glm::dot(normal(edge / 3), normal(other / 3));
    if (const float angle = std::min(corners_[edge].shadeAngle, corners_[other].shadeAngle); angle > 0)
        return bend > std::cos(std::min(angle, 179.0F) * kRadiansPerDegree) + 1e-6;
    return bend > -kSmoothCosine && glm::dot(corners_[edge].normal, corners_[next(other)].normal) > kSmoothCosine &&
           glm::dot(corners_[next(edge)].normal, corners_[other].normal) > kSmoothCosine;
}

std::array<DVec2, 3> FlatMesh::placesOf(int triangle) const {
    const int first = 3 * triangle;
    return {uv[first], uv[first + 1], uv[first + 2]};
}

double FlatMesh::flatArea(int triangle) const {
    const auto [a, b, c] = placesOf(triangle);
    return across(b - a, c - a) / 2;
}

bool FlatMesh::isClosed(int edge) const {
    return twins_[edge] >= 0 && uv[edge] == uv[next(twins_[edge])] && uv[next(edge)] == uv[twins_[edge]];
}

void FlatMesh::layAlone(int triangle) {
    for (int corner = 0; corner < 3; ++corner)
        uv[3 * triangle + corner] = shapes_[triangle].corners[corner];
}

std::array<DVec2, 2> FlatMesh::derivatives(int triangle, const std::array<DVec2, 3>& places) const {
    const std::array<DVec2, 3>& gradients = shapes_[triangle].gradients;
    const DVec2 second = places[1] - places[0];
    const DVec2 third = places[2] - places[0];
    return {second * gradients[1].x + third * gradients[2].x, second * gradients[1].y + third * gradients[2].y};
}

void FlatMesh::relax(Triangles triangles, std::span<const VertexKey> pinned) {
    std::vector<std::pair<VertexKey, std::size_t>> sorted;
    sorted.reserve(3 * triangles.size());
    for (std::size_t corner = 0; corner < 3 * triangles.size(); ++corner)
        sorted.emplace_back(vertex(3 * triangles[corner / 3] + static_cast<int>(corner % 3)), corner);
    std::ranges::sort(sorted);
    std::vector<std::array<std::size_t, 3>> unknowns(triangles.size());
    std::vector<VertexKey> keys;
    Places places;
    for (const auto& [key, corner] : sorted) {
        if (keys.empty() || keys.back() != key) {
            keys.push_back(key);
            places.emplace_back(key.u, key.v);
        }
        unknowns[corner / 3][corner % 3] = keys.size() - 1;
    }

    double wholeArea = 0;
    std::vector<double> scales(places.size());
    std::vector<Spring> springs;
    springs.reserve(3 * triangles.size());
    for (std::size_t at = 0; at < triangles.size(); ++at) {
        const Shape& shape = shapes_[triangles[at]];
        wholeArea += shape.area;
        for (int corner = 0; corner < 3; ++corner) {
            scales[unknowns[at][corner]] += shape.area * glm::dot(shape.gradients[corner], shape.gradients[corner]);
            const int other = (corner + 1) % 3;
            springs.push_back({std::minmax(unknowns[at][corner], unknowns[at][other]),
                               -shape.area * glm::dot(shape.gradients[corner], shape.gradients[other])});
        }
    }
    // Each unknown is a move over its scale, which gives the matrix a diagonal of ones (Jacobi's preconditioner) and
    // puts the squared residual in units of energy. A scale of zero holds a vertex still.
    for (double& scale : scales)
        scale = scale > 0 ? 1 / std::sqrt(scale) : 0;
    for (const VertexKey& key : pinned)
        if (const auto found = std::ranges::lower_bound(keys, key); found != keys.end() && *found == key)
            scales[found - keys.begin()] = 0;
    springs = mergedAndScaled(std::move(springs), scales);

    // The energy is the sum over triangles of area * |derivatives - nearest rotation|^2. With the rotations fixed, it
    // is that of a spring along each edge.
    const auto forces = [&] {
        Places sums(places.size(), DVec2{0});
        for (std::size_t at = 0; at < triangles.size(); ++at) {
            const Shape& shape = shapes_[triangles[at]];
            const auto [a, b, c] = unknowns[at];
            const auto [x, y] = derivatives(triangles[at], {places[a], places[b], places[c]});
            const DVec2 sum(x.x + y.y, x.y - y.x);
            const DVec2 turn = glm::length(sum) > 1e-12 ? glm::normalize(sum) : DVec2{1, 0};
            for (int corner = 0; corner < 3; ++corner)
                sums[unknowns[at][corner]] += ((turn - x) * shape.gradients[corner].x +
                                               (DVec2(-turn.y, turn.x) - y) * shape.gradients[corner].y) *
                                              shape.area;
        }
        for (std::size_t at = 0; at < sums.size(); ++at)
            sums[at] *= scales[at];
        return sums;
    };
    const MatrixProduct<DVec2> matrix = [&](std::span<const DVec2> moves, std::span<DVec2> sums) {
        std::ranges::copy(moves, sums.begin());
        for (const auto& [ends, stiffness] : springs) {
            const DVec2 onFirst = moves[ends.second] * stiffness;
            const DVec2 onSecond = moves[ends.first] * stiffness;
            sums[ends.first] -= onFirst;
            sums[ends.second] -= onSecond;
        }
    };
    for (int round = 0; round < kRelaxRounds; ++round) {
        const Places solved = solveByConjugateGradients(matrix, forces(), kSmallestGain * wholeArea, kMostSolverSteps);
        for (std::size_t at = 0; at < places.size(); ++at)
            places[at] += solved[at] * scales[at];
    }

    for (std::size_t at = 0; at < triangles.size(); ++at)
        for (int corner = 0; corner < 3; ++corner)
            uv[3 * triangles[at] + corner] = places[unknowns[at][corner]];
}

bool FlatMesh::stretchesWithin(Triangles triangles, double factor) const {
    const double limit = factor + 1e-4;
    return std::ranges::all_of(triangles, [&](int triangle) {
        // The singular values are the sum and the difference of the parts that turn and that mirror.
        const auto [x, y] = derivatives(triangle, placesOf(triangle));
        const double turning = glm::length(DVec2(x.x + y.y, x.y - y.x)) / 2;
        const double mirroring = glm::length(DVec2(x.x - y.y, x.y + y.x)) / 2;
        return turning + mirroring <= limit && (turning - mirroring) * limit >= 1;
    });
}

bool FlatMesh::overlaps(Triangles moved, Triangles others) {
    const auto boundsOf = [&](int triangle) {
        DBounds bounds;
        for (const DVec2& place : placesOf(triangle))
            bounds.add(DVec3(place, 0));
        return bounds;
    };
    const auto mark = [&](bool value) {
        for (const Triangles part : {moved, others})
            for (const int triangle : part)
                inChart_[triangle] = static_cast<char>(value);
    };
    DBounds near;
    for (const int triangle : moved)
        near.add(boundsOf(triangle));

    // With no triangle turned over, a chart can only come to lie over itself by way of its border.
    const auto isBorder = [&](int edge) { return !isClosed(edge) || inChart_[twins_[edge] / 3] == 0; };
    std::vector<std::pair<DBounds, int>> border;
    mark(true);
    for (const Triangles part : {moved, others})
        for (const int triangle : part)
            if (const DBounds bounds = boundsOf(triangle);
                bounds.overlaps(near) &&
                (isBorder(3 * triangle) || isBorder(3 * triangle + 1) || isBorder(3 * triangle + 2)))
                border.emplace_back(bounds, triangle);
    mark(false);

    std::ranges::sort(border, {}, [](const auto& entry) { return entry.first.min.x; });
    for (auto a = border.begin(); a != border.end(); ++a)
        for (auto b = a + 1; b != border.end() && b->first.min.x < a->first.max.x; ++b)
            if (a->first.overlaps(b->first) && !keepsOut(placesOf(a->second), placesOf(b->second)) &&
                !keepsOut(placesOf(b->second), placesOf(a->second)))
                return true;
    return false;
}

} // namespace q3kiln
