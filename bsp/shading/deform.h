#pragma once

#include "bsp/level/camera.h"
#include "bsp/level/mesh.h"
#include "bsp/shading/motion.h"

#include <span>

namespace q3kiln::shading {

/// What a vertex needs to know of its quad in order to turn with it.
struct SpriteCorner {
    Vec3 toPivot{0}; ///< to the quad's middle or, for an axial sprite, to that of its own short edge
    int number = 0;  ///< counter-clockwise, from the corner that goes to the bottom left
};

bool hasSprites(std::span<const Deform> deforms);

/// One for each vertex, or none if the deforms make no sprites. As in the engine, each four vertices are a quad; the
/// vertices get its normal.
std::vector<SpriteCorner> spriteCorners(Mesh& mesh, std::span<const Deform> deforms);

/// Moves the vertices as deformVertexes does. Sprites face the camera even in a still picture.
void deform(Mesh& mesh, std::span<const Deform> deforms, const CameraAxes& camera, Moment time);

} // namespace q3kiln::shading
