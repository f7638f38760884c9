#include "light/baker/charts/borrowing.h"

#include "core/box_index.h"
#include "core/parallel.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace q3kiln {
namespace {

/// How far beyond its box, in units, a model looks for a surface.
constexpr float kReach = 64;
/// The cosine of 45 degrees: what faces further away from the nearest surface is another wall.
constexpr float kSameWall = 0.7F;

/// A triangle of a chart, in the world.
struct Lender {
    int chart;
    int object;
    FlatTriangle uv;
    Triangle corners;
    Vec3 normal;
};

struct Nearest {
    const Lender* lender = nullptr;
    Vec2 uv{0};
    Vec3 place{0};
    float distance = std::numeric_limits<float>::max();

    void offer(const Lender& other, const Vec3& point) {
        const auto tryWeights = [&](const Vec3& weights) {
            const Vec3 there =
                other.corners[0] * weights.x + other.corners[1] * weights.y + other.corners[2] * weights.z;
            if (const float gap = glm::distance(point, there); gap < distance)
                *this = {&other, other.uv[0] * weights.x + other.uv[1] * weights.y + other.uv[2] * weights.z, there,
                         gap};
        };
        Vec3 inside{0};
        for (int corner = 0; corner < 3; ++corner) {
            const Vec3& from = other.corners[(corner + 1) % 3];
            inside[corner] = glm::dot(glm::cross(other.corners[(corner + 2) % 3] - from, point - from), other.normal);
        }
        if (largest(-inside) <= 0)
            return tryWeights(inside / (inside.x + inside.y + inside.z));
        for (int corner = 0; corner < 3; ++corner) {
            const Vec3 along = other.corners[(corner + 1) % 3] - other.corners[corner];
            const float t =
                glm::clamp(glm::dot(point - other.corners[corner], along) / glm::dot(along, along), 0.0F, 1.0F);
            Vec3 weights{0};
            weights[corner] = 1 - t;
            weights[(corner + 1) % 3] = t;
            tryWeights(weights);
        }
    }
};

Nearest nearestOf(const std::vector<const Lender*>& lenders, const Vec3& point) {
    Nearest nearest;
    for (const Lender* lender : lenders)
        nearest.offer(*lender, point);
    return nearest;
}

std::vector<Lender> lendersOf(const Layout& layout, const TracedScene& scene) {
    std::vector<Lender> lenders;
    for (int number = 0; number < std::ssize(layout.charts); ++number) {
        const Chart& chart = layout.charts[number];
        if (std::ranges::max(chart.receivers) < 0)
            continue;
        for (const ChartTriangle& part : chart.triangles) {
            const SheetTriangle& whole = layout.sheets[chart.sheet].triangles[part.source];
            if (!hasArea(part.uv))
                continue;
            const BakeMesh& mesh = scene.meshes()[whole.mesh];
            const Triangle corners = mesh.triangle(whole.triangle);
            Lender lender{number, mesh.settings.object, part.uv, {}, triangleNormal(corners)};
            for (int corner = 0; corner < 3; ++corner) {
                const Vec3 weights = barycentric(whole.uv, part.uv[corner]);
                lender.corners[corner] = corners[0] * weights.x + corners[1] * weights.y + corners[2] * weights.z;
            }
            if (glm::length(areaVector(lender.corners)) > 1e-4F)
                lenders.push_back(lender);
        }
    }
    return lenders;
}

/// Shares a triangle out among the charts behind it.
class TriangleProjector {
public:
    TriangleProjector(int mesh, int triangle, const TracedScene& scene, std::vector<BorrowedTriangle>& borrowed)
        : whole_{mesh, triangle}, corners_(scene.meshes()[mesh].triangle(triangle)), borrowed_(borrowed) {}

    /// Gives the chart that is nearest to the first corner what lies over it, and the rest to the other charts.
    void add(const TrianglePart& part, const std::vector<const Lender*>& lenders) {
        const int chart = nearestAt(part[0], lenders).lender->chart;
        std::vector<const Lender*> own;
        std::vector<const Lender*> others;
        for (const Lender* lender : lenders)
            (lender->chart == chart ? own : others).push_back(lender);
        const auto isOver = [&](const Vec3& weights, float slack) {
            return glm::distance(nearestAt(weights, own).place, nearestAt(weights, lenders).place) <= slack;
        };
        std::vector<Vec3> inside;
        std::vector<Vec3> outside;
        for (int corner = 0; corner < 3; ++corner) {
            Vec3 in = part[corner];
            Vec3 out = part[(corner + 1) % 3];
            const bool startsInside = isOver(in, kSmallestOverhang);
            (startsInside ? inside : outside).push_back(in);
            if (startsInside == isOver(out, kSmallestOverhang))
                continue;
            if (!startsInside)
                std::swap(in, out);
            for (int halving = 0; halving < kHalvings; ++halving)
                (isOver((in + out) / 2.0F, kSmallestOverhang / 2) ? in : out) = (in + out) / 2.0F;
            inside.push_back(out);
            outside.push_back(out);
        }
        for (std::size_t last = 2; last < inside.size(); ++last) {
            BorrowedTriangle& added =
                borrowed_.emplace_back(BorrowedTriangle{whole_, chart, {inside[0], inside[last - 1], inside[last]}});
            for (int corner = 0; corner < 3; ++corner)
                added.flat.uv[corner] = nearestAt(added.part[corner], own).uv;
        }
        for (std::size_t last = 2; last < outside.size(); ++last)
            add({outside[0], outside[last - 1], outside[last]}, others);
    }

private:
    /// A corner this few units past a chart is not worth a cut.
    static constexpr float kSmallestOverhang = 1;
    static constexpr int kHalvings = 16;

    Nearest nearestAt(const Vec3& weights, const std::vector<const Lender*>& lenders) const {
        return nearestOf(lenders, corners_[0] * weights.x + corners_[1] * weights.y + corners_[2] * weights.z);
    }

    SheetTriangle whole_;
    Triangle corners_;
    std::vector<BorrowedTriangle>& borrowed_;
};

/// The surface that is nearest to the model's middle, and faces it, decides which wall lends.
std::vector<BorrowedTriangle> project(const std::vector<int>& borrowers, const std::vector<Lender>& lenders,
                                      const BoxIndex& index, const TracedScene& scene) {
    Bounds bounds;
    for (const int number : borrowers)
        for (const BakeVertex& vertex : scene.meshes()[number].vertices)
            bounds.add(vertex.position);
    std::vector<const Lender*> near;
    index.overlapping(DBounds{bounds.min, bounds.max}.grown(kReach), [&](int lender) {
        if (lenders[lender].object == scene.meshes()[borrowers[0]].settings.object)
            near.push_back(&lenders[lender]);
    });
    std::erase_if(near, [&](const Lender* lender) {
        return glm::dot(bounds.centre() - lender->corners[0], lender->normal) <= -Solids::kMargin;
    });
    const Lender* wall = nearestOf(near, bounds.centre()).lender;
    if (wall == nullptr)
        return {};
    std::erase_if(near, [&](const Lender* lender) { return glm::dot(lender->normal, wall->normal) < kSameWall; });

    std::vector<BorrowedTriangle> borrowed;
    for (const int number : borrowers)
        for (int triangle = 0; triangle < scene.meshes()[number].triangleCount(); ++triangle)
            TriangleProjector(number, triangle, scene, borrowed).add({Vec3{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, near);
    return borrowed;
}

} // namespace

std::vector<BorrowedTriangle> borrowLight(const Layout& layout, const TracedScene& scene, Diagnostics& diagnostics) {
    std::map<int, std::vector<int>> byInstance;
    for (int number = 0; number < std::ssize(scene.meshes()); ++number)
        if (scene.meshes()[number].sampling == Sampling::Borrowed)
            byInstance[scene.meshes()[number].charts.instance].push_back(number);
    if (byInstance.empty())
        return {};
    const std::vector<std::pair<int, std::vector<int>>> instances(byInstance.begin(), byInstance.end());
    const std::vector<Lender> lenders = lendersOf(layout, scene);
    std::vector<DBounds> boxes(lenders.size());
    for (std::size_t at = 0; at < lenders.size(); ++at)
        for (const Vec3& corner : lenders[at].corners)
            boxes[at].add(DVec3(corner));
    const BoxIndex index(boxes);

    std::vector<std::vector<BorrowedTriangle>> parts(instances.size());
    parallelFor(parts.size(),
                [&](std::size_t at) { parts[at] = project(instances[at].second, lenders, index, scene); });
    std::vector<BorrowedTriangle> borrowed;
    for (std::size_t at = 0; at < parts.size(); ++at) {
        borrowed.insert(borrowed.end(), parts[at].begin(), parts[at].end());
        if (parts[at].empty())
            diagnostics.warn(
                fmt::format("the model has no lightmapped surface within {} units to borrow light from, so it is "
                            "vertex-lit; move it or, to borrow from a brush entity, make that its target",
                            kReach),
                scene.meshes()[instances[at].second[0]].where);
    }
    return borrowed;
}

} // namespace q3kiln
