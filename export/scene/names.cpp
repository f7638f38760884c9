#include "export/scene/names.h"

#include "core/text.h"
#include "q3kiln/core/diagnostics.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace q3kiln {
namespace {

/// Leaves room for suffixes within the 255 bytes that file systems allow.
constexpr std::size_t kMaxStemBytes = 72;

bool endsLikeUdimTile(std::string_view stem) {
    return matchesPattern(stem, "*_????") && stem.find_first_not_of("0123456789", stem.size() - 4) == stem.npos;
}

bool isWindowsDevice(std::string_view stem) {
    const auto matches = [&](std::string_view device) { return matchesPattern(stem, device); };
    return std::ranges::any_of(std::array{"con", "prn", "aux", "nul", "com?", "lpt?"}, matches);
}

} // namespace

std::string validUtf8(const std::string& bytes) {
    using nlohmann::json;
    return json::parse(json(bytes).dump(-1, ' ', false, json::error_handler_t::replace)).get<std::string>();
}

std::string fileNamePart(const std::string& text) {
    constexpr std::string_view kBanned = R"(<>:"/\|?*)";
    std::string name = validUtf8(text);
    std::ranges::replace_if(
        name, [&](char c) { return static_cast<unsigned char>(c) < ' ' || kBanned.find(c) != kBanned.npos; }, '_');
    return name;
}

std::string editorName(std::string_view shader) {
    constexpr std::string_view kRoot = "textures/";
    std::string name(shader);
    std::ranges::replace(name, '\\', '/');
    return startsWithIgnoringCase(name, kRoot) ? name.substr(kRoot.size()) : name;
}

std::string textureFileStem(std::string_view name) {
    std::string stem = fileNamePart(lowerCase(editorName(name)).substr(0, kMaxStemBytes));
    std::ranges::replace(stem, '.', '_');
    return stem.empty() || endsLikeUdimTile(stem) || isWindowsDevice(stem) ? stem + "_tex" : stem;
}

std::string materialName(const std::string& pattern, std::string_view shader) {
    const std::string path = editorName(shader);
    const std::string base = path.substr(path.rfind('/') + 1);
    std::string flat = path;
    std::ranges::replace(flat, '/', '_');
    try {
        return fmt::format(fmt::runtime(pattern), fmt::arg("name", flat), fmt::arg("path", path),
                           fmt::arg("base", base));
    } catch (const fmt::format_error&) {
        throw Error(fmt::format("the material pattern \"{}\" is malformed: braces may hold only {{name}}, {{path}} or "
                                "{{base}}, as in MMI_{{name}}",
                                pattern));
    }
}

std::string UniqueNames::take(const std::string& wanted) {
    const auto [entry, isNew] = copies_.try_emplace(lowerCase(wanted), 1);
    std::string name = wanted;
    for (bool free = isNew; !free; free = copies_.try_emplace(lowerCase(name), 1).second)
        name = fmt::format("{}{}{}", wanted, separator_, ++entry->second);
    return name;
}

} // namespace q3kiln
