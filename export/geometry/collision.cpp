#include "export/geometry/collision.h"

#include "bsp/level/mesh.h"
#include "export/scene/conventions.h"
#include "export/scene/space.h"
#include "q3kiln/core/winding.h"

#include <algorithm>
#include <map>
#include <set>

namespace q3kiln {
namespace {

using Kind = SceneNode::Kind;
/// Faces in the map's space.
using Shape = std::vector<Winding>;

/// In map units: corners that are nearer than this are one.
constexpr double kSameCorner = 0.02;

bool blocksPlayers(const LevelShader& shader) {
    return (shader.contents & (contents::kSolid | contents::kPlayerClip)) != 0;
}

/// Empty if the brush has no volume. Bevel planes only touch it, so they give no face.
Shape hullOf(const Level& level, const Brush& brush) {
    constexpr double kReach = 1 << 20;
    constexpr double kOnPlane = kSameCorner / 4;
    std::vector<DPlane> planes;
    for (const BrushSide& side : brush.sides) {
        const DPlane plane{level.planes[side.plane].normal, level.planes[side.plane].dist};
        if (glm::length(plane.normal) > 0.5 && std::ranges::find(planes, plane) == planes.end())
            planes.push_back(plane);
    }
    Shape faces;
    for (const DPlane& plane : planes) {
        Winding face = windingOnPlane(plane, kReach);
        for (const DPlane& other : planes)
            if (&other != &plane && !face.empty())
                face = clipWinding(std::move(face), other, kOnPlane);
        if (!face.empty() && windingArea(face) > kSameCorner * glm::length(windingBounds(face).size()))
            faces.push_back(std::move(face));
    }
    return faces.size() < 4 ? Shape{} : faces;
}

/// A solid behind a triangle, for Unreal, which takes only convex shapes by name.
Shape prismBehind(const Winding& front) {
    constexpr double kThickness = 1;
    const DVec3 depth = glm::normalize(windingAreaVector(front)) * kThickness;
    Shape faces{front, {front[2] - depth, front[1] - depth, front[0] - depth}};
    for (std::size_t i = 0; i < 3; ++i)
        faces.push_back({front[i], front[i] - depth, front[(i + 1) % 3] - depth, front[(i + 1) % 3]});
    return faces;
}

struct Collider {
    std::vector<Shape> hulls;
    Shape triangles;
};

Collider colliderOf(const Level& level, const Model& model, const ExportOptions& options) {
    // Each triangle costs Unreal a hull, so its patches are coarser.
    constexpr float kPrismError = 4;
    const bool prisms = options.engine == Engine::Unreal;
    Collider collider;
    for (int i = 0; i < model.brushCount; ++i)
        if (const Brush& brush = level.brushes[model.firstBrush + i]; blocksPlayers(level.shaders[brush.shader]))
            collider.hulls.push_back(hullOf(level, brush));
    for (int i = 0; i < model.surfaceCount; ++i) {
        const Surface& surface = level.surfaces[model.firstSurface + i];
        if (surface.type != SurfaceType::Patch || !blocksPlayers(level.shaders[surface.shader]))
            continue;
        const Mesh mesh = surfaceMesh(surface, std::max(options.patchError, prisms ? kPrismError : 0));
        const auto corner = [&](std::size_t at) { return DVec3(mesh.vertices[mesh.indices[at]].position); };
        for (std::size_t first = 0; first + 2 < mesh.indices.size(); first += 3) {
            const Winding triangle{corner(first), corner(first + 1), corner(first + 2)};
            if (!prisms)
                collider.triangles.push_back(triangle);
            else if (windingArea(triangle) > 1)
                collider.hulls.push_back(prismBehind(triangle));
        }
    }
    return collider;
}

/// Fans of triangles. With `weld`, faces share their corners, so that a hull is closed.
ScenePrimitive primitiveOf(const Shape& faces, bool weld, double metresPerUnit) {
    ScenePrimitive part;
    std::vector<DVec3> corners;
    const auto numberOf = [&](const DVec3& point) {
        const auto isSame = [&](const DVec3& other) { return largest(glm::abs(other - point)) < kSameCorner; };
        const auto known = weld ? std::ranges::find_if(corners, isSame) : corners.end();
        return static_cast<std::uint32_t>(known != corners.end() ? known - corners.begin() : appended(corners, point));
    };
    for (const Winding& face : faces) {
        std::vector<std::uint32_t> ring(face.size());
        std::ranges::transform(face, ring.begin(), numberOf);
        for (std::size_t i = 2; i < ring.size(); ++i)
            if (ring[0] != ring[i - 1] && ring[i - 1] != ring[i] && ring[i] != ring[0])
                part.indices.insert(part.indices.end(), {ring[0], ring[i - 1], ring[i]});
    }
    for (const DVec3& corner : corners)
        part.positions.push_back(inMetres(corner, metresPerUnit));
    return part;
}

class CollisionBuilder {
public:
    CollisionBuilder(Scene& scene, const Level& level) : scene_(scene), level_(level) {}

    /// Makes the collision of `model`, moved by `offset`, a part of the node `owner`.
    void attach(int owner, int model, const Vec3& offset) {
        const Engine engine = scene_.options.engine;
        const std::string name = scene_.nodes[owner].name;
        const Collider collider = colliderOf(level_, level_.models[model], scene_.options);
        const auto add = [&](const Shape& faces, Kind kind) {
            ScenePrimitive part = primitiveOf(faces, kind == Kind::Hull, scene_.options.metresPerUnit);
            if (part.indices.empty())
                return;
            part.material = material();
            for (Vec3& position : part.positions)
                position += offset;
            const std::string label =
                kind == Kind::Hull ? hullName(engine, name, hullCounts_[owner]++) : triangleColliderName(engine, name);
            const int mesh = appended(scene_.meshes, {label, {std::move(part)}});
            scene_.nodes.push_back({.name = label, .kind = kind, .parent = owner, .mesh = mesh});
        };
        for (const Shape& hull : collider.hulls)
            add(hull, Kind::Hull);
        add(collider.triangles, Kind::Triangles);
    }

    void describeTrigger(SceneNode& node) const {
        const Model& model = level_.models[node.model];
        for (int i = 0; i < model.brushCount; ++i)
            if (auto corners = cornersOf(level_, level_.brushes[model.firstBrush + i], scene_.options.metresPerUnit);
                !corners.empty())
                node.hulls.push_back(std::move(corners));
    }

private:
    int material() {
        if (material_ < 0)
            material_ = appended(
                scene_.materials,
                {.name = kCollisionMaterial, .light = SceneMaterial::Light::Hidden, .blend = Appearance::Blend::Mask});
        return material_;
    }

    Scene& scene_;
    const Level& level_;
    std::map<int, int> hullCounts_;
    int material_ = -1;
};

} // namespace

std::vector<Vec3> cornersOf(const Level& level, const Brush& brush, double metresPerUnit) {
    return primitiveOf(hullOf(level, brush), true, metresPerUnit).positions;
}

void addCollision(Scene& scene, const Level& level) {
    const auto shown = static_cast<int>(scene.nodes.size());
    const auto showsWorld = [](const SceneNode& node) { return node.model == 0 && node.mesh >= 0; };
    const auto first = static_cast<int>(std::ranges::find_if(scene.nodes, showsWorld) - scene.nodes.begin());
    const int world = first < shown ? first : 0;
    CollisionBuilder builder(scene, level);
    builder.attach(world, 0, Vec3(0));

    // Unreal keeps collision in a mesh's asset: once for all its nodes, and nowhere if there is no mesh.
    const bool inAssets = scene.options.engine == Engine::Unreal;
    std::set<int> done;
    for (int i = 0; i < shown; ++i) {
        const SceneNode node = scene.nodes[i];
        if (node.kind == Kind::Trigger)
            builder.describeTrigger(scene.nodes[i]);
        else if (node.kind == Kind::Brush && inAssets && node.mesh < 0)
            builder.attach(world, node.model, node.translation);
        else if (node.kind == Kind::Brush && (!inAssets || done.insert(node.mesh).second))
            builder.attach(i, node.model, Vec3(0));
    }
}

} // namespace q3kiln
