#include "bsp/vis/exits.h"

#include <numeric>

namespace q3kiln {
namespace {

DVec3 longestEdge(const Winding& winding) {
    DVec3 longest{0};
    for (std::size_t i = 0; i < winding.size(); ++i) {
        const DVec3 edge = winding[(i + 1) % winding.size()] - winding[i];
        if (glm::dot(edge, edge) > glm::dot(longest, longest))
            longest = edge;
    }
    return longest;
}

/// The way from the portal's back to its front. One with too many corners becomes the rectangle around it.
std::pair<Exit, Outline> forwardExit(const Portal& portal) {
    const DVec3 u = unitOr(longestEdge(portal.winding), DVec3{1, 0, 0});
    const DVec3 v = glm::cross(portal.plane.normal, u);
    const auto flat = [&](const DVec3& offset) { return DVec3{glm::dot(offset, u), glm::dot(offset, v), 0}; };
    DBounds box;
    for (const DVec3& point : portal.winding)
        box.add(flat(point - portal.winding[0]));
    const DVec3 origin = portal.winding[0] + u * box.centre().x + v * box.centre().y;
    const Vec2 half = box.size() / 2.0;

    Outline outline{4, {-half, Vec2{half.x, -half.y}, half, Vec2{-half.x, half.y}}};
    if (portal.winding.size() <= Outline::kCapacity) {
        outline.count = 0;
        for (const DVec3& point : portal.winding)
            outline.add(flat(point - origin));
    }
    return {{portal.front, portal.plane.normal, origin, u, v, half}, outline};
}

} // namespace

Exits exitsOf(const PortalGraph& graph) {
    Exits exits;
    exits.all.resize(2 * graph.portals.size());
    exits.outlines.resize(exits.all.size());
    exits.first.resize(graph.clusters + 1);
    for (const Portal& portal : graph.portals) {
        ++exits.first[portal.front + 1];
        ++exits.first[portal.back + 1];
    }
    std::partial_sum(exits.first.begin(), exits.first.end(), exits.first.begin());

    std::vector<int> next = exits.first;
    for (const Portal& portal : graph.portals) {
        auto [exit, outline] = forwardExit(portal);
        exits.outlines[next[portal.back]] = outline;
        exits.all[next[portal.back]++] = exit;

        exit = {portal.back, -exit.normal, exit.origin, exit.u, -exit.v, exit.halfSize};
        std::reverse(outline.points.begin(), outline.points.begin() + outline.count);
        for (int i = 0; i < outline.count; ++i)
            outline.points[i].y = -outline.points[i].y;
        exits.outlines[next[portal.front]] = outline;
        exits.all[next[portal.front]++] = exit;
    }
    return exits;
}

} // namespace q3kiln
