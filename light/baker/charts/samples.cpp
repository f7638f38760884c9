#include "light/baker/charts/samples.h"

#include <algorithm>
#include <cmath>

#include "core/parallel.h"

namespace q3kiln {
namespace {

/// How far, in units, a sample keeps from the edge of its surface, where another surface may stand.
constexpr float kInset = 0.1F;
/// How far in front of another mesh a sample is put when it is brought out from behind.
constexpr float kClearance = 0.25F;

struct Edge {
    Vec2 from;
    Vec2 along;
    Vec2 outward; ///< unit
    float inverseLengthSquared;
};

/// Offers each lattice point near the fragment its nearest point on it.
void rasterise(const Fragment& fragment, float inset, SampleGrid& grid, std::vector<float>& distances,
               std::vector<Edge>& edges) {
    const Polygon& polygon = fragment.polygon;
    Vec2 min = polygon[0];
    Vec2 max = polygon[0];
    edges.clear();
    for (std::size_t corner = 0; corner < polygon.size(); ++corner) {
        const Vec2 along = polygon[(corner + 1) % polygon.size()] - polygon[corner];
        if (const float squared = glm::dot(along, along); squared > 1e-10F)
            edges.push_back({polygon[corner], along, Vec2(along.y, -along.x) / std::sqrt(squared), 1 / squared});
        min = glm::min(min, polygon[corner]);
        max = glm::max(max, polygon[corner]);
    }
    if (edges.size() < 3)
        return;
    const Vec2 middle = centre(polygon);
    const IVec2 first = glm::max(IVec2(glm::floor(min + kLatticeEpsilon)), grid.box.min);
    const IVec2 last = glm::min(IVec2(glm::ceil(max - kLatticeEpsilon)), grid.box.min + grid.box.size - 1);

    for (int y = first.y; y <= last.y; ++y) {
        // A lattice point is read within one step each way, so move each edge out by the reach of that square.
        auto from = static_cast<float>(first.x);
        auto to = static_cast<float>(last.x);
        for (const Edge& edge : edges) {
            const float reach = (std::abs(edge.outward.x) + std::abs(edge.outward.y)) * (1 - kLatticeEpsilon);
            const float room = reach - edge.outward.y * (static_cast<float>(y) - edge.from.y);
            if (edge.outward.x > 1e-6F)
                to = std::min(to, edge.from.x + room / edge.outward.x);
            else if (edge.outward.x < -1e-6F)
                from = std::max(from, edge.from.x + room / edge.outward.x);
            else if (room < 0)
                to = from - 1;
        }
        if (to < from)
            continue;
        for (int x = static_cast<int>(std::ceil(from)); static_cast<float>(x) <= to; ++x) {
            const std::size_t index = grid.box.index({x, y});
            if (distances[index] < 0)
                continue;
            const Vec2 point(x, y);
            float outside = -1;
            for (const Edge& edge : edges)
                outside = std::max(outside, glm::dot(edge.outward, point - edge.from));
            Vec2 nearest = point;
            float distance = outside < -inset / 2 ? -1 : 0;
            if (outside > 0) {
                if (outside * outside >= distances[index])
                    continue;
                distance = std::numeric_limits<float>::max();
                for (const Edge& edge : edges) {
                    const float t =
                        glm::clamp(glm::dot(point - edge.from, edge.along) * edge.inverseLengthSquared, 0.0F, 1.0F);
                    const Vec2 onEdge = edge.from + edge.along * t;
                    if (const float squared = glm::dot(onEdge - point, onEdge - point); squared < distance) {
                        distance = squared;
                        nearest = onEdge;
                    }
                }
            }
            if (distance >= distances[index])
                continue;
            if (distance >= 0)
                nearest += (middle - nearest) * std::min(0.5F, inset / (glm::distance(middle, nearest) + 1e-9F));
            distances[index] = distance;
            grid.samples[index].source = fragment.source;
            grid.samples[index].uv = nearest;
        }
    }
}

using Link = std::pair<std::size_t, std::size_t>;

/// It reaches a little past both samples, so that it meets a face that one of them lies on.
Ray rayBetween(const SampleGrid& grid, std::size_t from, std::size_t to) {
    const Vec3& origin = grid.samples[from].receiver.position;
    const Vec3 step = grid.samples[to].receiver.position - origin;
    const Vec3 overshoot = unitOr(step, Vec3{0}) * (kInset / 10);
    return {origin - overshoot, step + 2.0F * overshoot, 0, 1};
}

/// Whether a face lies in the chart that an unwrapped sheet was made from.
bool isOfSheet(const Face& face, const Sheet& sheet, const TracedScene& scene) {
    if (!sheet.unwrapped || face.mesh < 0)
        return false;
    const SheetTriangle& first = sheet.triangles[0];
    const BakeMesh& own = scene.meshes()[first.mesh];
    const BakeMesh& other = scene.meshes()[face.mesh];
    return other.charts.layout == own.charts.layout && other.charts.instance == own.charts.instance &&
           other.corner(face.triangle, 0).chart == own.corner(first.triangle, 0).chart;
}

std::vector<Barrier> barriersInRange(std::span<const Link> links, const SampleGrid& grid, const TracedScene& scene) {
    const Occluders& occluders = scene.surroundings();
    std::vector<Barrier> barriers;
    RayPacket rays;
    rays.end.fill(1);
    for (std::size_t first = 0; first < links.size(); first += kLanes) {
        const int count = static_cast<int>(std::min<std::size_t>(kLanes, links.size() - first));
        for (int lane = 0; lane < count; ++lane) {
            const Ray ray = rayBetween(grid, links[first + lane].first, links[first + lane].second);
            rays.origin.set(lane, ray.origin);
            rays.direction.set(lane, ray.direction);
        }
        forLanes(occluders.opaque().blocked(rays, (1U << count) - 1), [&](int lane) {
            const auto [from, to] = links[first + lane];
            const std::optional<Hit> nearFrom = nearestHit(occluders.opaque(), rayBetween(grid, from, to));
            const std::optional<Hit> nearTo = nearestHit(occluders.opaque(), rayBetween(grid, to, from));
            // The straight line between two samples of a convex surface dips under that surface.
            const auto isOwn = [&](const Hit& hit, std::size_t sample) {
                const Face& face = occluders.faces()[hit.triangle];
                return face.mesh == grid.samples[sample].receiver.mesh || isOfSheet(face, *grid.sheet, scene);
            };
            if (nearFrom && nearTo && !(isOwn(*nearFrom, from) && isOwn(*nearTo, to)))
                barriers.push_back({from, to, *nearFrom, *nearTo});
        });
    }
    return barriers;
}

std::vector<Barrier> barriersAmong(std::span<const Link> links, const SampleGrid& grid, const TracedScene& scene) {
    std::vector<std::vector<Barrier>> byRange(links.size() / kItemsInRange + 1);
    parallelForRanges(links.size(), [&](std::size_t first, std::size_t end) {
        byRange[first / kItemsInRange] = barriersInRange(links.subspan(first, end - first), grid, scene);
    });
    for (std::size_t range = 1; range < byRange.size(); ++range)
        byRange[0].insert(byRange[0].end(), byRange[range].begin(), byRange[range].end());
    return std::move(byRange[0]);
}

/// Moves each sample that sees the back of a face to the front of it. Returns which were moved.
std::vector<bool> bringOut(const std::vector<Barrier>& barriers, SampleGrid& grid, const Occluders& occluders) {
    struct Move {
        std::size_t sample;
        float distance;
        Sample moved;
    };
    std::vector<Move> moves;
    const auto seesBack = [&](std::size_t from, std::size_t to, const Hit& hit) {
        const Face& face = occluders.faces()[hit.triangle];
        return !face.twoSided && glm::dot(face.normal, rayBetween(grid, from, to).direction) > 0;
    };
    const auto offer = [&](std::size_t hidden, std::size_t open, const Hit& fromOpen) {
        const Ray ray = rayBetween(grid, open, hidden);
        const float length = glm::length(ray.direction);
        const float t = std::max(0.0F, fromOpen.t - kClearance / length);
        Sample moved = grid.samples[hidden];
        moved.receiver.position = ray.origin + ray.direction * t;
        moved.uv = glm::mix(grid.samples[open].uv, moved.uv, t);
        // No lookup in the open reads a lattice point that is a whole step away.
        if (const Vec2 gap = glm::abs(moved.uv - Vec2(grid.box.point(hidden))); std::max(gap.x, gap.y) < 1.02F)
            moves.push_back({hidden, (1 - t) * length, moved});
    };
    for (const auto& [from, to, nearFrom, nearTo] : barriers) {
        const bool fromHidden = seesBack(from, to, nearFrom);
        const bool toHidden = seesBack(to, from, nearTo);
        if (fromHidden && !toHidden)
            offer(from, to, nearTo);
        else if (toHidden && !fromHidden)
            offer(to, from, nearFrom);
    }
    // The shortest move of each sample is made last.
    std::stable_sort(moves.begin(), moves.end(), [](const Move& a, const Move& b) { return a.distance > b.distance; });
    std::vector<bool> moved(moves.empty() ? 0 : grid.samples.size());
    for (const Move& move : moves) {
        grid.samples[move.sample] = move.moved;
        moved[move.sample] = true;
    }
    return moved;
}

} // namespace

Receiver receiverOn(const BakeMesh& mesh, int triangle, const Vec3& weights, const Vec3& faceNormal) {
    const BakeVertex& a = mesh.corner(triangle, 0);
    const BakeVertex& b = mesh.corner(triangle, 1);
    const BakeVertex& c = mesh.corner(triangle, 2);
    const bool flatShaded = a.normal == b.normal && a.normal == c.normal;
    return {a.position + (b.position - a.position) * weights.y + (c.position - a.position) * weights.z +
                faceNormal * mesh.settings.sampleOffset,
            flatShaded ? a.normal
                       : unitOr(a.normal * weights.x + b.normal * weights.y + c.normal * weights.z, faceNormal),
            a.st * weights.x + b.st * weights.y + c.st * weights.z};
}

void findClusters(std::vector<Receiver>& receivers, const Solids& solids) {
    if (solids.interior().visibility.empty())
        return;
    parallelForRanges(receivers.size(), [&](std::size_t first, std::size_t end) {
        for (; first < end; first += kLanes) {
            const auto receiverIn = [&](int lane) -> Receiver& { return receivers[std::min(first + lane, end - 1)]; };
            LaneVectors points;
            for (int lane = 0; lane < kLanes; ++lane)
                points.set(lane, receiverIn(lane).position);
            const Lanes<int> clusters = solids.clustersAt(points);
            for (int lane = 0; lane < kLanes; ++lane)
                receiverIn(lane).cluster = clusters[lane];
        }
    });
}

SampleGrid placeSamples(const Sheet& sheet, const std::vector<Fragment>& fragments, const LatticeBox& box,
                        const TracedScene& scene) {
    SampleGrid grid{box, std::vector<Sample>(box.area()), &sheet};
    std::vector<float> distances(box.area(), std::numeric_limits<float>::max());
    std::vector<Edge> edges;
    for (const Fragment& fragment : fragments)
        rasterise(fragment, kInset / sheet.sampleSize, grid, distances, edges);

    parallelForRanges(grid.samples.size(), [&](std::size_t first, std::size_t end) {
        int lastSource = -1;
        Vec3 faceNormal{0};
        for (Sample& sample : std::span(grid.samples).subspan(first, end - first)) {
            if (sample.source < 0)
                continue;
            const SheetTriangle& flat = sheet.triangles[sample.source];
            const BakeMesh& mesh = scene.meshes()[flat.mesh];
            if (sample.source != lastSource)
                faceNormal = triangleNormal(mesh.triangle(flat.triangle));
            lastSource = sample.source;
            sample.receiver = receiverOn(mesh, flat.triangle, barycentric(flat.uv, sample.uv), faceNormal);
            sample.receiver.mesh = flat.mesh;
            sample.receiver.size = sheet.sampleSize;
        }
    });
    return grid;
}

std::vector<Barrier> findBarriers(SampleGrid& grid, const TracedScene& scene) {
    const auto placed = [&](std::size_t index) { return grid.samples[index].source >= 0; };
    const IVec2& size = grid.box.size;
    std::vector<Link> links;
    links.reserve(2 * grid.samples.size());
    for (int y = 0; y < size.y; ++y) {
        for (int x = 0; x < size.x; ++x) {
            const std::size_t index = static_cast<std::size_t>(y) * size.x + x;
            if (placed(index) && x + 1 < size.x && placed(index + 1))
                links.emplace_back(index, index + 1);
            if (placed(index) && y + 1 < size.y && placed(index + size.x))
                links.emplace_back(index, index + size.x);
        }
    }
    std::vector<Barrier> barriers = barriersAmong(links, grid, scene);
    // The second round reaches samples whose only open neighbour lay on a diagonal.
    for (int round = 0; round < 2; ++round) {
        const std::vector<bool> moved = bringOut(barriers, grid, scene.surroundings());
        if (moved.empty())
            break;
        std::erase_if(barriers, [&](const Barrier& barrier) { return moved[barrier.from] || moved[barrier.to]; });
        std::vector<Link> changed;
        std::copy_if(links.begin(), links.end(), std::back_inserter(changed),
                     [&](const Link& link) { return moved[link.first] || moved[link.second]; });
        const std::vector<Barrier> fresh = barriersAmong(changed, grid, scene);
        barriers.insert(barriers.end(), fresh.begin(), fresh.end());
    }
    return barriers;
}

} // namespace q3kiln
