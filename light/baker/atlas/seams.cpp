#include "light/baker/atlas/seams.h"

#include "core/hashing.h"
#include "core/parallel.h"

#include <algorithm>
#include <cmath>

namespace q3kiln {
namespace {

/// Edges are paired within cubes of this size, in units.
constexpr float kCube = 128;
/// How far apart two edges may be: a curved mesh and its neighbour follow their common curve with different chords.
constexpr float kFlatGap = 0.25F;
constexpr float kCurvedGap = 2;
/// Normals within about 8 degrees make a smooth edge.
constexpr float kSmoothCosine = 0.99F;
constexpr float kSamplesPerLuxel = 3;

/// A part of a sheet's border, running counter-clockwise.
struct BorderEdge {
    std::array<Vec3, 2> ends;
    std::array<Vec3, 2> normals;
    std::array<Vec2, 2> uv;
    Vec3 along;
    float length;
    const SheetTriangle* flat;
    int sheet;
};

std::vector<BorderEdge> borderOf(const Sheet& sheet, int index, const TracedScene& scene) {
    // An edge that two triangles share in the lattice is inside the sheet.
    std::vector<std::pair<std::uint64_t, int>> edges;
    for (std::size_t triangle = 0; triangle < sheet.triangles.size(); ++triangle) {
        const FlatTriangle& uv = sheet.triangles[triangle].uv;
        const auto hash = [&](int corner) { return mixHash(0, Vec3(uv[corner % 3], 0), 256); };
        for (int edge = 0; edge < 3 && hasArea(uv); ++edge)
            edges.emplace_back(hash(edge) + hash(edge + 1), static_cast<int>(3 * triangle) + edge);
    }
    std::sort(edges.begin(), edges.end());
    std::vector<BorderEdge> border;
    for (std::size_t at = 0; at < edges.size(); ++at) {
        if ((at > 0 && edges[at - 1].first == edges[at].first) ||
            (at + 1 < edges.size() && edges[at + 1].first == edges[at].first))
            continue;
        const SheetTriangle& flat = sheet.triangles[edges[at].second / 3];
        const int from = edges[at].second % 3;
        const int to = (from + 1) % 3;
        const BakeVertex& a = scene.meshes()[flat.mesh].corner(flat.triangle, from);
        const BakeVertex& b = scene.meshes()[flat.mesh].corner(flat.triangle, to);
        const float length = glm::distance(a.position, b.position);
        const float parts = std::min(std::ceil(length / kCube), 4096.0F);
        for (int part = 0; part < static_cast<int>(parts); ++part) {
            const auto span = [&](const auto& first, const auto& last) {
                return std::array{glm::mix(first, last, static_cast<float>(part) / parts),
                                  glm::mix(first, last, static_cast<float>(part + 1) / parts)};
            };
            border.push_back({span(a.position, b.position), span(a.normal, b.normal), span(flat.uv[from], flat.uv[to]),
                              (b.position - a.position) / length, length / parts, &flat, index});
        }
    }
    return border;
}

IVec3 cubeOf(const Vec3& point) {
    // Off the grid that levels are built on, so that few edges lie between two cubes.
    return glm::floor((point + 37.3F) / kCube);
}

class SeamFinder {
public:
    SeamFinder(const Layout& layout, const TracedScene& scene) : layout_(layout), scene_(scene) {}

    /// Adds the samples where two edges run against each other, if the middle of that lies in `cube`.
    void pair(const BorderEdge& a, const BorderEdge& b, std::uint64_t cube, std::vector<SeamSample>& seams) const {
        const BakeMesh& first = scene_.meshes()[a.flat->mesh];
        const BakeMesh& second = scene_.meshes()[b.flat->mesh];
        const float from = std::max(glm::dot(b.ends[1] - a.ends[0], a.along), 0.0F);
        const float to = std::min(glm::dot(b.ends[0] - a.ends[0], a.along), a.length);
        if (to - from < 0.5F || (a.sheet == b.sheet && first.sampling == Sampling::Projected) ||
            !lookAlike(first.settings, second.settings) ||
            mixHash(0, cubeOf(a.ends[0] + a.along * ((from + to) / 2)), 1) != cube)
            return;
        const float gap = first.curved || second.curved ? kCurvedGap : kFlatGap;
        const float spacing =
            std::min(layout_.sheets[a.sheet].sampleSize, layout_.sheets[b.sheet].sampleSize) / kSamplesPerLuxel;
        const int count = std::max(2, static_cast<int>(std::ceil((to - from) / spacing)));
        for (int sample = 0; sample < count; ++sample) {
            const float s =
                glm::mix(from, to, (static_cast<float>(sample) + 0.5F) / static_cast<float>(count)) / a.length;
            const Vec3 point = glm::mix(a.ends[0], a.ends[1], s);
            const float t = glm::clamp(glm::dot(point - b.ends[0], b.along) / b.length, 0.0F, 1.0F);
            const Vec3 normal = unitOr(glm::mix(a.normals[0], a.normals[1], s), Vec3{0});
            if (glm::distance(point, glm::mix(b.ends[0], b.ends[1], t)) > gap ||
                glm::dot(normal, unitOr(glm::mix(b.normals[0], b.normals[1], t), Vec3{0})) < kSmoothCosine)
                continue;
            const Vec3 above = point + normal * (first.settings.sampleOffset + gap);
            const Vec3 across = glm::cross(normal, a.along) * gap;
            SeamSample seam;
            if (lookUp(a, s, 0, seam) && lookUp(b, t, 4, seam) && scene_.solids().isOpen(above) &&
                !anyBlocked(scene_.surroundings().opaque(), {{above - across, across, 0, 2}}))
                seams.push_back(seam);
        }
    }

private:
    static bool lookAlike(const MeshSettings& a, const MeshSettings& b) {
        return a.object == b.object && a.shadowGroup == b.shadowGroup && a.ambient == b.ambient &&
               a.twoSided == b.twoSided && a.dirty == b.dirty && a.brightness == b.brightness;
    }

    bool lookUp(const BorderEdge& edge, float t, int firstTerm, SeamSample& seam) const {
        const std::span<const ChartIndex::Part> parts = layout_.index.parts(edge.flat->mesh, edge.flat->triangle);
        if (parts.empty())
            return false;
        const Vec2 uv = glm::mix(edge.uv[0], edge.uv[1], t);
        const Chart& chart = layout_.charts[ChartIndex::chartAt(parts, uv)];
        const Bilinear lookup = bilinearAt(chart.box, uv);
        for (int term = 0; term < 4; ++term) {
            const int receiver = chart.receivers[lookup.texels[term]];
            if (receiver < 0 && lookup.weights[term] > 0.01F)
                return false;
            const bool counts = receiver >= 0 && lookup.weights[term] > 1e-4F;
            seam.receivers[firstTerm + term] = counts ? receiver : -1;
            seam.weights[firstTerm + term] = counts ? lookup.weights[term] * (firstTerm == 0 ? 1.0F : -1.0F) : 0;
        }
        return true;
    }

    const Layout& layout_;
    const TracedScene& scene_;
};

} // namespace

std::vector<SeamSample> findSeams(const Layout& layout, const TracedScene& scene) {
    std::vector<std::vector<BorderEdge>> borders(layout.sheets.size());
    parallelFor(borders.size(), [&](std::size_t sheet) {
        borders[sheet] = borderOf(layout.sheets[sheet], static_cast<int>(sheet), scene);
    });
    std::vector<std::pair<std::uint64_t, const BorderEdge*>> inCubes;
    for (const std::vector<BorderEdge>& border : borders) {
        for (const BorderEdge& edge : border) {
            const IVec3 first = cubeOf(glm::min(edge.ends[0], edge.ends[1]) - kCurvedGap);
            const IVec3 last = glm::min(cubeOf(glm::max(edge.ends[0], edge.ends[1]) + kCurvedGap), first + 2);
            for (int z = first.z; z <= last.z; ++z)
                for (int y = first.y; y <= last.y; ++y)
                    for (int x = first.x; x <= last.x; ++x)
                        inCubes.emplace_back(mixHash(0, Vec3(x, y, z), 1), &edge);
        }
    }
    std::stable_sort(inCubes.begin(), inCubes.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
    std::vector<std::size_t> starts;
    for (std::size_t at = 0; at < inCubes.size(); ++at)
        if (at == 0 || inCubes[at].first != inCubes[at - 1].first)
            starts.push_back(at);
    std::vector<std::vector<SeamSample>> byCube(starts.size());
    starts.push_back(inCubes.size());

    const SeamFinder finder(layout, scene);
    parallelFor(byCube.size(), [&](std::size_t cube) {
        for (std::size_t first = starts[cube]; first < starts[cube + 1]; ++first) {
            const BorderEdge& a = *inCubes[first].second;
            for (std::size_t second = first + 1; second < starts[cube + 1]; ++second) {
                const BorderEdge& b = *inCubes[second].second;
                if (glm::dot(a.along, b.along) > -0.9F || glm::dot(a.normals[0], b.normals[1]) < 0.5F)
                    continue;
                if (const Vec3 off = glm::cross(b.ends[0] - a.ends[0], a.along);
                    glm::length(off) < kCurvedGap + b.length * glm::length(glm::cross(a.along, b.along)))
                    finder.pair(a, b, inCubes[first].first, byCube[cube]);
            }
        }
    });
    std::vector<SeamSample> seams;
    for (const std::vector<SeamSample>& some : byCube)
        seams.insert(seams.end(), some.begin(), some.end());
    return seams;
}

} // namespace q3kiln
