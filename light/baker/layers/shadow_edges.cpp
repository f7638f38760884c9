#include "light/baker/layers/shadow_edges.h"

#include "light/baker/direct/shadows.h"

#include <algorithm>

namespace q3kiln {
namespace {

constexpr int kHalvings = 8;
/// A piece of edge under this share of a step has no direction to trust.
constexpr float kShortestEdge = 0.03F;
/// Counter-clockwise. Side n of a square runs from its corner n to the next.
constexpr std::array<IVec2, 4> kCorners{{{0, 0}, {1, 0}, {1, 1}, {0, 1}}};
constexpr std::array<IVec2, 4> kBeyondSide{{{0, -1}, {1, 0}, {0, 1}, {-1, 0}}};

int samplesPerLuxel(Quality quality) {
    return quality == Quality::Draft ? 2 : quality == Quality::Normal ? 4 : 8;
}

struct Point {
    Vec2 uv;
    Receiver receiver;
};

Point halfway(const Point& a, const Point& b) {
    Point middle = a;
    middle.uv = (a.uv + b.uv) / 2.0F;
    middle.receiver.position = (a.receiver.position + b.receiver.position) / 2.0F;
    middle.receiver.normal = (a.receiver.normal + b.receiver.normal) / 2.0F;
    return middle;
}

/// A side of a square that an edge crosses.
struct Crossing {
    std::array<Point, 2> darkAndLit;
    bool stops;

    Point middle() const { return halfway(darkAndLit[0], darkAndLit[1]); }
};

void narrow(std::vector<Crossing>& crossings, const ShadowLight& light, const BakeJob& job) {
    std::vector<Receiver> middles(crossings.size());
    for (int halving = 0; halving < kHalvings; ++halving) {
        std::ranges::transform(crossings, middles.begin(), [](const Crossing& at) { return at.middle().receiver; });
        const std::vector<char> lit = seeLight(middles, light, job);
        for (std::size_t i = 0; i < crossings.size(); ++i)
            crossings[i].darkAndLit[lit[i] != 0 ? 1 : 0] = crossings[i].middle();
    }
}

} // namespace

std::vector<char> seeLight(std::span<const Receiver> points, const ShadowLight& light, const BakeJob& job) {
    std::vector<char> lit(points.size());
    const Lamp lamp{.position = light.position};
    for (std::size_t first = 0; first < points.size(); first += kLanes) {
        const MeshSettings& settings = job.scene.meshes()[points[first].mesh].settings;
        Tile tile{.facing = settings.twoSided ? Facing::BothSides : Facing::Front, .shadowGroup = settings.shadowGroup};
        Lanes<float> faces{};
        for (int lane = 0; lane < kLanes; ++lane) {
            const Receiver& point = points[std::min(first + lane, points.size() - 1)];
            tile.position.set(lane, point.position);
            tile.normal.set(lane, point.normal);
            tile.depth[lane] = depthToBack(point.position, point.normal, settings, job.scene.solids());
            const Vec3 towards = light.sun ? light.sun->direction : light.position - point.position;
            if (first + lane < points.size() && (settings.twoSided || glm::dot(towards, point.normal) > 0))
                faces[lane] = 1;
        }
        tile.active = lanesAbove(faces, 0);
        if (tile.active == 0)
            continue;
        Shadows shadows(tile, job.scene, job.effort);
        if (const LaneVectors* passing = light.sun ? shadows.passing(*light.sun, faces) : shadows.passing(lamp, faces))
            forLanes(tile.active,
                     [&](int lane) { lit[first + lane] = static_cast<char>(largest((*passing)[lane]) > 0.5F); });
        job.rays += shadows.rays();
    }
    return lit;
}

ShadowSamples::ShadowSamples(const Sheet& sheet, const std::vector<Fragment>& fragments, const LatticeBox& box,
                             const ShadowLight& light, const BakeJob& job)
    : sheet_(sheet), light_(light), job_(job), perLuxel_(samplesPerLuxel(job.options.quality)),
      box_{box.min * perLuxel_, (box.size - 1) * perLuxel_}, sources_(box_.area(), -1), lit_(box_.area()) {
    for (const Fragment& fragment : fragments)
        rasterise(fragment);
    // Bands of four rows, taken by columns, make packets that are square.
    constexpr int kBand = 4;
    std::vector<Receiver> points;
    std::vector<std::size_t> places;
    for (int top = 0; top < box_.size.y; top += kBand) {
        points.clear();
        places.clear();
        for (int number = 0; number < kBand * box_.size.x; ++number) {
            const IVec2 sample = box_.min + IVec2(number / kBand, top + number % kBand);
            if (const int source = sourceAt(sample); source >= 0) {
                points.push_back(pointOn(source, uvOf(sample)));
                places.push_back(box_.index(sample));
            }
        }
        const std::vector<char> lit = seeLight(points, light, job);
        for (std::size_t i = 0; i < lit.size(); ++i)
            lit_[places[i]] = lit[i];
    }
}

void ShadowSamples::rasterise(const Fragment& fragment) {
    constexpr float kSlack = 1e-3F;
    Polygon corners = fragment.polygon;
    Vec2 low{std::numeric_limits<float>::max()};
    Vec2 high = -low;
    for (Vec2& corner : corners) {
        corner = corner * static_cast<float>(perLuxel_) - 0.5F - Vec2(box_.min);
        low = glm::min(low, corner);
        high = glm::max(high, corner);
    }
    const IVec2 first = glm::max(IVec2(glm::ceil(low - kSlack)), 0);
    const IVec2 last = glm::min(IVec2(glm::floor(high + kSlack)), box_.size - 1);
    const auto holds = [&](const Vec2& point) {
        for (std::size_t corner = 0; corner < corners.size(); ++corner) {
            const Vec2 along = corners[(corner + 1) % corners.size()] - corners[corner];
            if (cross(along, point - corners[corner]) < -kSlack * (std::abs(along.x) + std::abs(along.y) + 1))
                return false;
        }
        return true;
    };
    for (int y = first.y; y <= last.y; ++y)
        for (int x = first.x; x <= last.x; ++x)
            if (holds(Vec2(x, y)))
                sources_[box_.index(box_.min + IVec2(x, y))] = fragment.source;
}

Receiver ShadowSamples::pointOn(int source, const Vec2& uv) const {
    const SheetTriangle& flat = sheet_.triangles[source];
    const BakeMesh& mesh = job_.scene.meshes()[flat.mesh];
    Receiver point =
        receiverOn(mesh, flat.triangle, barycentric(flat.uv, uv), triangleNormal(mesh.triangle(flat.triangle)));
    point.mesh = flat.mesh;
    return point;
}

bool ShadowSamples::isWhole(const IVec2& square) const {
    return std::ranges::all_of(kCorners, [&](const IVec2& corner) { return sourceAt(square + corner) >= 0; });
}

ShadowSamples::Around ShadowSamples::around(const IVec2& latticePoint) const {
    const IVec2 square = latticePoint * perLuxel_ - 1;
    Around found;
    for (const IVec2& corner : kCorners)
        if (const int source = sourceAt(square + corner); source >= 0 && !found.place)
            found.place = pointOn(source, latticePoint).position;
    if (isWhole(square) &&
        std::ranges::all_of(kCorners, [&](const IVec2& corner) { return isLit(square + corner) == isLit(square); }))
        found.lit = isLit(square);
    return found;
}

std::vector<ShadowEdge> ShadowSamples::edges() const {
    // In pairs: a side that goes from light into shadow, and the next that comes out again.
    std::vector<Crossing> crossings;
    for (IVec2 square = box_.min; square.y + 1 < box_.min.y + box_.size.y; ++square.y) {
        for (square.x = box_.min.x; square.x + 1 < box_.min.x + box_.size.x; ++square.x) {
            const auto corner = [&](int number) { return square + kCorners[number % 4]; };
            const auto pointAt = [&](int number) {
                return Point{uvOf(corner(number)), pointOn(sourceAt(corner(number)), uvOf(corner(number)))};
            };
            for (int in = 0; in < 4; ++in) {
                if (!isLit(corner(in)) || isLit(corner(in + 1)) || !isWhole(square))
                    continue;
                int out = in + 1;
                while (!isLit(corner(out + 1)))
                    ++out;
                crossings.push_back({{pointAt(in + 1), pointAt(in)}, !isWhole(square + kBeyondSide[in])});
                crossings.push_back({{pointAt(out), pointAt(out + 1)}, !isWhole(square + kBeyondSide[out % 4])});
            }
        }
    }
    narrow(crossings, light_, job_);
    std::vector<ShadowEdge> edges;
    for (std::size_t i = 0; i < crossings.size(); i += 2) {
        const Point from = crossings[i].middle();
        const Point to = crossings[i + 1].middle();
        if (glm::distance(from.uv, to.uv) > kShortestEdge * step())
            edges.push_back(
                {{from.uv, to.uv}, {crossings[i].stops, crossings[i + 1].stops}, halfway(from, to).receiver.position});
    }
    return edges;
}

} // namespace q3kiln
