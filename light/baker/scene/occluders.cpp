#include "light/baker/scene/occluders.h"

#include "core/image_sampling.h"

#include <cstdlib>

namespace q3kiln {
namespace {

/// Past this many masks in a row, what is left of the light is let through.
constexpr int kMaxFilters = 32;
/// The front and the back of one pane count once if they are this near, in units.
constexpr float kSamePane = 0.05F;

/// The faces of the meshes of that opacity which cast on the group. The sky is opaque to every group.
std::vector<Face> casters(std::span<const BakeMesh> meshes, std::span<const Triangle> walls, Opacity opacity,
                          int shadowGroup, Stops stops) {
    std::vector<Face> faces;
    for (int wall = 0; wall < std::ssize(walls) && shadowGroup != 0; ++wall)
        faces.push_back({.normal = triangleNormal(walls[wall]), .triangle = wall});
    for (int index = 0; index < std::ssize(meshes); ++index) {
        const BakeMesh& mesh = meshes[index];
        const bool sky = mesh.opacity == Opacity::Sky;
        const bool casts =
            castsOn(mesh.castShadows, shadowGroup) && (mesh.castsDirect || stops == Stops::IndirectLight);
        if (sky ? opacity != Opacity::Opaque : mesh.opacity != opacity || !casts)
            continue;
        for (int triangle = 0; triangle < mesh.triangleCount(); ++triangle)
            faces.push_back({triangleNormal(mesh.triangle(triangle)), index, triangle, mesh.settings.twoSided, sky});
    }
    return faces;
}

std::vector<Triangle> trianglesOf(const std::vector<Face>& faces, std::span<const BakeMesh> meshes,
                                  std::span<const Triangle> walls) {
    std::vector<Triangle> triangles;
    triangles.reserve(faces.size());
    for (const Face& face : faces)
        triangles.push_back(face.mesh < 0 ? walls[face.triangle] : meshes[face.mesh].triangle(face.triangle));
    return triangles;
}

Vec3 transmittance(const BakeMaterial& material, const Vec2& st) {
    const Rgba8 texel = material.filter ? wrappedTexel(*material.filter, st) : Rgba8{255};
    Vec3 passed{1};
    if (material.alphaBlocks)
        passed *= 1 - static_cast<float>(texel.a) / 255;
    if (material.colourTints)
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

Occluders::FaceSet::FaceSet(std::vector<Face> all, std::span<const BakeMesh> meshes, std::span<const Triangle> walls)
    : faces(std::move(all)), scene(trianglesOf(faces, meshes, walls)) {}

Occluders::Occluders(std::span<const BakeMesh> meshes, std::span<const BakeMaterial> materials,
                     std::span<const Triangle> walls, int shadowGroup, Stops stops)
    : meshes_(meshes), materials_(materials),
      opaque_(casters(meshes, walls, Opacity::Opaque, shadowGroup, stops), meshes, walls),
      filters_(casters(meshes, {}, Opacity::Filter, shadowGroup, stops), meshes, {}) {
    for (const Face& face : faces())
        skies_.push_back(face.sky ? meshes[face.mesh].material : kNoSky);
}

LaneMask Occluders::filter(const RayPacket& whole, LaneMask active, LaneVectors& passed) const {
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
            const BakeMesh& mesh = meshes_[face.mesh];
            const Vec2 st = mesh.corner(face.triangle, 0).st * (1 - hits.u[lane] - hits.v[lane]) +
                            mesh.corner(face.triangle, 1).st * hits.u[lane] +
                            mesh.corner(face.triangle, 2).st * hits.v[lane];
            passed.set(lane, passed[lane] * transmittance(materials_[mesh.material], st));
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
