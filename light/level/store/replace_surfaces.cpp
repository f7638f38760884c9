#include "bsp/level/brush_places.h"
#include "core/parallel.h"
#include "light/level/store/lit_surfaces.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace q3kiln {
namespace {

/// In units: points this near are one point, and a point this near to an edge is on it.
constexpr float kSamePoint = 0.01F;

struct SurfaceLimits {
    std::size_t vertices;
    std::size_t indices;
};

/// The engine's limits, or the surface's own size if it was compiled for an engine with higher ones.
SurfaceLimits limitsFor(const Surface& original) {
    return {std::max<std::size_t>(original.vertices.size(), original.type == SurfaceType::Planar ? 64 : 999),
            std::max<std::size_t>(original.indices.size(), 5997)};
}

/// Points in order of x, without near repeats.
class NewPoints {
public:
    explicit NewPoints(std::vector<Vec3> points) {
        std::sort(points.begin(), points.end(),
                  [](const Vec3& a, const Vec3& b) { return std::tie(a.x, a.y, a.z) < std::tie(b.x, b.y, b.z); });
        for (const Vec3& point : points)
            if (within(Bounds{point, point}).empty())
                points_.push_back(point);
    }

    std::vector<Vec3> within(const Bounds& box) const {
        const Bounds wide = box.grown(kSamePoint);
        std::vector<Vec3> found;
        auto point = std::partition_point(points_.begin(), points_.end(),
                                          [&](const Vec3& other) { return other.x < wide.min.x; });
        for (; point != points_.end() && point->x <= wide.max.x; ++point)
            if (wide.contains(*point))
                found.push_back(*point);
        return found;
    }

private:
    std::vector<Vec3> points_;
};

/// How far along the edge the point is, if it lies on it between its ends.
std::optional<float> placeOnEdge(const Vec3& point, const Vec3& from, const Vec3& to) {
    const float length = glm::distance(from, to);
    const float along = length > 0 ? glm::dot(point - from, to - from) / length : 0;
    if (along < 4 * kSamePoint || along > length - 4 * kSamePoint ||
        glm::distance(point, glm::mix(from, to, along / length)) > kSamePoint)
        return std::nullopt;
    return along / length;
}

void insertPoint(Surface& surface, const Vec3& point) {
    for (Vertex& vertex : surface.vertices)
        if (glm::distance(vertex.position, point) < 2 * kSamePoint)
            vertex.position = point;
    const std::size_t before = surface.indices.size();
    for (std::size_t first = 0; first < before; first += 3) {
        for (std::size_t edge = 0; edge < 3; ++edge) {
            const int from = surface.indices[first + edge];
            const int to = surface.indices[first + (edge + 1) % 3];
            const int apex = surface.indices[first + (edge + 2) % 3];
            const std::optional<float> t =
                placeOnEdge(point, surface.vertices[from].position, surface.vertices[to].position);
            if (!t || surface.vertices[apex].position == point)
                continue;
            const auto added = static_cast<int>(surface.vertices.size());
            surface.vertices.push_back(mixVertices(surface.vertices[from], surface.vertices[to], *t));
            surface.vertices.back().position = point;
            surface.indices[first + (edge + 1) % 3] = added;
            surface.indices.insert(surface.indices.end(), {added, to, apex});
            break;
        }
    }
}

void addWithinLimits(Surface surface, const SurfaceLimits& limits, std::vector<Surface>& out) {
    if (surface.vertices.size() <= limits.vertices && surface.indices.size() <= limits.indices) {
        out.push_back(std::move(surface));
        return;
    }
    const std::vector<Vertex> vertices = std::exchange(surface.vertices, {});
    const std::vector<int> indices = std::exchange(surface.indices, {});
    std::vector<int> renumbered;
    for (std::size_t at = 0; at < indices.size(); ++at) {
        if (at == 0 || (at % 3 == 0 && (out.back().vertices.size() + 3 > limits.vertices ||
                                        out.back().indices.size() + 3 > limits.indices))) {
            out.push_back(surface);
            renumbered.assign(vertices.size(), -1);
        }
        if (renumbered[indices[at]] < 0) {
            renumbered[indices[at]] = static_cast<int>(out.back().vertices.size());
            out.back().vertices.push_back(vertices[indices[at]]);
        }
        out.back().indices.push_back(renumbered[indices[at]]);
    }
}

void mendModel(const Level& level, const Model& model, std::vector<LitSurface>& lit) {
    std::vector<Vec3> all;
    for (int number = model.firstSurface; number < model.firstSurface + model.surfaceCount; ++number)
        all.insert(all.end(), lit[number].newPoints.begin(), lit[number].newPoints.end());
    const NewPoints points(std::move(all));
    parallelFor(model.surfaceCount, [&](std::size_t offset) {
        const std::size_t number = model.firstSurface + offset;
        std::vector<Surface> mended;
        for (Surface& part : lit[number].parts) {
            Bounds bounds;
            for (const int vertex : part.indices)
                bounds.add(part.vertices[vertex].position);
            // Sprites must stay quads, and neither they nor models are joined to the brushes.
            if (part.type == SurfaceType::Planar && lit[number].mayBeSplit && !bounds.empty())
                for (const Vec3& point : points.within(bounds))
                    insertPoint(part, point);
            addWithinLimits(std::move(part), limitsFor(level.surfaces[number]), mended);
        }
        for (Surface& part : std::span(mended).first(mended.size() > 1 ? mended.size() : 0))
            part.place = placeOfPiece(level, model, part);
        lit[number].parts = std::move(mended);
    });
}

} // namespace

std::vector<int> replaceSurfaces(Level& level, std::vector<LitSurface> lit) {
    for (const Model& model : level.models)
        mendModel(level, model, lit);

    std::vector<int> firstPart{0};
    level.surfaces.clear();
    for (LitSurface& surface : lit) {
        std::move(surface.parts.begin(), surface.parts.end(), std::back_inserter(level.surfaces));
        firstPart.push_back(static_cast<int>(level.surfaces.size()));
    }
    for (Model& model : level.models) {
        model.surfaceCount = firstPart[model.firstSurface + model.surfaceCount] - firstPart[model.firstSurface];
        model.firstSurface = firstPart[model.firstSurface];
    }
    for (Leaf& leaf : level.leaves)
        for (const int old : std::exchange(leaf.surfaces, {}))
            for (int part = firstPart[old]; part < firstPart[old + 1]; ++part)
                leaf.surfaces.push_back(part);
    return firstPart;
}

} // namespace q3kiln
