#include "bsp/light_keys.h"
#include "core/parallel.h"
#include "light/sources/glow_pattern.h"
#include "light/sources/sources.h"

#include <algorithm>
#include <cmath>

namespace q3kiln {
namespace {

/// q3map_surfacelight 100 gives 75 where it fills the view.
constexpr float kSurfaceScale = 0.75F;
constexpr double kDefaultPieceSize = 999;
/// However finely a shader asks to be cut, one triangle makes no more pieces than about this along a side.
constexpr double kMaxPiecesAcross = 64;
/// A reach is measured from the middle of each piece, so a piece is no larger than this share of it.
constexpr float kPieceOfReach = 0.25F;
constexpr float kDefaultBacksplashPercent = 5;
/// The strength of the backsplash for each percent that a shader asks for.
constexpr float kBacksplashPerPercent = 0.07F;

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

void addPieces(const Winding& winding, double maxSide, std::vector<Emitter>& pieces) {
    const DBounds bounds = windingBounds(winding);
    for (int axis = 0; axis < 3; ++axis) {
        if (bounds.size()[axis] <= maxSide)
            continue;
        DPlane middle{DVec3{0}, bounds.centre()[axis]};
        middle.normal[axis] = 1;
        const auto [front, back] = splitWinding(winding, middle, 0.01);
        for (const Winding* half : {&front, &back})
            if (!half->empty())
                addPieces(*half, maxSide, pieces);
        return;
    }
    for (std::size_t corner = 1; corner + 1 < winding.size(); corner += 2) {
        const Winding quad{winding[0], winding[corner], winding[corner + 1],
                           winding[std::min(corner + 2, winding.size() - 1)]};
        const DVec3 areaAlongNormal = windingAreaVector(quad);
        if (const double area = glm::length(areaAlongNormal); area >= 1)
            pieces.push_back({{quad[0], quad[1], quad[2], quad[3]}, areaAlongNormal / area, static_cast<float>(area)});
    }
}

/// Each piece, with the mean of `pattern` over it: white if that is null.
/// Where faint pieces are dropped, their size sets the look, so with `asDrawn` a brush's triangles stay apart.
std::vector<std::pair<Emitter, Vec3>> piecesOf(const BakeSurface& surface, const FloatImage* pattern, bool asDrawn) {
    const ShaderLight& light = surface.shader->light;
    double side = light.subdivide.value_or(0) > 0 ? *light.subdivide : kDefaultPieceSize;
    if (light.reach > 0)
        side = std::min<double>(side, light.reach * kPieceOfReach);
    std::vector<std::pair<Emitter, Vec3>> tinted;
    std::vector<Emitter> pieces;
    for (int triangle = 0; triangle < surface.triangleCount(); ++triangle) {
        const Triangle corners = surface.triangle(triangle);
        const TextureMapping mapping(surface, triangle);
        std::optional<Winding> quad;
        if ((surface.patch || !asDrawn) && triangle + 1 < surface.triangleCount() &&
            (pattern == nullptr || mapping.holdsFor(surface, triangle + 1)))
            quad = quadOf(corners, surface.triangle(triangle + 1));
        triangle += quad ? 1 : 0;
        const Winding winding = quad.value_or(Winding{corners[0], corners[1], corners[2]});
        const double least = std::max(2.0, largest(windingBounds(winding).size()) / kMaxPiecesAcross);
        const double detail = std::max<double>(light.patternSize.value_or(0), least);
        for (const GlowPart& part :
             pattern != nullptr ? glowParts(winding, mapping, *pattern, detail) : std::vector<GlowPart>{{winding}}) {
            pieces.clear();
            addPieces(part.winding, std::max(side, least), pieces);
            for (const Emitter& piece : pieces)
                tinted.emplace_back(piece, part.colour);
        }
    }
    return tinted;
}

/// Sets the light's centre and radius, and spreads its points over the piece, one unit in front.
void spreadPoints(Light& light) {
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
void dropBuriedPoints(Light& light, const Solids& solids) {
    Bounds bounds;
    for (const Vec3& point : light.points)
        bounds.add(point);
    const auto spread = static_cast<float>(light.points.size());
    const std::optional<Vec3> centre = openPointNear(light.points[0], solids);
    if (centre)
        light.points[0] = *centre;
    if (!centre || !solids.near(bounds).empty())
        std::erase_if(light.points, [&](const Vec3& point) { return !solids.isOpen(point); });
    light.strength *= static_cast<float>(light.points.size()) / spread;
}

/// The copy in front of a lamp that shines back and lights the wall around it. It never lies beyond another wall.
std::optional<Light> backsplashOf(const Light& lamp, float share, float distance, const BakeScene& scene) {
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

    Light splash = lamp;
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

std::vector<Light> lightsOf(const BakeSurface& surface, float brightness, const BakeScene& scene,
                            const LightOptions& options) {
    const Shader& shader = *surface.shader;
    Light glow;
    glow.colour = glowColour(shader, scene, options.sources);
    glow.channel = channelOf(shader, options.sources);
    glow.reach = {shader.light.reach, shader.light.falloff};
    std::vector<Light> lights;
    if (shader.autosprite) {
        Bounds bounds;
        for (const Vertex& vertex : surface.mesh.vertices)
            bounds.add(vertex.position);
        glow.strength = light_keys::kInverseSquareScale * brightness * options.sources.pointScale;
        glow.cutoff = glow.gridCutoff = kPointCutoff;
        if (const std::optional<Vec3> open = openPointNear(bounds.centre(), scene.solids()))
            lights.emplace_back(glow).position = *open;
        return lights;
    }

    glow.strength = kSurfaceScale * brightness * options.sources.areaScale;
    const FloatImage* pattern = shader.light.patternSize ? &scene.textures().of(shader).pattern : nullptr;
    if (pattern != nullptr && !shader.light.rgb)
        glow.colour = Vec3{1};
    // The pieces of a pattern or a reach are small, and would all count as faint.
    const bool mayDrop = !shader.light.noFast && pattern == nullptr && shader.light.reach <= 0;
    glow.cutoff = options.dropFaintDirect && mayDrop ? 1 : 0;
    glow.gridCutoff = options.dropFaintInGrid && mayDrop ? 1 : 0;
    const float splashShare = kBacksplashPerPercent * shader.light.backsplashPercent.value_or(
                                                          kDefaultBacksplashPercent * options.sources.backsplashScale);
    const float splashDistance = shader.light.backsplashDistance.value_or(options.sources.backsplashDistance);
    for (const auto& [piece, tint] : piecesOf(surface, pattern, glow.cutoff + glow.gridCutoff > 0)) {
        Light lamp = glow;
        lamp.colour *= tint / largest(tint);
        lamp.strength *= largest(tint);
        lamp.emitter = piece;
        lamp.emitter->twoSided = shader.twoSided || (shader.contents & contents::kFog) != 0;
        spreadPoints(lamp);
        if (lamp.reach.distance > 0)
            lamp.reach.slack = std::max(lamp.emitter->radius - lamp.reach.distance * kPieceOfReach, 0.0F);
        dropBuriedPoints(lamp, scene.solids());
        if (lamp.points.empty())
            continue;
        if (splashShare > 0 && !surface.sky)
            if (std::optional<Light> splash = backsplashOf(lamp, splashShare, splashDistance, scene))
                lights.push_back(std::move(*splash));
        lights.push_back(std::move(lamp));
    }
    return lights;
}

} // namespace

void addSurfaceLights(const BakeScene& scene, const LightOptions& options, Sources& sources) {
    const std::vector<BakeSurface>& surfaces = scene.surfaces();
    std::vector<std::vector<Light>> bySurface(surfaces.size());
    parallelFor(surfaces.size(), [&](std::size_t index) {
        const ShaderLight& light = surfaces[index].shader->light;
        const float brightness = light.surfaceLight * light.boost * scene.level().surfaces[index].bake.lightBoost;
        if (surfaces[index].drawn && brightness > 0 && surfaces[index].triangleCount() > 0)
            bySurface[index] = lightsOf(surfaces[index], brightness, scene, options);
    });
    for (std::vector<Light>& lights : bySurface)
        std::move(lights.begin(), lights.end(), std::back_inserter(sources.lights));
}

} // namespace q3kiln
