#include "bsp/games/games.h"

#include <algorithm>

namespace q3kiln {
namespace {

using namespace families;
using enum BspFormat;

// clang-format off

constexpr int kNoLimit = 1048575;

constexpr GameEngine darkPlaces(int mostVertices, int indexLimit) {
    return {.mostVertices = mostVertices, .indexLimit = indexLimit, .mostBrushEntities = 8191, .mostEntities = 32768,
            .hasGlobalFog = true, .ordersPacksInLowerCase = true};
}
constexpr GameEngine kDaemon{.mostVertices = kNoLimit, .indexLimit = kNoLimit, .mostBrushEntities = 511, .hasGlobalFog = true,
                             .triesEachExtensionEverywhere = false, .loadsEveryPageImage = true};
constexpr GameEngine kQfusion{.mostVertices = 65535, .indexLimit = 393210, .mostBrushEntities = 1023, .switchesLights = true,
                              .hasGlobalFog = true};
constexpr GameEngine kEtEngine{.mostVertices = 1024, .indexLimit = 6144, .mostBrushEntities = 255, .hasGlobalFog = true,
                               .hasFoliage = true};
constexpr GameEngine kJediEngine{.mostBrushEntities = 509, .lightStyles = 64, .switchesLights = true, .hasGlobalFog = true,
                                 .flareShader = "gfx/misc/flare"};

constexpr GameLight kKeptAndSteady{.keepLights = true, .styles = false};
constexpr GameLight kXonoticLight{.keepLights = true, .styles = false, .patchShadows = true, .deluxe = true, .srgb = true};
constexpr GameLight kQfusionLight{.keepLights = true, .styles = false, .patchShadows = true, .deluxe = true, .srgb = true,
                                  .halfLambert = true};

constexpr GameMinimap kRadar{"../gfx/{}_mini.tga", 1.0F / 66};

constexpr GameProfile qfusion(std::string_view name, std::string_view baseFolder, std::string_view homeFolder) {
    return {.name = name, .baseFolder = baseFolder, .homeFolder = homeFolder, .format = Fbsp, .engine = kQfusion,
            .light = kQfusionLight, .minimap = {"../minimaps/{}.tga", 1.0F / 66}, .patchStep = 4,
            .stockPacks = "data*.pk3 tex_*.pk3 modules_*.pk3"};
}

constexpr GameProfile jedi(std::string_view name, std::string_view homeFolder, const FlagFamily& flags) {
    return {.name = name, .baseFolder = "base", .homeFolder = homeFolder, .flags = &flags, .format = Rbsp,
            .engine = kJediEngine, .flares = true, .scriptFolder = "shaders", .stockPacks = "assets*.pk3"};
}

constexpr GameProfile kGames[] = {
    {"quake3", "baseq3", ".q3a", &kQuake3},
    {"openarena", "baseoa", ".openarena", &kQuake3},
    {"oa", "baseoa", ".openarena", &kQuake3},
    {"quakelive", "baseq3", ".quakelive", &kQuakeLive, Ibsp47, {.hasAdvertisements = true}},
    {.name = "nexuiz", .baseFolder = "data", .homeFolder = ".nexuiz", .engine = darkPlaces(999, 6000),
     .light = kKeptAndSteady, .minimap = kRadar, .stockPacks = "data*.pk3 common-spog.pk3"},
    {.name = "xonotic", .baseFolder = "data", .homeFolder = ".xonotic", .engine = darkPlaces(kNoLimit, kNoLimit),
     .light = kXonoticLight, .minimap = kRadar, .patchStep = 4, .stockPacks = "xonotic*.pk3*"},
    {.name = "unvanquished", .baseFolder = "pkg", .homeFolder = ".local/share/unvanquished", .flags = &kTremulous,
     .engine = kDaemon, .light = {.keepLights = true}, .minimap = {"../minimaps/{}.tga", 0, true, true},
     .stockPacks = "unvanquished_* res-* tex-*"},
    qfusion("qfusion", "base", ".qfusion"),
    qfusion("warsow", "basewsw", ".warsow"),
    qfusion("warfork", "basewf", ".warfork"),
    {.name = "tremulous", .baseFolder = "base", .homeFolder = ".tremulous", .flags = &kTremulous, .stockPacks = "data-*.pk3"},
    {.name = "darkplaces", .baseFolder = "id1", .homeFolder = ".darkplaces", .engine = darkPlaces(999, 6000),
     .light = {.keepLights = true, .styles = false, .exposure = 200, .gridScale = 0.3F, .gridAmbientScale = 0.6F}},
    {.name = "dq", .baseFolder = "basedq", .homeFolder = ".dq", .engine = darkPlaces(64, 6000),
     .light = {.keepLights = true, .styles = false, .patchShadows = true, .deluxe = true, .tangentSpace = true,
               .gamma = 1.2F, .exposure = 200, .gridScale = 0.3F, .gridAmbientScale = 0.6F}},
    {.name = "prophecy", .baseFolder = "base", .homeFolder = ".prophecy", .engine = darkPlaces(64, 6000),
     .light = {.keepLights = true, .styles = false, .patchShadows = true, .deluxe = true, .exposure = 200,
               .gridScale = 0.4F, .gridAmbientScale = 0.6F}},
    {"reaction", "Boomstick", ".Reaction", &kReaction},
    {"ef", "baseef", ".ef", &kEliteForce},
    {"wolf", "main", ".wolf", &kWolfenstein, Ibsp47, {}, {.linearLights = true}},
    {"et", "etmain", ".etwolf", &kEnemyTerritory, Ibsp47, kEtEngine, {.linearLights = true}},
    jedi("sof2", ".sof2", kJedi),
    jedi("jk2", ".jk2", kJedi),
    jedi("ja", ".ja", kJediAcademy),
};

// clang-format on

/// Here the first of the user's folders that has an image wins, whatever its kind.
constexpr GameProfile kUnnamed{.flags = &kAny, .engine = {.triesEachExtensionEverywhere = false}};

} // namespace

std::span<const GameProfile> gameProfiles() {
    return kGames;
}

const GameProfile& gameOf(const AssetOptions& options) {
    const auto* const found = std::ranges::find(kGames, options.game, &GameProfile::name);
    return found == std::end(kGames) ? kUnnamed : *found;
}

} // namespace q3kiln
