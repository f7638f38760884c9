#include "light/baker/sources/sources.h"

#include "core/parallel.h"
#include "light/baker/rays/sampling.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

namespace q3kiln {
namespace {

Channel channelOf(const LightSource& light) {
    return {light.style, light.filterRadius, light.mixing == Mixing::Add ? light.indirect : IndirectLight{.scale = 0},
            light.dirt, light.mixing};
}

/// Gives a lamp that has a radius its points. One that would be behind a wall stops short of it, so a large source next
/// to a wall loses no light and sends none through.
void spreadOverSphere(Lamp& light, const TracedScene& scene) {
    constexpr float kClearance = 0.5F;
    const float radius = light.penumbra.radius;
    RayPacket rays;
    rays.end.fill(radius + kClearance);
    light.points.reserve(kSpherePoints);
    for (int first = 0; first < kSpherePoints; first += kLanes) {
        for (int lane = 0; lane < kLanes; ++lane) {
            rays.origin.set(lane, light.position);
            rays.direction.set(lane, spherePoints()[first + lane]);
        }
        const HitPacket walls = scene.surroundings().opaque().nearest(rays, (1U << kLanes) - 1);
        for (int lane = 0; lane < kLanes; ++lane)
            light.points.push_back(light.position + rays.direction[lane] * std::max(walls.t[lane] - kClearance, 0.0F));
    }
}

/// Its copies lie within a cube around `position`. One that would be behind a wall stops short of it.
void addPoint(const LightSource& light, const Vec3& position, const TracedScene& scene, std::vector<Lamp>& lamps) {
    Lamp lamp = lampOf(light);
    lamp.cone = std::get<PointShape>(light.shape).cone;
    lamp.slide = std::get<PointShape>(light.shape).slide;
    lamp.strength /= static_cast<float>(light.jitter.copies);
    lamp.position = position;
    lamps.push_back(lamp);

    std::vector<Ray> steps;
    for (int copy = 1; copy < light.jitter.copies; ++copy)
        steps.push_back({position, Vec3(2.0 * spreadInCube(copy) - 1.0) * light.jitter.radius, 0, 1});
    const std::vector<std::optional<Hit>> walls = nearestHits(scene.surroundings().opaque(), steps);
    for (std::size_t step = 0; step < steps.size(); ++step)
        lamps.emplace_back(lamp).position += steps[step].direction * (walls[step] ? walls[step]->t * 0.9F : 1);
}

/// Its copies lie within a disc in azimuth and elevation.
void addSun(const LightSource& light, const SunShape& shape, std::vector<Sun>& suns) {
    const auto [degrees, copies] = light.jitter;
    const Sun sun{shape.direction,    light.colour * light.strength / static_cast<float>(copies),
                  shape.sky,          light.falloff.incidence,
                  channelOf(light),   light.lightsSurfaces,
                  light.lightsVolume, light.penumbra};
    suns.push_back(sun);

    const double azimuth = std::atan2(sun.direction.y, sun.direction.x);
    const double elevation = std::asin(std::clamp(sun.direction.z, -1.0F, 1.0F));
    for (int copy = 1; copy < copies; ++copy) {
        // Vogel's spiral, which fills a disc evenly.
        const double radius = degrees * kRadiansPerDegree * std::sqrt((copy - 0.5) / (copies - 1));
        const double angle = copy * std::numbers::pi * (3 - std::sqrt(5.0));
        suns.emplace_back(sun).direction =
            directionOf(azimuth + radius * std::cos(angle), elevation + radius * std::sin(angle));
    }
}

/// Its light is sampled and filtered anyway, so it takes no blur.
Dome domeOf(const LightSource& light, const DomeShape& shape) {
    return {shape,
            light.colour * light.strength,
            light.falloff.incidence,
            {.style = light.style, .indirect = light.indirect, .dirt = light.dirt},
            light.lightsSurfaces,
            light.lightsVolume};
}

void warnOfBuried(const std::vector<Location>& buried, Diagnostics& diagnostics) {
    if (!buried.empty())
        diagnostics.warn(
            buried.size() == 1
                ? "this light is inside a brush or outside the level, so it gives no light; move it into the open"
                : fmt::format("this light and {} more are inside brushes or outside the level, so they give no light; "
                              "move them into the open",
                              buried.size() - 1),
            buried[0]);
}

} // namespace

Lamp lampOf(const LightSource& light) {
    return {.colour = light.colour,
            .strength = light.strength,
            .cutoff = light.surfaceCutoff,
            .volumeCutoff = light.volumeCutoff,
            .channel = channelOf(light),
            .lightsSurfaces = light.lightsSurfaces,
            .lightsVolume = light.lightsVolume,
            .falloff = light.falloff,
            .penumbra = light.penumbra};
}

void findClusters(Lamp& lamp, const Solids& solids) {
    lamp.clusters = {solids.clusterAt(lamp.emitter ? lamp.points[0] : lamp.position)};
    // A small emitter is in one cluster, or in a few that see much the same.
    const std::size_t tried =
        !lamp.emitter || lamp.emitter->radius > 16 ? std::min<std::size_t>(lamp.points.size(), 64) : 0;
    for (std::size_t point = 1; point < tried; ++point)
        if (const int cluster = solids.clusterAt(lamp.points[point]); std::ranges::count(lamp.clusters, cluster) == 0)
            lamp.clusters.push_back(cluster);
}

Sources placeSources(const Lights& lights, std::vector<Lamp> glows, const TracedScene& scene,
                     Diagnostics& diagnostics) {
    Sources sources{.ambient = lights.ambient,
                    .floodLight = lights.floodLight,
                    .floor = lights.floor,
                    .floorDirt = lights.floorDirt,
                    .bounce = lights.bounce};
    std::vector<Location> buried;
    for (const LightSource& light : lights.sources) {
        if (!light.baked)
            continue;
        if (const auto* sun = std::get_if<SunShape>(&light.shape)) {
            addSun(light, *sun, sources.suns);
        } else if (const auto* dome = std::get_if<DomeShape>(&light.shape)) {
            sources.domes.push_back(domeOf(light, *dome));
        } else if (const auto* point = std::get_if<PointShape>(&light.shape)) {
            if (const std::optional<Vec3> open = scene.solids().openPointNear(point->position))
                addPoint(light, *open, scene, sources.lamps);
            else
                buried.push_back(light.where);
        }
    }
    warnOfBuried(buried, diagnostics);
    parallelFor(sources.lamps.size(), [&](std::size_t index) {
        Lamp& lamp = sources.lamps[index];
        if (lamp.penumbra.radius > 0)
            spreadOverSphere(lamp, scene);
        findClusters(lamp, scene.solids());
    });
    std::ranges::move(glows, std::back_inserter(sources.lamps));
    return sources;
}

std::vector<Sun> sunsOfDome(const Dome& dome, int count) {
    std::array<double, DomeShape::kBands + 1> below{};
    for (int band = 0; band < DomeShape::kBands; ++band)
        below[band + 1] = below[band] + dome.shape.bands[band];
    // Bands of equal height have equal solid angles, and pi of the sphere at some strength gives that strength.
    const auto each = static_cast<float>(below.back() * 4 / DomeShape::kBands / count);
    std::vector<Sun> suns;
    for (int index = 0; index < count && each > 0; ++index) {
        const double place = (index + 0.5) / count * below.back();
        const auto band = std::upper_bound(below.begin(), below.end(), place) - below.begin() - 1;
        const double height =
            (static_cast<double>(band) + (place - below[band]) / dome.shape.bands[band]) * 2 / DomeShape::kBands - 1;
        const Vec3 direction =
            directionOf(2 * std::numbers::pi * std::numbers::phi * index, std::asin(std::clamp(height, -1.0, 1.0)));
        suns.push_back(
            {direction, dome.shape.colour.towards(direction) * each * dome.colour, dome.shape.sky, dome.incidence});
    }
    return suns;
}

} // namespace q3kiln
