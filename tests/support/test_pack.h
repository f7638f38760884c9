#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace q3kiln::test {

struct Packed {
    std::string name;
    std::string bytes;
    bool deflated = true;
    std::size_t claimedSize = 0; ///< 0: the true one
    bool isLink = false;
};

/// A zip file. A deflated entry is one block of literal bytes, so under 64 KiB.
std::string pk3(const std::vector<Packed>& files);

} // namespace q3kiln::test
