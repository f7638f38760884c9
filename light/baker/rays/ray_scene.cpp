#include "light/baker/rays/ray_scene.h"

#include "light/baker/rays/traversal.h"

#include <algorithm>

namespace q3kiln {
namespace {

/// At most kLanes of them.
RayPacket packetOf(std::span<const Ray> rays) {
    RayPacket packet{.coherent = false};
    for (int lane = 0; lane < std::ssize(rays); ++lane) {
        packet.origin.set(lane, rays[lane].origin);
        packet.direction.set(lane, rays[lane].direction);
        packet.start[lane] = rays[lane].start;
        packet.end[lane] = rays[lane].end;
    }
    return packet;
}

std::optional<Hit> hitOf(const HitPacket& hits, std::size_t lane) {
    if (hits.triangle[lane] < 0)
        return std::nullopt;
    return Hit{hits.triangle[lane], hits.t[lane], hits.u[lane], hits.v[lane]};
}

} // namespace

HitPacket RayScene::nearest(const RayPacket& rays, LaneMask active) const {
    HitPacket hits{.t = rays.end};
    hits.triangle.fill(-1);
    if (rays.coherent)
        findNearest(tree_, rays, active, hits);
    else
        forLanes(active, [&](int lane) { findNearest(tree_, rays, kLaneBits[lane], hits); });
    return hits;
}

LaneMask RayScene::blocked(const RayPacket& rays, LaneMask active) const {
    if (rays.coherent)
        return findBlocked(tree_, rays, active);
    LaneMask stopped = 0;
    forLanes(active, [&](int lane) { stopped |= findBlocked(tree_, rays, kLaneBits[lane]); });
    return stopped;
}

std::vector<std::optional<Hit>> nearestHits(const RayScene& scene, std::span<const Ray> rays) {
    std::vector<std::optional<Hit>> found;
    found.reserve(rays.size());
    for (std::size_t first = 0; first < rays.size(); first += kLanes) {
        const std::size_t count = std::min<std::size_t>(kLanes, rays.size() - first);
        const HitPacket hits = scene.nearest(packetOf(rays.subspan(first, count)), (1U << count) - 1);
        for (std::size_t lane = 0; lane < count; ++lane)
            found.push_back(hitOf(hits, lane));
    }
    return found;
}

std::optional<Hit> nearestHit(const RayScene& scene, const Ray& ray) {
    return hitOf(scene.nearest(packetOf({&ray, 1}), 1), 0);
}

bool anyBlocked(const RayScene& scene, std::initializer_list<Ray> rays) {
    return scene.blocked(packetOf(rays), (1U << rays.size()) - 1) != 0;
}

} // namespace q3kiln
