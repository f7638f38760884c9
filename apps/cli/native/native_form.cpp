#include "apps/cli/native/native_form.h"

#include "apps/cli/native/completion.h"
#include "apps/cli/native/flags.h"
#include "apps/job/flag_values.h"
#include "core/text.h"
#include "light/layer_names.h"
#include "q3kiln/core/files.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <type_traits>

namespace q3kiln {
namespace {

template <class T>
T numberIn(const std::string& text, Range range) {
    const double value = numberValue(text);
    if (value < range.min || value > range.max || (std::is_integral_v<T> && value != std::floor(value)))
        throw UsageError(fmt::format("needs a {} from {} to {}, not {}",
                                     std::is_integral_v<T> ? "whole number" : "number", range.min, range.max, text));
    return static_cast<T>(value);
}

// Each of these makes a flag that writes to `field`, which must outlive it.

Flag toggle(const char* name, bool& field, const char* help) {
    return {name, {}, help, [&field, value = !field](const FlagValues&) { field = value; }};
}

template <class T>
Flag number(const char* name, T& field, Range range, const char* help) {
    return {name, {"N"}, fmt::format("{} [{}]", help, field), [&field, range](const FlagValues& values) {
                field = numberIn<T>(values[0], range);
            }};
}

template <class T>
Flag number(const char* name, std::optional<T>& field, Range range, const char* help) {
    return {name, {"N"}, help, [&field, range](const FlagValues& values) { field = numberIn<T>(values[0], range); }};
}

template <class T>
Flag choice(const char* name, T& field, std::vector<std::pair<std::string, T>> choices, const char* help) {
    std::string words;
    std::string byDefault;
    for (const auto& [word, value] : choices) {
        words += (words.empty() ? "" : "|") + word;
        if (value == field)
            byDefault = word;
    }
    const auto apply = [&field, words, choices = std::move(choices)](const FlagValues& values) {
        const auto found = std::ranges::find(choices, values[0], &std::pair<std::string, T>::first);
        if (found == choices.end())
            throw UsageError(fmt::format("needs {}, not \"{}\"", words, values[0]));
        field = found->second;
    };
    return {name, {words}, fmt::format("{} [{}]", help, byDefault), apply};
}

Flag path(const char* name, const char* valueName, std::filesystem::path& field, const char* help, bool required) {
    const auto apply = [&field](const FlagValues& values) {
        if (values[0].empty())
            throw UsageError("is empty");
        field = pathFromText(values[0]);
    };
    return {name, {valueName}, help, apply, required};
}

Flag mapInput(std::filesystem::path& field) {
    return path("MAP", "MAP", field, "The .map file", true);
}

Flag bspInput(std::filesystem::path& field) {
    return path("BSP", "BSP", field, "A .bsp file, pack.pk3:maps/name.bsp, or a pk3 with one map", true);
}

Flag output(const char* valueName, std::filesystem::path& field, const char* help, bool required = false) {
    return path("-o,--output", valueName, field, help, required);
}

template <class Format>
Flag formatChoice(Format& field, std::vector<std::pair<std::string, Format>> choices = {}) {
    choices.insert(choices.end(),
                   {{"ibsp46", BspFormat::Ibsp46}, {"ibsp47", BspFormat::Ibsp47}, {"fbsp", BspFormat::Fbsp}});
    return choice("--format", field, std::move(choices), "The BSP of Quake 3, Quake Live or Qfusion");
}

Flag luxelSize(LightOptions& light) {
    return number("--samplesize", light.sampleSize, kSampleSizeRange,
                  "World units for each luxel [as compiled, or 16]");
}

FlagGroup commonFlags(CommonOptions& common) {
    return {"Any command",
            {{"--assets",
              {"DIR"},
              "A game folder with textures/, scripts/ or pk3s; repeatable, the first wins",
              [&common](const FlagValues& values) { common.assets.folders.push_back(pathFromText(values[0])); }},
             toggle("--custom-surfaceparms", common.assets.customInfoParms, "Read scripts/custinfoparms.txt"),
             number("--threads", common.threads, kThreadsRange, "Worker threads; 0 is one for each core"),
             toggle("--fix-aas", common.fixBotFile, "Mend the checksum in the bot file beside a BSP that is written"),
             toggle("--quiet", common.quiet, "Print only warnings and errors"),
             toggle("--json", common.json, "Print the result as one JSON object")}};
}

FlagGroup compileFlags(CompileSettings& compile) {
    CompileOptions& options = compile.options;
    return {"Geometry",
            {number("--samplesize", options.sampleSize, kSampleSizeRange, "World units for each luxel"),
             number("--min-samplesize", options.minSampleSize, kSampleSizeRange, "The finest that a map may ask for"),
             formatChoice(compile.format), toggle("--leak-test", compile.leakTest, "Fail if the map is not sealed"),
             toggle("--keep-lights", options.keepLights, "Leave the lights among the game's entities"),
             toggle("--keep-models", options.keepModels, "Leave the misc_models among the game's entities"),
             toggle("--flares", options.flares, "Add the flares that shaders and lights ask for"),
             toggle("--patch-triangles", options.patchesAsTriangles, "Draw patches as fixed triangles"),
             number("--patch-step", options.patchStep, kPatchStepRange, "Lower makes those triangles finer"),
             number("--clip-depth", options.clipDepth, kClipDepthRange, "Thickness of solid models' brushes"),
             number("--smooth-angle", options.shadeAngle, kAngleRange, "Store smooth normals where edges bend less"),
             toggle("--no-tjunction-repair", options.repairTJunctions, "Leave T-junctions"),
             toggle("--no-subdivide", options.subdivide, "Ignore shaders' tessSize"),
             toggle("--no-merge", options.mergeSurfaces, "Keep each face a surface of its own")}};
}

FlagGroup bakeFlags(LightOptions& light) {
    const auto dropFaint = [&light](const FlagValues&) {
        light.dropFaintDirect = light.dropFaintBounce = light.dropFaintInGrid = true;
    };
    return {"Light",
            {choice("--quality", light.quality,
                    {{"draft", Quality::Draft},
                     {"normal", Quality::Normal},
                     {"final", Quality::Final},
                     {"reference", Quality::Reference}},
                    "Changes noise, never brightness"),
             number("--sample-scale", light.sampleScale, kSampleScaleRange, "Multiplies every luxel's size"),
             number("--supersampling", light.supersampling, kSupersamplingRange,
                    "N x N samples at a shadow's edge [set by --quality]"),
             number("--bounces", light.bounces, kBouncesRange, "Bounces of indirect light"),
             number("--bounce-scale", light.bounceScale, kScaleRange, "Strength of each bounce"),
             number("--bounce-colour", light.bounceColourRatio, kFractionRange, "How much a texture tints its bounce"),
             number("--diffuse-boost", light.diffuseBoost, kScaleRange, "Multiplies reflectance, up to 1"),
             number("--level-scale", light.levelScale, {0.25, 4}, "Above 1, indirect light is coarser and quicker"),
             toggle("--bounce-only", light.bounceOnly, "Keep only indirect light"),
             number("--vertex-tolerance", light.vertexTolerance, kLevelsRange,
                    "Use vertex light where it is within N levels of the lightmap"),
             toggle("--no-lightmaps", light.lightmaps, "Use vertex light everywhere"),
             toggle("--filter", light.filter, "Blur direct light over neighbouring luxels"),
             number("--shade-angle", light.shadeAngle, kAngleRange, "Smooth edges that bend by under N degrees"),
             toggle("--no-shadows", light.shadows, "Let light pass through everything"),
             toggle("--no-patch-shadows", light.patchShadows, "Let light pass through patches"),
             {"--drop-faint", {}, "Drop faint surface light: the look of q3map2's -fast", dropFaint},
             toggle("--floodlight", light.floodLight, "Add fill light where the level is open"),
             choice("--deluxe", light.deluxe,
                    {{"off", Deluxe::Off}, {"world", Deluxe::WorldSpace}, {"tangent", Deluxe::TangentSpace}},
                    "Store the light's direction too"),
             choice("--debug", light.debug,
                    {{"off", DebugLight::Off},
                     {"albedo", DebugLight::Albedo},
                     {"occlusion", DebugLight::Occlusion},
                     {"density", DebugLight::Density},
                     {"errors", DebugLight::Errors},
                     {"charts", DebugLight::Charts},
                     {"unused", DebugLight::Unused}},
                    "Show this in place of light")}};
}

FlagGroup dirtFlags(std::optional<DirtOptions>& dirt) {
    const auto enable = [&dirt]() -> DirtOptions& { return dirt ? *dirt : dirt.emplace(); };
    const auto setting = [enable](const char* name, float DirtOptions::* field, Range range, const char* help) {
        return Flag{name, {"N"}, fmt::format("{} [{}]", help, DirtOptions{}.*field), [=](const FlagValues& values) {
                        enable().*field = numberIn<float>(values[0], range);
                    }};
    };
    return {
        "Ambient occlusion (each of these turns it on)",
        {{"--dirt", {}, "Darken corners", [enable](const FlagValues&) { enable(); }},
         setting("--dirt-depth", &DirtOptions::depth, kDirtDepthRange, "Its reach in world units"),
         setting("--dirt-scale", &DirtOptions::scale, kScaleRange, "Its strength"),
         setting("--dirt-gain", &DirtOptions::gain, kDivisorRange, "Its exponent"),
         setting("--dirt-full", &DirtOptions::full, {0.01, 1}, "How closed in a point must be to count as wholly so"),
         setting("--dirt-direct", &DirtOptions::onDirect, kFractionRange, "Its strength on direct light"),
         setting("--dirt-indirect", &DirtOptions::onIndirect, kFractionRange, "Its strength on indirect light"),
         setting("--dirt-grid", &DirtOptions::onGrid, kFractionRange, "Its strength in the lightgrid")}};
}

FlagGroup sourceFlags(SourceOptions& sources) {
    return {"Light sources",
            {number("--point-scale", sources.pointScale, kScaleRange, "Multiplies point lights"),
             number("--spot-scale", sources.spotScale, kScaleRange, "Multiplies spot lights"),
             number("--linear-scale", sources.linearScale, kScaleRange, "Multiplies linear lights"),
             number("--area-scale", sources.areaScale, kScaleRange, "Multiplies glowing surfaces"),
             number("--sky-scale", sources.skyScale, kScaleRange, "Multiplies suns and sky light"),
             number("--backsplash-scale", sources.backsplashScale, kScaleRange,
                    "Multiplies a glowing surface's light on itself"),
             number("--backsplash-distance", sources.backsplashDistance, kDistanceRange, "Where that light stands"),
             number("--extra-distance", sources.extraDistance, kDistanceRange, "Softens hot spots near lights"),
             toggle("--half-lambert", sources.halfLambert, "Let light fall off less with angle"),
             toggle("--linear-lights", sources.linearByDefault, "Make linear falloff the default"),
             toggle("--sun-only", sources.sunOnly, "Use suns alone"),
             toggle("--one-sky", sources.oneSky, "Let every sun through any sky face"),
             toggle("--no-styles", sources.styles, "Bake styled lights as steady ones"),
             toggle("--srgb-colours", sources.srgbColours, "Read light colours as sRGB"),
             toggle("--srgb-textures", sources.srgbTextures, "Read textures as sRGB")}};
}

FlagGroup gridFlags(GridOptions& grid) {
    return {"Lightgrid",
            {toggle("--no-grid", grid.enabled, "Bake no lightgrid"),
             toggle("--no-grid-bounce", grid.bounce, "Keep indirect light out of it"),
             number("--grid-scale", grid.scale, kScaleRange, "Multiplies it"),
             number("--grid-ambient-scale", grid.ambientScale, kScaleRange, "Multiplies its ambient part"),
             number("--grid-directionality", grid.directionality, kFractionRange,
                    "Share of light from the main direction that is directed"),
             number("--grid-ambient-directionality", grid.ambientDirectionality, kAmbientDirectionalityRange,
                    "The same for light from the side")}};
}

FlagGroup layerFlags(LayerOptions& layers) {
    const auto list = [&layers](const char* name, const char* value, auto* add, const char* help) {
        return Flag{name, {value}, help, [&layers, add](const FlagValues& values) {
                        try {
                            add(values[0], layers);
                        } catch (const Error& error) {
                            throw UsageError(error.text());
                        }
                    }};
    };
    return {"Separate layers and probes, for the export and the viewer",
            {list("--light-layers", "LIST", enableLayers, "Any of direct,indirect,occlusion,direction; or all"),
             number("--occlusion-distance", layers.occlusionDistance, kDirtDepthRange, "The occlusion layer's reach"),
             number("--direction-strength", layers.directionStrength, {0, 16},
                    "How far the direction layer leans from the normal"),
             list("--shadow-map", "NAME", addShadowMaps,
                  "Distances to the shadows of the light with this targetname, or of sun; repeatable"),
             toggle("--probes", layers.probes, "Spherical-harmonic probes, on the grid and above floors"),
             number("--probe-spacing", layers.probeSpacing, {8, 4096}, "World units between those above floors")}};
}

FlagGroup toneFlags(LightOptions& light) {
    ToneOptions& tone = light.tone;
    return {"Tone",
            {number("--gamma", tone.gamma, kDivisorRange, "Above 1 brightens dim light"),
             number("--exposure", tone.exposure, kScaleRange, "Rolls bright light off; 0 is off"),
             number("--contrast", tone.contrast, kContrastRange, "From -255 to 255"),
             number("--saturation", tone.saturation, kSaturationRange, "0 is grey"),
             number("--compensate", tone.compensate, kDivisorRange, "Divides all light"),
             number("--brightness", tone.brightness, kScaleRange, "Multiplies lightmaps"),
             number("--vertex-scale", light.vertexScale, kScaleRange, "Multiplies vertex light"),
             toggle("--srgb-light", tone.srgb, "Store light as sRGB")}};
}

FlagGroup pageFlags(LightOptions& light, LightmapStorage& storage) {
    const auto size = [&storage](const FlagValues& values) {
        storage.pageSize = numberIn<int>(values[0], kPageSizeRange);
        if (!std::has_single_bit(static_cast<unsigned>(*storage.pageSize)))
            throw UsageError("needs a power of two, not " + values[0]);
    };
    return {"Lightmap pages",
            {{"--lightmap-size", {"N"}, "Pages of N x N, as images that a generated script draws [in the BSP]", size},
             toggle("--script-styles", storage.scriptedStyles, "On IBSP, animate light styles by a generated script"),
             toggle("--external-lightmaps", storage.external, "Pages as images, for engines that load them unaided"),
             path("--lightmap-dir", "DIR", storage.folder, "Where such images go [NAME beside the BSP]", false),
             number("--chart-padding", light.chartPadding, kChartPaddingRange,
                    "Texels around each chart; at least 1 for another engine, and 2 in images"),
             toggle("--coarsen-large-faces", light.coarsenLargeFaces, "Fit a face to one page, in place of cutting it"),
             toggle("--no-stitch", light.stitch, "Leave the seams between charts")}};
}

std::vector<FlagGroup> lightFlags(LightOptions& light, LightmapStorage& storage) {
    return {bakeFlags(light),      pageFlags(light, storage), dirtFlags(light.dirt),   sourceFlags(light.sources),
            gridFlags(light.grid), toneFlags(light),          layerFlags(light.layers)};
}

FlagGroup costFlags(CostSettings& costs) {
    return {"Costs",
            {path("--report", "FILE.html", costs.report, "Write a web page of what each surface costs", false),
             number("--top", costs.top, {0, 1e9}, "How many of the costliest surfaces to print")}};
}

FlagGroup exportFlags(ExportOptions& options) {
    return {
        "Export",
        {choice("--engine", options.engine,
                {{"none", Engine::None},
                 {"unreal", Engine::Unreal},
                 {"godot", Engine::Godot},
                 {"blender", Engine::Blender},
                 {"three", Engine::Three}},
                "Follow its conventions, and write its script beside the glTF"),
         toggle("--preview", options.preview, "Put the light in the vertices, where any viewer shows it"),
         choice("--range", options.range,
                {{"clamped", LightRange::Clamped}, {"overbright", LightRange::Overbright}, {"hdr", LightRange::Hdr}},
                "Whether light may brighten a texture: not, up to twice, or with no limit in EXR"),
         number("--overbright-bits", options.overbrightBits, {0, 7}, "Stored light is multiplied by 2 to the N"),
         number("--udim", options.udimTile, {1001, 1999}, "The first UDIM tile [from the level's name, or 1001]"),
         toggle("--no-udim", options.udim, "No tile number in the atlas's name, and no offset in its UVs"),
         {"--atlas-name",
          {"NAME"},
          "The atlas's name, without tile number or extension [after the level]",
          [&options](const FlagValues& values) { options.atlasName = values[0]; }},
         number("--atlas-size", options.atlasSize, {16, kMaxImageSide},
                "Make every tile N x N, a power of two [the smallest that fits]"),
         number("--scale", options.metresPerUnit, {1e-6, 1e6}, "Metres for each world unit"),
         number("--max-atlas-size", options.maxAtlasSize, {16, kMaxImageSide},
                "The longest side of a tile, a power of two"),
         number("--patch-error", options.patchError, {0.01, 1024}, "How far triangles may stray from a curve"),
         choice("--lightmap-uvs", options.lightmapUvs,
                {{"texcoord", LightmapUvs::TexCoord}, {"colour", LightmapUvs::Colour}},
                "In the second UV set, or in the vertex colours"),
         toggle("--collision", options.collision, "Add a convex hull for each solid brush, and solid patches"),
         toggle("--lights", options.punctualLights, "Add light entities and suns as punctual lights"),
         toggle("--no-textures", options.baseTextures, "Leave out the base textures, glow and the sky"),
         toggle("--no-sky", options.sky, "Leave the sky out"),
         toggle("--no-lightgrid", options.lightgrid, "Leave the lightgrid out"),
         {"--drop",
          {"PATTERN"},
          "Leave out surfaces whose texture matches, with * and ?; repeatable",
          [&options](const FlagValues& values) { options.dropTextures.push_back(values[0]); }},
         {"--material-name",
          {"PATTERN"},
          "Name materials like M_{base} [{name}, or MMI_{name} for Unreal]",
          [&options](const FlagValues& values) { options.materialPattern = values[0]; }}}};
}

FlagGroup renderFlags(RenderOptions& render) {
    const auto camera = [&render](const FlagValues& values) {
        const auto at = [&](int i) { return numberIn<float>(values[i], {-1e6, 1e6}); };
        render.camera = Camera{.position = {at(0), at(1), at(2)}, .yaw = at(3), .pitch = at(4)};
    };
    const auto size = [&render](const FlagValues& values) {
        render.width = numberIn<int>(values[0], {1, kMaxImageSide});
        render.height = numberIn<int>(values[1], {1, kMaxImageSide});
    };
    return {
        "Picture",
        {{"--camera",
          {"X", "Y", "Z", "YAW", "PITCH"},
          "The eye; degrees from +X towards +Y, and below the horizon [the first spawn point]",
          camera},
         number("--fov", render.fieldOfView, {1, 179}, "Horizontal field of view in degrees"),
         {"--size", {"WIDTH", "HEIGHT"}, fmt::format("In pixels [{} {}]", render.width, render.height), size},
         number("--samples", render.samples, kSupersamplingRange, "N x N samples for each pixel"),
         choice("--mode", render.mode,
                {{"lit", RenderMode::Lit}, {"light", RenderMode::LightOnly}, {"textures", RenderMode::TexturesOnly}},
                "What to show"),
         toggle("--overbright", render.overbright, "Let light brighten a texture, up to twice")}};
}

CommandSyntax syntaxOf(BuildRequest& request) {
    std::vector<FlagGroup> groups = lightFlags(request.light, request.storage);
    groups.insert(groups.begin(),
                  {{"Options",
                    {mapInput(request.map), output("DIR", request.output, "Where to write [beside MAP]"),
                     choice("--vis", request.vis,
                            {{"auto", VisEffort::ByQuality},
                             {"full", VisEffort::Full},
                             {"fast", VisEffort::Fast},
                             {"off", VisEffort::Off}},
                            "How much to hide; auto is fast for a draft, else full"),
                     toggle("--glb", request.glb, "Write a .glb in place of the .gltf")}},
                   compileFlags(request.compile)});
    groups.push_back(exportFlags(request.exporting));
    groups.push_back(costFlags(request.costs));
    return {"build", "Compile, light and export a map", std::move(groups)};
}

CommandSyntax syntaxOf(WatchRequest& request) {
    std::vector<FlagGroup> groups = syntaxOf(request.build).groups;
    // Only a whole bake can be timed.
    std::erase_if(groups, [](const FlagGroup& group) { return group.heading == "Costs"; });
    return {"watch", "Build a map, and again at each save; an edit of lights takes a moment", std::move(groups)};
}

CommandSyntax syntaxOf(BspRequest& request) {
    return {"bsp",
            "Compile a map to an unlit BSP",
            {{"Options",
              {mapInput(request.map), output("OUT.bsp", request.output, "Where to write [beside MAP]"),
               toggle("--only-entities", request.compile.onlyEntities,
                      "Replace only the entities and lights of that BSP")}},
             compileFlags(request.compile)}};
}

CommandSyntax syntaxOf(VisRequest& request) {
    return {"vis",
            "Work out which parts of a BSP can see which",
            {{"Options",
              {bspInput(request.bsp), output("OUT.bsp", request.output, "Where to write [in place]"),
               toggle("--fast", request.vis.fast, "Only a rough pass, which hides less")}}}};
}

CommandSyntax syntaxOf(LightRequest& request) {
    std::vector<FlagGroup> groups = lightFlags(request.light, request.storage);
    groups.insert(groups.begin(),
                  {"Options",
                   {bspInput(request.bsp), output("OUT.bsp", request.output, "Where to write [in place]"),
                    luxelSize(request.light), formatChoice(request.format, {{"same", std::nullopt}}),
                    toggle("--force", request.force, "Overwrite a lit BSP although its light entities are gone")}});
    groups.push_back(costFlags(request.costs));
    return {"light", "Bake a BSP's lightmaps, vertex light and lightgrid", std::move(groups)};
}

CommandSyntax syntaxOf(ExportRequest& request) {
    return {"export",
            "Write a BSP as glTF with UDIM lightmaps",
            {{"Options",
              {bspInput(request.bsp), output("OUT.gltf|OUT.glb", request.output, "Where to write [beside BSP]")}},
             exportFlags(request.exporting)}};
}

CommandSyntax syntaxOf(RenderRequest& request) {
    return {"render",
            "Trace a picture of a lit BSP",
            {{"Options", {bspInput(request.bsp), output("OUT.png", request.output, "Where to write; required", true)}},
             renderFlags(request.render)}};
}

CommandSyntax syntaxOf(ViewRequest& request) {
    FlagGroup look = exportFlags(request.exporting);
    look.heading = "Look";
    std::erase_if(look.flags, [](const Flag& flag) {
        return flag.name != "--range" && flag.name != "--overbright-bits" && flag.name != "--patch-error";
    });
    FlagGroup geometry = compileFlags(request.compile);
    std::erase_if(geometry.flags, [](const Flag& flag) { return flag.name == "--leak-test"; });
    LightOptions& light = request.light;
    return {"view",
            "Show a BSP or a map in the browser, and again whenever it changes",
            {{"Options",
              {path("INPUT", "BSP|MAP", request.input, "A BSP, or a .map to build in memory", true),
               number("--port", request.port, {0, 65535}, "The port on 127.0.0.1; 0 is any that is free"),
               toggle("--no-open", request.openBrowser, "Only print the address")}},
             std::move(look),
             std::move(geometry),
             bakeFlags(light),
             dirtFlags(light.dirt),
             sourceFlags(light.sources),
             gridFlags(light.grid),
             toneFlags(light),
             layerFlags(light.layers)}};
}

CommandSyntax syntaxOf(InfoRequest& request) {
    LightOptions& light = request.light;
    FlagGroup bake = bakeFlags(light);
    bake.heading = "Light, when timing";
    return {"info",
            "Count what a BSP holds, and find what each surface costs",
            {{"Options",
              {bspInput(request.bsp), toggle("--time", light.timed, "Bake in memory, to time each surface"),
               luxelSize(light)}},
             costFlags(request.costs),
             std::move(bake),
             dirtFlags(light.dirt),
             sourceFlags(light.sources),
             gridFlags(light.grid)}};
}

CommandSyntax syntaxOf(LightmapsRequest& request) {
    return {
        "lightmaps",
        "Save a BSP's lightmap pages as images, or put them back",
        {{"Options", {bspInput(request.bsp), toggle("--import", request.importing, "Read the images into the BSP")}}}};
}

CommandSyntax syntaxOf(FixAasRequest& request) {
    return {"fix-aas",
            "Put a BSP's checksum into the bot file beside it",
            {{"Options", {path("BSP", "BSP", request.bsp, "A .bsp file", true)}}}};
}

CommandSyntax syntaxOf(SetupRequest& request) {
    const auto editor = [](const FlagValues& values) {
        if (!equalsIgnoringCase(values[0], "trenchbroom"))
            throw UsageError(fmt::format("needs trenchbroom, not \"{}\"", values[0]));
    };
    return {"setup",
            "Install a game configuration and compile profiles into TrenchBroom",
            {{"Options",
              {{"EDITOR", {"trenchbroom"}, "trenchbroom", editor, true},
               path("--data-dir", "DIR", request.dataFolder, "TrenchBroom's user data folder [the usual one]", false),
               path("--program", "FILE", request.program, "The q3kiln that the profiles run [this one]", false)}}}};
}

CommandSyntax completionSyntax(Shell& shell) {
    Flag name = choice("SHELL", shell, {{"bash", Shell::Bash}, {"zsh", Shell::Zsh}, {"fish", Shell::Fish}}, "");
    name.help = "bash, zsh or fish";
    name.required = true;
    return {"completion", "Print the script that makes a shell complete q3kiln's words", {{"Options", {name}}}};
}

} // namespace

Invocation parseNativeForm(const std::vector<std::string>& arguments) {
    Invocation invocation;
    std::vector<Request> candidates{BuildRequest{}, WatchRequest{},     BspRequest{},    VisRequest{},
                                    LightRequest{}, ExportRequest{},    RenderRequest{}, ViewRequest{},
                                    InfoRequest{},  LightmapsRequest{}, FixAasRequest{}, SetupRequest{}};
    ProgramSyntax syntax{.summary = "Compiles TrenchBroom maps to lit Quake 3 BSPs, and exports BSPs as glTF.",
                         .footer = "q3kiln COMMAND --help lists a command's flags.\n"
                                   "q3map2's command lines work too; q3kiln -help lists their options.",
                         .common = commonFlags(invocation.common)};
    for (Request& candidate : candidates)
        syntax.commands.push_back(std::visit([](auto& request) { return syntaxOf(request); }, candidate));
    Shell shell = Shell::Bash;
    syntax.commands.push_back(completionSyntax(shell));

    const ParsedFlags parsed = parseFlags(syntax, arguments);
    invocation.help = parsed.command == "completion" ? completionScript(syntax, shell) : parsed.help;
    for (std::size_t i = 0; i < candidates.size(); ++i)
        if (syntax.commands[i].name == parsed.command)
            invocation.requests.push_back(std::move(candidates[i]));
    return invocation;
}

} // namespace q3kiln
