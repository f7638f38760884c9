#include "bsp/compile/scatter.h"

#include "bsp/games/games.h"
#include "bsp/level/geometry_limits.h"
#include "bsp/level/placement.h"
#include "core/hashing.h"

#include <fmt/core.h>

#include <algorithm>

namespace q3kiln {
namespace {

/// Foliage keeps off steep ground, off ground whose alpha is low, and within what Enemy Territory draws.
constexpr double kLeastFoliageNormalZ = 0.5;
constexpr float kLeastFoliageAlpha = 0.75F;
constexpr std::size_t kMostFoliage = 8192;
constexpr float kPatchError = 2;

using Piece = std::array<Vertex, 3>;

/// From 0 to below 1. Each `draw` is independent.
float chanceAt(const DVec3& place, const std::string& model, int draw) {
    std::uint64_t seed = draw;
    for (const char letter : model)
        seed = mixHash(seed, static_cast<std::uint8_t>(letter));
    return static_cast<float>(mixHash(seed, Vec3(place), 8) >> 40) / (1 << 24);
}

/// The corner at which its longest edge starts.
int longestEdgeOf(const Piece& piece) {
    const auto length = [&](int edge) { return glm::distance(piece[edge].position, piece[(edge + 1) % 3].position); };
    return std::ranges::max({0, 1, 2}, {}, length);
}

float oddsOn(const Piece& piece, const ShaderScatter& scatter) {
    using enum ShaderScatter::Density;
    const float alpha =
        static_cast<float>(piece[0].colour[0].a + piece[1].colour[0].a + piece[2].colour[0].a) / (3 * 255);
    const float density = scatter.density == Even ? 1 : scatter.density == InverseAlpha ? 1 - alpha : alpha;
    return scatter.foliage && density < kLeastFoliageAlpha ? 0 : scatter.odds * density;
}

Pose poseAt(const DVec3& position, const DVec3& normal, const ShaderScatter& scatter) {
    const double scale =
        std::max(glm::mix(scatter.scales.x, scatter.scales.y, chanceAt(position, scatter.model, 1)), 1e-3F);
    const double yaw =
        glm::mix(scatter.yaws.x, scatter.yaws.y, chanceAt(position, scatter.model, 2)) * kRadiansPerDegree;
    const DVec3 up = scatter.oriented ? normal : DVec3{0, 0, 1};
    const DVec3 ahead = unitOr(glm::cross(DVec3{0, 1, 0}, up), DVec3{1, 0, 0});
    const DVec3 turned = ahead * std::cos(yaw) + glm::cross(up, ahead) * std::sin(yaw);
    return {glm::dmat3(turned, glm::cross(up, turned), up) * scale, position};
}

} // namespace

std::vector<Scatterer::Spot> Scatterer::spotsOn(const Surface& ground, const ShaderScatter& scatter) {
    const Mesh mesh = surfaceMesh(ground, kPatchError);
    std::vector<Piece> waiting;
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
        const DVec3 facing = unitOr(windingAreaVector(triangleOf(mesh.vertices, mesh.indices, i)), DVec3{0});
        if (facing != DVec3{0} && (!scatter.foliage || facing.z >= kLeastFoliageNormalZ))
            waiting.push_back({mesh.vertices[mesh.indices[i]], mesh.vertices[mesh.indices[i + 1]],
                               mesh.vertices[mesh.indices[i + 2]]});
    }
    std::vector<Spot> spots;
    while (!waiting.empty() && !(scatter.foliage && spots.size() == kMostFoliage)) {
        if (++pieces_ > kMaxScatterPieces)
            throw Error(fmt::format("strewing {} would cut the surfaces into over {} pieces, which is the limit; raise "
                                    "its spacing",
                                    scatter.model, kMaxScatterPieces),
                        map_.locate(ground.place));
        const Piece piece = waiting.back();
        waiting.pop_back();
        const int from = longestEdgeOf(piece);
        const int to = (from + 1) % 3;
        if (glm::distance(piece[from].position, piece[to].position) > scatter.spacing) {
            const Vertex middle = mixVertices(piece[from], piece[to], 0.5F);
            waiting.emplace_back(piece)[from] = middle;
            waiting.emplace_back(piece)[to] = middle;
            continue;
        }
        const DVec3 centre = (DVec3(piece[0].position) + DVec3(piece[1].position) + DVec3(piece[2].position)) / 3.0;
        if (chanceAt(centre, scatter.model, 0) < oddsOn(piece, scatter))
            spots.push_back(
                {centre, unitOr(DVec3(piece[0].normal + piece[1].normal + piece[2].normal), DVec3{0, 0, 1})});
    }
    return spots;
}

const std::vector<ModelMesh>& Scatterer::meshesOf(const std::string& path, const Shader& of) {
    const auto [model, isNew] = models_.try_emplace(path);
    try {
        if (isNew)
            model->second = loadModel(assets_, path, 0);
    } catch (const Error& error) {
        diagnostics_.warn(fmt::format("the model {} is not strewn: {}", path, error.text()), of.where);
    }
    return model->second;
}

std::vector<DraftSurface> Scatterer::growthOn(const DraftSurface& ground) {
    std::vector<DraftSurface> growth;
    for (const ShaderScatter& scatter : ground.shader->geometry.scatters) {
        const std::vector<Spot> spots = spotsOn(ground.surface, scatter);
        const bool instanced = scatter.foliage && gameOf(assets_.options()).engine.hasFoliage;
        for (const ModelMesh& part : meshesOf(scatter.model, *ground.shader)) {
            triangles_ += spots.size() * part.mesh.indices.size() / 3;
            if (triangles_ > kMaxModelTriangles)
                throw Error(
                    fmt::format("the strewn models have over {} triangles, which is the limit; raise the spacing "
                                "of {}",
                                kMaxModelTriangles, scatter.model),
                    map_.locate(ground.surface.place));
            const BakeSettings& around = ground.surface.bake;
            Surface all{.type = SurfaceType::Soup,
                        .fog = ground.surface.fog,
                        .bake = {.castShadows = scatter.foliage ? 0 : around.castShadows,
                                 .receiveShadows = around.receiveShadows},
                        .place = ground.surface.place};
            for (const auto& [position, normal] : spots) {
                Surface one{.vertices = part.mesh.vertices};
                poseAt(position, normal, scatter).apply(one);
                for (const int index : part.mesh.indices)
                    all.indices.push_back(index + static_cast<int>(all.vertices.size()));
                all.vertices.insert(all.vertices.end(), one.vertices.begin(), one.vertices.end());
                if (instanced)
                    all.foliageOrigins.emplace_back(position);
            }
            const DBounds box = boundsOf(all);
            if (!spots.empty() && largest(glm::max(-box.min, box.max)) <= 2 * kWorldLimit)
                growth.push_back({std::move(all), &assets_.shader(part.shader)});
        }
    }
    return growth;
}

} // namespace q3kiln
