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
/// With `zip64`, its offsets stand in the long fields, as in a file of over 4 GiB.
std::string pk3(const std::vector<Packed>& files, bool zip64 = false);

} // namespace q3kiln::test
