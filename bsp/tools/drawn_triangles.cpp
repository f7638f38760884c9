#include "bsp/tools/drawn_triangles.h"

#include "bsp/settings/entity_keys.h"
#include "core/text.h"

#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>

#include <algorithm>
#include <span>

namespace q3kiln {
namespace {

/// Compilers snap and weld vertices, which moves them this far off their faces.
constexpr double kOffFace = 0.25;
/// A sliver that stands on its edge can be that near too.
constexpr double kLeastFacing = 0.5;
constexpr double kLeastArea = 1e-3;

double areaInside(Winding triangle, const Winding& face, const DVec3& normal) {
    for (std::size_t i = 0; i < face.size() && !triangle.empty(); ++i) {
        const DVec3 outward = unitOr(glm::cross(face[(i + 1) % face.size()] - face[i], normal), DVec3{0});
        if (outward != DVec3{0})
            triangle = clipWinding(std::move(triangle), {outward, glm::dot(outward, face[i])}, 1e-6);
    }
    return triangle.empty() ? 0 : windingArea(triangle);
}

/// Whether it is one of those that stand for a patch which is kept, unseen, to collide with.
bool isOfPatch(const Surface& surface, const std::vector<const Surface*>& hiddenPatches, const Level& level) {
    return std::ranges::any_of(hiddenPatches, [&](const Surface* patch) {
        Bounds box;
        for (const Vertex& control : patch->vertices)
            box.add(control.position);
        return level.shaders[patch->shader].name == level.shaders[surface.shader].name &&
               box.grown(1).contains(surface.vertices[0].position);
    });
}

} // namespace

std::set<std::string> derivedShaders(const Level& level, const Assets& assets) {
    std::set<std::string> names;
    for (const LevelShader& stored : level.shaders) {
        const ShaderGeometry& geometry = assets.shader(stored.name).geometry;
        names.insert({lowerCase(geometry.backShader), lowerCase(geometry.cloneShader)});
    }
    for (const Entity& entity : level.entities) {
        for (const Key* key : {&worldKey("_foghull"), &surfaceKey("_celshader")}) {
            const std::string name = lowerCase(key->text(entity));
            names.insert({name, "textures/" + name});
        }
    }
    // A mapper may also have used one as it is.
    for (const Brush& brush : level.brushes)
        for (const BrushSide& side : brush.sides)
            names.erase(lowerCase(level.shaders[side.shader].name));
    return names;
}

DVec2 undirectedSt(const Shader& shader, const DVec2& st) {
    if (!shader.geometry.stTransform)
        return st;
    const auto& [s, t] = *shader.geometry.stTransform;
    const glm::dmat3 forward = glm::transpose(glm::dmat3(DVec3(s), DVec3(t), DVec3{0, 0, 1}));
    return std::abs(glm::determinant(forward)) > 1e-12 ? DVec2(glm::inverse(forward) * DVec3(st, 1)) : st;
}

DrawnTriangles::DrawnTriangles(const Level& level, const Model& model, const Assets& assets)
    : triangles_(trianglesOf(level, model, assets)), index_(boxesOf(triangles_)) {}

std::vector<DrawnTriangles::Triangle> DrawnTriangles::trianglesOf(const Level& level, const Model& model,
                                                                  const Assets& assets) {
    const std::span surfaces = std::span(level.surfaces).subspan(model.firstSurface, model.surfaceCount);
    const auto isHidden = [&](const Surface& surface) {
        return (level.shaders[surface.shader].surfaceFlags & surface_flags::kNoDraw) != 0;
    };
    std::vector<const Surface*> hiddenPatches;
    for (const Surface& surface : surfaces)
        if (surface.type == SurfaceType::Patch && isHidden(surface))
            hiddenPatches.push_back(&surface);
    const std::set<std::string> derived = surfaces.empty() ? std::set<std::string>{} : derivedShaders(level, assets);
    std::vector<Triangle> triangles;
    for (const Surface& surface : surfaces) {
        const std::string& name = level.shaders[surface.shader].name;
        if (surface.indices.empty() || isHidden(surface) || derived.contains(lowerCase(name)))
            continue;
        const Shader& shader = assets.shader(name);
        const bool comesBack = (shader.contents & contents::kFog) != 0 || isOfPatch(surface, hiddenPatches, level);
        for (std::size_t i = 0; i < surface.indices.size(); i += 3) {
            const auto corner = [&](int which) { return &surface.vertices[surface.indices[i + which]]; };
            Triangle triangle{&surface, &shader, {corner(0), corner(1), corner(2)}};
            triangle.area = windingArea(faceUnder(triangle));
            triangle.claimed = comesBack ? triangle.area : 0;
            if (triangle.area > kLeastArea)
                triangles.push_back(triangle);
        }
    }
    return triangles;
}

/// Where it was before its shader lifted it or turned it round. Its corners keep their order.
Winding DrawnTriangles::faceUnder(const Triangle& triangle) {
    Winding points{triangle.corners[0]->position, triangle.corners[1]->position, triangle.corners[2]->position};
    const DVec3 lift =
        unitOr(windingAreaVector(points), DVec3{0}) * static_cast<double>(triangle.shader->geometry.offset);
    for (DVec3& point : points)
        point -= lift;
    return points;
}

std::vector<DBounds> DrawnTriangles::boxesOf(const std::vector<Triangle>& triangles) {
    std::vector<DBounds> boxes;
    boxes.reserve(triangles.size());
    for (const Triangle& triangle : triangles)
        boxes.push_back(windingBounds(faceUnder(triangle)).grown(kOffFace));
    return boxes;
}

std::optional<TextureProjection> DrawnTriangles::claim(const Winding& face, const Shader& shader) {
    const DVec3 normal = glm::normalize(windingAreaVector(face));
    const DPlane plane{normal, glm::dot(normal, face[0])};
    const Triangle* best = nullptr;
    double bestArea = 0;
    index_.overlapping(windingBounds(face), [&](int number) {
        Triangle& triangle = triangles_[number];
        if (triangle.shader != &shader || triangle.surface->type != SurfaceType::Planar)
            return;
        const Winding points = faceUnder(triangle);
        const auto isOff = [&](const DVec3& point) { return std::abs(plane.distanceTo(point)) > kOffFace; };
        const double facing = glm::dot(glm::normalize(windingAreaVector(points)), normal);
        if (std::ranges::any_of(points, isOff) || (shader.geometry.invert ? -facing : facing) < kLeastFacing)
            return;
        const double area = areaInside(points, face, normal);
        if (area < std::min(triangle.area, windingArea(face)) / 100)
            return;
        triangle.claimed += area;
        if (area > bestArea) {
            best = &triangle;
            bestArea = area;
        }
    });
    if (best == nullptr)
        return std::nullopt;
    // Each axis has the given rise along two edges, and none along the normal.
    const Winding points = faceUnder(*best);
    const auto st = [&](int corner) { return undirectedSt(*best->shader, best->corners[corner]->st); };
    const glm::dmat3 solve =
        glm::inverse(glm::transpose(glm::dmat3(points[1] - points[0], points[2] - points[0], normal)));
    const DVec3 u = solve * DVec3{st(1).x - st(0).x, st(2).x - st(0).x, 0};
    const DVec3 v = solve * DVec3{st(1).y - st(0).y, st(2).y - st(0).y, 0};
    const DVec2 offset = st(0) - DVec2(glm::dot(u, points[0]), glm::dot(v, points[0]));
    const bool wholeRepeatsCount = shader.globalTexture || shader.geometry.stTransform;
    return TextureProjection{u, v, wholeRepeatsCount ? offset : glm::fract(offset), false};
}

MeshesByShader DrawnTriangles::unclaimed(bool lightmapped, const Vec3& offset) const {
    MeshesByShader meshes;
    for (const Triangle& triangle : triangles_) {
        if (triangle.claimed > triangle.area / 2 || (triangle.surface->type == SurfaceType::Planar) != lightmapped)
            continue;
        Mesh mesh{{*triangle.corners[0], *triangle.corners[1], *triangle.corners[2]}, {0, 1, 2}};
        const ShaderGeometry& geometry = triangle.shader->geometry;
        for (Vertex& vertex : mesh.vertices) {
            vertex.st = undirectedSt(*triangle.shader, vertex.st);
            vertex.position -= vertex.normal * geometry.offset;
            vertex.normal *= geometry.invert ? -1 : 1;
        }
        if (geometry.invert)
            std::ranges::reverse(mesh.indices);
        appendMesh(meshes[triangle.shader->name], mesh, offset);
    }
    return meshes;
}

} // namespace q3kiln
