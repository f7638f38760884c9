#include "q3kiln/light/charts/borrowing.h"

#include "q3kiln/bsp/compile/box_index.h"
#include "q3kiln/core/parallel.h"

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
    int model;
    FlatTriangle uv;
    Triangle corners;
    Vec3 normal;
};

struct Nearest {
    const Lender* lender = nullptr;
    Vec2 uv{0};
    float distance = std::numeric_limits<float>::max();

    void offer(const Lender& other, const Vec3& point) {
        const auto tryWeights = [&](const Vec3& weights) {
            const Vec3 there =
                other.corners[0] * weights.x + other.corners[1] * weights.y + other.corners[2] * weights.z;
            if (const float gap = glm::distance(point, there); gap < distance)
                *this = {&other, other.uv[0] * weights.x + other.uv[1] * weights.y + other.uv[2] * weights.z, gap};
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

template <class Accepts>
Nearest nearestOf(const std::vector<const Lender*>& lenders, const Vec3& point, const Accepts& accepts) {
    Nearest nearest;
    for (const Lender* lender : lenders)
        if (accepts(*lender))
            nearest.offer(*lender, point);
    return nearest;
}

std::vector<Lender> lendersOf(const Layout& layout, const BakeScene& scene) {
    std::vector<Lender> lenders;
    for (int number = 0; number < std::ssize(layout.charts); ++number) {
        const Chart& chart = layout.charts[number];
        if (std::ranges::max(chart.receivers) < 0)
            continue;
        for (const ChartTriangle& part : chart.triangles) {
            const SheetTriangle& whole = layout.sheets[chart.sheet].triangles[part.source];
            if (!hasArea(part.uv))
                continue;
            const BakeSurface& surface = scene.surfaces()[whole.surface];
            const Triangle corners = surface.triangle(whole.triangle);
            Lender lender{number, surface.reception.model, part.uv, {}, triangleNormal(corners)};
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

/// The surface that is nearest to the model's middle, and faces it, decides which wall lends. A triangle then reads the
/// chart that is nearest to it there, each corner at its own nearest point.
std::vector<BorrowedTriangle> project(const std::vector<int>& borrowers, const std::vector<Lender>& lenders,
                                      const BoxIndex& index, const BakeScene& scene) {
    Bounds bounds;
    for (const int number : borrowers)
        for (const Vertex& vertex : scene.surfaces()[number].mesh.vertices)
            bounds.add(vertex.position);
    std::vector<const Lender*> near;
    index.overlapping(DBounds{bounds.min, bounds.max}.grown(kReach), [&](int lender) {
        if (lenders[lender].model == scene.surfaces()[borrowers[0]].reception.model)
            near.push_back(&lenders[lender]);
    });
    const auto facesModel = [&](const Lender& lender) {
        return glm::dot(bounds.centre() - lender.corners[0], lender.normal) > -Solids::kMargin;
    };
    const Lender* wall = nearestOf(near, bounds.centre(), facesModel).lender;
    if (wall == nullptr)
        return {};
    std::erase_if(near, [&](const Lender* lender) { return glm::dot(lender->normal, wall->normal) < kSameWall; });

    std::vector<BorrowedTriangle> borrowed;
    for (const int number : borrowers) {
        for (int triangle = 0; triangle < scene.surfaces()[number].triangleCount(); ++triangle) {
            const Triangle corners = scene.surfaces()[number].triangle(triangle);
            const int chart = nearestOf(near, (corners[0] + corners[1] + corners[2]) / 3.0F, facesModel).lender->chart;
            BorrowedTriangle& added = borrowed.emplace_back(BorrowedTriangle{{number, triangle}, chart});
            for (int corner = 0; corner < 3; ++corner)
                added.flat.uv[corner] =
                    nearestOf(near, corners[corner], [&](const Lender& lender) { return lender.chart == chart; }).uv;
        }
    }
    return borrowed;
}

} // namespace

std::vector<BorrowedTriangle> borrowLight(const Layout& layout, const BakeScene& scene, Diagnostics& diagnostics) {
    std::map<int, std::vector<int>> byInstance;
    for (int number = 0; number < std::ssize(scene.surfaces()); ++number)
        if (scene.surfaces()[number].borrows)
            byInstance[scene.level().surfaces[number].bake.charting.instance].push_back(number);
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
            diagnostics.warn(fmt::format("the model has no lightmapped surface within {} units to borrow light from, "
                                         "so it is vertex-lit; move it, or take away its _lightmapUVs",
                                         kReach),
                             locationOf(scene.level(), instances[at].second[0]));
    }
    return borrowed;
}

} // namespace q3kiln
