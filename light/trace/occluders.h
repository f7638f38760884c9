#pragma once

#include "light/scene/surfaces.h"
#include "light/scene/textures.h"
#include "light/trace/ray_scene.h"

#include <bit>
#include <vector>

namespace q3kiln {

/// A triangle that stops or filters light.
struct Face {
    Vec3 normal{0};
    int surface = -1; ///< -1 for a wall of the solid hull
    int triangle = 0; ///< within the surface's mesh
    bool twoSided = false;
    bool sky = false;
};

/// What casts shadows on the surfaces of one shadow group. The surfaces must outlive it.
class Occluders {
public:
    Occluders(const std::vector<BakeSurface>& surfaces, const std::vector<Triangle>& hull, int shadowGroup,
              bool patchShadows);

    /// Sky faces are among the opaque ones. A hit's triangle is an index into faces().
    const RayScene& opaque() const { return opaque_.scene; }
    const std::vector<Face>& faces() const { return opaque_.faces; }

    bool hasFilters() const { return !filters_.faces.empty(); }
    /// Sets `passed` to the share of light that masks and glass let along each ray. Returns the lanes that met any.
    LaneMask filter(const RayPacket& whole, LaneMask active, const LightTextures& textures, LaneVectors& passed) const;

private:
    struct Layer {
        std::vector<Face> faces;
        RayScene scene;
    };
    static Layer makeLayer(const std::vector<BakeSurface>& surfaces, const std::vector<int>& chosen,
                           const std::vector<Triangle>& hull);

    const std::vector<BakeSurface>& surfaces_;
    Layer opaque_;
    Layer filters_;
};

/// Whether a surface's `_castShadows` reaches a surface with this `_receiveShadows`.
bool castsOn(int cast, int receive);

/// Calls `body(lane)` for each lane of the mask.
template <class Body>
void forLanes(LaneMask mask, const Body& body) {
    for (; mask != 0; mask &= mask - 1)
        body(std::countr_zero(mask));
}

} // namespace q3kiln
