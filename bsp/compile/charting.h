#pragma once

#include "bsp/assets/model_file.h"
#include "bsp/compile/facets.h"

#include <glm/mat3x3.hpp>

#include <map>
#include <tuple>

namespace q3kiln {

/// `around`, with what an entity's _lightmapUVs and _lightmapStretch change. A value that cannot be used changes
/// nothing.
Charting chartingOf(const Entity& keys, Charting around);

/// Warns of such a value.
void checkChartingKeys(const MapEntity& entity, const Map& map, Diagnostics& diagnostics);

/// Whether the entity's own key asks for more than a projection, which makes a model lightmapped.
bool asksForCharts(const Entity& keys);

/// Where a compile's unwrapping is remembered and shows its progress. Either may be null.
struct Unwrapping {
    UnwrapMemory* memory = nullptr;
    Diagnostics* diagnostics = nullptr;
};

/// Unwraps the facets that ask for it and have no charts yet. Each becomes one facet for each of its triangles.
void unwrapFacets(Facets& facets, const Unwrapping& unwrapping);

/// Each with its smoothing angle.
using SmoothedMeshes = std::vector<std::pair<const ModelMesh*, float>>;

/// Unwraps each model once, in its own space, so that its instances have the same charts.
class ModelUnwrapper {
public:
    /// One mesh of an instance, not yet moved to its place.
    struct Part {
        const ModelMesh* source;
        std::size_t draft;
    };

    /// Gives the surfaces of one instance their charts, or marks them as one borrower. `axes` will place them.
    void chart(const std::vector<Part>& parts, const glm::dmat3& axes, std::vector<DraftSurface>& drafts,
               const Unwrapping& unwrapping);

private:
    struct Unwrapped {
        int layout = 0;
        std::vector<Mesh> meshes;
    };
    /// With the stretch and the proportions.
    using Key = std::tuple<Charting::Method, float, std::array<double, 3>, SmoothedMeshes>;

    std::map<Key, Unwrapped> models_;
    int instances_ = 0;
};

} // namespace q3kiln
