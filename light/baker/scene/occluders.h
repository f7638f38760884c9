#pragma once

#include "light/baker/rays/ray_scene.h"
#include "q3kiln/light/bake_scene.h"

namespace q3kiln {

/// A triangle that stops or filters light.
struct Face {
    Vec3 normal{0};
    int mesh = -1; ///< -1 for one of the interior's walls
    int triangle = 0;
    bool twoSided = false;
    bool sky = false;
};

/// Which light the meshes are to stop.
enum class Stops { DirectLight, IndirectLight };

/// What casts shadows on the meshes of one shadow group. The meshes and the materials must outlive it.
class Occluders {
public:
    Occluders(std::span<const BakeMesh> meshes, std::span<const BakeMaterial> materials,
              std::span<const Triangle> walls, int shadowGroup, Stops stops);

    /// Sky faces are among the opaque ones. A hit's triangle is an index into faces().
    const RayScene& opaque() const { return opaque_.scene; }
    const std::vector<Face>& faces() const { return opaque_.faces; }

    /// For each lane, the material of the sky that it hit, or else one of these.
    static constexpr int kMissed = -2;
    static constexpr int kNoSky = -3;
    Lanes<int> skiesHit(const HitPacket& hits) const {
        Lanes<int> skies;
        for (int lane = 0; lane < kLanes; ++lane)
            skies[lane] = skyHit(hits.triangle[lane]);
        return skies;
    }
    int skyHit(int face) const { return skies_[face + 1]; }

    bool hasFilters() const { return !filters_.faces.empty(); }
    /// Sets `passed` to the share of light that masks and glass let along each ray. Returns the lanes that met any.
    LaneMask filter(const RayPacket& whole, LaneMask active, LaneVectors& passed) const;

private:
    struct FaceSet {
        FaceSet(std::vector<Face> all, std::span<const BakeMesh> meshes, std::span<const Triangle> walls);

        std::vector<Face> faces;
        RayScene scene;
    };

    std::span<const BakeMesh> meshes_;
    std::span<const BakeMaterial> materials_;
    FaceSet opaque_;
    FaceSet filters_;
    std::vector<int> skies_{kMissed}; ///< then one for each opaque face
};

/// Whether a mesh's BakeMesh::castShadows reaches a mesh with this MeshSettings::shadowGroup.
bool castsOn(int cast, int receive);

} // namespace q3kiln
