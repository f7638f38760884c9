#include "bsp/vis/flow.h"

#include "bsp/vis/beam.h"
#include "core/platform/vectorised.h"

// The usual portal flow follows every chain of portals from a source, and open space has exponentially many. Here all
// the beams that reach a portal are merged into the convex hull of what they light, and go on as one. Taken from front
// to back, a portal is then passed about once for each source.

namespace q3kiln {
namespace {

/// A window that still grows after so many beams have left it is opened wholly, which ends any cycle.
constexpr int kMostPasses = 6;
/// A window with this share of its area lit counts as wholly lit, and needs no more clipping.
constexpr float kNearlyAll = 0.99F;
/// The share of their hull that exits must fill to make one source.
constexpr float kLeastFill = 0.7F;
constexpr float kHullMargin = kGraze / 2;

/// What is known of an exit, seen from the current source.
struct Window {
    int source = -1; ///< the rest is stale unless this is the current one
    int whole = -1;  ///< into Sweeps::outlines_: the part ahead of the source; -1 if that is the whole exit
    int lit = -1;    ///< into Sweeps::outlines_, while only a part is lit
    std::uint8_t passes = 0;
    bool open = false;    ///< more of it may yet be lit
    bool waiting = false; ///< it has grown since a beam last left it
    int nextWaiting = -1; ///< into the same cluster
};

} // namespace

class Flow::Sweeps {
public:
    Sweeps(const Exits& exits, const FrontToBack& order)
        : exits_(exits), order_(order), windows_(exits.all.size()), ranks_(exits.clusters()),
          firstWaiting_(exits.clusters(), -1), waitingRanks_(wordsFor(exits.clusters())) {}

    std::int64_t run(int cluster, ConstBitRow possible, std::int64_t mostBeams, BitRow seen) {
        start_ = cluster;
        possible_ = possible;
        seen_ = seen;
        beams_ = 0;
        eye_ = Vec3{0};
        setBit(seen, cluster);
        std::vector<int> remaining;
        for (int index = exits_.first[cluster]; index < exits_.first[cluster + 1]; ++index) {
            eye_ += exits_.all[index].origin / static_cast<float>(exits_.first[cluster + 1] - exits_.first[cluster]);
            if (mayEnter(exits_.all[index].to))
                remaining.push_back(index);
        }
        while (!remaining.empty()) {
            if (beams_ > mostBeams)
                return -1;
            takeSource(remaining);
            sweep();
        }
        return beams_;
    }

private:
    /// Makes one of the `remaining` exits the source, together with those in its plane that nearly fill their hull.
    void takeSource(std::vector<int>& remaining) {
        ++sourceNumber_;
        outlines_.clear();
        source_ = &exits_.all[remaining.front()];
        sourceOutline_ = exits_.outlines[remaining.front()];
        float filled = 0;
        const auto take = [&](int index) {
            const Exit& exit = exits_.all[index];
            if (exit.normal != source_->normal)
                return false;
            Outline outline;
            for (const Vec2& point : exits_.outlines[index]) {
                const Vec3 offset = exit.at(point) - source_->origin;
                outline.add({glm::dot(offset, source_->u), glm::dot(offset, source_->v)});
            }
            if (&exit != source_) {
                Outline hull = sourceOutline_;
                if (growToHull(hull, outline, kHullMargin) == Growth::TooManyCorners ||
                    kLeastFill * areaOf(hull) > filled + areaOf(outline))
                    return false;
                sourceOutline_ = hull;
            }
            filled += areaOf(outline);
            windows_[index] = {.source = sourceNumber_};
            light(index);
            return true;
        };
        while (std::erase_if(remaining, take) > 0) {
        }
    }

    bool mayEnter(int cluster) const { return cluster != start_ && hasBit(possible_, cluster); }

    /// A source is wider than a point, so a few beams run against the order, and wait for the next round.
    void sweep() {
        while (waitingCount_ > 0) {
            for (std::size_t word = 0; word < waitingRanks_.size(); ++word) {
                while (waitingRanks_[word] != 0) {
                    const int rank = static_cast<int>(word * 64) + std::countr_zero(waitingRanks_[word]);
                    clearBit(waitingRanks_, rank);
                    for (int index = std::exchange(firstWaiting_[rank], -1); index >= 0;
                         index = windows_[index].nextWaiting) {
                        windows_[index].waiting = false;
                        --waitingCount_;
                        vectorised<&Sweeps::shineThrough>(*this, index);
                    }
                }
            }
        }
    }

    void light(int index) {
        Window& window = windows_[index];
        if (window.waiting)
            return;
        const int cluster = exits_.all[index].to;
        // The order only saves work: any would give a safe result.
        if (!hasBit(seen_, cluster))
            ranks_[cluster] = order_.rankOf(cluster, eye_);
        window.waiting = true;
        window.nextWaiting = std::exchange(firstWaiting_[ranks_[cluster]], index);
        ++waitingCount_;
        setBit(waitingRanks_, ranks_[cluster]);
        setBit(seen_, cluster);
    }

    const Outline& wholeOf(int index) const {
        return windows_[index].whole < 0 ? exits_.outlines[index] : outlines_[windows_[index].whole];
    }

    /// Whether more of the exit may be lit. The first call for a source cuts the exit to the part ahead of it.
    bool isOpen(int index) {
        Window& window = windows_[index];
        if (window.source == sourceNumber_)
            return window.open;
        window = {.source = sourceNumber_};
        const Exit& exit = exits_.all[index];
        if (!mayEnter(exit.to))
            return false;
        const float least = glm::dot(exit.normal, source_->normal) > kSameFacing ? -kGraze : kGraze;
        if (distanceRange(sourceOutline_, lineOn(*source_, -exit.normal, exit.origin)).second < least)
            return false;
        const Vec3 ahead = lineOn(exit, source_->normal, source_->origin);
        const auto [low, high] = distanceRange(exits_.outlines[index], ahead);
        if (high < least)
            return false;
        if (low < -kGraze && high > kGraze) {
            window.whole = static_cast<int>(outlines_.size());
            clipOutline(exits_.outlines[index], ahead, outlines_.emplace_back());
        }
        window.open = true;
        return true;
    }

    Beam beamThrough(int index) const {
        const Exit& exit = exits_.all[index];
        const Opening window{exit, windows_[index].open ? outlines_[windows_[index].lit] : wholeOf(index)};
        const Vec3 behind = lineOn(*source_, -exit.normal, exit.origin);
        const auto [low, high] = distanceRange(sourceOutline_, behind);
        Outline rest;
        const bool straddles = low < -kGraze && high > kGraze;
        if (straddles)
            clipOutline(sourceOutline_, behind, rest);
        return {{*source_, straddles ? rest : sourceOutline_}, window};
    }

    void shineThrough(int index) {
        const int cluster = exits_.all[index].to;
        const int end = exits_.first[cluster + 1];
        int next = exits_.first[cluster];
        while (next < end && !isOpen(next))
            ++next;
        if (next == end)
            return;
        ++beams_;
        ++windows_[index].passes;
        const Beam beam = beamThrough(index);
        Outline part;
        for (; next < end; ++next) {
            if (!isOpen(next))
                continue;
            const Beam::Cover cover = beam.clip({exits_.all[next], wholeOf(next)}, part);
            if (cover == Beam::Cover::Whole) {
                windows_[next].open = false;
                light(next);
            } else if (cover == Beam::Cover::Part && merge(part, wholeOf(next), windows_[next])) {
                light(next);
            }
        }
    }

    /// Returns whether the lit part of the window has grown.
    bool merge(const Outline& part, const Outline& whole, Window& window) {
        if (window.lit < 0) {
            window.lit = static_cast<int>(outlines_.size());
            outlines_.push_back(part);
            return true;
        }
        Outline& lit = outlines_[window.lit];
        const Growth growth = growToHull(lit, part, kHullMargin);
        if (growth == Growth::None)
            return false;
        window.open = growth == Growth::Some && window.passes < kMostPasses && areaOf(lit) < kNearlyAll * areaOf(whole);
        return true;
    }

    const Exits& exits_;
    const FrontToBack& order_;
    std::vector<Window> windows_;
    std::vector<Outline> outlines_;
    std::vector<int> ranks_;        ///< for each cluster that is seen
    std::vector<int> firstWaiting_; ///< for each rank
    std::vector<std::uint64_t> waitingRanks_;
    int waitingCount_ = 0;
    int sourceNumber_ = 0;
    const Exit* source_ = nullptr;
    Outline sourceOutline_;
    int start_ = 0;
    Vec3 eye_{0};
    ConstBitRow possible_;
    BitRow seen_;
    std::int64_t beams_ = 0;
};

Flow::Flow(const Exits& exits, const FrontToBack& order) : sweeps_(std::make_unique<Sweeps>(exits, order)) {}
Flow::~Flow() = default;

std::int64_t Flow::run(int cluster, ConstBitRow possible, std::int64_t mostBeams, BitRow seen) {
    return sweeps_->run(cluster, possible, mostBeams, seen);
}

} // namespace q3kiln
