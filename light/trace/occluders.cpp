#include "light/trace/occluders.h"

#include <cstdlib>

namespace q3kiln {
namespace {

/// Past this many masks in a row, what is left of the light is let through.
constexpr int kMaxFilters = 32;
/// The front and the back of one pane count once if they are this near, in units.
constexpr float kSamePane = 0.05F;

std::vector<int> casters(const std::vector<BakeSurface>& surfaces, int shadowGroup, bool patchShadows, bool filters) {
    std::vector<int> chosen;
    for (std::size_t index = 0; index < surfaces.size(); ++index) {
        const BakeSurface& surface = surfaces[index];
        const bool casts = castsOn(surface.castShadows, shadowGroup) && (patchShadows || !surface.patch);
        const bool opaque = surface.sky ? surface.reception.model == 0 : casts && !surface.translucent;
        if (surface.drawn && (filters ? casts && surface.filters && !surface.sky : opaque))
            chosen.push_back(static_cast<int>(index));
    }
    return chosen;
}

Vec3 transmittance(const Shader& shader, const Rgba8& texel) {
    Vec3 passed{1};
    if (shader.has(surface_flags::kAlphaShadow))
        passed *= 1 - static_cast<float>(texel.a) / 255;
    if (shader.has(surface_flags::kLightFilter))
        passed *= Vec3(texel) / 255.0F;
    return passed;
}

} // namespace

bool castsOn(int cast, int receive) {
    if (cast == 0 || receive == 0)
        return false;
    if (receive == 1)
        return cast > 0;
    return std::llabs(cast) == std::llabs(receive) || (receive > 1 && cast == 1);
}

Occluders::Layer Occluders::makeLayer(const std::vector<BakeSurface>& surfaces, const std::vector<int>& chosen,
                                      const std::vector<Triangle>& hull) {
    std::vector<Triangle> triangles = hull;
    std::vector<Face> faces;
    faces.reserve(hull.size());
    for (const Triangle& wall : hull)
        faces.push_back({.normal = triangleNormal(wall)});
    for (const int index : chosen) {
        const BakeSurface& surface = surfaces[index];
        for (int triangle = 0; triangle < surface.triangleCount(); ++triangle) {
            triangles.push_back(surface.triangle(triangle));
            faces.push_back(
                {triangleNormal(triangles.back()), index, triangle, surface.reception.twoSided, surface.sky});
        }
    }
    return {std::move(faces), RayScene(triangles)};
}

Occluders::Occluders(const std::vector<BakeSurface>& surfaces, const std::vector<Triangle>& hull, int shadowGroup,
                     bool patchShadows)
    : surfaces_(surfaces), opaque_(makeLayer(surfaces, casters(surfaces, shadowGroup, patchShadows, false),
                                             shadowGroup == 0 ? std::vector<Triangle>{} : hull)),
      filters_(makeLayer(surfaces, casters(surfaces, shadowGroup, patchShadows, true), {})) {}

LaneMask Occluders::filter(const RayPacket& whole, LaneMask active, const LightTextures& textures,
                           LaneVectors& passed) const {
    RayPacket rays = whole;
    passed.x.fill(1);
    passed.y.fill(1);
    passed.z.fill(1);
    LaneMask met = 0;
    for (int step = 0; step < kMaxFilters && active != 0; ++step) {
        const HitPacket hits = filters_.scene.nearest(rays, active);
        LaneMask going = 0;
        forLanes(active, [&](int lane) {
            if (hits.triangle[lane] < 0)
                return;
            const Face& face = filters_.faces[hits.triangle[lane]];
            const BakeSurface& surface = surfaces_[face.surface];
            const Image& image = textures.of(*surface.shader).whole;
            const Vec2 st = surface.corner(face.triangle, 0).st * (1 - hits.u[lane] - hits.v[lane]) +
                            surface.corner(face.triangle, 1).st * hits.u[lane] +
                            surface.corner(face.triangle, 2).st * hits.v[lane];
            const Rgba8 texel = image.pixels.empty() ? Rgba8{255} : wrappedTexel(image, st);
            passed.set(lane, passed[lane] * transmittance(*surface.shader, texel));
            rays.start[lane] = hits.t[lane] * (1 + 1e-6F) + kSamePane / glm::length(rays.direction[lane]);
            met |= 1U << lane;
            if (largest(passed[lane]) > 0 && rays.start[lane] < rays.end[lane])
                going |= 1U << lane;
        });
        active = going;
    }
    return met;
}

} // namespace q3kiln
