#pragma once

#include "q3kiln/bsp/assets/shader.h"

#include <string_view>

namespace q3kiln {

/// What one name after surfaceparm does to a shader.
struct SurfaceParm {
    static constexpr unsigned kClearsSolid = 1;
    static constexpr unsigned kSeeThrough = 2;
    static constexpr unsigned kVolume = kClearsSolid | kSeeThrough;

    std::string_view name;
    std::uint32_t contents = 0;
    std::uint32_t surfaceFlags = 0;
    unsigned effects = 0;
    bool Shader::* sets = nullptr;
};

} // namespace q3kiln
