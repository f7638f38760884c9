#pragma once

#include "q3kiln/bsp/level.h"

#include <glm/mat3x3.hpp>

namespace q3kiln {

/// Takes a point p to axes * p + origin.
struct Pose {
    glm::dmat3 axes{1};
    DVec3 origin{0};

    Pose inverse() const;
    /// If that mirrors the surface, its triangles are turned round, so that their fronts stay their fronts.
    void apply(Surface& surface) const;
};

/// Where a misc_model stands: scaled, then rolled, pitched and turned, then moved to its origin.
Pose modelPose(const Entity& keys);

/// From the room of a _skybox to the scenery around the level.
Pose sceneryPose(const Entity& keys);

/// The scenery of a _skybox is stored enlarged, where it is seen, but must be lit in the room where it was built.
/// Its surfaces have the place of that entity. These move them into the room, and back.
void shrinkScenery(Level& level);
void enlargeScenery(Level& level);

/// Reverses the order of its corners, and leaves its normals.
void reverseWinding(Surface& surface);

} // namespace q3kiln
