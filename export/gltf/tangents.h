#pragma once

#include "export/scene/scene.h"

namespace q3kiln {

/// glTF's TANGENT for each vertex: the unit direction in which U grows, at right angles to the normal, and the sign
/// that makes cross(normal, tangent) point up the image.
std::vector<Vec4> tangentsOf(const ScenePrimitive& primitive);

} // namespace q3kiln
