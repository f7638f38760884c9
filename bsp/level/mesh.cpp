#include "bsp/level/mesh.h"

#include <algorithm>
#include <cmath>

namespace q3kiln {
namespace {

/// The most pieces that one block is cut into, along each side.
constexpr int kMostPieces = 32;

/// A quadratic Bezier curve's three weights, and their derivatives, at one place along a side of a patch.
struct Basis {
    Basis(float at, int points) {
        const int block = std::clamp(static_cast<int>(at), 0, (points - 3) / 2);
        first = 2 * block;
        t = std::clamp(static_cast<double>(at) - block, 0.0, 1.0);
    }

    DVec3 weights() const { return {(1 - t) * (1 - t), 2 * t * (1 - t), t * t}; }
    DVec3 slopes() const { return {2 * t - 2, 2 - 4 * t, 2 * t}; }

    int first = 0; ///< control point
    double t = 0;
};

/// Calls `add(vertex, weight)` for the nine control points of a block.
template <class Add>
void forBlock(const Surface& patch, const IVec2& first, const DVec3& xWeights, const DVec3& yWeights, Add add) {
    for (int y = 0; y < 3; ++y)
        for (int x = 0; x < 3; ++x)
            add(patch.vertices[(first.y + y) * patch.patchSize.x + first.x + x], xWeights[x] * yWeights[y]);
}

/// Zero where the block has no area.
DVec3 curvedNormal(const Surface& patch, const Basis& x, const Basis& y) {
    const IVec2 first{x.first, y.first};
    DVec3 alongX{0};
    DVec3 alongY{0};
    forBlock(patch, first, x.slopes(), y.weights(),
             [&](const Vertex& v, double w) { alongX += DVec3(v.position) * w; });
    forBlock(patch, first, x.weights(), y.slopes(),
             [&](const Vertex& v, double w) { alongY += DVec3(v.position) * w; });
    // Control points that were meant to coincide differ by a float's rounding, which must not pass for a tangent.
    const DVec3 across = glm::cross(alongX, alongY);
    const double longest = std::max(glm::dot(alongX, alongX), glm::dot(alongY, alongY));
    return glm::length(across) > 1e-4 * longest ? unitOr(across, DVec3{0}) : DVec3{0};
}

/// At a pinch a tangent vanishes, so the normal is taken from just inside the block.
Vec3 patchNormal(const Surface& patch, Basis x, Basis y, const Vec3& fallback) {
    for (const double inward : {0.0, 0.002, 0.02, 0.2, 1.0}) {
        x.t += (0.5 - x.t) * inward;
        y.t += (0.5 - y.t) * inward;
        if (const DVec3 normal = curvedNormal(patch, x, y); normal != DVec3{0})
            return normal;
    }
    return unitOr(fallback, Vec3{0, 0, 1});
}

/// A weighted sum of vertices. Doubles keep a coordinate that the vertices share exact.
class VertexSum {
public:
    void add(const Vertex& vertex, double weight) {
        position_ += DVec3(vertex.position) * weight;
        normal_ += DVec3(vertex.normal) * weight;
        st_ += DVec2(vertex.st) * weight;
        for (int slot = 0; slot < kStyleSlots; ++slot) {
            lightmapUv_[slot] += DVec2(vertex.lightmapUv[slot]) * weight;
            colour_[slot] += Vec4(vertex.colour[slot]) * static_cast<float>(weight);
        }
    }

    Vertex total() const {
        Vertex vertex{.position = position_, .normal = normal_, .st = st_};
        for (int slot = 0; slot < kStyleSlots; ++slot) {
            vertex.lightmapUv[slot] = lightmapUv_[slot];
            vertex.colour[slot] = glm::clamp(colour_[slot] + 0.5F, 0.0F, 255.0F);
        }
        return vertex;
    }

private:
    DVec3 position_{0};
    DVec3 normal_{0};
    DVec2 st_{0};
    std::array<DVec2, kStyleSlots> lightmapUv_{};
    std::array<Vec4, kStyleSlots> colour_{};
};

/// The cuts along x (side 0) or y (side 1).
std::vector<float> cutsAlong(const Surface& patch, int side, float maxError, float flatError) {
    const int step = side == 0 ? 1 : patch.patchSize.x;
    const int lineStep = side == 0 ? patch.patchSize.x : 1;
    std::vector<float> cuts{0};
    for (int block = 0; 2 * block + 2 < patch.patchSize[side]; ++block) {
        // A curve a, b, c strays |a - 2b + c| / 4 from its chord, and each halving divides that by four.
        float error = 0;
        for (int line = 0; line < patch.patchSize[1 - side]; ++line) {
            const auto at = [&](int i) { return patch.vertices[line * lineStep + (2 * block + i) * step].position; };
            error = std::max(error, glm::length(at(0) + at(2) - 2.0F * at(1)) / 4);
        }
        int pieces = 1;
        for (; error > (pieces == 1 ? flatError : maxError) && pieces < kMostPieces; pieces *= 2)
            error /= 4;
        for (int piece = 1; piece <= pieces; ++piece)
            cuts.push_back(static_cast<float>(block) + static_cast<float>(piece) / static_cast<float>(pieces));
    }
    return cuts;
}

void addTriangle(Mesh& mesh, int a, int b, int c) {
    const DVec3 corner = mesh.vertices[a].position;
    const DVec3 across =
        glm::cross(DVec3(mesh.vertices[b].position) - corner, DVec3(mesh.vertices[c].position) - corner);
    if (glm::length(across) > 1e-6)
        mesh.indices.insert(mesh.indices.end(), {a, b, c});
}

} // namespace

Vertex patchPoint(const Surface& patch, const Vec2& at) {
    const Basis x(at.x, patch.patchSize.x);
    const Basis y(at.y, patch.patchSize.y);
    VertexSum sum;
    forBlock(patch, {x.first, y.first}, x.weights(), y.weights(), [&](const Vertex& v, double w) { sum.add(v, w); });
    Vertex point = sum.total();
    point.normal = patchNormal(patch, x, y, point.normal);
    return point;
}

PatchCuts patchCuts(const Surface& patch, float maxError) {
    return {cutsAlong(patch, 0, maxError, maxError), cutsAlong(patch, 1, maxError, maxError)};
}

Mesh tessellatePatch(const Surface& patch, const PatchCuts& cuts) {
    Mesh mesh;
    mesh.vertices.reserve(cuts.x.size() * cuts.y.size());
    for (const float y : cuts.y)
        for (const float x : cuts.x)
            mesh.vertices.push_back(patchPoint(patch, {x, y}));
    const int columns = static_cast<int>(cuts.x.size());
    for (int y = 0; y + 1 < static_cast<int>(cuts.y.size()); ++y) {
        for (int x = 0; x + 1 < columns; ++x) {
            const int corner = y * columns + x;
            addTriangle(mesh, corner, corner + 1, corner + columns);
            addTriangle(mesh, corner + 1, corner + columns + 1, corner + columns);
        }
    }
    return mesh;
}

Mesh drawnMesh(const Surface& surface, float maxPatchError) {
    if (surface.type != SurfaceType::Patch)
        return surfaceMesh(surface, maxPatchError);
    const auto cuts = [&](int side) { return cutsAlong(surface, side, maxPatchError, maxPatchError / 10); };
    return tessellatePatch(surface, {cuts(0), cuts(1)});
}

Mesh surfaceMesh(const Surface& surface, float maxPatchError) {
    if (surface.type == SurfaceType::Patch)
        return tessellatePatch(surface, patchCuts(surface, maxPatchError));
    return surface.type == SurfaceType::Flare ? Mesh{} : Mesh{surface.vertices, surface.indices};
}

Vertex mixVertices(const Vertex& a, const Vertex& b, float t) {
    VertexSum sum;
    sum.add(a, 1.0 - t);
    sum.add(b, t);
    Vertex mixed = sum.total();
    mixed.normal = unitOr(mixed.normal, a.normal);
    mixed.unwrapped = {a.unwrapped.chart, glm::mix(DVec2(a.unwrapped.uv), DVec2(b.unwrapped.uv), t)};
    return mixed;
}

} // namespace q3kiln
