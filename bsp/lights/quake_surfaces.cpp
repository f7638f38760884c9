#include "bsp/lights/quake_parts.h"

#include "bsp/level/level_queries.h"
#include "bsp/level/mesh.h"
#include "q3kiln/core/winding.h"

#include <algorithm>
#include <map>

namespace q3kiln::quake {
namespace {

/// Faces are cut for their copies on a grid of this size, but never within the margin of their edges.
constexpr double kCopySpacing = 128;
constexpr double kCutMargin = 8;
/// A face that is larger than this many cells each way gets no more copies for it.
constexpr double kMostCellsAcross = 128;

constexpr float kFaceNearest = 16;
constexpr float kFacePieceSize = 32;
constexpr float kSkyPieceSize = 128;

/// The part of a face in one cell of the grid.
struct Piece {
    DVec3 weightedCentre{0};
    double area = 0;
};
using Pieces = std::map<std::array<int, 3>, Piece>;

void addToPieces(const Winding& winding, const DBounds& face, Pieces& pieces) {
    const DBounds bounds = windingBounds(winding);
    const double spacing = std::max(kCopySpacing, largest(face.size()) / kMostCellsAcross);
    for (int axis = 0; axis < 3; ++axis) {
        DPlane cut{DVec3{0}, spacing * std::round(bounds.centre()[axis] / spacing)};
        cut.normal[axis] = 1;
        if (cut.dist < bounds.min[axis] + 0.1 || cut.dist > bounds.max[axis] - 0.1)
            continue;
        const auto [front, back] = splitWinding(winding, cut, 0.01);
        for (const Winding* half : {&front, &back})
            if (!half->empty())
                addToPieces(*half, face, pieces);
        return;
    }
    const DVec3 inset = glm::min(DVec3{kCutMargin - 0.01}, face.size() / 2.0);
    const DVec3 inside = glm::min(glm::max(windingCentre(winding), face.min + inset), face.max - inset);
    const IVec3 cell = glm::floor((inside + 0.005) / spacing);
    Piece& piece = pieces[{cell.x, cell.y, cell.z}];
    for (std::size_t corner = 2; corner < winding.size(); ++corner) {
        const Winding triangle{winding[0], winding[corner - 1], winding[corner]};
        piece.weightedCentre += windingCentre(triangle) * windingArea(triangle);
        piece.area += windingArea(triangle);
    }
}

/// The faces of a surface: its triangles, joined where they lie in one plane and share an edge.
std::vector<std::vector<Winding>> facesOf(const Mesh& mesh, const Vec3& offset) {
    std::vector<std::vector<Winding>> faces;
    const auto joins = [](const Winding& a, const Winding& b) {
        const auto inB = [&](const DVec3& corner) { return std::ranges::count(b, corner) > 0; };
        return std::ranges::count_if(a, inB) >= 2 &&
               glm::dot(glm::normalize(windingAreaVector(a)), glm::normalize(windingAreaVector(b))) > 0.999;
    };
    for (std::size_t first = 0; first + 2 < mesh.indices.size(); first += 3) {
        Winding triangle;
        for (std::size_t corner = first; corner < first + 3; ++corner)
            triangle.emplace_back(mesh.vertices[mesh.indices[corner]].position + offset);
        if (windingArea(triangle) < 1e-3)
            continue;
        std::vector<Winding> face{triangle};
        std::erase_if(faces, [&](const std::vector<Winding>& other) {
            const bool joined = std::ranges::any_of(other, [&](const Winding& part) { return joins(part, triangle); });
            if (joined)
                face.insert(face.end(), other.begin(), other.end());
            return joined;
        });
        faces.push_back(std::move(face));
    }
    return faces;
}

/// The mean of the texels that are not holes. White if there is no image.
Vec3 meanColour(const LevelShader& shader, const Assets& assets) {
    const std::string name = assets.lightImageName(assets.shader(shader.name));
    const std::optional<Image> image = name.empty() ? std::nullopt : assets.image(name);
    if (!image)
        return Vec3{1};
    DVec3 sum{0};
    double count = 0;
    for (const Rgba8& texel : image->pixels) {
        sum += texel.a >= 128 ? DVec3(texel) : DVec3{0};
        count += texel.a >= 128 ? 1 : 0;
    }
    return sum / (255 * std::max(count, 1.0));
}

} // namespace

DomeShape halfDome(bool upper) {
    // Four rings of 16 suns, each standing for 18 degrees of elevation, and one sun overhead.
    const auto shareBelow = [](double height) {
        const double rings = std::asin(height) / (18 * kRadiansPerDegree);
        return (16 * std::min(rings, 4.0) + std::max(rings - 4, 0.0)) / 65;
    };
    constexpr int kHalf = DomeShape::kBands / 2;
    DomeShape dome;
    // A band that is 1 all round is worth 4 / kBands of a sun.
    for (int band = 0; band < kHalf; ++band)
        dome.bands[upper ? kHalf + band : kHalf - 1 - band] = static_cast<float>(
            (shareBelow((band + 1.0) / kHalf) - shareBelow(1.0 * band / kHalf)) * DomeShape::kBands / 4);
    return dome;
}

void addCopiesOver(const std::vector<int>& surfaces, const LightSource& light, float offset, bool aimed,
                   const Level& level, LevelLights& lights) {
    const std::vector<Vec3> offsets = surfaceOffsets(level);
    for (const int surface : surfaces) {
        for (const std::vector<Winding>& face : facesOf(surfaceMesh(level.surfaces[surface], 4), offsets[surface])) {
            DBounds bounds;
            for (const Winding& triangle : face)
                bounds.add(windingBounds(triangle));
            Pieces pieces;
            const Vec3 normal = glm::normalize(windingAreaVector(face[0]));
            for (const Winding& triangle : face)
                addToPieces(triangle, bounds, pieces);
            for (const auto& [cell, piece] : pieces) {
                const Vec3 position = Vec3(piece.weightedCentre / piece.area) + normal * offset;
                // The side of a liquid's surface that lies under it gets none.
                if (piece.area <= 0 || ((level.shaders[level.surfaces[surface].shader].contents &
                                         contentsAt(level, position) & contents::kLiquid) != 0))
                    continue;
                auto& point = std::get<PointShape>(lights.sources.emplace_back(light).shape);
                point.position = position;
                point.cone.axis = aimed ? normal : point.cone.axis;
            }
        }
    }
}

void addFaceLights(const std::vector<int>& surfaces, LightSource light, const FaceLight& face, const Reading& reading,
                   LevelLights& lights) {
    const LevelShader& stored = reading.level.shaders[reading.level.surfaces[surfaces[0]].shader];
    light.colour = face.colour ? *face.colour : meanColour(stored, reading.assets);
    const float value = std::max(face.value, 0.0F) * reading.unit;
    // A face gives (1 + cos) / 2 at both ends, over the square of the distance; sky gives cos / 2 at the receiver
    // alone.
    light.strength = value * (face.isSky ? reading.skyFaceScale / 2 : reading.faceScale);
    light.falloff = {.nearest = kFaceNearest, .incidence = {.weight = face.isSky ? 1 : 0.5F}};
    light.dirt = dirtOf(1, reading);
    light.baked = light.baked && !reading.options.sunOnly;
    // A liquid has a face each way. Nothing solid ends their light at the plane, so a beam that is all but flat does.
    const bool twoSided = (stored.contents & contents::kLiquid) != 0;
    const Cone cone{.rim = rimBetween(0, 180), .beam = twoSided ? 1e-3F : 0};
    for (const int surface : surfaces) {
        light.shape = MeshShape{.mesh = surface,
                                .pieceSize = face.isSky ? kSkyPieceSize : kFacePieceSize,
                                .twoSided = twoSided,
                                .pointCone = face.isSky ? Cone{} : cone};
        lights.sources.push_back(light);
        if (!face.isSky)
            raiseFloor(surface, light.colour * (value * face.floorScale), lights);
    }
}

void convertGlows(const Reading& reading, LevelLights& lights) {
    const Level& level = reading.level;
    std::erase_if(lights.sources,
                  [](const LightSource& light) { return std::holds_alternative<MeshShape>(light.shape); });
    std::map<std::pair<int, float>, std::vector<int>> alike;
    for (int number = 0; number < std::ssize(level.surfaces); ++number)
        alike[{level.surfaces[number].shader, level.surfaces[number].bake.lightBoost}].push_back(number);
    for (const auto& [kind, surfaces] : alike) {
        const LevelShader& stored = level.shaders[kind.first];
        const Shader& shader = reading.assets.shader(stored.name);
        if (const float value = shader.light.surfaceLight * kind.second; value > 0)
            addFaceLights(surfaces, {.where = shader.where},
                          {.value = value, .isSky = (surfaceFlagsOf(stored, shader) & surface_flags::kSky) != 0},
                          reading, lights);
    }
}

} // namespace q3kiln::quake
