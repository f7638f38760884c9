#include "bsp/project/detect_dialect.h"

#include "bsp/project/map_traits.h"

#include <algorithm>

namespace q3kiln {
namespace {

using enum Dialect;
using Kind = EngineProject::Kind;

constexpr KnownGame kKnownGames[] = {
    {"q3kiln quake3* quakeiii* quakelive ioq* openarena xonotic warsow warfork unvanquished tremulous urbanterror "
     "*enemyterritory* jedi* nuclide wrath*",
     Quake3},
    {"quake quake1 librequake hexen2 hexenii", Quake},
    {"quake2* quakeii heretic2 kingpin daikatana digitalpaint* ddaynormandy sof", Quake2},
    {"halflife goldsrc counterstrike svencoop", HalfLife},
    {"neverball neverputt", Generic, 64, "light"},
};

/// A set of dialects.
template <class... Dialects>
constexpr unsigned of(Dialects... dialect) {
    return ((1U << static_cast<unsigned>(dialect)) | ...);
}

constexpr unsigned kAnyGodot = of(Godot, Qodot, TbLoader);
constexpr unsigned kAnyEngine = kAnyGodot | of(Bevy, Generic);

/// Of two with the same score, the earlier wins: so an engine is named only by evidence of its own.
constexpr Dialect kPreference[] = {Quake3, Generic, Quake, Quake2, HalfLife, Godot, Qodot, TbLoader, Bevy};

/// What Quake 3 starts with. Evidence for another dialect is clear once it weighs more.
constexpr int kBenefitOfDoubt = 5;
/// The author's word. An importer in the project outweighs it, since any game of the editor's will do for that.
constexpr int kHeader = 30;

struct Clue {
    unsigned dialects; ///< those that it speaks for
    int weight;
    bool found;
    std::string_view reason;
};

// Weights of 2 to 4 count only together, and those of 6 to 20 are enough where nothing speaks for Quake 3.
// clang-format off
std::vector<Clue> cluesOf(const MapTraits& map, const KnownGame* game, const EngineProject& engine) {
    const auto isFor = [&](Dialect dialect) { return game != nullptr && game->dialect == dialect; };
    const auto imports = [&](Dialect dialect) { return engine.importers.contains(dialect); };
    const auto enables = [&](Dialect dialect) { return engine.enabled.contains(dialect); };
    const bool ownGame = game == nullptr && !map.game.empty();
    const bool quake3Format = map.format.starts_with("quake3");
    // A Quake 3 map may well lie in the project that it is exported to.
    const int inProject = map.game.empty() || quake3Format ? 4 : kHeader + 4;
    // A WAD has no folders, so where textures have them, Quake's keys are left over or borrowed.
    const bool flat = !map.mostTexturesAre("*/*");
    const bool usesWads = flat && map.namesWads && !map.namesTextureFolders;
    const bool hasWads = !map.wadKind.empty() && map.hasBareTexture && !map.namesTextureFolders;
    return {
        {of(Quake3), 200, isFor(Quake3), "its header names a game of Quake 3's family"},
        {of(Quake3), 100, map.hasPatches, "it has patches"},
        {of(Quake3), 8, quake3Format, "its format is Quake 3's"},
        {of(Quake3), 8, map.hasTexture("common/caulk common/weapclip common/nodraw* common/lightgrid"),
         "it has Quake 3's tool textures"},
        {of(Quake3), 8, map.hasKey("_lightmapscale _lightmapsamplesize _ambient _keeplights _blocksize gridsize "
                                   "_floodlight _minvertexlight _mingridlight _castshadows _receiveshadows"),
         "it has q3map2's keys"},
        {of(Quake3), 4, map.hasClass("team_ctf_* weapon_plasmagun weapon_gauntlet holdable_* item_botroam "
                                     "target_position target_location misc_teleporter_dest func_bobbing"),
         "it has Quake 3's classes"},
        {of(Quake3), 4, map.hasShaderScripts, "its game has shader scripts or pk3s"},

        {of(Quake), kHeader, isFor(Quake), "its header names Quake, or a game built on it"},
        {of(Quake, HalfLife), 8, usesWads, "it names WADs"},
        {of(Quake, HalfLife), 12, hasWads, "a WAD that it names is there"},
        {of(Quake), 4, flat && map.hasKey("_sunlight* _sun_mangle _dirtdepth _phong _bounce _range worldtype"),
         "it has the keys of Quake's compilers"},
        {of(Quake), 4, flat && map.hasLightKey("wait delay mangle"), "its lights have wait, delay or mangle"},
        {of(Quake), 6, flat && map.hasClass("light_fluoro* light_flame_* light_torch_* light_globe monster_army "
                                            "monster_ogre monster_knight weapon_*nailgun item_spikes item_artifact_*"),
         "it has Quake's classes"},
        {of(Quake), 4, flat && map.hasLiquidNames, "its liquids have Quake's names"},

        {of(Quake2), kHeader, isFor(Quake2), "its header names Quake 2, or a game built on it"},
        {of(Quake2), 6, map.mostTexturesAre("e?u?/*"), "its textures are Quake 2's"},
        {of(Quake2), 6, map.hasWalTextures, "its textures are WAL files"},
        {of(Quake2), 4, map.hasGlowingFaces, "its faces have Quake 2's light flag"},
        {of(Quake2), 4, map.hasClass("monster_soldier* monster_infantry func_areaportal misc_explobox target_help "
                                     "target_changelevel weapon_hyperblaster light_mine?"),
         "it has Quake 2's classes"},

        {of(HalfLife), kHeader, isFor(HalfLife), "its header names Half-Life, or a game built on it"},
        {of(HalfLife), 10, hasWads && map.wadKind == "WAD3", "that WAD is Half-Life's"},
        {of(HalfLife), 6, flat && map.hasFourNumberLights, "its lights have a _light of four numbers"},
        {of(HalfLife), 4, flat && map.hasClass("light_environment info_texlights multi_manager ambient_generic"),
         "it has Half-Life's classes"},
        {of(HalfLife), 2, flat && map.hasKey("mapversion") && map.hasTexture("aaatrigger !*"),
         "it has Half-Life's tool textures"},

        {of(Generic), kHeader, isFor(Generic), "its header names a game with an engine of its own"},
        {kAnyEngine, 8, map.worldIsEmpty, "all its brushes are in classes of its own"},
        {kAnyEngine, 4, ownGame, "its header names no game of the Quake family"},
        {kAnyEngine, 2, ownGame && map.game != "generic" && !quake3Format, "its format is not Quake 3's"},
        {kAnyEngine, 2, !map.hasClass("*light*"), "it has no lights"},

        {of(Godot), 40, engine.loadedBy == Godot, "a scene of its Godot project loads it with func_godot"},
        {of(Qodot), 40, engine.loadedBy == Qodot, "a scene of its Godot project loads it with Qodot"},
        {of(TbLoader), 40, engine.loadedBy == TbLoader, "a scene of its Godot project loads it with TBLoader"},
        {of(Godot), 60, imports(Godot), "its Godot project has func_godot"},
        {of(Qodot), 60, imports(Qodot), "its Godot project has Qodot"},
        {of(TbLoader), 60, imports(TbLoader), "its Godot project has TBLoader"},
        {of(Godot), 10, enables(Godot), "the plugin is enabled"},
        {of(Qodot), 10, enables(Qodot), "the plugin is enabled"},
        {of(TbLoader), 10, enables(TbLoader), "the plugin is enabled"},
        {kAnyGodot, inProject, engine.kind == Kind::Godot, "it lies in a Godot project"},
        {of(Godot), 20, map.mentions("*funcgodot* *func_godot*"), "its game or its FGD is func_godot's"},
        {of(Qodot), 20, map.mentions("*qodot*"), "its game or its FGD is Qodot's"},
        {of(TbLoader), 3, map.game == "godot", "its game has the name that TBLoader gives it"},
        {kAnyGodot, 6, map.mentions("*godot*"), "its game or its FGD is named after Godot"},
        {of(Godot), 8, map.hasLightKey("light_energy omni_range spot_range"), "its lights have Godot's keys"},
        {of(Godot), 8, map.hasClass("func_geo"), "it has func_godot's classes"},
        {of(TbLoader), 8, map.hasLightKey("energy"), "its lights have an energy"},

        {of(Bevy), 60, imports(Bevy), "its Cargo.toml has an importer for Bevy"},
        {of(Bevy), inProject, engine.kind == Kind::Bevy, "it lies in a Bevy project"},
        {of(Bevy), 20, map.mentions("*bevy* *qevy*"), "its game or its FGD is named after Bevy"},
        {of(Bevy), 8, map.hasLightKey("intensity illuminance shadows_enabled"), "its lights have Bevy's keys"},
        {of(Bevy), 4, map.hasClass("light_point light_directional dynamiclight_*"), "it has Bevy's classes of light"},

        {of(Generic), 60, imports(Generic), "its Unity project has Scopa"},
        {of(Generic), inProject, engine.kind == Kind::Unity, "it lies in a Unity project"},
    };
}
// clang-format on

} // namespace

const KnownGame* knownGameOf(const Map& map) {
    const std::string name = plainName(map.game);
    const auto found =
        std::ranges::find_if(kKnownGames, [&](const KnownGame& game) { return matchesAny(name, game.names); });
    return found == std::end(kKnownGames) ? nullptr : &*found;
}

Verdict detectDialect(const Map& map, const std::filesystem::path& mapFile, const EngineProject& engine) {
    std::vector<Clue> clues = cluesOf(traitsOf(map, mapFile), knownGameOf(map), engine);
    std::erase_if(clues, [](const Clue& clue) { return !clue.found; });
    const auto score = [&](Dialect dialect) {
        int sum = dialect == Quake3 ? kBenefitOfDoubt : 0;
        for (const Clue& clue : clues)
            sum += (clue.dialects & of(dialect)) != 0 ? clue.weight : 0;
        return sum;
    };
    Verdict verdict{*std::ranges::max_element(kPreference, {}, score)};
    verdict.contested = std::ranges::any_of(
        kPreference, [&](Dialect other) { return other != verdict.dialect && score(other) > kBenefitOfDoubt; });

    // A clue as weighty as a header is reason enough. Any other is given with the next.
    std::erase_if(clues, [&](const Clue& clue) { return (clue.dialects & of(verdict.dialect)) == 0; });
    std::ranges::stable_sort(clues, std::greater{}, &Clue::weight);
    verdict.reason = clues.empty() ? "nothing speaks clearly for another dialect" : clues[0].reason;
    if (clues.size() > 1 && clues[0].weight < kHeader)
        verdict.reason.append(", and ").append(clues[1].reason);
    return verdict;
}

} // namespace q3kiln
