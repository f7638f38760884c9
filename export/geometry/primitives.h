#pragma once

#include "export/light/udim.h"
#include "export/materials/materials.h"

#include <map>
#include <utility>

namespace q3kiln {

/// By model and then group, one primitive for each material.
using Primitives = std::map<std::pair<int, int>, std::vector<ScenePrimitive>>;

Primitives primitivesOf(const std::vector<DrawnSurface>& surfaces, const Materials& materials, const Atlas& atlas,
                        const UdimSet& udim, const ExportOptions& options);

} // namespace q3kiln
