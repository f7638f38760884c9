#include "bsp/compile/unwrap/unwrap.h"

#include "core/box_index.h"
#include "core/disjoint_sets.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <set>

namespace q3kiln {
namespace {

/// A chart with this many times the triangles of one that joins it stays as it is, which bounds the work of a merge.
constexpr std::size_t kSettledRatio = 8;
/// The cosine of the widest cone of normals that starts as one chart.
constexpr double kWidestCone = 0.8;
/// UVs that enlarge an edge by more than this were not made for a lightmap, and could ask for millions of luxels.
constexpr double kMostKeptGrowth = 32;

/// Multiplies as complex numbers do, so a unit `turn` rotates.
DVec2 turned(const DVec2& point, const DVec2& turn) {
    return {point.x * turn.x - point.y * turn.y, point.x * turn.y + point.y * turn.x};
}

DVec2 conjugate(const DVec2& point) {
    return {point.x, -point.y};
}

template <class Visit>
void forEachCorner(FlatMesh::Triangles triangles, const Visit& visit) {
    for (const int triangle : triangles)
        for (int corner = 3 * triangle; corner < 3 * triangle + 3; ++corner)
            visit(corner);
}

class Unwrapper {
public:
    Unwrapper(const std::vector<UnwrapCorner>& corners, const Charting& charting, Diagnostics& diagnostics)
        : diagnostics_(diagnostics), corners_(corners), mesh_(corners), stretch_(charting.stretch),
          keepsOwn_(charting.method == Charting::Method::Keep), chartOf_(mesh_.triangleCount(), kNone) {}

    std::vector<ChartPoint> unwrap() && {
        // Each triangle counts once for its first chart and once for its last, and the joining between as much again.
        const auto triangles = static_cast<std::size_t>(mesh_.triangleCount());
        progress_.emplace(diagnostics_, "Unwrapping", 3 * triangles);
        takeOwnIslands();
        for (int seed = 0; seed < mesh_.triangleCount(); ++seed)
            if (chartOf_[seed] == kNone)
                growByNormal(seed);
        mergeNeighbours();

        std::vector<ChartPoint> points(corners_.size());
        int number = 0;
        for (const Chart& chart : charts_) {
            if (chart.triangles.empty())
                continue;
            if (!chart.kept)
                changeIfSound(chart.triangles, {}, [&] { mesh_.relax(chart.triangles); });
            squareUp(chart);
            forEachCorner(chart.triangles, [&](int corner) { points[corner] = {number, mesh_.uv[corner]}; });
            ++number;
            progress_->advance(chart.triangles.size());
        }
        return points;
    }

private:
    static constexpr int kNone = -1;

    struct Chart {
        std::vector<int> triangles; ///< none once it has joined another
        bool kept = false;          ///< it stays as the author made it
    };

    void addChart(std::vector<int> triangles, bool kept) {
        for (const int triangle : triangles)
            chartOf_[triangle] = static_cast<int>(charts_.size());
        progress_->advance(triangles.size());
        charts_.push_back({std::move(triangles), kept});
    }

    bool isSound(FlatMesh::Triangles moved, FlatMesh::Triangles others = {}) {
        return mesh_.stretchesWithin(moved, stretch_) && !mesh_.overlaps(moved, others);
    }

    bool mayBeKept(FlatMesh::Triangles island) {
        bool bounded = true;
        forEachCorner(island, [&](int edge) {
            bounded = bounded && glm::distance(mesh_.uv[edge], mesh_.uv[FlatMesh::next(edge)]) <=
                                     kMostKeptGrowth * mesh_.length(edge);
        });
        return bounded && !mesh_.overlaps(island);
    }

    /// Undoes a change to the `moved` part of a chart if it leaves too much stretch, or an overlap.
    template <class Change>
    bool changeIfSound(FlatMesh::Triangles moved, FlatMesh::Triangles others, const Change& change) {
        std::vector<DVec2> before;
        forEachCorner(moved, [&](int corner) { before.push_back(mesh_.uv[corner]); });
        change();
        if (isSound(moved, others))
            return true;
        auto old = before.begin();
        forEachCorner(moved, [&](int corner) { mesh_.uv[corner] = *old++; });
        return false;
    }

    /// Units for each unit of the present places, on average.
    double scaleOf(FlatMesh::Triangles triangles) const {
        double area = 0;
        double flat = 0;
        for (const int triangle : triangles) {
            area += mesh_.area(triangle);
            flat += std::abs(mesh_.flatArea(triangle));
        }
        return std::sqrt(area / flat);
    }

    /// Mirrored halves of a model share their UVs, so an island ends where its triangles turn over.
    void takeOwnIslands() {
        for (std::size_t corner = 0; corner < corners_.size(); ++corner)
            mesh_.uv[corner] = corners_[corner].ownUv;
        DisjointSets sets(chartOf_.size());
        for (int edge = 0; edge < std::ssize(corners_); ++edge)
            if (mesh_.isClosed(edge) && mesh_.flatArea(edge / 3) * mesh_.flatArea(mesh_.twin(edge) / 3) > 0)
                sets.join(edge / 3, mesh_.twin(edge) / 3);
        std::vector<int> mapped;
        std::map<int, std::vector<int>> islands;
        for (int triangle = 0; triangle < mesh_.triangleCount(); ++triangle) {
            if (mesh_.area(triangle) > 0 && std::abs(mesh_.flatArea(triangle)) > 1e-14) {
                mapped.push_back(triangle);
                islands[sets.find(triangle)].push_back(triangle);
            }
        }
        const double commonScale = mapped.empty() ? 1 : scaleOf(mapped);
        for (auto& [first, island] : islands) {
            const DVec2 scale =
                DVec2(mesh_.flatArea(first) < 0 ? -1 : 1, 1) * (keepsOwn_ ? commonScale : scaleOf(island));
            forEachCorner(island, [&](int corner) { mesh_.uv[corner] *= scale; });
            if (!keepsOwn_)
                mesh_.relax(island);
            if (keepsOwn_ ? mayBeKept(island) : isSound(island))
                addChart(std::move(island), keepsOwn_);
        }
    }

    /// Projects onto the seed's plane the free triangles around it that face nearly as it does.
    void growByNormal(int seed) {
        const DVec3& normal = mesh_.normal(seed);
        const double leastCosine = std::max(1 / stretch_ - 1e-6, kWidestCone);
        std::vector<int> region{seed};
        chartOf_[seed] = static_cast<int>(charts_.size());
        for (std::size_t at = 0; at < region.size(); ++at) {
            for (int corner = 0; corner < 3; ++corner) {
                const int twin = mesh_.twin(3 * region[at] + corner);
                if (twin >= 0 && chartOf_[twin / 3] == kNone &&
                    glm::dot(mesh_.normal(twin / 3), normal) >= leastCosine) {
                    chartOf_[twin / 3] = chartOf_[seed];
                    region.push_back(twin / 3);
                }
            }
        }
        if (region.size() > 1) {
            const int first = 3 * seed;
            const DVec3 origin = corners_[first].position;
            const DVec3 right = glm::normalize(corners_[first + 1].position - origin);
            forEachCorner(region, [&](int corner) {
                const DVec3 offset = corners_[corner].position - origin;
                mesh_.uv[corner] = {glm::dot(offset, right), glm::dot(offset, glm::cross(normal, right))};
            });
        }
        // A spiral ramp faces one way all along, and still lies over itself.
        while (region.size() > 1 && !isSound(region)) {
            for (const std::size_t half = region.size() / 2; region.size() > half; region.pop_back())
                chartOf_[region.back()] = kNone;
        }
        if (region.size() == 1)
            mesh_.layAlone(seed);
        addChart(std::move(region), false);
    }

    /// The smallest chart tries its neighbours first, and one that has grown tries again.
    void mergeNeighbours() {
        std::set<std::pair<std::size_t, int>> waiting;
        for (int chart = 0; chart < std::ssize(charts_); ++chart)
            if (!charts_[chart].kept)
                waiting.emplace(charts_[chart].triangles.size(), chart);
        const std::size_t atFirst = waiting.size();
        const auto triangles = static_cast<std::size_t>(mesh_.triangleCount());
        std::size_t reported = 0;
        while (!waiting.empty()) {
            const std::size_t done = triangles * (atFirst - waiting.size()) / atFirst;
            progress_->advance(std::max(done, reported) - reported);
            reported = std::max(done, reported);
            const int chart = waiting.extract(waiting.begin()).value().second;
            for (const std::vector<int>& seam : seamsOf(chart)) {
                const int other = chartOf_[mesh_.twin(seam[0]) / 3];
                const std::size_t sizeBefore = charts_[other].triangles.size();
                if (const int merged = tryMerge(seam); merged != kNone) {
                    waiting.erase({sizeBefore, other});
                    waiting.emplace(charts_[merged].triangles.size(), merged);
                    break;
                }
            }
        }
        progress_->advance(triangles - reported);
    }

    /// For each neighbour the longest unbroken run of edges that the chart shares with it; the longest first.
    /// Only one run is closed, since the two halves of a tube meet twice.
    std::vector<std::vector<int>> seamsOf(int chart) const {
        std::vector<int> edges;
        forEachCorner(charts_[chart].triangles, [&](int edge) {
            if (const int twin = mesh_.twin(edge);
                twin >= 0 && chartOf_[twin / 3] != chart && !charts_[chartOf_[twin / 3]].kept)
                edges.push_back(edge);
        });
        DisjointSets joined(edges.size());
        std::map<std::tuple<int, FlatMesh::VertexKey, FlatMesh::VertexKey>, int> firstAtEnd;
        for (int at = 0; at < std::ssize(edges); ++at) {
            const int twin = mesh_.twin(edges[at]);
            for (const auto& [here, there] :
                 {std::pair{edges[at], FlatMesh::next(twin)}, {FlatMesh::next(edges[at]), twin}})
                joined.join(at,
                            firstAtEnd.try_emplace({chartOf_[twin / 3], mesh_.vertex(here), mesh_.vertex(there)}, at)
                                .first->second);
        }
        std::vector<std::pair<double, std::vector<int>>> runs(edges.size());
        for (int at = 0; at < std::ssize(edges); ++at) {
            runs[joined.find(at)].first += mesh_.length(edges[at]);
            runs[joined.find(at)].second.push_back(edges[at]);
        }
        std::ranges::stable_sort(runs, {}, [](const auto& run) { return -run.first; });
        std::vector<std::vector<int>> seams;
        std::set<int> neighbours;
        for (auto& [length, run] : runs)
            if (!run.empty() && neighbours.insert(chartOf_[mesh_.twin(run[0]) / 3]).second)
                seams.push_back(std::move(run));
        return seams;
    }

    /// Turns and moves a chart so that the edges of its seam lie nearest to their twins, then closes the seam.
    /// Returns the vertices along it.
    std::vector<FlatMesh::VertexKey> attach(FlatMesh::Triangles chart, const std::vector<int>& seam) {
        std::vector<std::pair<int, int>> pairs;
        for (const int edge : seam) {
            pairs.emplace_back(edge, FlatMesh::next(mesh_.twin(edge)));
            pairs.emplace_back(FlatMesh::next(edge), mesh_.twin(edge));
        }
        DVec2 from{0};
        DVec2 to{0};
        std::map<FlatMesh::VertexKey, DVec2> targets;
        std::vector<FlatMesh::VertexKey> closed;
        for (const auto& [here, there] : pairs) {
            from += mesh_.uv[here] / static_cast<double>(pairs.size());
            to += mesh_.uv[there] / static_cast<double>(pairs.size());
            targets.emplace(mesh_.vertex(here), mesh_.uv[there]);
            closed.push_back(mesh_.vertex(there));
        }
        DVec2 turn{0};
        for (const auto& [here, there] : pairs)
            turn += turned(mesh_.uv[there] - to, conjugate(mesh_.uv[here] - from));
        turn = glm::length(turn) > 0 ? glm::normalize(turn) : DVec2{1, 0};
        forEachCorner(chart, [&](int corner) {
            const auto target = targets.find(mesh_.vertex(corner));
            mesh_.uv[corner] = target != targets.end() ? target->second : to + turned(mesh_.uv[corner] - from, turn);
        });
        return closed;
    }

    /// Returns the chart that the two have become, or kNone.
    int tryMerge(std::vector<int> seam) {
        int small = chartOf_[seam[0] / 3];
        int large = chartOf_[mesh_.twin(seam[0]) / 3];
        if (charts_[small].triangles.size() > charts_[large].triangles.size()) {
            std::swap(small, large);
            for (int& edge : seam)
                edge = mesh_.twin(edge);
        }
        std::vector<int>& joining = charts_[small].triangles;
        std::vector<int>& host = charts_[large].triangles;
        if (!tried_.insert({small, large, joining.size(), host.size()}).second)
            return kNone;
        const bool settled = host.size() > kSettledRatio * joining.size();
        std::vector<int> moved = joining;
        if (!settled)
            moved.insert(moved.end(), host.begin(), host.end());
        const auto join = [&] {
            const std::vector<FlatMesh::VertexKey> closed = attach(joining, seam);
            mesh_.relax(moved, std::span(closed).first(settled ? closed.size() : 0));
        };
        if (!changeIfSound(moved, std::span(host).first(settled ? host.size() : 0), join))
            return kNone;
        for (const int triangle : std::exchange(joining, {})) {
            chartOf_[triangle] = large;
            host.push_back(triangle);
        }
        return large;
    }

    DBounds boundsOf(const Chart& chart, const DVec2& turn) const {
        DBounds bounds;
        forEachCorner(chart.triangles, [&](int corner) { bounds.add(DVec3(turned(mesh_.uv[corner], turn), 0)); });
        return bounds;
    }

    /// The smallest box is likely to lie along a long edge of the border.
    void squareUp(const Chart& chart) {
        constexpr std::size_t kEdgesTried = 24;
        std::vector<DVec2> edges;
        forEachCorner(chart.triangles, [&](int edge) {
            if (const DVec2 along = mesh_.uv[FlatMesh::next(edge)] - mesh_.uv[edge];
                !chart.kept && !mesh_.isClosed(edge) && glm::length(along) > 0)
                edges.push_back(along);
        });
        std::ranges::stable_sort(edges, {}, [](const DVec2& along) { return -glm::length(along); });
        edges.resize(std::min(edges.size(), kEdgesTried));
        DVec2 best{1, 0};
        DBounds box = boundsOf(chart, best);
        for (const DVec2& along : edges) {
            const DVec2 turn = conjugate(glm::normalize(along));
            if (const DBounds other = boundsOf(chart, turn);
                other.size().x * other.size().y < box.size().x * box.size().y * (1 - 1e-9)) {
                best = turn;
                box = other;
            }
        }
        if (box.size().y > box.size().x) {
            best = turned(best, {0, 1});
            box = boundsOf(chart, best);
        }
        forEachCorner(chart.triangles,
                      [&](int corner) { mesh_.uv[corner] = turned(mesh_.uv[corner], best) - DVec2(box.min); });
    }

    Diagnostics& diagnostics_;
    const std::vector<UnwrapCorner>& corners_;
    std::optional<Progress> progress_;
    FlatMesh mesh_;
    double stretch_;
    bool keepsOwn_;
    std::vector<int> chartOf_;
    std::vector<Chart> charts_;
    /// Pairs of charts with their sizes then. Charts only grow, so the same sizes would fail again.
    std::set<std::tuple<int, int, std::size_t, std::size_t>> tried_;
};

} // namespace

std::vector<ChartPoint> unwrap(const std::vector<UnwrapCorner>& corners, const Charting& charting,
                               Diagnostics* diagnostics) {
    constexpr std::size_t kCornersWorthProgress = 6000;
    Diagnostics silent;
    const bool shows = diagnostics != nullptr && corners.size() >= kCornersWorthProgress;
    return Unwrapper(corners, charting, shows ? *diagnostics : silent).unwrap();
}

} // namespace q3kiln
