#include "bsp/compile/decals.h"

#include "bsp/compile/meshes.h"
#include "bsp/compile/patches.h"
#include "bsp/level/geometry_limits.h"
#include "bsp/level/mesh.h"

#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>

#include <algorithm>

namespace q3kiln {
namespace {

constexpr double kLeastReach = 0.125;
constexpr double kOnBeam = 0.01;

/// The prism that one triangle of a decal sweeps on its way to the target.
class Beam {
public:
    Beam(const Surface& patch, std::size_t first, const DVec3& reach) {
        const Winding triangle = triangleOf(patch.vertices, patch.indices, first);
        corner_ = triangle[0];
        toPrism_ = glm::inverse(glm::dmat3(triangle[1] - corner_, triangle[2] - corner_, reach));
        for (int i = 0; i < 3; ++i) {
            st_[i] = patch.vertices[patch.indices[first + i]].st;
            bounds_.add(triangle[i]);
            bounds_.add(triangle[i] + reach);
        }
        // In the prism's own coordinates, its inside is x, y, z >= 0, x + y <= 1 and z <= 1.
        const glm::dmat3 rows = glm::transpose(toPrism_);
        const std::array<std::pair<DVec3, double>, 5> limits{
            {{-rows[2], 0}, {rows[2], 1}, {-rows[0], 0}, {-rows[1], 0}, {rows[0] + rows[1], 1}}};
        for (const auto& [across, most] : limits)
            walls_.push_back({glm::normalize(across), (glm::dot(across, corner_) + most) / glm::length(across)});
    }

    const DBounds& bounds() const { return bounds_; }

    /// Adds the part of a triangle that lies in the beam and does not face away from it.
    void mark(Winding part, Surface& marks) const {
        const DVec3 normal = unitOr(windingAreaVector(part), DVec3{0});
        if (glm::dot(normal, walls_[0].normal) < -1e-4)
            return;
        for (const DPlane& wall : walls_)
            if (!part.empty())
                part = clipWinding(std::move(part), wall, kOnBeam);
        const auto first = static_cast<int>(marks.vertices.size());
        for (const DVec3& point : part) {
            const DVec3 at = toPrism_ * (point - corner_);
            Vertex vertex{point, normal, st_[0] + (st_[1] - st_[0]) * at.x + (st_[2] - st_[0]) * at.y};
            vertex.colour[0].a = static_cast<std::uint8_t>(glm::round(255 * std::clamp(1 - at.z, 0.0, 1.0)));
            marks.vertices.push_back(vertex);
        }
        for (int i = 2; i < std::ssize(part); ++i)
            marks.indices.insert(marks.indices.end(), {first, first + i - 1, first + i});
    }

private:
    DVec3 corner_{0};
    glm::dmat3 toPrism_{1};
    std::array<DVec2, 3> st_{};
    std::vector<DPlane> walls_; ///< facing outward, the decal's own first
    DBounds bounds_;
};

std::vector<Beam> beamsOf(const Decal& decal) {
    const Surface& patch = decal.triangles.surface;
    std::vector<Beam> beams;
    for (std::size_t i = 0; i < patch.indices.size(); i += 3)
        if (glm::abs(glm::dot(windingAreaVector(triangleOf(patch.vertices, patch.indices, i)), decal.reach)) > 1e-3)
            beams.emplace_back(patch, i, decal.reach);
    return beams;
}

bool takesMarks(const DraftSurface& draft) {
    const Shader& shader = *draft.shader;
    return draft.drawn && shader.isDrawn() && !shader.isSky() && !shader.autosprite &&
           !shader.has(surface_flags::kNoMarks) && (shader.contents & contents::kFog) == 0;
}

DraftSurface marksOn(const Surface& receiver, const Decal& decal, const std::vector<Beam>& beams, float patchError) {
    const Shader& shader = *decal.triangles.shader;
    Surface marks{
        .fog = receiver.fog, .bake = withShader(receiver.bake, shader), .place = decal.triangles.surface.place};
    marks.bake.castShadows = 0;
    marks.bake.charting = {};
    const Mesh mesh = surfaceMesh(receiver, patchError);
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
        const Winding triangle = triangleOf(mesh.vertices, mesh.indices, i);
        const DBounds bounds = windingBounds(triangle).grown(kOnBeam);
        for (const Beam& beam : beams)
            if (beam.bounds().overlaps(bounds))
                beam.mark(triangle, marks);
    }
    return {std::move(marks), &shader};
}

} // namespace

void addDecals(const MapEntity& entity, const Map& map, const Assets& assets, const CompileOptions& options,
               Diagnostics& diagnostics, std::vector<Decal>& decals) {
    const Location where = map.locate(entity.place);
    const MapEntity* target = targetOf(entity.keys, map);
    if (entity.patches.empty() || target == nullptr)
        return diagnostics.warn(entity.patches.empty()
                                    ? "the _decal has no patch to project and is left out"
                                    : "the _decal is left out; set its target to the targetname of an info_null",
                                where);
    const DVec3 origin = entity.keys.origin();
    std::size_t vertices = 0;
    for (const Decal& decal : decals)
        vertices += decal.triangles.surface.vertices.size();
    for (const MapPatch& patch : entity.patches) {
        const Shader& shader = assets.shader(patch.shader);
        assets.textureSize(shader); // for its warning of a missing texture
        std::vector<DraftSurface> pieces;
        addPatch(patch, shader, {}, where, pieces);
        DBounds bounds;
        for (const PatchControl& point : patch.points)
            bounds.add(point.position);
        const DVec3 reach = target->keys.origin() - (origin == DVec3{0} ? bounds.centre() : origin);
        if (glm::length(reach) < kLeastReach) {
            diagnostics.warn("the _decal's target is in the middle of its patch; move it behind the wall", where);
            continue;
        }
        for (const DraftSurface& piece : pieces) {
            checkPatchVertices(vertices += patchVertexCount(piece.surface, patchError(options.patchStep)), where);
            decals.push_back({asTriangles(piece, options.patchStep), reach});
            for (Vertex& vertex : decals.back().triangles.surface.vertices)
                vertex.position += origin;
        }
    }
}

void projectDecals(const std::vector<Decal>& decals, const CompileOptions& options,
                   std::vector<DraftSurface>& surfaces) {
    std::vector<DBounds> receivers;
    for (std::size_t i = 0; !decals.empty() && i < surfaces.size(); ++i)
        receivers.push_back(takesMarks(surfaces[i]) ? boundsOf(surfaces[i].surface) : DBounds{});
    for (const Decal& decal : decals) {
        const std::vector<Beam> beams = beamsOf(decal);
        DBounds reach;
        for (const Beam& beam : beams)
            reach.add(beam.bounds().grown(kOnBeam));
        for (std::size_t i = 0; i < receivers.size(); ++i)
            if (reach.overlaps(receivers[i]))
                addWithinLimits(marksOn(surfaces[i].surface, decal, beams, patchError(options.patchStep)), options,
                                surfaces);
    }
}

} // namespace q3kiln
