#pragma once

#include "bsp/compile/unwrap/unwrap.h"

#include <unordered_map>

namespace q3kiln {

/// Keeps what was unwrapped for the next compile of the same map.
class UnwrapMemory {
public:
    /// As unwrap().
    const std::vector<ChartPoint>& unwrapped(const std::vector<UnwrapCorner>& corners, const Charting& charting,
                                             Diagnostics* diagnostics);
    /// Drops what has not been asked for since the last call.
    void forgetUnused();

private:
    struct Entry {
        std::vector<ChartPoint> places;
        bool used = true;
    };
    std::unordered_map<std::uint64_t, Entry> entries_; ///< by a hash of all that went in
};

} // namespace q3kiln
