#include "light/baker/rays/traversal.h"

#include "core/platform/vectorised.h"

#include <algorithm>
#include <cmath>

// A packet goes through the tree as one beam, in rounds: some nodes are opened, the quads that the beam meets in them
// are tested, and the nodes that it meets wait for a later round. Each step is a loop with no branch in it, since a
// wrongly guessed branch costs more than a needless test.

namespace q3kiln {
namespace {

constexpr float kHuge = 1e30F;
/// The length of a ray that has no end, in units of its direction.
constexpr float kFarthest = 1e9F;
constexpr int kNodesInRound = 16;

/// A box that moves and changes its size evenly along the rays, and holds the active ones all the way to `far`.
class Beam {
public:
    Beam(const RayPacket& rays, LaneMask active, float far) {
        addAxis(0, rays.origin.x, rays.direction.x, active, far);
        addAxis(1, rays.origin.y, rays.direction.y, active, far);
        addAxis(2, rays.origin.z, rays.direction.z, active, far);
    }

    /// The children that it meets before `far`.
    LaneMask meets(const QuadTree::Node& node, float far) const {
        return lanesWhere([&](int lane) {
            float enters = 0;
            float leaves = far;
            const auto limit = [&](const Side& side, float place) {
                const float t = (place - side.start) * side.perUnit;
                enters = greater(enters, lesser(t, side.role));
                leaves = lesser(leaves, greater(t, side.role));
            };
            limit(sides_[0], node.high[0][lane]);
            limit(sides_[1], node.low[0][lane]);
            limit(sides_[2], node.high[1][lane]);
            limit(sides_[3], node.low[1][lane]);
            limit(sides_[4], node.high[2][lane]);
            limit(sides_[5], node.low[2][lane]);
            return enters <= leaves;
        });
    }

private:
    struct Side {
        float start;
        float perUnit;
        float role; ///< kHuge if it moves outward, and so says when a box is entered; else -kHuge
    };

    void addAxis(int axis, const Lanes<float>& origins, const Lanes<float>& directions, LaneMask active, float far) {
        for (const int side : {0, 1}) {
            const float sign = side == 0 ? -1 : 1;
            const auto outermostAt = [&](float t) {
                return highestOf([&](int lane) {
                    return hasLane(active, lane) ? sign * (origins[lane] + directions[lane] * t) : -kHuge;
                });
            };
            const float start = outermostAt(0);
            const float growth = outermostAt(far) - start;
            const float nonzero = std::abs(growth) > 1e-9F ? growth : 1e-9F;
            sides_[2 * axis + side] = {sign * start, sign * far / nonzero, std::copysign(kHuge, nonzero)};
        }
    }

    std::array<Side, 6> sides_;
};

/// Appends `valueOf` each lane of the mask. It may write a few more entries than it counts.
template <class ValueOf>
void append(LaneMask mask, const ValueOf& valueOf, int* list, int& size) {
    int* next = list + size;
    size += std::popcount(mask);
    const auto take = [&] {
        *next++ = valueOf(std::countr_zero(mask) % kLanes);
        mask &= mask - 1;
    };
    do { // NOLINT(bugprone-infinite-loop): take() changes the mask
        take(), take(), take(), take();
    } while (mask != 0);
}

class Traversal {
public:
    Traversal(const QuadTree& tree, const RayPacket& rays, LaneMask active)
        : tree_(tree), rays_(rays), active_(active),
          origins_{&rays.origin.y, &rays.origin.z, &rays.origin.x, &rays.origin.y},
          directions_{&rays.direction.y, &rays.direction.z, &rays.direction.x, &rays.direction.y} {
        const auto inverse = [](float step) { return 1 / (std::abs(step) > 1e-20F ? step : 1e-20F); };
        for (int lane = 0; lane < kLanes; ++lane) {
            ends_[lane] = hasLane(active, lane) ? lesser(rays.end[lane], kFarthest) : -kHuge;
            found_[lane] = -1;
            perUnit_.x[lane] = inverse(rays.direction.x[lane]);
            perUnit_.y[lane] = inverse(rays.direction.y[lane]);
            perUnit_.z[lane] = inverse(rays.direction.z[lane]);
        }
    }

    /// With `kAnyHit`, a ray stops at the first quad that is found, however far that is.
    template <bool kAnyHit>
    void run() {
        float far = highest(ends_);
        const Beam beam(rays_, active_, far);
        // Each is kLanes times a node, plus the lane of its child.
        std::array<int, kNodesInRound * kLanes * QuadTree::kMostLevels> waiting;
        std::array<int, (kNodesInRound + 1) * kLanes> quads;
        std::array<int, kNodesInRound> opened;
        opened[0] = 0;
        for (int openedCount = 1, waitingCount = 0; far > 0;) {
            int quadCount = 0;
            for (int index = 0; index < openedCount; ++index) {
                const QuadTree::Node& node = tree_.nodes[opened[index]];
                const LaneMask met = beam.meets(node, far);
                append(met & node.quads, [&](int lane) { return node.children[lane]; }, quads.data(), quadCount);
                append(
                    met & node.nodes, [first = kLanes * opened[index]](int lane) { return first + lane; },
                    waiting.data(), waitingCount);
            }
            if (quadCount > 0) {
                test<kAnyHit>({quads.data(), quads.data() + quadCount});
                far = highest(ends_);
            }
            if (waitingCount == 0)
                return;
            openedCount = 0;
            for (int left = std::min(waitingCount, kNodesInRound); left > 0; --left) {
                const int child = waiting[--waitingCount];
                opened[openedCount] = childAt(child);
                openedCount += anyRayMeets(child) ? 1 : 0;
            }
        }
    }

    LaneMask stopped() const {
        return lanesWhere([&](int lane) { return ends_[lane] == -kHuge; }) & active_;
    }

    /// A packet seldom ends on more than a few quads, so it takes them one by one, each for all lanes.
    void describeHits(HitPacket& result) const {
        HitPacket hits = result;
        for (LaneMask left = lanesWhere([&](int lane) { return found_[lane] >= 0; }); left != 0;) {
            const int quad = found_[std::countr_zero(left)];
            const QuadParts parts = tree_.parts[quad >> 2];
            const auto flatAt = flattened(quad & 3);
            for (int lane = 0; lane < kLanes; ++lane) {
                const Vec2 point = flatAt(lane, ends_[lane]) - parts.origin;
                const Vec2 first{along(parts.u[0], point), along(parts.v[0], point)};
                const Vec2 second{along(parts.u[1], point), along(parts.v[1], point)};
                const auto depth = [](const Vec2& uv) { return lesser(lesser(uv.x, uv.y), 1 - uv.x - uv.y); };
                const bool inSecond = depth(second) > depth(first);
                const bool mine = found_[lane] == quad;
                const auto weight = [](float value) { return lesser(greater(value, 0), 1); };
                hits.triangle[lane] = mine ? parts.firstTriangle + (inSecond ? 1 : 0) : hits.triangle[lane];
                hits.t[lane] = mine ? ends_[lane] : hits.t[lane];
                hits.u[lane] = mine ? weight(inSecond ? second.x : first.x) : hits.u[lane];
                hits.v[lane] = mine ? weight(inSecond ? second.y : first.y) : hits.v[lane];
            }
            left &= ~lanesWhere([&](int lane) { return found_[lane] == quad; });
        }
        result = hits;
    }

private:
    static float along(const Vec3& line, const Vec2& point) { return line.x * point.x + line.y * point.y + line.z; }

    int childAt(unsigned child) const { return tree_.nodes[child / kLanes].children[child % kLanes]; }

    /// Gives a lane's point at some t, as it is seen along the axis.
    struct Flattened {
        const Lanes<float>& originA;
        const Lanes<float>& originB;
        const Lanes<float>& directionA;
        const Lanes<float>& directionB;

        Vec2 operator()(int lane, float t) const {
            return {originA[lane] + directionA[lane] * t, originB[lane] + directionB[lane] * t};
        }
    };
    Flattened flattened(int axis) const {
        return {*origins_[axis], *origins_[axis + 1], *directions_[axis], *directions_[axis + 1]};
    }

    /// The beam of rays that have little in common meets nearly everything.
    bool anyRayMeets(unsigned child) const {
        const QuadTree::Node& node = tree_.nodes[child / kLanes];
        const unsigned which = child % kLanes;
        const Vec3 low{node.low[0][which], node.low[1][which], node.low[2][which]};
        const Vec3 high{node.high[0][which], node.high[1][which], node.high[2][which]};
        return lanesWhere([&](int lane) {
                   const Vec3 a = (low - rays_.origin[lane]) * perUnit_[lane];
                   const Vec3 b = (high - rays_.origin[lane]) * perUnit_[lane];
                   return greater(greater(lesser(a.x, b.x), lesser(a.y, b.y)), greater(lesser(a.z, b.z), 0)) <=
                          lesser(lesser(greater(a.x, b.x), greater(a.y, b.y)), lesser(greater(a.z, b.z), ends_[lane]));
               }) != 0;
    }

    template <bool kAnyHit>
    void test(std::span<const int> children) {
        Lanes<float> ends = ends_;
        Lanes<int> found = found_;
        for (const int number : children) {
            const auto& [plane, edges] = tree_.shapes[number >> 2];
            const auto flatAt = flattened(number & 3);
            for (int lane = 0; lane < kLanes; ++lane) {
                const float t = (plane.dist - glm::dot(plane.normal, rays_.origin[lane])) /
                                glm::dot(plane.normal, rays_.direction[lane]);
                const Vec2 point = flatAt(lane, t);
                const float inside = lesser(lesser(along(edges[0], point), along(edges[1], point)),
                                            lesser(along(edges[2], point), along(edges[3], point)));
                // Written so that no comparison has to wait for that of the quad before.
                const float hit = (inside >= 0) & (t >= rays_.start[lane]) ? t : kHuge;
                if constexpr (!kAnyHit)
                    found[lane] = hit <= ends[lane] ? number : found[lane];
                ends[lane] = lesser(ends[lane], kAnyHit && hit <= ends_[lane] ? -kHuge : hit);
            }
        }
        ends_ = ends;
        found_ = found;
    }

    LaneVectors perUnit_;
    Lanes<float> ends_;
    Lanes<int> found_; ///< as in QuadTree::Node::children
    const QuadTree& tree_;
    const RayPacket& rays_;
    LaneMask active_;
    /// From an axis, the next two.
    std::array<const Lanes<float>*, 4> origins_;
    std::array<const Lanes<float>*, 4> directions_;
};

void traceNearest(const QuadTree& tree, const RayPacket& rays, LaneMask active, HitPacket& hits) {
    Traversal traversal(tree, rays, active);
    traversal.run<false>();
    traversal.describeHits(hits);
}

LaneMask traceBlocked(const QuadTree& tree, const RayPacket& rays, LaneMask active) {
    Traversal traversal(tree, rays, active);
    traversal.run<true>();
    return traversal.stopped();
}

} // namespace

void findNearest(const QuadTree& tree, const RayPacket& rays, LaneMask active, HitPacket& hits) {
    if (active != 0 && !tree.nodes.empty())
        vectorised<traceNearest>(tree, rays, active, hits);
}

LaneMask findBlocked(const QuadTree& tree, const RayPacket& rays, LaneMask active) {
    return active != 0 && !tree.nodes.empty() ? vectorised<traceBlocked>(tree, rays, active) : 0;
}

} // namespace q3kiln
