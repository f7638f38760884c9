#pragma once

#include "q3kiln/core/math.h"

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

// Godot's scenes and resources as text. A value is a string in Godot's own syntax.

namespace q3kiln::godot {

using TextProperties = std::vector<std::pair<std::string, std::string>>;

/// Sixteen hexadecimal digits. It ignores carriage returns, since Git may change the ends of lines.
std::string checksumOf(std::string_view text);

std::string quoted(std::string_view text);
/// As a float, even if it is whole.
std::string number(double value);
/// Such as Vector3(1, 2, 3) or [1, 2], from what comes before the items and after them.
std::string listed(std::string_view open, const std::vector<std::string>& items, std::string_view close);
std::string numbers(std::string_view type, std::span<const float> values);
std::string vectors(std::span<const Vec3> points);
std::string colour(const Vec4& encoded);
std::string transform(const Vec3& translation, const Vec4& rotation);
/// The keys are quoted here.
std::string table(const TextProperties& entries);

/// Another file that a resource or a scene uses.
struct OtherResource {
    std::string type;
    std::string path; ///< from the folder of the file that uses it, or starting with res://
    bool operator==(const OtherResource&) const = default;
};

/// Collects the sections of one file.
class TextResource {
public:
    /// Each gives the value that refers to the resource.
    std::string other(const OtherResource& resource);
    /// An open editor reloads it in place by its id, which is made of its type and `key`. So the key must be the same
    /// in every bake, and no other's.
    std::string inner(std::string_view type, std::string_view key, const TextProperties& properties);

    /// `heading` is what follows "node" in the brackets.
    void addNode(const std::string& heading, const TextProperties& properties);

    std::string scene() const;
    std::string resource(std::string_view type, const TextProperties& properties) const;

private:
    std::string resources() const;

    std::vector<OtherResource> others_;
    std::string inner_;
    std::string nodes_;
};

/// A heading in brackets, and the properties under it.
struct Section {
    std::string kind; ///< the heading's first word
    TextProperties fields;
    TextProperties properties;

    /// The string in one of its fields; empty if there is none.
    std::string field(std::string_view name) const;
};

/// Stops at the first thing that it cannot read.
std::vector<Section> readSections(std::string_view text);

/// The paths of the other files that a file uses, by their ids.
std::map<std::string, std::string> otherPathsOf(const std::vector<Section>& sections);

/// Empty if there is none.
std::string valueOf(const TextProperties& properties, std::string_view name);

/// The strings in a value, without their quotes.
std::vector<std::string> stringsIn(std::string_view value);
/// Empty if there is none.
std::string firstString(std::string_view value);

/// Of a Transform3D.
std::optional<Vec3> translationOf(std::string value);

} // namespace q3kiln::godot
