#pragma once

#include "light/baker/scene/occluders.h"
#include "light/baker/scene/solids.h"

#include <map>

namespace q3kiln {

/// A scene that is ready for rays. It does not depend on the lights.
class TracedScene {
public:
    explicit TracedScene(BakeScene scene);

    const std::vector<BakeMesh>& meshes() const { return meshes_; }
    const BakeMaterial& materialOf(const BakeMesh& mesh) const { return materials_[mesh.material]; }
    const Solids& solids() const { return solids_; }
    const std::vector<std::vector<Plane>>& importance() const { return importance_; }

    /// What shadows a group. It must be that of some mesh, or that of the volume.
    const Occluders& occluders(int shadowGroup) const {
        return shadowGroup == kWorldShadows ? world_ : others_.at(shadowGroup);
    }
    /// What closes a point in and reflects light to it: the world's occluders, with those that cast no direct shadow.
    const Occluders& surroundings() const { return surroundings_ ? *surroundings_ : world_; }

    int volumeShadowGroup() const { return volumeShadowGroup_; }
    bool voidIsSky() const { return solids_.interior().voidIsSky; }

private:
    Occluders occludersOf(int shadowGroup, Stops stops) const;

    std::vector<BakeMaterial> materials_;
    std::vector<BakeMesh> meshes_;
    Solids solids_;
    std::vector<std::vector<Plane>> importance_;
    int volumeShadowGroup_;
    Occluders world_;
    std::optional<Occluders> surroundings_; ///< unless they are the same
    std::map<int, Occluders> others_;
};

/// That of the volume, and each that a mesh has.
std::vector<int> shadowGroupsOf(const BakeScene& scene);

} // namespace q3kiln
