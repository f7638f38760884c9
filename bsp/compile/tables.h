#pragma once

#include "q3kiln/bsp/assets/shader.h"
#include "q3kiln/bsp/level.h"

#include <map>
#include <tuple>
#include <unordered_map>

namespace q3kiln {

/// Of a plane and its opposite, the one whose normal's largest component is positive.
DPlane positivePlane(const DPlane& plane);

/// Numbers planes as a BSP stores them: once each, the positive one at an even index and its opposite next.
class PlaneTable {
public:
    int indexOf(const DPlane& plane);
    const std::vector<Plane>& planes() const { return planes_; }

private:
    struct Hash {
        std::size_t operator()(const Plane& plane) const;
    };
    std::vector<Plane> planes_;
    std::unordered_map<Plane, int, Hash> indices_;
};

/// Numbers each combination of a shader and flags once.
class ShaderTable {
public:
    int indexOf(const Shader& shader) { return indexOf(shader, shader.surfaceFlags, shader.contents); }
    int indexOf(const Shader& shader, std::uint32_t surfaceFlags, std::uint32_t contentFlags);
    const std::vector<LevelShader>& shaders() const { return shaders_; }

private:
    std::vector<LevelShader> shaders_;
    std::map<std::tuple<const Shader*, std::uint32_t, std::uint32_t>, int> indices_;
};

} // namespace q3kiln
