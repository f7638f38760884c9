#include "apps/output/stale_exports.h"

#include "core/text.h"
#include "export/godot/folder.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace q3kiln {
namespace {

/// Whatever the old file says, only such a file beside it is removed.
bool isLightFile(const std::string& name) {
    constexpr std::string_view kPatterns[] = {"*.png", "*.exr", "*.ktx2", "*_probes.bin"};
    return name.find_first_of(std::string_view("/\\:\0", 4)) == std::string::npos &&
           std::ranges::any_of(kPatterns, [&](std::string_view pattern) { return matchesPattern(name, pattern); });
}

} // namespace

void markOldGodotFilesStale(const std::filesystem::path& gltf, Outputs& outputs) {
    for (const std::filesystem::path& file : godot::replaceableFiles(gltf))
        outputs.removeStale(file);
}

void markOldLightStale(const std::filesystem::path& gltf, Outputs& outputs) {
    using Json = nlohmann::json;
    if (!std::filesystem::is_regular_file(gltf))
        return;
    // We write the scenes after the meshes and the nodes, which would take a relight's time to parse.
    const std::string text = readFile(gltf);
    const Json old =
        Json::parse('{' + text.substr(std::min(text.rfind("\n  \"scenes\":"), text.size())), nullptr, false);
    const Json::json_pointer own("/scenes/0/extras/q3kiln");
    if (!old.is_object() || !old.contains(own))
        return;
    for (std::vector<const Json*> waiting{&old[own]}; !waiting.empty();) {
        const Json& entry = *waiting.back();
        waiting.pop_back();
        const std::string name = entry.contains("file") && entry["file"].is_string() ? entry["file"] : "";
        if (isLightFile(name))
            outputs.removeStale(gltf.parent_path() / pathFromText(name));
        if (isLightFile(name) && name.ends_with("_lightgrid.png"))
            outputs.removeStale((gltf.parent_path() / pathFromText(name)).replace_extension(".json"));
        for (const Json& inner : entry)
            if (inner.is_structured())
                waiting.push_back(&inner);
    }
}

} // namespace q3kiln
