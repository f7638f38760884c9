#include "core/image_sampling.h"
#include "core/parallel.h"
#include "light/baker/rays/sampling.h"
#include "light/baker/sources/glow_pattern.h"
#include "light/baker/sources/sources.h"

#include <algorithm>
#include <cmath>

namespace q3kiln {
namespace {

/// However finely a light asks to be cut, one triangle makes no more pieces than about this along a side.
constexpr double kMaxPiecesAcross = 64;
/// A reach is measured from the middle of each piece, so a piece is no larger than this share of it.
constexpr float kPieceOfReach = 0.25F;

/// The quad that a triangle makes with the next, if they are flat and convex together.
std::optional<Winding> quadOf(const Triangle& first, const Triangle& second) {
    const Vec3 normal = triangleNormal(first);
    for (int edge = 0; edge < 3; ++edge) {
        for (int other = 0; other < 3; ++other) {
            const Vec3& from = first[edge];
            const Vec3& to = first[(edge + 1) % 3];
            const Vec3& apex = first[(edge + 2) % 3];
            const Vec3& far = second[(other + 2) % 3];
            if (from == second[(other + 1) % 3] && to == second[other] &&
                std::abs(glm::dot(far - from, normal)) < 0.1F && glm::dot(areaVector({apex, from, far}), normal) > 0 &&
                glm::dot(areaVector({far, to, apex}), normal) > 0)
                return Winding{apex, from, far, to};
        }
    }
    return std::nullopt;
}

void addPieces(const Winding& winding, double maxSide, float leastArea, std::vector<Emitter>& pieces) {
    const DBounds bounds = windingBounds(winding);
    for (int axis = 0; axis < 3; ++axis) {
        if (bounds.size()[axis] <= maxSide)
            continue;
        DPlane middle{DVec3{0}, bounds.centre()[axis]};
        middle.normal[axis] = 1;
        const auto [front, back] = splitWinding(winding, middle, 0.01);
        for (const Winding* half : {&front, &back})
            if (!half->empty())
                addPieces(*half, maxSide, leastArea, pieces);
        return;
    }
    for (std::size_t corner = 1; corner + 1 < winding.size(); corner += 2) {
        const Winding quad{winding[0], winding[corner], winding[corner + 1],
                           winding[std::min(corner + 2, winding.size() - 1)]};
        const DVec3 areaAlongNormal = windingAreaVector(quad);
        if (const double area = glm::length(areaAlongNormal); area > 0 && area >= leastArea)
            pieces.push_back({{quad[0], quad[1], quad[2], quad[3]}, areaAlongNormal / area, static_cast<float>(area)});
    }
}

/// Each piece, with the mean of `pattern` over it: white if that is null.
/// Where faint pieces are dropped, their size sets the look, so with `asDrawn` a flat mesh's triangles stay apart.
std::vector<std::pair<Emitter, Vec3>> piecesOf(const BakeMesh& mesh, const MeshShape& shape, float range,
                                               const FloatImage* pattern, bool asDrawn) {
    const double side = range > 0 ? std::min(shape.pieceSize, range * kPieceOfReach) : shape.pieceSize;
    std::vector<std::pair<Emitter, Vec3>> tinted;
    std::vector<Emitter> pieces;
    for (int triangle = 0; triangle < mesh.triangleCount(); ++triangle) {
        const Triangle corners = mesh.triangle(triangle);
        const TextureMapping mapping(mesh, triangle);
        std::optional<Winding> quad;
        if ((mesh.curved || !asDrawn) && triangle + 1 < mesh.triangleCount() &&
            (pattern == nullptr || mapping.holdsFor(mesh, triangle + 1)))
            quad = quadOf(corners, mesh.triangle(triangle + 1));
        triangle += quad ? 1 : 0;
        const Winding winding = quad.value_or(Winding{corners[0], corners[1], corners[2]});
        const double least = std::max(2.0, largest(windingBounds(winding).size()) / kMaxPiecesAcross);
        const double detail = std::max<double>(shape.patternSize, least);
        for (const GlowPart& part :
             pattern != nullptr ? glowParts(winding, mapping, *pattern, detail) : std::vector<GlowPart>{{winding}}) {
            pieces.clear();
            addPieces(part.winding, std::max(side, least), shape.leastPieceArea, pieces);
            for (const Emitter& piece : pieces)
                tinted.emplace_back(piece, part.colour);
        }
    }
    return tinted;
}

/// Sets the light's centre and radius, and spreads its points over the piece, one unit in front.
void spreadPoints(Lamp& light) {
    Emitter& piece = *light.emitter;
    const auto& [a, b, c, d] = piece.corners;
    const float firstShare = glm::length(areaVector({a, b, c})) / (2 * piece.area);
    light.position = glm::mix((a + c + d) / 3.0F, (a + b + c) / 3.0F, firstShare);
    for (const Vec3& corner : piece.corners)
        piece.radius = std::max(piece.radius, glm::distance(corner, light.position));
    const int count = kEmitterPoints * raysFactor(piece);
    light.points.reserve(count);
    light.points.push_back(light.position + piece.normal);
    for (int index = 1; index < count; ++index) {
        const Vec2 unit = spreadPoint(index);
        if (glm::distance(a + c, b + d) < 0.1F * piece.radius) {
            light.points.push_back(glm::mix(glm::mix(a, b, unit.x), glm::mix(d, c, unit.x), unit.y) + piece.normal);
            continue;
        }
        // Not a parallelogram: out from the first corner, as far as the square root keeps the density even.
        const Vec3 onFarEdges = unit.x < firstShare ? glm::mix(b, c, unit.x / firstShare)
                                                    : glm::mix(c, d, (unit.x - firstShare) / (1 - firstShare));
        light.points.push_back(glm::mix(a, onFarEdges, std::sqrt(unit.y)) + piece.normal);
    }
}

/// A lamp that is partly sunk in a wall gives light from the part that shows.
void dropBuriedPoints(Lamp& light, const Solids& solids) {
    Bounds bounds;
    for (const Vec3& point : light.points)
        bounds.add(point);
    const auto spread = static_cast<float>(light.points.size());
    const std::optional<Vec3> centre = solids.openPointNear(light.points[0]);
    if (centre)
        light.points[0] = *centre;
    if (!centre || !solids.near(bounds).empty())
        std::erase_if(light.points, [&](const Vec3& point) { return !solids.isOpen(point); });
    light.strength *= static_cast<float>(light.points.size()) / spread;
}

/// The copy in front of a lamp that shines back and lights the wall around it. It never lies beyond another wall.
std::optional<Lamp> backsplashOf(const Lamp& lamp, float share, float distance, const TracedScene& scene) {
    const Vec3& normal = lamp.emitter->normal;
    if (!scene.solids().isOpen(lamp.points[0] + normal * (distance - 1)))
        return std::nullopt;
    RayPacket rays;
    const int count = std::min(kLanes, static_cast<int>(lamp.points.size()));
    for (int lane = 0; lane < count; ++lane) {
        rays.origin.set(lane, lamp.points[lane]);
        rays.direction.set(lane, normal);
    }
    rays.end.fill(std::max(distance - 1, 0.0F));
    const HitPacket walls = scene.surroundings().opaque().nearest(rays, (1U << count) - 1);
    const float reach = walls.t[0] * (walls.triangle[0] < 0 ? 1 : 0.75F);

    Lamp splash = lamp;
    splash.strength *= share;
    splash.position += normal * (reach + 1);
    Emitter& copy = *splash.emitter;
    copy.normal = -normal;
    copy.twoSided = false;
    std::reverse(copy.corners.begin(), copy.corners.end());
    for (Vec3& corner : copy.corners)
        corner += normal * (reach + 1);
    splash.points.clear();
    for (int lane = 0; lane < count; ++lane)
        if (walls.t[lane] >= reach)
            splash.points.push_back(lamp.points[lane] + normal * reach);
    return splash;
}

/// One lamp at the middle of the mesh, if that is in the open.
std::vector<Lamp> spriteLamps(Lamp lamp, const BakeMesh& mesh, const Solids& solids) {
    Bounds bounds;
    for (const BakeVertex& vertex : mesh.vertices)
        bounds.add(vertex.position);
    const std::optional<Vec3> open = solids.openPointNear(bounds.centre());
    if (!open)
        return {};
    lamp.position = *open;
    return {lamp};
}

/// The point that stands for a piece. It is a little higher than luxels are, so that it lights those around it.
Lamp pointOf(Lamp lamp, const Cone& cone) {
    const Vec3 normal = lamp.emitter->normal;
    lamp.position = lamp.points[0] + normal / 8.0F;
    lamp.strength *= lamp.emitter->area;
    lamp.cone = cone;
    lamp.cone.axis = normal;
    lamp.emitter.reset();
    lamp.points = std::vector<Vec3>();
    return lamp;
}

std::vector<Lamp> lampsOf(const LightSource& light, const MeshShape& shape, const TracedScene& scene) {
    const BakeMesh& mesh = scene.meshes()[shape.mesh];
    const BakeMaterial& material = scene.materialOf(mesh);
    Lamp glow = lampOf(light);
    glow.penumbra = {};
    if (shape.tint == MeshShape::Tint::Hue)
        glow.colour *= normalisedColour(meanOf(material.albedo));
    if (shape.sprite)
        return spriteLamps(glow, mesh, scene.solids());

    const FloatImage* pattern = shape.tint == MeshShape::Tint::Pattern ? &material.glow : nullptr;
    const float range = glow.falloff.range.width;
    std::vector<Lamp> lamps;
    for (const auto& [piece, tint] : piecesOf(mesh, shape, range, pattern, glow.cutoff + glow.volumeCutoff > 0)) {
        Lamp lamp = glow;
        lamp.colour *= tint / largest(tint);
        lamp.strength *= largest(tint);
        lamp.emitter = piece;
        lamp.emitter->twoSided = shape.twoSided;
        spreadPoints(lamp);
        if (range > 0)
            lamp.falloff.range.start += std::max(lamp.emitter->radius - range * kPieceOfReach, 0.0F);
        dropBuriedPoints(lamp, scene.solids());
        if (lamp.points.empty())
            continue;
        if (shape.backsplash > 0)
            if (std::optional<Lamp> splash = backsplashOf(lamp, shape.backsplash, shape.backsplashDistance, scene))
                lamps.push_back(std::move(*splash));
        lamps.push_back(shape.pointCone ? pointOf(std::move(lamp), *shape.pointCone) : std::move(lamp));
        if (shape.pointCone && shape.twoSided) {
            Lamp back = lamps.back();
            back.cone.axis = -back.cone.axis;
            lamps.push_back(std::move(back));
        }
    }
    return lamps;
}

} // namespace

std::vector<Lamp> placeGlows(const Lights& lights, const TracedScene& scene) {
    std::vector<std::vector<Lamp>> byLight(lights.sources.size());
    parallelFor(byLight.size(), [&](std::size_t index) {
        const LightSource& light = lights.sources[index];
        const auto* shape = std::get_if<MeshShape>(&light.shape);
        if (shape == nullptr || !light.baked || scene.meshes()[shape->mesh].triangleCount() == 0)
            return;
        byLight[index] = lampsOf(light, *shape, scene);
        for (Lamp& lamp : byLight[index])
            findClusters(lamp, scene.solids());
    });
    std::vector<Lamp> glows;
    for (std::vector<Lamp>& lamps : byLight)
        std::ranges::move(lamps, std::back_inserter(glows));
    return glows;
}

} // namespace q3kiln
