#pragma once

#include "bsp/compile/solid.h"

namespace q3kiln {

/// A brush before its planes and shaders have numbers.
struct DraftBrush {
    struct Look {
        const Shader* shader = nullptr;
        std::uint32_t surfaceFlags = 0;
        std::uint32_t contents = 0;
    };
    Look look;
    MapPlace place;
    std::vector<std::pair<DPlane, Look>> sides;
};

/// What the engine collides with: six axial sides, the other faces, then edge bevels. A bevel takes those of
/// `bevelFlags` that the faces beside it have.
DraftBrush collisionBrush(const Solid& solid, std::uint32_t bevelFlags);

/// Relative to `origin`.
Brush numberedBrush(const DraftBrush& draft, const DVec3& origin, PlaneTable& planes, ShaderTable& shaders);

} // namespace q3kiln
