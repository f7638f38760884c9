#pragma once

#include "q3kiln/core/math.h"

#include <span>
#include <string>
#include <vector>

// Godot's binary resources, in the format of 4.3, for what is too bulky as text. They refer to no other file, since
// Godot takes a relative path in one from the wrong folder.

namespace q3kiln::godot {

/// A value as such a file holds it.
struct Variant {
    std::string bytes;
};
using Properties = std::vector<std::pair<std::string, Variant>>;

Variant boolean(bool value);
Variant integer(std::int64_t value);
Variant real(float value);
Variant box(const Bounds& bounds);
Variant array(const std::vector<Variant>& items);
Variant dictionary(const Properties& entries);
Variant packedBytes(std::string_view bytes);
Variant packedIntegers(std::span<const std::int32_t> values);
Variant packedVectors(std::span<const Vec3> values);
Variant packedColours(std::span<const Vec4> values);

std::string encodeResource(std::string_view type, const Properties& properties);

} // namespace q3kiln::godot
