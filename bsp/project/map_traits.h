#pragma once

#include "q3kiln/bsp/map/map.h"

#include <filesystem>
#include <set>

namespace q3kiln {

/// Whether `name` matches one of `patterns`, which spaces separate. See matchesPattern.
bool matchesAny(std::string_view name, std::string_view patterns);

/// In lower case, without spaces and hyphens: "Half-Life" is "halflife".
std::string plainName(std::string_view name);

/// What there is to see in a map and its textures' files that tells one dialect from another.
struct MapTraits {
    using Names = std::set<std::string, std::less<>>;

    // As plain names.
    std::string game;
    std::string format;
    std::string fgd;

    Names classes;
    Names keys;      ///< of any entity, that have a value
    Names lightKeys; ///< of the classes that have "light" in their name
    Names textures;  ///< without "textures/"

    bool hasPatches = false;
    bool worldIsEmpty = false;   ///< but a class that Quake 3 does not know has brushes
    bool hasBareTexture = false; ///< one that is in no folder
    bool hasLiquidNames = false;
    bool hasGlowingFaces = false;
    bool hasFourNumberLights = false;
    bool namesWads = false;
    bool namesTextureFolders = false;

    // Of the files around it.
    std::string wadKind; ///< WAD2 or WAD3, of the first that it names and that is there
    bool hasWalTextures = false;
    bool hasShaderScripts = false;

    // Each takes patterns.
    bool hasClass(std::string_view patterns) const;
    bool hasKey(std::string_view patterns) const;
    bool hasLightKey(std::string_view patterns) const;
    bool hasTexture(std::string_view patterns) const;
    bool mostTexturesAre(std::string_view patterns) const;
    /// In the name of its game or its FGD.
    bool mentions(std::string_view patterns) const;
};

MapTraits traitsOf(const Map& map, const std::filesystem::path& mapFile);

} // namespace q3kiln
