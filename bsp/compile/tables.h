#pragma once

#include "q3kiln/bsp/assets/shader.h"
#include "q3kiln/bsp/level.h"

#include <map>
#include <tuple>

namespace q3kiln {

/// Of a plane and its opposite, the one whose normal's largest component is positive.
DPlane positivePlane(const DPlane& plane);

/// Numbers planes as a BSP stores them: once each, the positive one at an even index and its opposite next.
class PlaneTable {
public:
    int indexOf(const DPlane& plane);
    std::vector<Plane> planes() && { return std::move(planes_); }

private:
    /// The entry of `slots_` that has a positive plane, or is free for it.
    int& slotOf(const Plane& plane);

    std::vector<Plane> planes_;
    /// An open hash table, at most half full, of indices into `planes_`. Solid models make millions.
    std::vector<int> slots_ = std::vector<int>(256, -1);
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
