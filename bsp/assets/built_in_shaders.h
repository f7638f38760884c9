#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace q3kiln {

/// What a texture with no script means by its name alone.
struct BuiltInShader {
    std::string body; ///< in script syntax
    std::string note; ///< tells the user of it
};

/// Knows Quake 3's textures/common, the tool names of other TrenchBroom games, and Quake's sky, *liquid and {fence.
std::optional<BuiltInShader> builtInShader(std::string_view name);

} // namespace q3kiln
