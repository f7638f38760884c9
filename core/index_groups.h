#pragma once

#include "core/parallel.h"

#include <numeric>
#include <span>
#include <vector>

namespace q3kiln {

/// Lists of numbers, stored end to end.
class IndexGroups {
public:
    IndexGroups() = default;

    /// `forEachPair(add)` must call `add(group, member)` for the same pairs each time that it is called.
    template <class ForEachPair>
    IndexGroups(std::size_t count, const ForEachPair& forEachPair) {
        fill(count, forEachPair);
    }

    /// The same from `forEachPairIn(part, add)`, on all threads. No two parts may add to one group.
    template <class ForEachPairIn>
    IndexGroups(std::size_t count, std::size_t parts, const ForEachPairIn& forEachPairIn) {
        fill(count, [&](const auto& add) { parallelFor(parts, [&](std::size_t part) { forEachPairIn(part, add); }); });
    }

    std::size_t size() const { return starts_.size() - 1; }
    std::span<const int> operator[](std::size_t group) const {
        return std::span(members_).subspan(starts_[group], starts_[group + 1] - starts_[group]);
    }

private:
    template <class ForEachPair>
    void fill(std::size_t count, const ForEachPair& forEachPair) {
        starts_.resize(count + 2);
        forEachPair([&](int group, int) { ++starts_[group + 2]; });
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        members_.resize(starts_.back());
        forEachPair([&](int group, int member) { members_[starts_[group + 1]++] = member; });
        starts_.pop_back();
    }

    std::vector<std::size_t> starts_{0};
    std::vector<int> members_;
};

} // namespace q3kiln
