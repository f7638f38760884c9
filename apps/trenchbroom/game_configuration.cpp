#include "apps/trenchbroom/game_configuration.h"

#include "apps/trenchbroom/editor_files.h"
#include "apps/trenchbroom/fgd.h"
#include "apps/trenchbroom/tool_images.h"
#include "bsp/assets/built_in_shaders.h"
#include "q3kiln/core/diagnostics.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <sstream>

namespace q3kiln {
namespace {

using Json = nlohmann::ordered_json;

struct ToolTexture {
    const char* name;
    const char* label;
    Rgb8 colour;
};

constexpr ToolTexture kToolTextures[] = {
    {"antiportal", "ANTI PORTAL", {120, 40, 60}},
    {"areaportal", "AREA PORTAL", {30, 120, 110}},
    {"botclip", "BOT CLIP", {150, 70, 130}},
    {"caulk", "CAULK", {190, 100, 130}},
    {"clip", "CLIP", {170, 45, 45}},
    {"clusterportal", "CLUSTER PORTAL", {90, 70, 150}},
    {"cushion", "CUSHION", {130, 110, 170}},
    {"donotenter", "DO NOT ENTER", {140, 60, 30}},
    {"hint", "HINT", {130, 145, 30}},
    {"hintskip", "HINT SKIP", {95, 105, 60}},
    {"ladder", "LADDER", {130, 95, 55}},
    {"lightgrid", "LIGHT GRID", {165, 140, 40}},
    {"nodraw", "NO DRAW", {100, 100, 110}},
    {"nodrop", "NO DROP", {70, 90, 70}},
    {"origin", "ORIGIN", {205, 105, 25}},
    {"slick", "SLICK", {80, 145, 185}},
    {"trigger", "TRIGGER", {180, 125, 35}},
    {"watercaulk", "WATER CAULK", {45, 90, 170}},
    {"weapclip", "WEAPON CLIP", {150, 80, 80}},
};

/// The compiler's own definition of a tool texture, in the words that editors and other compilers know.
std::string toolShader(const std::string& name) {
    std::string text = name + "\n{\n";
    std::istringstream words(builtInShader(name).value().body);
    for (std::string word; words >> word;)
        text += fmt::format("\tsurfaceparm {}\n", word.substr(std::string_view("q3map_").size()));
    return text + "}\n\n";
}

/// TrenchBroom evaluates ${...} in a task's text, so those two characters in a path must be kept apart.
std::string uninterpolated(std::string text) {
    constexpr std::string_view kDollar = "${'$'}";
    for (std::size_t at = 0; (at = text.find("${", at)) != std::string::npos; at += kDollar.size())
        text.replace(at, 1, kDollar);
    return text;
}

Json compileProfiles(const std::filesystem::path& program) {
    // The export task writes the map as it is in the editor, saved or not, less the layers that are to be left out.
    const std::string map = "${WORK_DIR_PATH}/compile/${MAP_BASE_NAME}.map";
    const std::string bsp = "${WORK_DIR_PATH}/${MAP_BASE_NAME}.bsp";
    // The game path may end in a backslash, which TrenchBroom would take as escaping a quote after it.
    const std::string assets = R"(--assets "${GAME_DIR_PATH}/${MODS[-1]}" --assets "${GAME_DIR_PATH}/.")";

    Json profiles = Json::array();
    const auto add = [&](const std::string& name, const std::vector<std::string>& commands) {
        Json tasks = Json::array({Json{{"type", "export"}, {"target", map}}});
        for (const std::string& command : commands)
            tasks.push_back({{"type", "tool"},
                             {"tool", uninterpolated(pathText(program))},
                             {"parameters", fmt::format("{} {}", command, assets)},
                             {"treatNonZeroResultCodeAsError", true}});
        profiles.push_back({{"name", name}, {"workdir", "${MAP_DIR_PATH}"}, {"tasks", tasks}});
    };
    const auto addBsp = [&](const char* name, const char* vis, const char* quality) {
        add(name, {fmt::format(R"(bsp "{}" -o "{}")", map, bsp), fmt::format(R"({} "{}")", vis, bsp),
                   fmt::format(R"(light "{}" --quality {})", bsp, quality)});
    };
    const auto addExport = [&](const char* name, const char* folder, const char* options) {
        add(name, {fmt::format(R"(build "{}" -o "${{WORK_DIR_PATH}}/export/{}" --quality final --vis off{})", map,
                               folder, options)});
    };
    addBsp("Draft", "vis --fast", "draft");
    addBsp("Final", "vis", "final");
    addExport("Export to glTF", "gltf", "");
    addExport("Export for Blender", "blender", " --engine blender");
    addExport("Export for Godot", "godot", " --engine godot --collision");
    addExport("Export for three.js", "three", " --engine three");
    addExport("Export for Unreal", "unreal", " --engine unreal --collision");
    return {{"version", 1}, {"profiles", profiles}};
}

} // namespace

std::optional<std::string> withOurProfiles(const std::optional<OutputFile>& theirs,
                                           const std::filesystem::path& program) {
    Json file{{"version", 1}, {"profiles", Json::array()}};
    if (theirs) {
        // The editor's format is JSON with comments. Its own files go four levels deep, and writing recurses.
        const auto isShallow = [](int depth, Json::parse_event_t, const Json&) {
            return depth < 64 ? true : throw Error("a file of compile profiles cannot be nested so deeply");
        };
        file = Json::parse(theirs->bytes, isShallow, false, true);
        if (!file.is_object() || file["version"] != 1 || !file["profiles"].is_array())
            throw Error("these are not compile profiles of version 1, so they are left as they are; save them from "
                        "TrenchBroom, or move the file away",
                        {pathText(theirs->path)});
    }
    Json& profiles = file["profiles"];
    const std::size_t before = profiles.size();
    Json ours = compileProfiles(program);
    for (Json& profile : ours["profiles"]) {
        profile["name"] = "q3kiln: " + profile["name"].get<std::string>();
        const auto hasItsName = [&](const Json& other) {
            return other.contains("name") && other["name"] == profile["name"];
        };
        if (std::none_of(profiles.begin(), profiles.end(), hasItsName))
            profiles.push_back(std::move(profile));
    }
    return profiles.size() > before ? std::optional(file.dump(4) + '\n') : std::nullopt;
}

std::vector<OutputFile> trenchBroomFiles(const std::filesystem::path& program) {
    std::vector<OutputFile> files{{"GameConfig.cfg", std::string(editorFile("GameConfig.cfg"))},
                                  {"q3kiln.fgd", fgdText()}};
    files.push_back({"CompilationProfiles.cfg", compileProfiles(program).dump(4) + '\n'});
    files.push_back({"Icon.png", encodePng(kilnIcon())});

    // TrenchBroom mounts the assets folder of a configuration beneath the game's own files.
    std::string script = "// For the editor. q3kiln knows these names without a script.\n\n";
    for (const ToolTexture& tool : kToolTextures) {
        const std::string name = fmt::format("textures/common/{}", tool.name);
        files.push_back({fmt::format("assets/{}.png", name), encodePng(labelledTile(tool.label, tool.colour))});
        script += toolShader(name);
    }
    files.push_back({"assets/scripts/q3kiln_tools.shader", script});
    return files;
}

} // namespace q3kiln
