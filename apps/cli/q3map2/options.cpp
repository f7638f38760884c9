#include "apps/cli/q3map2/options.h"

#include "apps/settings/command_settings.h"
#include "core/platform/desktop.h"
#include "core/text.h"
#include "light/settings/light_settings.h"
#include "q3kiln/bsp/file/bsp_file.h"

#include <algorithm>

// An option that only sets a setting is spelled in that setting's row. Here are the others.

namespace q3kiln::q3map2 {
namespace {

using V = const Values&;

Option accepted(const char* names, std::string_view values = "", const std::string& why = "") {
    return {names, values, why.empty() ? "Accepted" : "Accepted: " + why};
}

Option unsupported(const char* names, std::string_view values = "") {
    return {names, values, "Not supported", nullptr, true};
}

Range rangeOf(std::span<const SettingGroup> groups, std::string_view name) {
    return settingNamed(groups, name).field.range;
}

void supersample(Settings& s, int side) {
    std::optional<int>& supersampling = s.light.light.supersampling;
    supersampling =
        std::clamp(side, supersampling.value_or(1), static_cast<int>(rangeOf(s.ofLight, "supersampling").max));
}

void setBacksplash(Settings& s, V v) {
    constexpr double kKeepDistanceBelow = -900;
    SourceOptions& sources = s.light.light.sources;
    sources.backsplashScale = v.number(rangeOf(s.ofLight, "backsplash-scale"));
    if (!v.below(kKeepDistanceBelow, 1))
        sources.backsplashDistance = v.number({kKeepDistanceBelow, rangeOf(s.ofLight, "backsplash-distance").max}, 1);
}

void setLightmapSize(Settings& s, V v) {
    LightmapStorage& storage = s.light.storage;
    storage.pageSize = v.pageSize(kPageSizeRange);
    storage.external |= storage.pageSize != lightmapPageSide(s.bsp.compile.format);
}

// clang-format off

std::vector<Option> otherCommonOptions(Settings& s) {
    SearchPaths& paths = s.paths;
    return {
        {"-fs_basepath", "t",
         "The installation; repeatable. With none, the nearest folder above the file that holds the game",
         [&](V v) { paths.basePaths.push_back(v.path()); }},
        {"-fs_game", "t", "A mod's folder; repeatable", [&](V v) { paths.mods.push_back(v.text()); }},
        {"-fs_basegame", "t", "The base game's folder", [&](V v) { paths.baseFolder = v.text(); }},
        {"-fs_homepath", "t", "Where the user's own game folders are. On Windows there is no default",
         [&](V v) { paths.homePath = v.path(); }},
        {"-fs_home", "t", "The first part of that path", [&](V v) { paths.home = v.path(); }},
        {"-fs_homebase", "t", "Its second part", [&](V v) { paths.homeFolder = v.text(); }},
        {"-fs_pakpath", "t", "One more asset folder or pack; repeatable", [&](V v) { paths.pakPaths.push_back(v.path()); }},
        {"-fs_forbiddenpath", "t", "Passes over game folders and packs whose names match this pattern; repeatable",
         [&](V v) { s.common.assets.forbidden.push_back(v.text()); }},
        {"-fs_nobasepath", "", "Searches no installation", [&](V) { paths.withInstallation = false; }},
        {"-fs_nohomepath", "", "Searches no home path", [&](V) { paths.withHome = false; }},
        {"-fs_nomagicpath", "", "Searches no folder just for lying above the file",
         [&](V) { paths.guessesInstallation = s.common.project.searchAround = false; }},
        {"-bspfile", "t", "The BSP to write or read, in place of the one beside the file", [&](V v) { s.bspFile = v.path(); }},
        {"-prtfile", "t", "Likewise, the portal file", [&](V v) { s.sideFiles.portals = v.path(); }},
        {"-linfile", "t", "Likewise, the leak file", [&](V v) { s.sideFiles.leak = v.path(); }},
        {"-srffile", "t", "Likewise, the `.srf` that q3map2 wrote. q3kiln writes none",
         [&](V v) { s.sideFiles.surfaces = v.path(); }},
        {"-threads --threads", "n", "`--threads`; below 0 is one for each core",
         [&](V v) { s.common.threads = v.below(0) ? 0 : v.whole(rangeOf(s.ofAnyMode, "threads")); }},
        {"-game", "t", "Sets the [defaults](q3map2.md#games)"}, // so it is read before the others
        accepted("-v"),
        {"-connect", "t", "Reports to [Radiant](q3map2.md#radiant) at HOST:PORT"}, // likewise
        accepted("-maxmapdrawsurfs", "n"),
    };
}

std::vector<Option> otherBspOptions(Settings& s) {
    CompileOptions& options = s.bsp.compile.options;
    return {
        {"-nodetail", "", "Leave detail brushes out", [&](V) { options.detail = CompileOptions::Detail::Drop; }},
        {"-fulldetail", "", "Make them structural", [&](V) { options.detail = CompileOptions::Detail::Structural; }},
        {"-noob", "", "Gives `surfaceparm noob` to every shader without `surfaceparm ob`",
         [&](V) { s.common.assets.noOverbounce = true; }},
        {"-fastmeta", "", "Quake 3's limits on a surface, whatever the game",
         [&](V) { options.mostVertices = GameEngine{}.mostVertices; options.indexLimit = GameEngine{}.indexLimit; }},
        accepted("-maxsurfacevertices", "n", "an unlit surface has up to 999 vertices, or as many as a lit one"),
        accepted("-verboseentities -nobrushsnap -altsplit -deep -maxarea"),
        accepted("-ne -de -metaadequatescore -metagoodscore", "n"),
        accepted("-srgbtex -nosrgbtex -srgbcolor -nosrgbcolor -nosrgb", "", "give them to `-light`"),
        unsupported("-flat -rename -autocaulk -fakemap"),
        unsupported("-debugsurfaces -debuginset -debugportals -debugclip"),
        unsupported("-snap", "n"),
        unsupported("-globalflag -tempname", "t"),
    };
}

std::vector<Option> otherVisOptions() {
    return {accepted("-merge -mergeportals -hint -nopassage -passageonly -nosort -tmpin -tmpout")};
}

std::vector<Option> otherLightOptions(Settings& s) {
    LightOptions& light = s.light.light;
    LightmapStorage& storage = s.light.storage;
    return {
        // Each level of -samples after the first halves the samples' spacing.
        {"-samples", "n", "`--supersampling` 1, 2, 4 or 8, for N from 1 to 4",
         [&](V v) { supersample(s, 1 << std::clamp(v.whole(kScaleRange) - 1, 0, 3)); }},
        {"-super -supersample", "n", "`--supersampling`. With `-samples`, the larger wins",
         [&](V v) { supersample(s, v.whole(kScaleRange)); }},
        {"-backsplash", "nn",
         "`--backsplash-scale` and `--backsplash-distance`; a distance below -900 keeps the default",
         [&](V v) { setBacksplash(s, v); }},
        {"-lightanglehl", "n", "`--half-lambert` if N is 1",
         [&](V v) { light.sources.halfLambert = v.whole({0, 1}) != 0; }},
        {"-deluxe -deluxemap", "", "`--deluxe world`", [&](V) { light.deluxe = Deluxe::WorldSpace; }},
        {"-nodeluxe -nodeluxemap", "", "`--deluxe off`", [&](V) { light.deluxe = Deluxe::Off; }},
        {"-deluxemode", "n", "1 puts deluxemaps in tangent space",
         [&](V v) { s.tangentDeluxe = v.whole({0, 1}) == 1; }},
        {"-lightmapsize", "no",
         "`--lightmap-size` with `-external`. Pages are square, so of two sides the longer counts",
         [&](V v) { setLightmapSize(s, v); }},
        {"-lightmapdir", "t", "`--lightmap-dir` with `-external`",
         [&](V v) { storage.folder = v.path(); storage.external = true; }},
        {"-extlmhacksize", "no",
         "`--lightmap-size`. The images are as bright as internal pages, so they need no `-brightness`",
         [&](V v) { storage.pageSize = v.pageSize(kPageSizeRange); storage.scripted = true; }},
        {"-dirtdebug -debugdirt", "", "`--debug occlusion`, with open luxels at 255",
         [&](V) { light.debug = DebugLight::Occlusion; assign(s.ofLight, "dirt", {}); }},
        {"-fillpink", "", "`--debug unused`",
         [&](V) { if (light.debug == DebugLight::Off) light.debug = DebugLight::Unused; }},

        accepted("-samplesize -minsamplesize", "n", "as in q3map2, the values given to `-bsp` win"),
        accepted("-nofastpoint -lowquality -cheap -cheapgrid -lomem -nobouncestore", "",
                 "they trade quality or safety for q3map2's time and memory"),
        accepted("-backsplasharea -backsplashpoint", "", "backsplash always comes from the whole surface"),
        accepted("-lightsubdiv", "n", "glowing surfaces are not cut into pieces"),
        accepted("-randomsamples -dark -shade -trianglecheck -extravisnudge", "", "q3kiln places samples its own way"),
        accepted("-samplessearchboxsize -dirtmode -thresh", "n", "likewise"),
        accepted("-nocollapse -nolightmapsearch -slowallocate -fastallocate -fill", "",
                 "q3kiln packs charts its own way"),
        accepted("-lightmapsearchblocksize -lightmapsearchpower -rawlightmapsizelimit", "n", "likewise"),
        unsupported("-cpma -trisoup -nosurf -border -dump -normalmap"),
        unsupported("-debug -debugaxis -debugcluster -debugorigin -debugnormals -debugsurfaces -debugsurface"),
        unsupported("-debugdeluxe -debugsamplesize"),
        unsupported("-novertex", "o"),
    };
}

std::vector<Option> otherMinimapOptions(Settings& s) {
    using enum MinimapRequest::Colour;
    MinimapRequest& request = s.minimap;
    const auto corner = [](V v, int first) {
        constexpr Range kAnywhere{-1e6, 1e6};
        return Vec3{v.number(kAnywhere, first), v.number(kAnywhere, first + 1), v.number(kAnywhere, first + 2)};
    };
    return {
        {"-o", "t", "The picture to write, in place of the [game's](q3map2.md#games)", [&](V v) { request.output = v.path(); }},
        {"-minmax", "nnnnnn", "`--box`", [&, corner](V v) { request.minimap.box = Bounds{corner(v, 0), corner(v, 3)}; }},
        {"-gray", "", "`--colour grey`", [&](V) { request.colour = Grey; }},
        {"-white", "", "`--colour white`", [&](V) { request.colour = White; }},
        {"-black", "", "`--colour black`", [&](V) { request.colour = Black; }},
    };
}

std::vector<Option> otherConvertOptions(Settings& s) {
    return {
        {"-format", "t", "`ase` (the default), `obj`, `map`, `map_bp`, `map_220`, or a game for a BSP of its format",
         [&](V v) { s.convertFormat = lowerCase(v.text()); }},
        {"-readmap", "", "Makes the model from the map, in place of the BSP", [&](V) { s.convertsMap = true; }},
        {"-readbsp", "", "The opposite", [&](V) { s.convertsMap = false; }},
        accepted("-meta -patchmeta", "", "surfaces are always merged, and patches are always in the model"),
        accepted("-fast -wtf -modelclip"),
        accepted("-ne -de", "n"),
        unsupported("-lightmapsastexcoord -lightmapastexcoord -deluxemapsastexcoord -deluxemapastexcoord"),
    };
}

// clang-format on

std::vector<Option> joined(std::initializer_list<std::vector<Option>> lists) {
    std::vector<Option> options;
    for (const std::vector<Option>& list : lists)
        options.insert(options.end(), list.begin(), list.end());
    return options;
}

} // namespace

Settings::Settings(const GameProfile& game)
    : tangentDeluxe(game.light.tangentSpace), ofAnyMode{commonSettings(common)}, ofBsp(settingsOf(bsp)),
      ofVis(settingsOf(vis)), ofLight(settingsOf(light)), ofMinimap(settingsOf(minimap)), ofScale(settingsOf(scale)),
      ofConvert(settingsOf(convert)), ofPack(settingsOf(pack)) {
    applyDefaults(game, bsp.compile, light.light);
    vis.removePortalFile = true;
    light.storage.scriptedStyles = true;
    minimap.minimap.border = game.minimap.border;
    minimap.colour = game.minimap.white ? MinimapRequest::Colour::White : MinimapRequest::Colour::Grey;
    minimap.described = game.minimap.described;
    common.assets.game = game.name;
    paths.baseFolder = game.baseFolder;
    paths.homeFolder = game.homeFolder;
    common.project = {.guess = false, .readFile = false};
    common.assets.scriptFolder = game.scriptFolder;
    paths.home = unixHomeFolder();
}

std::vector<ModeOptions> optionsOf(Settings& settings) {
    Settings& s = settings;
    return {
        {"Any mode", joined({spelledOptions(s.ofAnyMode, false), spelledOptions(s.ofBsp, true),
                             spelledOptions(s.ofVis, true), spelledOptions(s.ofLight, true), otherCommonOptions(s)})},
        {"-bsp", joined({spelledOptions(s.ofBsp, false), otherBspOptions(s)})},
        {"-vis", joined({spelledOptions(s.ofVis, false), otherVisOptions()})},
        {"-light", joined({spelledOptions(s.ofLight, false), otherLightOptions(s)})},
        {"-minimap", joined({spelledOptions(s.ofMinimap, false), otherMinimapOptions(s)})},
        {"-scale", joined({spelledOptions(s.ofScale, false), {unsupported("-tex")}})},
        {"-convert", joined({spelledOptions(s.ofConvert, false), otherConvertOptions(s)})},
        {"-pk3", joined({spelledOptions(s.ofPack, false), {accepted("-dbg -png"), accepted("-complevel", "n")}})}};
}

} // namespace q3kiln::q3map2
