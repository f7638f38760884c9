#include "apps/settings/command_settings.h"

#include "apps/settings/export_settings.h"
#include "bsp/settings/compile_settings.h"
#include "bsp/settings/dialects.h"
#include "light/settings/light_settings.h"
#include "q3kiln/core/files.h"

#include <algorithm>
#include <bit>

namespace q3kiln {
namespace {

using namespace field;

SettingGroup joined(SettingGroup group, const std::vector<Setting>& more) {
    group.settings.insert(group.settings.end(), more.begin(), more.end());
    return group;
}

template <class Format>
Setting formatSetting(Format& member, std::vector<std::pair<std::string_view, Format>> choices = {}) {
    choices.insert(choices.end(),
                   {{"ibsp46", BspFormat::Ibsp46}, {"ibsp47", BspFormat::Ibsp47}, {"fbsp", BspFormat::Fbsp}});
    return {"format", choice(member, choices), "The BSP of Quake 3, Quake Live or Qfusion"};
}

Field pageSizeField(std::optional<int>& member) {
    Field size = number(member, kPageSizeRange);
    size.set = [&member](double value) {
        member = static_cast<int>(value);
        if (!std::has_single_bit(static_cast<unsigned>(*member)))
            throw Error("needs a power of two, not " + std::to_string(*member));
    };
    return size;
}

Setting dialectSetting(std::optional<Dialect>& member) {
    std::vector<std::pair<std::string_view, std::optional<Dialect>>> choices{{"auto", std::nullopt}};
    for (const DialectFacts& facts : dialects())
        choices.emplace_back(facts.name, facts.dialect);
    return {"dialect", choice(member, choices), "The game or importer that the map was made for", {"--dialect"}};
}

SettingGroup geometrySettings(CompileSettings& compile) {
    return joined(compileSettings(compile.options),
                  {dialectSetting(compile.dialect),
                   formatSetting(compile.format),
                   {"leak-test", on(compile.leakTest), "Fail if the map is not sealed", {"-leaktest"}}});
}

// clang-format off

std::vector<Setting> storageSettings(LightmapStorage& o) {
    return {
        {"lightmap-size", pageSizeField(o.pageSize),
         "Pages of N x N, a power of two, as images that a generated script draws [in the BSP]"},
        {"script-styles", on(o.scriptedStyles), "On IBSP, animate light styles by a generated script"},
        {"external-lightmaps", on(o.external), "Pages as images, for engines that load them unaided", {"-external"}},
        {"lightmap-dir", pathField("DIR", o.folder), "Where such images go [NAME beside the BSP]"},
        {"page-copies", on(o.copies), "Also save the pages, as the mode -export does",
         {.names = "-export", .only = true}},
    };
}

SettingGroup costSettings(CostSettings& o) {
    return {"Costs", {
        {"report", pathField("FILE.html", o.report), "Write a web page of what each surface costs"},
        {"top", number(o.top, {0, 1e9}), "How many of the costliest surfaces to print"},
    }};
}

SettingGroup renderSettings(RenderOptions& o) {
    const auto camera = [&o](std::span<const std::string> values) {
        const auto at = [&](int i) { return static_cast<float>(numberIn(values[i], {-1e6, 1e6})); };
        o.camera = Camera{.position = {at(0), at(1), at(2)}, .yaw = at(3), .pitch = at(4)};
    };
    const auto size = [&o](std::span<const std::string> values) {
        o.width = static_cast<int>(numberIn(values[0], {1, kMaxImageSide}, true));
        o.height = static_cast<int>(numberIn(values[1], {1, kMaxImageSide}, true));
    };
    static_assert(RenderOptions{}.width == 1280 && RenderOptions{}.height == 800, "the help of --size says so");
    return {"Picture", {
        {"camera", {.type = Field::Type::Text, .words = {"X", "Y", "Z", "YAW", "PITCH"}, .read = camera},
         "The eye; degrees from +X towards +Y, and below the horizon [the first spawn point]"},
        {"fov", number(o.fieldOfView, {1, 179}), "Horizontal field of view in degrees"},
        {"size", {.type = Field::Type::Text, .words = {"WIDTH", "HEIGHT"}, .read = size}, "In pixels [1280 800]"},
        {"samples", number(o.samples, {1, 8}), "N x N samples for each pixel"},
        {"mode", choice(o.mode, {{"lit", RenderMode::Lit}, {"light", RenderMode::LightOnly},
                                 {"textures", RenderMode::TexturesOnly}}),
         "Show both, the light alone, or the textures alone"},
        {"overbright", on(o.overbright), "Let light brighten a texture, up to twice"},
        {"time", number(o.time, {0, 1e6}), "Show the moment N seconds after the level began [a still picture]"},
    }};
}

} // namespace

SettingGroup commonSettings(CommonOptions& common) {
    CommonOptions& o = common;
    return {"Any command", {
        {"assets", text("DIR", [&o](const std::string& folder) { o.assets.folders.push_back(pathFromText(folder)); }),
         "A game folder with textures/, scripts/ or pk3s; repeatable, the first wins", {"--assets"}},
        {"custom-surfaceparms", on(o.assets.customInfoParms), "Read more surfaceparms from scripts/custinfoparms.txt",
         {"-custinfoparms --custom-surfaceparms"}},
        {"no-project", off(o.project.readFile), "Ignore the project file, q3kiln.toml"},
        {"threads", number(o.threads, {0, 1024}),
         "Worker threads, which never change the output; 0 is one for each core"},
        {"fix-aas", on(o.fixBotFile), "Mend the checksum in the bot file beside a BSP that is written", {"--fix-aas"}},
        {"quiet", on(o.quiet), "Print only warnings and errors", {"--quiet"}},
        {"json", on(o.json), "Print the result as one JSON object", {"--json"}},
    }};
}

std::vector<SettingGroup> settingsOf(BuildRequest& request) {
    const SettingGroup own{"Options", {
        {"vis", choice(request.vis, {{"auto", VisEffort::ByQuality}, {"full", VisEffort::Full},
                                     {"fast", VisEffort::Fast}, {"off", VisEffort::Off}}),
         "How much to hide; auto is fast for a draft, off with --debug charts, else full"},
        {"glb", on(request.glb), "Write a .glb in place of the .gltf"},
    }};
    const LightSettings light = lightSettings(request.light);
    return {own, geometrySettings(request.compile), light.bake, joined(light.pages, storageSettings(request.storage)),
            light.dirt, light.sources, light.grid, light.tone, light.layers, exportSettings(request.exporting),
            costSettings(request.costs)};
}

std::vector<SettingGroup> settingsOf(WatchRequest& request) {
    std::vector<SettingGroup> groups = settingsOf(request.build);
    // Only a whole bake can be timed.
    std::erase_if(groups, [](const SettingGroup& group) { return group.heading == "Costs"; });
    return groups;
}

std::vector<SettingGroup> settingsOf(BspRequest& request) {
    const SettingGroup own{"Options", {
        {"only-entities", on(request.compile.onlyEntities),
         "Replace only the entities and lights of that BSP, from a .map or .ent", {"-onlyents"}},
    }};
    return {own, geometrySettings(request.compile)};
}

std::vector<SettingGroup> settingsOf(VisRequest& request) {
    return {{"Options", {
        {"fast", on(request.vis.fast), "Only a rough pass, which leaves about twice as much in view", {"-fast"}},
        {"keep-portal-file", off(request.removePortalFile), "Keep the .prt file", {.names = "-saveprt", .only = true}},
    }}};
}

std::vector<SettingGroup> settingsOf(LightRequest& request) {
    const LightSettings light = lightSettings(request.light);
    const SettingGroup own = joined(light.luxels, {
        formatSetting(request.format, {{"same", std::nullopt}}),
        {"force", on(request.force), "Overwrite a lit BSP although its light entities are gone",
         {.names = "-force --force", .anyMode = true}},
    });
    return {own, light.bake, joined(light.pages, storageSettings(request.storage)), light.dirt, light.sources,
            light.grid, light.tone, light.layers, costSettings(request.costs)};
}

std::vector<SettingGroup> settingsOf(ExportRequest& request) {
    return {{"Options"}, exportSettings(request.exporting)};
}

std::vector<SettingGroup> settingsOf(RenderRequest& request) {
    return {{"Options"}, renderSettings(request.render)};
}

std::vector<SettingGroup> settingsOf(ViewRequest& request) {
    const SettingGroup own{"Options", {
        {"port", number(request.port, {0, 65535}), "The port on 127.0.0.1; 0 is any that is free"},
        {"no-open", off(request.openBrowser), "Only print the address"},
    }};
    SettingGroup look = exportSettings(request.exporting);
    look.heading = "Look";
    std::erase_if(look.settings, [](const Setting& setting) {
        return setting.name != "range" && setting.name != "overbright-bits" && setting.name != "patch-error";
    });
    SettingGroup geometry = geometrySettings(request.compile);
    std::erase_if(geometry.settings, [](const Setting& setting) { return setting.name == "leak-test"; });
    const LightSettings light = lightSettings(request.light);
    return {own, look, geometry, light.bake, light.dirt, light.sources, light.grid, light.tone, light.layers};
}

std::vector<SettingGroup> settingsOf(InfoRequest& request) {
    LightSettings light = lightSettings(request.light);
    light.bake.heading = "Light, when timing";
    const SettingGroup own = joined(light.luxels, {
        {"time", on(request.light.timed), "Bake in memory, to time each surface"},
    });
    return {own, costSettings(request.costs), light.bake, light.dirt, light.sources, light.grid};
}

std::vector<SettingGroup> settingsOf(LightmapsRequest& request) {
    return {{"Options", {{"import", on(request.importing), "Read the images into the BSP"}}}};
}

std::vector<SettingGroup> settingsOf(FixAasRequest& /*request*/) {
    return {{"Options"}};
}

std::vector<SettingGroup> settingsOf(MinimapRequest& request) {
    using enum MinimapRequest::Colour;
    MinimapOptions& o = request.minimap;
    const auto box = [&o](std::span<const std::string> values) {
        const auto at = [&](int i) { return numberIn(values[i], {-1e6, 1e6}); };
        o.box = Bounds{Vec3(at(0), at(1), at(2)), Vec3(at(3), at(4), at(5))};
    };
    return {{"Minimap", {
        {"pixels", number(o.size, {1, 8192}), "The side of the picture", {"-size"}},
        {"colour", choice(request.colour, {{"grey", Grey}, {"white", White}, {"black", Black}}),
         "Grey on black, or one colour with the picture as its alpha"},
        {"box", {.type = Field::Type::Text, .words = {"X0", "Y0", "Z0", "X1", "Y1", "Z1"}, .read = box},
         "The lowest and the highest corner of what it covers [the world]"},
        {"border", number(o.border, {0, 0.49}), "The share of each side that is left empty", {"-border"}},
        {"stretch", off(o.keepAspect), "Fill the square, even if the level is longer one way",
         {"-nokeepaspect", "-keepaspect"}},
        {"pixel-samples", number(o.samples, {1, 256}), "At least N samples for each pixel", {"-samples -random"}},
        {"boost", number(o.boost, {0.001, 1e6}), "Above 1, brightens what is thin", {"-boost"}},
        {"auto-level", on(o.autoLevel), "Stretch the values from black to white", {"-autolevel", "-noautolevel"}},
        {"gain", number(o.contrast, {-1e6, 1e6}), "Multiplies the values", {"-contrast"}},
        {"lift", number(o.brightness, {-1e6, 1e6}), "Is added to the values, which run from 0 to 1", {"-brightness"}},
        {"sharpen", number(o.sharpen, {-1, 1e6}), "How much edges stand out; 0 is not at all", {"-sharpen"}},
    }}};
}

std::vector<SettingGroup> settingsOf(DecompileRequest& request) {
    return {{"Options", {
        {"alignment", choice(request.form, {{"valve", MapForm::Valve}, {"primitives", MapForm::BrushPrimitives},
                                            {"classic", MapForm::Classic}}),
         "How faces say where their textures lie; TrenchBroom prefers valve, and Radiant primitives"},
        {"no-models", off(request.models), "Leave out baked models, in place of saving them as OBJ files"},
        {"force", on(request.force), "Replace a map that is there"},
    }}};
}

std::vector<SettingGroup> settingsOf(PackRequest& request) {
    return {{"Options", {
        {"stock", text("PATTERN", [&request](const std::string& pattern) { request.stockPacks.push_back(pattern); }),
         "Packs that every player has, whose files are left out; repeatable [pak*.pk3]", {"--stock"}},
        {"force", on(request.force), "Replace a pack even if it holds a file that the new one lacks"},
    }}};
}

std::vector<SettingGroup> settingsOf(ScaleRequest& request) {
    return {{"Options", {
        {"spawn-height", number(request.scale.spawnHeight, {-1e6, 1e6}),
         "Scale the point this far above each player start, in place of its origin", {.names = "-spawn_ref", .only = true}},
    }}};
}

std::vector<SettingGroup> settingsOf(ConvertRequest& request) {
    return {{"Options", {
        {"shaders-as-bitmaps", on(request.shadersAsBitmaps), "Name each material's shader in place of its image",
         {.names = "-shadersasbitmap -shaderasbitmap", .only = true}},
    }}};
}

std::vector<SettingGroup> settingsOf(SetupRequest& request) {
    return {{"Options", {
        {"data-dir", pathField("DIR", request.dataFolder), "TrenchBroom's user data folder [the usual one]"},
        {"program", pathField("FILE", request.program), "The q3kiln that the profiles run [this one]"},
        {"game", text("NAME", [&request](const std::string& name) { request.game = name; }),
         "Only add the compile profiles, to this game that TrenchBroom has"},
    }}};
}

std::vector<SettingGroup> settingsOf(InitRequest& request) {
    return {{"Options", {
        dialectSetting(request.dialect),
        {"force", on(request.force), "Replace a project file that is there"},
    }}};
}

// clang-format on

Field pathField(std::string_view valueName, std::filesystem::path& member) {
    return text(valueName, [&member](const std::string& path) {
        if (path.empty())
            throw Error("is empty");
        member = pathFromText(path);
    });
}

} // namespace q3kiln
