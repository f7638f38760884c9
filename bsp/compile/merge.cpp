#include "bsp/compile/facets.h"

#include <algorithm>
#include <span>
#include <utility>

namespace q3kiln {
namespace {

/// A surface is drawn whole if any of it may be seen, so merging never spreads one further than this.
constexpr double kLargestMerge = 1024;
/// Some engines take a million vertices, but a surface takes time to grow by the square of its size.
constexpr int kMostWorthMerging = 4096;
constexpr double kCoplanar = 1 - 1e-9;
/// Cosine of 45 degrees: every facet of a bent surface can still take its lightmap from one direction.
constexpr double kMostBend = 0.7071;

bool mayShareSurface(const Facet& a, const Facet& b) {
    if (a.shader != b.shader || a.fog != b.fog || a.place.group != b.place.group || a.shader->autosprite ||
        !(a.bake == b.bake))
        return false;
    const double agreement = glm::dot(a.normal, b.normal);
    const bool bends = a.ofMesh || a.shader->nonPlanar || a.bake.shadeAngle > 0;
    return agreement > kCoplanar ||
           (bends && agreement > kMostBend && dominantAxis(a.normal) == dominantAxis(b.normal));
}

/// One surface, while it grows from its first facet.
class Growth {
public:
    Growth(const Facet& seed, const std::vector<DVec3>& points, const CompileOptions& options)
        : seed_(&seed), points_(&points), mostVertices_(std::min(options.mostVertices, kMostWorthMerging)),
          indexLimit_(options.indexLimit) {
        corners_.reserve(CompileOptions{}.mostVertices);
    }

    /// Adds all of the triangles, or none if they do not fit.
    bool tryAdd(const Facet& facet, std::span<const int> triangles) {
        const std::size_t cornerCount = corners_.size();
        const std::size_t indexCount = indices_.size();
        DBounds bounds = bounds_;
        for (const int corner : triangles) {
            indices_.push_back(indexOf(facet.corners[corner]));
            bounds.add((*points_)[facet.corners[corner].point]);
            if (corners_.size() > mostVertices_)
                break;
        }
        const bool spreads =
            &facet != seed_ && largest(bounds.size()) > std::max(kLargestMerge, largest(bounds_.size()));
        if (corners_.size() > mostVertices_ || indices_.size() >= indexLimit_ || spreads) {
            corners_.resize(cornerCount);
            indices_.resize(indexCount);
            return false;
        }
        bounds_ = bounds;
        flat_ = flat_ && glm::dot(facet.normal, seed_->normal) > kCoplanar;
        return true;
    }

    DraftSurface finish() const {
        Surface surface{.fog = seed_->fog,
                        .indices = indices_,
                        .normal = flat_ ? Vec3(seed_->normal) : Vec3{0},
                        .bake = seed_->bake,
                        .place = seed_->place};
        // Floats are finest near zero.
        DVec2 shift{0};
        if (!seed_->shader->scripted) {
            for (const FacetCorner& corner : corners_)
                shift += corner.st;
            shift = glm::floor(shift / static_cast<double>(corners_.size()));
        }
        surface.vertices.reserve(corners_.size());
        for (const FacetCorner& corner : corners_) {
            surface.vertices.push_back({.position = (*points_)[corner.point],
                                        .normal = corner.normal,
                                        .st = corner.st - shift,
                                        .unwrapped = corner.unwrapped});
            surface.vertices.back().colour[0] = corner.colour;
        }
        return {std::move(surface), seed_->shader};
    }

private:
    int indexOf(const FacetCorner& corner) {
        const auto found = std::find_if(corners_.begin(), corners_.end(), [&](const FacetCorner& other) {
            return other.point == corner.point && other.colour == corner.colour &&
                   other.unwrapped == corner.unwrapped && glm::distance(other.st, corner.st) < 1e-4 &&
                   glm::distance(other.normal, corner.normal) < 1e-4;
        });
        const auto index = static_cast<int>(found - corners_.begin());
        if (found == corners_.end())
            corners_.push_back(corner);
        return index;
    }

    const Facet* seed_;
    const std::vector<DVec3>* points_;
    std::size_t mostVertices_;
    std::size_t indexLimit_;
    std::vector<FacetCorner> corners_;
    std::vector<int> indices_;
    DBounds bounds_;
    bool flat_ = true;
};

/// A facet too large for one surface fills several; the last is returned to grow on.
Growth sow(const Facet& facet, const std::vector<DVec3>& points, const CompileOptions& options,
           std::vector<DraftSurface>& surfaces) {
    Growth growth(facet, points, options);
    for (std::size_t i = 0; i < facet.triangles.size(); i += 3) {
        const std::span<const int> triangle = std::span(facet.triangles).subspan(i, 3);
        if (!growth.tryAdd(facet, triangle)) {
            surfaces.push_back(growth.finish());
            growth = Growth(facet, points, options);
            growth.tryAdd(facet, triangle);
        }
    }
    return growth;
}

} // namespace

std::vector<DraftSurface> makeSurfaces(const Facets& all, const CompileOptions& options) {
    std::vector<std::vector<std::size_t>> facetsAt(all.points.size());
    for (std::size_t i = 0; i < all.facets.size(); ++i)
        if (const Facet& facet = all.facets[i];
            options.mergeSurfaces || facet.ofMesh || facet.shader->geometry.forceMeta)
            for (const FacetCorner& corner : facet.corners)
                facetsAt[corner.point].push_back(i);

    std::vector<DraftSurface> surfaces;
    std::vector<bool> used(all.facets.size());
    std::vector<std::size_t> members;
    std::vector<std::size_t> lastSeedAt(all.points.size(), all.facets.size());
    for (std::size_t seed = 0; seed < all.facets.size(); ++seed) {
        if (used[seed])
            continue;
        used[seed] = true;
        Growth growth = sow(all.facets[seed], all.points, options, surfaces);
        // Breadth first, so that the surface grows round rather than long.
        members = {seed};
        for (std::size_t next = 0; next < members.size(); ++next) {
            for (const FacetCorner& corner : all.facets[members[next]].corners) {
                // A surface only grows, so what did not fit it once never will.
                if (std::exchange(lastSeedAt[corner.point], seed) == seed)
                    continue;
                for (const std::size_t other : facetsAt[corner.point]) {
                    const Facet& facet = all.facets[other];
                    if (!used[other] && mayShareSurface(all.facets[seed], facet) &&
                        growth.tryAdd(facet, facet.triangles)) {
                        used[other] = true;
                        members.push_back(other);
                    }
                }
            }
        }
        surfaces.push_back(growth.finish());
    }
    return surfaces;
}

} // namespace q3kiln
