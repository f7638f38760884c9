#include "export/godot/text_resource.h"

#include "core/hashing.h"
#include "core/text.h"
#include "export/scene/names.h"
#include "export/shaders/glsl.h"

#include <fmt/format.h>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <algorithm>

namespace q3kiln::godot {
namespace {

std::string linesOf(const TextProperties& properties) {
    std::string lines;
    for (const auto& [name, value] : properties)
        lines += fmt::format("{} = {}\n", name, value);
    return lines;
}

/// Where the string that opens at `quote` closes, or the end of the text.
std::size_t endOfString(std::string_view text, std::size_t quote) {
    std::size_t at = quote + 1;
    while (at < text.size() && text[at] != '"')
        at += text[at] == '\\' ? 2 : 1;
    return std::min(at, text.size());
}

/// Takes what comes before the first of `ends` that is in no string or bracket. Nothing if there is no such end.
std::optional<std::string> takeUntil(std::string_view& text, std::string_view ends) {
    int depth = 0;
    for (std::size_t at = 0; at < text.size() && depth >= 0; ++at) {
        if (depth == 0 && ends.find(text[at]) != ends.npos) {
            std::string taken(text.substr(0, at));
            text.remove_prefix(at);
            return taken;
        }
        if (text[at] == '"')
            at = endOfString(text, at);
        else if (text[at] == '(' || text[at] == '[' || text[at] == '{')
            ++depth;
        else if (text[at] == ')' || text[at] == ']' || text[at] == '}')
            --depth;
    }
    return std::nullopt;
}

void skip(std::string_view& text, std::string_view characters) {
    text.remove_prefix(std::min(text.find_first_not_of(characters), text.size()));
}

/// A name, an equals sign, and a value that stops at one of `ends`.
bool takePair(std::string_view& text, std::string_view ends, TextProperties& pairs) {
    const std::optional<std::string> name = takeUntil(text, " =\n");
    skip(text, " =");
    const std::optional<std::string> value = name && !name->empty() ? takeUntil(text, ends) : std::nullopt;
    if (value)
        pairs.emplace_back(*name, *value);
    return value.has_value();
}

} // namespace

std::string checksumOf(std::string_view text) {
    std::uint64_t hash = 0;
    for (const char c : text)
        hash = c == '\r' ? hash : mixHash(hash, static_cast<unsigned char>(c));
    return fmt::format("{:016x}", hash);
}

std::string quoted(std::string_view text) {
    std::string result = "\"";
    for (const char c : validUtf8(std::string(text))) {
        if (c == '"' || c == '\\')
            result += {'\\', c};
        else if (c != '\0')
            result += static_cast<unsigned char>(c) < ' ' ? fmt::format("\\u{:04x}", c) : std::string(1, c);
    }
    return result + '"';
}

std::string number(double value) {
    return glsl::literal(value);
}

std::string listed(std::string_view open, const std::vector<std::string>& items, std::string_view close) {
    return fmt::format("{}{}{}", open, fmt::join(items, ", "), close);
}

std::string numbers(std::string_view type, std::span<const float> values) {
    return fmt::format("{}({})", type, fmt::join(values, ", "));
}

std::string vectors(std::span<const Vec3> points) {
    std::vector<float> values;
    for (const Vec3& point : points)
        values.insert(values.end(), {point.x, point.y, point.z});
    return numbers("PackedVector3Array", values);
}

std::string colour(const Vec4& encoded) {
    return numbers("Color", {glm::value_ptr(encoded), 4});
}

std::string transform(const Vec3& translation, const Vec4& rotation) {
    const glm::mat3 rows = glm::transpose(glm::mat3_cast(glm::quat(rotation.w, Vec3(rotation))));
    std::vector<float> values(glm::value_ptr(rows), glm::value_ptr(rows) + 9);
    values.insert(values.end(), {translation.x, translation.y, translation.z});
    return numbers("Transform3D", values);
}

std::string table(const TextProperties& entries) {
    std::vector<std::string> items;
    items.reserve(entries.size());
    for (const auto& [key, value] : entries)
        items.push_back(godot::quoted(key) + ": " + value);
    return listed("{", items, "}");
}

std::string TextResource::other(const OtherResource& resource) {
    const auto index = std::ranges::find(others_, resource) - others_.begin();
    if (index == std::ssize(others_))
        others_.push_back(resource);
    return fmt::format("ExtResource(\"{}\")", index + 1);
}

std::string TextResource::inner(std::string_view type, std::string_view key, const TextProperties& properties) {
    const std::string id = fmt::format("{}_{}", type, checksumOf(key));
    inner_ += fmt::format("\n[sub_resource type=\"{}\" id=\"{}\"]\n{}", type, id, linesOf(properties));
    return fmt::format("SubResource(\"{}\")", id);
}

void TextResource::addNode(const std::string& heading, const TextProperties& properties) {
    nodes_ += fmt::format("\n[node {}]\n{}", heading, linesOf(properties));
}

std::string TextResource::resources() const {
    std::string text = others_.empty() ? "" : "\n";
    for (std::size_t i = 0; i < others_.size(); ++i)
        text += fmt::format("[ext_resource type=\"{}\" path={} id=\"{}\"]\n", others_[i].type,
                            godot::quoted(others_[i].path), i + 1);
    return text + inner_;
}

std::string TextResource::scene() const {
    return "[gd_scene format=3]\n" + resources() + nodes_;
}

std::string TextResource::resource(std::string_view type, const TextProperties& properties) const {
    return fmt::format("[gd_resource type=\"{}\" format=3]\n{}\n[resource]\n{}", type, resources(),
                       linesOf(properties));
}

std::vector<Section> readSections(std::string_view file) {
    const std::string ended = std::string(file.substr(std::min(file.find('['), file.size()))) + '\n';
    std::vector<Section> sections;
    for (std::string_view text = ended; skip(text, " \t\r\n"), !text.empty();) {
        if (text.starts_with(';')) {
            text.remove_prefix(text.find('\n'));
        } else if (text.starts_with('[')) {
            text.remove_prefix(1);
            Section& section = sections.emplace_back(Section{takeUntil(text, " ]").value_or("")});
            while (skip(text, " "), !text.starts_with(']'))
                if (!takePair(text, " ]", section.fields))
                    return sections;
            text.remove_prefix(1);
        } else if (!takePair(text, "\r\n", sections.back().properties)) {
            break;
        }
    }
    return sections;
}

std::string Section::field(std::string_view name) const {
    return firstString(valueOf(fields, name));
}

std::map<std::string, std::string> otherPathsOf(const std::vector<Section>& sections) {
    std::map<std::string, std::string> paths;
    for (const Section& section : sections)
        if (section.kind == "ext_resource")
            paths[section.field("id")] = section.field("path");
    return paths;
}

std::string valueOf(const TextProperties& properties, std::string_view name) {
    const auto found = std::ranges::find(properties, name, &TextProperties::value_type::first);
    return found == properties.end() ? "" : found->second;
}

std::vector<std::string> stringsIn(std::string_view value) {
    std::vector<std::string> strings;
    for (std::size_t quote = value.find('"'); quote != value.npos;) {
        const std::size_t end = endOfString(value, quote);
        std::string& text = strings.emplace_back();
        for (std::size_t at = quote + 1; at < end; ++at)
            text += value[value[at] == '\\' && at + 1 < end ? ++at : at];
        quote = value.find('"', end + 1);
    }
    return strings;
}

std::string firstString(std::string_view value) {
    const std::vector<std::string> strings = stringsIn(value);
    return strings.empty() ? "" : strings.front();
}

std::optional<Vec3> translationOf(std::string value) {
    std::ranges::replace_if(value, [](char c) { return c == ',' || c == ')'; }, ' ');
    const std::vector<double> parts = leadingNumbers(std::string_view(value).substr(value.find('(') + 1));
    return parts.size() == 12 ? std::optional(Vec3(parts[9], parts[10], parts[11])) : std::nullopt;
}

} // namespace q3kiln::godot
