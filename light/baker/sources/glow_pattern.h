#pragma once

#include "q3kiln/core/winding.h"
#include "q3kiln/light/bake_scene.h"

#include <vector>

namespace q3kiln {

/// A part of a glowing surface, and the mean of its image there.
struct GlowPart {
    Winding winding;
    Vec3 colour{1};
};

/// The texture coordinates of a triangle, carried on over its plane.
class TextureMapping {
public:
    TextureMapping(const BakeMesh& mesh, int triangle);

    Vec2 at(const Vec3& point) const;
    /// Whether another triangle of the surface is textured by the same mapping.
    bool holdsFor(const BakeMesh& mesh, int triangle) const;

private:
    Vec3 origin_;
    Vec2 st_;
    Vec3 alongS_;
    Vec3 alongT_;
};

/// Cuts a convex polygon, down to parts of `leastSide` units, where the image differs. Black parts are left out.
std::vector<GlowPart> glowParts(const Winding& winding, const TextureMapping& mapping, const FloatImage& image,
                                double leastSide);

} // namespace q3kiln
