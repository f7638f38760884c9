#pragma once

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
    IndexGroups(std::size_t count, const ForEachPair& forEachPair) : starts_(count + 2) {
        forEachPair([&](int group, int) { ++starts_[group + 2]; });
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        members_.resize(starts_.back());
        forEachPair([&](int group, int member) { members_[starts_[group + 1]++] = member; });
        starts_.pop_back();
    }

    std::size_t size() const { return starts_.size() - 1; }
    std::span<const int> operator[](std::size_t group) const {
        return std::span(members_).subspan(starts_[group], starts_[group + 1] - starts_[group]);
    }

private:
    std::vector<std::size_t> starts_{0};
    std::vector<int> members_;
};

} // namespace q3kiln
