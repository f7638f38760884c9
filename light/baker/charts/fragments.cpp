#include "light/baker/charts/samples.h"

#include <algorithm>
#include <cmath>

namespace q3kiln {
namespace {

/// In units.
constexpr float kOnPlane = 0.01F;
constexpr float kSmallestArea = 0.02F;

/// A triangle lifted to where its samples lie, as a map from lattice coordinates, relative to its first corner.
struct Lifted {
    Vec3 origin;
    Vec3 alongU;
    Vec3 alongV;

    Vec3 at(const Vec2& uv) const { return origin + alongU * uv.x + alongV * uv.y; }
    Line lineOf(const Plane& plane) const {
        return {{glm::dot(plane.normal, alongU), glm::dot(plane.normal, alongV)}, -plane.distanceTo(origin)};
    }
    Bounds boundsOf(const Polygon& polygon) const {
        Bounds bounds;
        for (const Vec2& corner : polygon)
            bounds.add(at(corner));
        return bounds;
    }
};

using SolidList = std::vector<const Solids::Solid*>;

bool touches(const Polygon& polygon, const Bounds& bounds, const Solids::Solid& solid, const Lifted& lifted) {
    const auto separates = [&](const Plane& plane) {
        const Line line = lifted.lineOf(plane);
        return std::all_of(polygon.begin(), polygon.end(),
                           [&](const Vec2& corner) { return line.side(corner) > -kOnPlane; });
    };
    return solid.bounds.overlaps(bounds) && std::none_of(solid.planes.begin(), solid.planes.end(), separates);
}

std::vector<Polygon> subtract(Polygon whole, const SolidList& nearby, const Lifted& lifted) {
    std::vector<Polygon> open;
    std::vector<std::pair<Polygon, SolidList>> pending;
    const auto add = [&](Polygon polygon, const SolidList& candidates) {
        const Bounds bounds = lifted.boundsOf(polygon);
        SolidList touching;
        for (const Solids::Solid* solid : candidates)
            if (touches(polygon, bounds, *solid, lifted))
                touching.push_back(solid);
        if (touching.empty())
            open.push_back(std::move(polygon));
        else
            pending.emplace_back(std::move(polygon), std::move(touching));
    };
    add(std::move(whole), nearby);
    while (!pending.empty()) {
        auto [rest, solids] = std::move(pending.back());
        pending.pop_back();
        // Solids are often made in rows, so the middle one tends to halve the others.
        const auto middle = solids.begin() + static_cast<std::ptrdiff_t>(solids.size() / 2);
        const Solids::Solid& solid = **middle;
        solids.erase(middle);
        for (const Plane& plane : solid.planes) {
            const Line line = lifted.lineOf(plane);
            if (std::none_of(rest.begin(), rest.end(),
                             [&](const Vec2& corner) { return line.side(corner) > kOnPlane; }))
                continue;
            if (Polygon outside = frontPart(rest, line, kOnPlane); !outside.empty())
                add(std::move(outside), solids);
            rest = frontPart(rest, line.flipped(), kOnPlane);
        }
    }
    return open;
}

} // namespace

std::vector<Fragment> openFragments(const Sheet& sheet, const TracedScene& scene) {
    std::vector<Fragment> fragments;
    for (int source = 0; source < static_cast<int>(sheet.triangles.size()); ++source) {
        const SheetTriangle& flat = sheet.triangles[source];
        const float flatArea = doubleArea(flat.uv);
        if (!hasArea(flat.uv))
            continue;
        const BakeMesh& mesh = scene.meshes()[flat.mesh];
        const Triangle corners = mesh.triangle(flat.triangle);
        const FlatTriangle local{Vec2{0}, flat.uv[1] - flat.uv[0], flat.uv[2] - flat.uv[0]};
        const Vec3 second = (corners[1] - corners[0]) / flatArea;
        const Vec3 third = (corners[2] - corners[0]) / flatArea;
        const Lifted lifted{corners[0] + triangleNormal(corners) * mesh.settings.sampleOffset,
                            second * local[2].y - third * local[1].y, third * local[1].x - second * local[2].x};
        const float unitsPerArea = glm::length(glm::cross(lifted.alongU, lifted.alongV));

        Polygon whole = counterClockwise(local);
        const SolidList nearby = scene.solids().near(lifted.boundsOf(whole));
        for (Polygon& polygon : subtract(std::move(whole), nearby, lifted)) {
            // Solids seal the scene, so what they leave is either all inside it or all in the void.
            if (area(polygon) * unitsPerArea < kSmallestArea ||
                scene.solids().clusterAt(lifted.at(centre(polygon))) < 0)
                continue;
            for (Vec2& corner : polygon)
                corner += flat.uv[0];
            fragments.push_back({source, std::move(polygon)});
        }
    }
    return fragments;
}

} // namespace q3kiln
