#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace q3kiln {

// Other games give a face or an entity what Quake 3 gives a shader. A variant says it in the shader's name, so that a
// BSP keeps it: textures/e1u1/lamp@light=300@slick is that image with those traits.

/// `name` with one more trait of the table in shader_variants.cpp.
std::string withTrait(std::string_view name, std::string_view trait);
/// For the traits light and alpha.
std::string withTrait(std::string_view name, std::string_view trait, float value);

/// The name of a variant's image. Any other name is returned whole.
std::string_view withoutTraits(std::string_view name);

/// What a script would say of a variant. Nothing for any other name.
std::optional<std::string> variantBody(std::string_view name);

} // namespace q3kiln
