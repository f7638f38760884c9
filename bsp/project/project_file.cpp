#include "bsp/project/project_file.h"

#include "bsp/project/folders.h"
#include "bsp/settings/dialects.h"
#include "bsp/settings/entity_keys.h"
#include "core/text.h"

#include <fmt/core.h>

#define TOML_ENABLE_FORMATTERS 0
// toml++ 3.3 asserts things of its input that it then goes on to report as errors.
#define TOML_ASSERT(expression) static_assert(true)
#include <toml++/toml.h>

#include <algorithm>

namespace q3kiln {
namespace {

// The parser is shown each byte above ASCII as one of U+E080 to U+E0FF. So a class's name keeps the bytes that it has
// in the map, whatever their encoding, and toml++ 3.3 meets none of the letters that its table of spaces omits.

std::string widened(std::string_view bytes) {
    std::string text;
    for (const unsigned char byte : bytes) {
        if (byte < 0x80)
            text += static_cast<char>(byte);
        else
            text += {'\xEE', static_cast<char>(0x80 | byte >> 6), static_cast<char>(0x80 | (byte & 0x3F))};
    }
    return text;
}

std::string narrowed(std::string_view text) {
    std::string bytes;
    while (!text.empty()) {
        const bool wide = text.size() >= 3 && (text.starts_with("\xEE\x82") || text.starts_with("\xEE\x83"));
        bytes += wide ? static_cast<char>((text[1] & 3) << 6 | (text[2] & 0x3F)) : text[0];
        text.remove_prefix(wide ? 3 : 1);
    }
    return bytes;
}

/// A key and its value, which it reads as one type or refuses.
struct Entry {
    std::string name;
    const toml::node* value;
    Location where;

    [[noreturn]] void refuse(std::string_view needs) const { throw Error(fmt::format("{} {}", name, needs), where); }

    std::string text() const {
        if (!value->is_string() || value->as_string()->get().empty())
            refuse("needs text in quotes");
        return narrowed(value->as_string()->get());
    }

    double number(Range range) const {
        const std::optional<double> number = value->is_number() ? value->value<double>() : std::nullopt;
        if (!number || !(*number >= range.min && *number <= range.max))
            refuse(fmt::format("needs a number from {} to {}", range.min, range.max));
        return *number;
    }

    /// As it would stand on a command line.
    std::string word() const {
        if (value->is_boolean())
            return value->as_boolean()->get() ? "true" : "false";
        if (value->is_integer())
            return std::to_string(value->as_integer()->get());
        return value->is_floating_point() ? fmt::format("{}", value->as_floating_point()->get()) : text();
    }

    /// Those of a list, or else itself.
    std::vector<Entry> items() const {
        if (!value->is_array())
            return {*this};
        std::vector<Entry> items;
        for (const toml::node& item : *value->as_array())
            items.push_back({name, &item, {where.file, static_cast<int>(item.source().begin.line)}});
        return items;
    }

    /// Those of a table, in the file's order.
    std::vector<Entry> entries() const {
        if (!value->is_table())
            refuse("needs entries of its own, under a heading in brackets");
        std::vector<Entry> entries;
        for (const auto& [key, node] : *value->as_table())
            entries.push_back({narrowed(key.str()), &node, {where.file, static_cast<int>(key.source().begin.line)}});
        std::ranges::stable_sort(entries, {}, [](const Entry& entry) { return entry.where.line; });
        return entries;
    }
};

template <class Target>
struct Reader {
    std::string_view name;
    void (*read)(const Entry&, Target&);
};

template <class Target, std::size_t Count>
void readTable(const Entry& table, const Reader<Target> (&readers)[Count], Target& target) {
    for (const Entry& entry : table.entries()) {
        const auto reader = std::ranges::find(readers, entry.name, &Reader<Target>::name);
        if (reader != std::end(readers)) {
            reader->read(entry, target);
            continue;
        }
        std::string known;
        for (const Reader<Target>& other : readers)
            known.append(known.empty() ? "" : ", ").append(other.name);
        throw Error(fmt::format("\"{}\" is not a key of {}, which has {}", entry.name, table.name, known), entry.where);
    }
}

void readKind(const Entry& entry, LightClass& light) {
    light.kind = lowerCase(entry.text());
    if (light.kind != "point" && light.kind != "spot" && light.kind != "sun" && light.kind != "none")
        entry.refuse(fmt::format("needs point, spot, sun or none, not \"{}\"", light.kind));
}

void readColour(const Entry& entry, LightClass& light) {
    constexpr Range kChannel{0, 255};
    const std::vector<Entry> parts = entry.items();
    if (parts.size() != 3)
        entry.refuse("needs three numbers, as in [1, 0.8, 0.5]");
    light.colour = DVec3{parts[0].number(kChannel), parts[1].number(kChannel), parts[2].number(kChannel)};
}

constexpr Range kStrengths{-1e12, 1e12};

constexpr Reader<LightClass> kLightReaders[] = {
    {"kind", readKind},
    {"strength-key", [](const Entry& entry, LightClass& light) { light.strengthKey = entry.text(); }},
    {"colour-key", [](const Entry& entry, LightClass& light) { light.colourKey = entry.text(); }},
    {"range-key", [](const Entry& entry, LightClass& light) { light.rangeKey = entry.text(); }},
    {"angle-key", [](const Entry& entry, LightClass& light) { light.angleKey = entry.text(); }},
    {"strength", [](const Entry& entry, LightClass& light) { light.strength = entry.number(kStrengths); }},
    {"colour", readColour},
    {"scale", [](const Entry& entry, LightClass& light) { light.scale = entry.number(kStrengths); }},
};

void readLights(const Entry& table, ProjectFile& file) {
    for (Entry& entry : table.entries()) {
        LightClass light{.classname = entry.name};
        entry.name = fmt::format("[lights.{}]", entry.name);
        readTable(entry, kLightReaders, light);
        if (light.kind.empty())
            entry.refuse("needs a kind: point, spot, sun or none");
        file.lightClasses.push_back(std::move(light));
    }
}

void readFlags(const Entry& table, ProjectFile& file) {
    for (const Entry& entry : table.entries()) {
        DefaultFlag flag{.name = entry.name, .line = entry.where.line};
        for (const Entry& item : entry.items())
            flag.values.push_back(item.word());
        if (flag.values.empty())
            entry.refuse("needs a value");
        file.flags.push_back(std::move(flag));
    }
}

void readScenes(const Entry& table, ProjectFile& file) {
    for (const Entry& entry : table.entries()) {
        std::string& path = file.scenes[lowerCase(entry.name)] = entry.text();
        std::ranges::replace(path, '\\', '/');
        const auto endsIn = [&](std::string_view extension) { return path.ends_with(extension); };
        if (std::ranges::none_of(std::array{".tscn", ".scn", ".glb", ".gltf", ".gd", ".cs"}, endsIn))
            entry.refuse(R"(needs a scene or a script, as in "res://enemies/grunt.tscn")");
    }
}

void readDialect(const Entry& entry, ProjectFile& file) {
    file.dialect = dialectNamed(entry.text());
    if (!file.dialect)
        entry.refuse(fmt::format("needs {}, not \"{}\"", dialectNames(), entry.text()));
}

void readTextures(const Entry& entry, ProjectFile& file) {
    for (const Entry& item : entry.items()) {
        file.textureFolders.emplace_back(item.text(), item.where.line);
        std::ranges::replace(file.textureFolders.back().first, '\\', '/');
    }
}

constexpr Reader<ProjectFile> kFileReaders[] = {
    {"version", [](const Entry&, ProjectFile&) {}},
    {"dialect", readDialect},
    {"units-per-metre", [](const Entry& entry,
                           ProjectFile& file) { file.unitsPerMetre = entry.number(worldKey("_unitspermetre").range); }},
    {"textures", readTextures},
    {"flags", readFlags},
    {"lights", readLights},
    {"scenes", readScenes},
};

/// It is read first, since a later version may have keys that this one does not know.
void checkVersion(const Entry& top) {
    const std::vector<Entry> entries = top.entries();
    const auto version = std::ranges::find(entries, "version", &Entry::name);
    if (version == entries.end())
        throw Error(fmt::format("a project file must start with the line version = {}", kProjectFileVersion),
                    top.where);
    const std::int64_t number = version->value->value_exact<std::int64_t>().value_or(0);
    if (number > kProjectFileVersion)
        version->refuse(
            fmt::format("is {}, but this q3kiln reads only {}; use a newer one", number, kProjectFileVersion));
    if (number != kProjectFileVersion)
        version->refuse(fmt::format("needs the number {}", kProjectFileVersion));
}

toml::table parsedToml(std::string_view text, const std::string& file) {
    if (text.size() > kMaxProjectFileBytes || std::ranges::count(text, '.') > kMaxProjectFileDots)
        throw Error(fmt::format("a project file may have at most {} bytes and {} dots", kMaxProjectFileBytes,
                                kMaxProjectFileDots),
                    {file});
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
        throw Error("this is UTF-16; save it as UTF-8", {file, 1});
    if (text.starts_with("\xEF\xBB\xBF"))
        text.remove_prefix(3);
    try {
        return toml::parse(widened(text));
    } catch (const toml::parse_error& error) {
        throw Error("this is not TOML: " + narrowed(error.description()),
                    {file, static_cast<int>(error.source().begin.line)});
    }
}

} // namespace

std::string dialectNames() {
    std::string names;
    for (const DialectFacts& facts : dialects())
        names.append(names.empty() ? "" : "|").append(facts.name);
    return names;
}

ProjectFile parseProjectFile(std::string_view text, const std::string& file) {
    const toml::table table = parsedToml(text, file);
    const Entry top{"a project file", &table, {file, 1}};
    checkVersion(top);
    ProjectFile project;
    readTable(top, kFileReaders, project);
    return project;
}

std::vector<std::filesystem::path> projectFilePlaces(const std::filesystem::path& input) {
    std::vector<std::filesystem::path> places = foldersAbove(input);
    for (std::filesystem::path& place : places)
        place /= kProjectFileName;
    return places;
}

std::string quotedForProjectFile(std::string_view bytes) {
    std::string text = "\"";
    for (const unsigned char byte : bytes) {
        if (byte < ' ' || byte == 0x7F || byte == '"' || byte == '\\')
            text += fmt::format("\\u{:04X}", byte);
        else
            text += static_cast<char>(byte);
    }
    return text + '"';
}

} // namespace q3kiln
