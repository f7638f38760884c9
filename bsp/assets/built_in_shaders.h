#pragma once

#include "q3kiln/bsp/dialect.h"

#include <optional>
#include <string>
#include <string_view>

namespace q3kiln {

/// What a texture with no script means by its name alone.
struct BuiltInShader {
    std::string body; ///< in script syntax
    std::string note; ///< tells the user of it; empty where that is what the dialect leads them to expect
};

/// Knows Quake 3's textures/common, the tool names of other TrenchBroom games, and Quake's sky, *liquid and {fence.
/// Any other dialect adds its own names, and the variants of shader_variants.h.
std::optional<BuiltInShader> builtInShader(std::string_view name, Dialect dialect = Dialect::Quake3);

} // namespace q3kiln
