#pragma once

#include "q3kiln/bsp/assets/shader.h"

#include <map>
#include <string_view>

namespace q3kiln {

/// The names that may follow surfaceparm, and what each does to a shader.
class SurfaceParms {
public:
    /// Adds the names in a custinfoparms.txt: a block of contents, then a block of surface flags.
    void addCustom(std::string_view text, const std::string& file, Diagnostics& diagnostics);
    /// Whether the name, in lower case, is known.
    bool apply(const std::string& name, Shader& shader) const;

private:
    struct Bits {
        std::uint32_t contents = 0;
        std::uint32_t surfaceFlags = 0;
    };
    std::map<std::string, Bits> custom_;
};

} // namespace q3kiln
