#include "bsp/compile/unwrap/unwrap_memory.h"

#include "core/hashing.h"

#include <bit>
#include <utility>

namespace q3kiln {

const std::vector<ChartPoint>& UnwrapMemory::unwrapped(const std::vector<UnwrapCorner>& corners,
                                                       const Charting& charting, Diagnostics* diagnostics) {
    std::uint64_t hash = mixHash(static_cast<int>(charting.method), std::bit_cast<std::uint32_t>(charting.stretch));
    for (const auto& [point, position, normal, shadeAngle, ownUv] : corners) {
        hash = mixHash(hash, point);
        for (const double value : {position.x, position.y, position.z, normal.x, normal.y, normal.z,
                                   static_cast<double>(shadeAngle), ownUv.x, ownUv.y})
            hash = mixHash(hash, std::bit_cast<std::uint64_t>(value));
    }
    auto found = entries_.find(hash);
    if (found == entries_.end())
        found = entries_.emplace(hash, Entry{unwrap(corners, charting, diagnostics)}).first;
    found->second.used = true;
    return found->second.places;
}

void UnwrapMemory::forgetUnused() {
    for (auto entry = entries_.begin(); entry != entries_.end();)
        entry = std::exchange(entry->second.used, false) ? std::next(entry) : entries_.erase(entry);
}

} // namespace q3kiln
