#pragma once

#include "export/light/udim.h"
#include "export/materials/materials.h"

#include <map>
#include <utility>

namespace q3kiln {

/// By model and then group, one primitive for each material, and another for its scenery.
using Primitives = std::map<std::pair<int, int>, std::vector<ScenePrimitive>>;

/// `level` still has its styles, and `scene` has its options and its list of them.
Primitives primitivesOf(std::vector<DrawnSurface> surfaces, const Materials& materials, const Atlas& atlas,
                        const UdimSet& udim, const Level& level, const Scene& scene);

} // namespace q3kiln
