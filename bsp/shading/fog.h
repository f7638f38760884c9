#pragma once

#include "q3kiln/bsp/assets/assets.h"
#include "q3kiln/bsp/level.h"

namespace q3kiln::shading {

/// The fog that the surfaces of one fog brush lie in.
struct FogVolume {
    std::string shader;
    Vec3 colour{0};
    float depth = 0; ///< at which it is opaque; 0 if no script says, and then it is clear
    /// Its open side, facing out. With none, the eye is always inside.
    std::optional<Plane> surface;
};

/// One for each of Level::fogs.
std::vector<FogVolume> fogVolumes(const Level& level, const Assets& assets);

/// What the engine works out at a vertex: its distance along the view over the fog's depth, and the share of the way
/// to it that lies in the fog.
Vec2 fogCoordinates(const FogVolume& fog, const Vec3& point, const Vec3& eye, const Vec3& forward);

/// From those coordinates between the vertices, how much the fog hides: from 0 to 1.
float fogAmount(const Vec2& coordinates);

} // namespace q3kiln::shading
