#pragma once

#include "bsp/assets/model_file.h"
#include "bsp/compile/parts.h"

#include <map>

namespace q3kiln {

/// Strews the models of q3map_surfaceModel and q3map_foliage over surfaces. Chance depends on the place alone, so a
/// plant stays where it is while the rest of the map changes.
class Scatterer {
public:
    Scatterer(const Map& map, const Assets& assets, Diagnostics& diagnostics)
        : map_(map), assets_(assets), diagnostics_(diagnostics) {}

    /// What grows on `ground`, as soups of any size. Throws Error past the limits on models.
    std::vector<DraftSurface> growthOn(const DraftSurface& ground);

private:
    struct Spot {
        DVec3 position;
        DVec3 normal;
    };

    std::vector<Spot> spotsOn(const Surface& ground, const ShaderScatter& scatter);
    const std::vector<ModelMesh>& meshesOf(const std::string& path, const Shader& of);

    const Map& map_;
    const Assets& assets_;
    Diagnostics& diagnostics_;
    std::map<std::string, std::vector<ModelMesh>> models_;
    std::size_t pieces_ = 0;
    std::size_t triangles_ = 0;
};

} // namespace q3kiln
