#pragma once

#include "bsp/games/games.h"

#include <map>
#include <string_view>

namespace q3kiln {

/// The names that may follow surfaceparm, and what each does to a shader.
class SurfaceParms {
public:
    explicit SurfaceParms(const AssetOptions& options)
        : family_(*gameOf(options).flags), noOverbounce_(options.noOverbounce) {}

    /// Adds the names in a custinfoparms.txt: a block of contents, then a block of surface flags.
    void addCustom(std::string_view text, const std::string& file, Diagnostics& diagnostics);
    /// Whether the name, in lower case, is known.
    bool apply(const std::string& name, Shader& shader) const;
    /// For q3map_material. Throws Error, worded to follow that keyword.
    void setMaterial(const std::string& name, Shader& shader) const;
    /// Adds what a shader has because no surfaceparm said otherwise.
    void addDefaults(Shader& shader) const;

private:
    struct Bits {
        std::uint32_t contents = 0;
        std::uint32_t surfaceFlags = 0;
    };
    const FlagFamily& family_;
    bool noOverbounce_;
    std::map<std::string, Bits> custom_;
};

} // namespace q3kiln
