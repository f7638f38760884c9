#include "light/baker/layers/shadow_map.h"

#include "core/filling.h"
#include "core/parallel.h"

#include <algorithm>
#include <cmath>

namespace q3kiln {
namespace {

/// Bilinear lookups on the open surface read lattice points up to this far from it.
constexpr float kFurthestTexel = 1.5F;

struct Nearest {
    const ShadowEdge* edge = nullptr;
    float distance = kShadowRange;
    float side = 0; ///< the signed distance from the edge's line
    bool pastStop = false;
};

std::vector<Nearest> nearestEdges(const std::vector<ShadowEdge>& edges, const LatticeBox& box) {
    constexpr float kTie = 1e-3F;
    std::vector<Nearest> nearest(box.area());
    for (const ShadowEdge& edge : edges) {
        const auto& [from, to] = edge.ends;
        const float length = glm::distance(from, to);
        const Vec2 along = (to - from) / length;
        const IVec2 first = glm::max(IVec2(glm::ceil(glm::min(from, to))) - kShadowRange, box.min);
        const IVec2 last = glm::min(IVec2(glm::floor(glm::max(from, to))) + kShadowRange, box.min + box.size - 1);
        for (IVec2 point = first; point.y <= last.y; ++point.y) {
            for (point.x = first.x; point.x <= last.x; ++point.x) {
                const Vec2 offset = Vec2(point) - from;
                const float foot = glm::dot(offset, along);
                const Nearest offer{&edge, glm::distance(offset, along * std::clamp(foot, 0.0F, length)),
                                    cross(along, offset), foot < 0 ? edge.stops[0] : foot > length && edge.stops[1]};
                // Of two pieces that meet at a sharp corner, only the one that faces the point tells its side.
                Nearest& best = nearest[box.index(point)];
                if (offer.distance < best.distance - kTie ||
                    (offer.distance < best.distance + kTie && std::abs(offer.side) > std::abs(best.side)))
                    best = offer;
            }
        }
    }
    return nearest;
}

/// A lattice point off the open surface has its receiver at the nearest place on it, where `receiverIsLit` was found.
/// If an edge may pass between the two, the lattice point takes the side that it has of that edge.
float signedDistance(const Nearest& nearest, const ShadowSamples::Around& around, const Receiver& receiver,
                     bool receiverIsLit, float step, const TracedScene& scene) {
    const float moved = around.place ? glm::distance(*around.place, receiver.position) / receiver.size : kFurthestTexel;
    const bool inPlace = moved < step / 4;
    bool lit = inPlace ? around.lit.value_or(receiverIsLit) : receiverIsLit;
    if (nearest.edge == nullptr)
        return lit ? kShadowRange : -kShadowRange;
    const Ray toEdge{receiver.position, nearest.edge->place - receiver.position, 0, 1};
    if (!(inPlace && around.lit) && nearest.distance < moved + step &&
        (inPlace || !anyBlocked(scene.surroundings().opaque(), {toEdge})))
        lit = nearest.side > 0;
    // An edge that runs into a wall goes straight on, or else it would curl in its last luxel.
    if (nearest.pastStop && nearest.distance < 2 * kFurthestTexel && lit == (nearest.side > 0))
        return nearest.side;
    return lit ? nearest.distance : -nearest.distance;
}

std::vector<std::uint8_t> chartDistances(const Chart& chart, const Layout& layout,
                                         const std::vector<Fragment>& fragments, const ShadowLight& light,
                                         const BakeJob& job) {
    std::vector<Receiver> receivers;
    for (const int receiver : chart.receivers)
        if (receiver >= 0)
            receivers.push_back(layout.receivers[receiver]);
    if (receivers.empty())
        return {};
    // With the sheet around it, so that charts agree where they meet.
    constexpr int kMargin = kShadowRange + 1;
    const ShadowSamples samples(layout.sheets[chart.sheet], fragments,
                                {chart.box.min - kMargin, chart.box.size + 2 * kMargin}, light, job);
    const std::vector<ShadowEdge> edges = samples.edges();
    const std::vector<Nearest> nearest = nearestEdges(edges, chart.box);
    const std::vector<char> lit = seeLight(receivers, light, job);
    std::vector<int> texels = chart.receivers;
    for (std::size_t texel = 0, own = 0; texel < texels.size(); ++texel) {
        if (texels[texel] < 0)
            continue;
        const float distance = signedDistance(nearest[texel], samples.around(chart.box.point(texel)), receivers[own],
                                              lit[own] != 0, samples.step(), job.scene);
        texels[texel] = std::clamp(static_cast<int>(128 + 127.5F * distance / kShadowRange), 0, 255);
        ++own;
    }
    fillFromNearest(texels, chart.box.size.x);
    return {texels.begin(), texels.end()};
}

} // namespace

std::vector<ShadowMap> traceShadowMaps(const std::vector<ShadowLight>& lights, const Layout& layout,
                                       const BakeJob& job) {
    if (lights.empty())
        return {};
    std::vector<std::vector<Fragment>> fragments(layout.sheets.size());
    parallelFor(fragments.size(),
                [&](std::size_t sheet) { fragments[sheet] = openFragments(layout.sheets[sheet], job.scene); });
    std::vector<ShadowMap> maps;
    maps.reserve(lights.size());
    for (const ShadowLight& light : lights)
        maps.push_back({light, std::vector<std::vector<std::uint8_t>>(layout.charts.size())});
    const auto trace = [&](std::size_t number) {
        const Chart& chart = layout.charts[number];
        for (ShadowMap& map : maps)
            map.charts[number] = chartDistances(chart, layout, fragments[chart.sheet], map.light, job);
    };
    const auto result = [&](std::size_t number, Archive& archive) {
        for (ShadowMap& map : maps)
            archive(map.charts[number]);
    };
    const std::string task = "shadow maps";
    job.team.agree("the charts of " + task, [&](Checksum& sum) {
        sum.add(lights.size());
        for (const Chart& chart : layout.charts)
            sum.addEach(chart.receivers);
    });
    Progress progress(job.diagnostics, task, layout.charts.size());
    job.team.share({task, layout.charts.size(), trace, result, &progress});
    return maps;
}

} // namespace q3kiln
