#include "bsp/compile/facets.h"

#include "bsp/assets/game_images.h"
#include "bsp/compile/directives.h"
#include "bsp/compile/terrain.h"
#include "bsp/level/geometry_limits.h"
#include "core/box_index.h"
#include "core/parallel.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace q3kiln {
namespace {

/// A cut this near a corner would leave a sliver.
constexpr double kLeastPiece = 0.1;
constexpr double kMostPiecesAcross = 256;

/// Cuts at the multiples of `size` on `axis` and the axes after it.
void cutOnGrid(Winding winding, double size, int axis, std::vector<Winding>& pieces) {
    if (axis == 3) {
        pieces.push_back(std::move(winding));
        return;
    }
    const DBounds bounds = windingBounds(winding);
    DPlane plane{DVec3{0}, 0};
    plane.normal[axis] = 1;
    for (double step = glm::floor(bounds.min[axis] / size) + 1; step * size < bounds.max[axis]; ++step) {
        plane.dist = step * size;
        SplitWinding halves = splitWinding(winding, plane, kLeastPiece);
        if (!halves.front.empty() && !halves.back.empty()) {
            cutOnGrid(std::move(halves.back), size, axis + 1, pieces);
            winding = std::move(halves.front);
        }
    }
    cutOnGrid(std::move(winding), size, axis + 1, pieces);
}

/// The grid that a face is cut on, if it is cut.
std::optional<double> tessGridOf(const Side& side) {
    const Shader& shader = *side.shader;
    if (side.visible.empty() || shader.geometry.tessSize < 1 || shader.isSky() || shader.autosprite)
        return std::nullopt;
    return std::max<double>(shader.geometry.tessSize, largest(windingBounds(side.visible).size()) / kMostPiecesAcross);
}

std::vector<FogVolumes::Part> piecesOf(const Side& side, const FogVolumes* fogs, bool subdivide) {
    const Shader& shader = *side.shader;
    std::vector<Winding> cells;
    if (const std::optional<double> grid = tessGridOf(side); grid && subdivide)
        cutOnGrid(side.visible, *grid, 0, cells);
    else
        cells.push_back(side.visible);
    std::vector<FogVolumes::Part> pieces;
    for (Winding& cell : cells) {
        if (fogs == nullptr || shader.geometry.noFog) {
            pieces.push_back({std::move(cell)});
        } else if (shader.autosprite) {
            const int fog = fogs->around(windingBounds(cell));
            pieces.push_back({std::move(cell), fog});
        } else {
            for (FogVolumes::Part& part : fogs->cut(std::move(cell)))
                pieces.push_back(std::move(part));
        }
    }
    return pieces;
}

void addFacets(const Solid& solid, const Side& side, std::vector<FogVolumes::Part> pieces, const IVec2& imageSize,
               Facets& all) {
    const Shader& shader = *side.shader;
    const auto stAt = [&](const DVec3& point) {
        return directedSt(shader, point, side.projection.at(point, imageSize));
    };
    // A script may clamp, turn or stretch its image, which needs the face's own coordinates to be near the first
    // repeat.
    const bool recentre = shader.scripted && !shader.globalTexture;
    const DVec2 shift = recentre ? glm::floor(stAt(windingCentre(side.winding))) : DVec2{0};
    const DVec3 normal = shader.geometry.invert ? 0.0 - side.plane.normal : side.plane.normal;
    for (FogVolumes::Part& piece : pieces) {
        if (shader.geometry.invert)
            std::reverse(piece.winding.begin(), piece.winding.end());
        Facet facet{&shader, normal, piece.fog, withShader(solid.bake, shader), solid.place};
        facet.smoothing = solid.smoothing;
        if (!side.takesMinLight)
            facet.bake.minLight = Vec3{0};
        facet.corners.reserve(piece.winding.size());
        for (const DVec3& point : piece.winding) {
            facet.corners.push_back({static_cast<int>(all.points.size()), normal, stAt(point) - shift});
            all.points.push_back(point + normal * static_cast<double>(shader.geometry.offset));
            if (const std::optional<Ground>& ground = side.ground) {
                facet.corners.back().colour.a = ground->terrain->alphaAt(point, ground->top);
                all.points.back().z += ground->terrain->liftAt(point);
            }
        }
        all.facets.push_back(std::move(facet));
    }
}

void weld(Facets& all) {
    const std::vector<int> firsts = groupNearPoints(all.points, kWeldReach);
    std::vector<int> numbers(firsts.size());
    std::vector<DVec3> points;
    for (std::size_t i = 0; i < firsts.size(); ++i) {
        const bool first = firsts[i] == static_cast<int>(i);
        numbers[i] = first ? static_cast<int>(points.size()) : numbers[firsts[i]];
        if (first)
            points.push_back(all.points[i]);
    }
    all.points = std::move(points);
    for (Facet& facet : all.facets) {
        std::vector<FacetCorner>& corners = facet.corners;
        for (FacetCorner& corner : corners)
            corner.point = numbers[corner.point];
        const auto same = [](const FacetCorner& a, const FacetCorner& b) { return a.point == b.point; };
        corners.erase(std::unique(corners.begin(), corners.end(), same), corners.end());
        if (same(corners.front(), corners.back()))
            corners.pop_back();
    }
    std::erase_if(all.facets, [](const Facet& facet) { return facet.corners.size() < 3; });
}

/// The angle in degrees below which two facets that share `point` are smoothed.
double smoothingAngle(const Facet& facet, const Facet& other, const DVec3& point, const Facets& all) {
    if (facet.smoothing.group != other.smoothing.group)
        return 0;
    double height = 0;
    if (facet.smoothing.concaveAngle || other.smoothing.concaveAngle)
        for (const FacetCorner& corner : other.corners)
            height += glm::dot(all.points[corner.point] - point, facet.normal);
    const auto limit = [&](const Facet& of) {
        return height > kWeldReach ? of.smoothing.concaveAngle.value_or(of.bake.shadeAngle) : of.bake.shadeAngle;
    };
    return std::min({limit(facet), limit(other), 180.0F});
}

/// An image is unpacked whole to read its size, so all threads share in that. What is missing is left to warn in order.
void measureImages(const std::vector<Solid>& solids, const Assets& assets) {
    std::set<const Shader*> drawn;
    for (const Solid& solid : solids)
        for (const Side& side : solid.sides)
            if (!side.visible.empty())
                drawn.insert(side.shader);
    const std::vector<const Shader*> shaders(drawn.begin(), drawn.end());
    parallelFor(shaders.size(), [&](std::size_t i) {
        if (!shaders[i]->scripted && GameImages(assets).find(shaders[i]->name))
            assets.textureSize(*shaders[i]);
    });
}

} // namespace

void checkTessPieces(const std::vector<ModelParts>& models, const Map& map) {
    double pieces = 0;
    for (const ModelParts& model : models) {
        for (const Solid& solid : model.solids) {
            for (const Side& side : solid.sides) {
                if (const std::optional<double> grid = tessGridOf(side))
                    pieces += windingArea(side.visible) / (*grid * *grid);
                if (pieces > kMaxTessPieces)
                    throw Error(fmt::format("tessSize would cut the faces into over {} pieces, which is the limit; "
                                            "raise it in {}",
                                            kMaxTessPieces, side.shader->name),
                                map.locate(solid.place));
            }
        }
    }
}

Facets makeFacets(const std::vector<Solid>& solids, const FogVolumes* fogs, const Assets& assets,
                  const CompileOptions& options) {
    measureImages(solids, assets);
    Facets all;
    std::unordered_map<const Shader*, IVec2> imageSizes;
    for (const Solid& solid : solids) {
        for (const Side& side : solid.sides) {
            if (side.visible.empty() || !side.shader->isDrawn())
                continue;
            const auto [size, isNew] = imageSizes.try_emplace(side.shader);
            if (isNew)
                size->second = assets.textureSize(*side.shader);
            addFacets(solid, side, piecesOf(side, fogs, options.subdivide), size->second, all);
        }
    }
    weld(all);
    return all;
}

void smoothNormals(Facets& all) {
    std::unordered_map<int, std::vector<const Facet*>> facetsAt;
    for (const Facet& facet : all.facets)
        if (facet.bake.shadeAngle > 0)
            for (const FacetCorner& corner : facet.corners)
                facetsAt[corner.point].push_back(&facet);
    for (Facet& facet : all.facets) {
        if (facet.bake.shadeAngle <= 0)
            continue;
        for (FacetCorner& corner : facet.corners) {
            std::vector<DVec3> normals{facet.normal};
            DVec3 sum = facet.normal;
            for (const Facet* other : facetsAt[corner.point]) {
                const double angle = smoothingAngle(facet, *other, all.points[corner.point], all);
                const auto same = [&](const DVec3& normal) { return glm::dot(normal, other->normal) > 1 - 1e-6; };
                if (glm::dot(facet.normal, other->normal) > std::cos(angle * kRadiansPerDegree) + 1e-6 &&
                    std::none_of(normals.begin(), normals.end(), same)) {
                    normals.push_back(other->normal);
                    sum += other->normal;
                }
            }
            // At a sharp tip, the neighbours can outweigh the facet and turn its normal to the back.
            const DVec3 smooth = unitOr(sum, facet.normal);
            corner.normal = glm::dot(smooth, facet.normal) > 0.01 ? smooth : facet.normal;
        }
    }
}

} // namespace q3kiln
