#pragma once

#include "bsp/games/family.h"
#include "q3kiln/bsp/assets/assets.h"
#include "q3kiln/bsp/level.h"

namespace q3kiln {

/// What a game's engine needs of a BSP, and how it finds files. The defaults are ioquake3's.
struct GameEngine {
    int mostVertices = 64; ///< in a lightmapped surface
    int indexLimit = 6000;
    int mostBrushEntities = 253; ///< of 256 handles, the world has one, and the engine keeps two
    int mostEntities = 950;      ///< of Quake 3's 1024, 64 are for players, 2 for the engine and 8 for corpses
    int lightStyles = kNoStyle - 1;
    /// Whether a light with a targetname stays among the entities, with a style of its own.
    bool switchesLights = false;
    /// Whether a fog may have no brush.
    bool hasGlobalFog = false;
    bool hasFoliage = false;
    bool hasAdvertisements = false;
    /// Whether packs are ordered by their names in lower case, which puts _ before the letters.
    bool ordersPacksInLowerCase = false;
    /// Whether it looks for one kind of image in every folder before the next kind.
    bool triesEachExtensionEverywhere = true;
    /// Whether it takes every image in a level's folder for a page of its lightmap.
    bool loadsEveryPageImage = false;
    std::string_view flareShader = "flareshader";
};

/// The light that a game's maps get unless the command line says otherwise.
struct GameLight {
    bool keepLights = false;
    bool styles = true;
    bool patchShadows = false;
    bool deluxe = false;
    bool tangentSpace = false;
    bool srgb = false; ///< light, textures and colours
    bool halfLambert = false;
    bool linearLights = false;
    float gamma = 1;
    float exposure = 0;
    float gridScale = 1;
    float gridAmbientScale = 1;
};

struct GameMinimap {
    std::string_view file = "{}.tga"; ///< from the BSP's folder
    float border = 0;
    bool white = false;
    bool described = false; ///< by a .minimap file
};

/// What q3map2's `-game NAME` selects.
struct GameProfile {
    std::string_view name;
    std::string_view baseFolder;
    std::string_view homeFolder; ///< below the user's home, on Unix
    const FlagFamily* flags = &families::kPlain;
    BspFormat format = BspFormat::Ibsp46;
    GameEngine engine;
    GameLight light;
    GameMinimap minimap;
    float patchStep = 8;
    bool flares = false;
    std::string_view scriptFolder = "scripts";
    /// Patterns for the packs that every player has, separated by spaces.
    std::string_view stockPacks = "pak*.pk3";
};

/// The first is q3map2's default.
std::span<const GameProfile> gameProfiles();

/// The one that the options name. With none, it is ioquake3 with the surfaceparms of several games.
const GameProfile& gameOf(const AssetOptions& options);

} // namespace q3kiln
