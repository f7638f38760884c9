#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

namespace q3kiln {

/// Sets of the numbers below a count. A set is named by its smallest member.
class DisjointSets {
public:
    explicit DisjointSets(std::size_t count) : parents_(count) { std::iota(parents_.begin(), parents_.end(), 0); }

    int find(int member) {
        while (parents_[member] != member) {
            parents_[member] = parents_[parents_[member]];
            member = parents_[member];
        }
        return member;
    }
    void join(int a, int b) {
        const int first = find(a);
        const int second = find(b);
        parents_[std::max(first, second)] = std::min(first, second);
    }

private:
    std::vector<int> parents_;
};

} // namespace q3kiln
