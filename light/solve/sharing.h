#pragma once

#include "light/solve/reflectors.h"

namespace q3kiln {

/// Does `work` for each batch of tiles, somewhere in the job's team, and shows its progress as `task`. `result` puts
/// what it wrote for one of the tiles' items through the archive.
void shareBatches(const Tiling& tiling, const BakeJob& job, const std::string& task,
                  const std::function<void(int item, Archive&)>& result,
                  const std::function<void(std::size_t batch)>& work);

// Each member of a team builds these for itself. Another kind of processor may round a last bit differently, which does
// no harm, so only what would misplace or change light is compared.

void agreeOnScene(const Layout& layout, const BakeJob& job);
void agreeOnReflectors(const Reflectors& reflectors, const BakeJob& job);

/// The rays that the whole team has cast, on its leader. Call it once, after the last pass.
std::size_t collectRays(const BakeJob& job);

} // namespace q3kiln
