#include "bsp/compile/fog.h"

#include "bsp/compile/tree.h"

#include <fmt/core.h>

namespace q3kiln {
namespace {

constexpr std::size_t kMostFogs = 31;

/// The side through which the fog is seen from outside: the one against q3map_fogDir, or else the largest in view.
const Side* openSide(const Solid& solid) {
    const std::optional<Vec3>& direction = solid.content->geometry.fogDirection;
    const Side* best = nullptr;
    double bestScore = 0;
    for (const Side& side : solid.sides) {
        // Between equals, the top wins.
        const double score = direction ? -glm::dot(DVec3(*direction), side.plane.normal)
                                       : windingArea(side.visible) * (1 + 0.01 * side.plane.normal.z);
        if (score > bestScore) {
            best = &side;
            bestScore = score;
        }
    }
    return best;
}

/// Adds the winding's parts to `parts`. One that misses the solid is not cut.
void cutBy(const Solid& solid, int fog, Winding winding, std::vector<FogVolumes::Part>& parts) {
    std::vector<FogVolumes::Part> outside;
    Winding inside = winding;
    for (const Side& side : solid.sides) {
        if (distanceRange(inside, side.plane).second <= kOnPlane)
            continue;
        SplitWinding halves = splitWinding(inside, side.plane, kOnPlane);
        if (halves.back.empty()) {
            parts.push_back({std::move(winding)});
            return;
        }
        outside.push_back({std::move(halves.front)});
        inside = std::move(halves.back);
    }
    std::move(outside.begin(), outside.end(), std::back_inserter(parts));
    parts.push_back({std::move(inside), fog});
}

} // namespace

FogVolumes::FogVolumes(const std::vector<Solid>& world, const Shader* global, const Map& map, Diagnostics& diagnostics)
    : world_(world), global_(global) {
    for (std::size_t i = 0; i < world.size(); ++i) {
        if (!world[i].holds(contents::kFog) || !world[i].content->hasFogParms)
            continue;
        if (solids_.size() + (global != nullptr ? 1 : 0) < kMostFogs)
            solids_.push_back(static_cast<int>(i));
        else
            diagnostics.warn(fmt::format("the engine takes {} fog brushes, so this one stays clear", kMostFogs),
                             map.locate(world[i].place));
    }
}

std::vector<FogVolumes::Part> FogVolumes::cut(Winding winding) const {
    const DBounds bounds = windingBounds(winding).grown(kOnPlane);
    std::vector<Part> parts;
    parts.push_back({std::move(winding)});
    for (std::size_t fog = 0; fog < solids_.size(); ++fog) {
        const Solid& solid = world_[solids_[fog]];
        if (!solid.bounds.overlaps(bounds))
            continue;
        for (Part& part : std::exchange(parts, {})) {
            if (part.fog >= 0)
                parts.push_back(std::move(part));
            else
                cutBy(solid, static_cast<int>(fog), std::move(part.winding), parts);
        }
    }
    for (Part& part : parts)
        part.fog = part.fog < 0 ? outside() : part.fog;
    return parts;
}

int FogVolumes::around(const DBounds& bounds) const {
    for (std::size_t fog = 0; fog < solids_.size(); ++fog)
        if (world_[solids_[fog]].bounds.overlaps(bounds))
            return static_cast<int>(fog);
    return outside();
}

std::vector<Fog> FogVolumes::records(const Level& level) const {
    std::vector<Fog> fogs;
    for (const int index : solids_) {
        Fog fog{.shader = world_[index].content->name, .brush = index};
        const Side* open = openSide(world_[index]);
        const std::vector<BrushSide>& sides = level.brushes[index].sides;
        for (std::size_t i = 0; open != nullptr && i < sides.size() && fog.visibleSide < 0; ++i)
            if (glm::distance(level.planes[sides[i].plane].normal, Vec3(open->plane.normal)) < 1e-6F)
                fog.visibleSide = static_cast<int>(i);
        fogs.push_back(std::move(fog));
    }
    if (global_ != nullptr)
        fogs.push_back({.shader = global_->name});
    return fogs;
}

} // namespace q3kiln
