#pragma once

#include "bsp/vis/bit_matrix.h"
#include "bsp/vis/exits.h"
#include "bsp/vis/front_to_back.h"

#include <memory>

namespace q3kiln {

/// Finds what one cluster after another sees. No run leaves a trace in the next.
class Flow {
public:
    /// Both must outlive it.
    Flow(const Exits& exits, const FrontToBack& order);
    Flow(const Flow&) = delete;
    Flow& operator=(const Flow&) = delete;
    ~Flow();

    /// Sets in `seen`, which must be clear, the clusters among `possible` that a straight line through the portals
    /// may reach. Returns the beams that it took, or -1 if it gave up after `mostBeams`.
    std::int64_t run(int cluster, ConstBitRow possible, std::int64_t mostBeams, BitRow seen);

private:
    class Sweeps;
    std::unique_ptr<Sweeps> sweeps_;
};

} // namespace q3kiln
