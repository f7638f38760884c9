#pragma once

#include "bsp/level/mesh.h"
#include "light/trace/ray_scene.h"
#include "q3kiln/bsp/assets/assets.h"
#include "q3kiln/light/light_options.h"

#include <vector>

namespace q3kiln {

/// What decides the light at a point besides its place and its normal. Surfaces share luxels only if this is equal.
struct Reception {
    int model = 0;
    float sampleSize = 16;
    float sampleOffset = 1;
    int shadowGroup = 1;
    Vec3 ambient{0};
    bool twoSided = false;
    bool dirty = true;
    float bounceScale = 1; ///< 0 for a surface that reflects nothing
    float diffuseBoost = 1;
    float brightness = 1;
    float filterRadius = 0;
    const FloodLight* floodLight = nullptr; ///< its shader's own
    bool operator==(const Reception&) const = default;
};

/// A surface of the level, as the baker needs it.
struct BakeSurface {
    const Shader* shader = nullptr;
    Mesh mesh; ///< in the world, with the normals to shade by
    Vec3 offset{0};
    PatchCuts cuts; ///< of a patch: where `mesh` has its columns and rows
    Reception reception;
    int castShadows = 1;
    bool drawn = true;
    bool sky = false;
    bool translucent = false;
    bool filters = false; ///< its texture masks or colours the light that passes
    bool patch = false;
    bool lightmapped = false;
    bool unwrapped = false; ///< its charts are those of its vertices
    bool borrows = false;   ///< it has no luxels, and shows those behind it

    int triangleCount() const { return static_cast<int>(mesh.indices.size() / 3); }
    const Vertex& corner(int triangle, int which) const { return mesh.vertices[mesh.indices[3 * triangle + which]]; }
    Triangle triangle(int index) const {
        return {corner(index, 0).position, corner(index, 1).position, corner(index, 2).position};
    }
};

/// One for each of the level's surfaces. `worldAmbient` goes to those that have none of their own.
std::vector<BakeSurface> bakeSurfaces(const Level& level, const Assets& assets, const Vec3& worldAmbient,
                                      const LightOptions& options);

/// Twice the area, along the normal.
inline Vec3 areaVector(const Triangle& triangle) {
    return glm::cross(triangle[1] - triangle[0], triangle[2] - triangle[0]);
}

inline Vec3 triangleNormal(const Triangle& triangle) {
    return unitOr(areaVector(triangle), Vec3{0, 0, 1});
}

} // namespace q3kiln
