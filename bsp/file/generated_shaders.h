#pragma once

#include "q3kiln/bsp/level.h"

#include <map>
#include <string_view>

namespace q3kiln::bsp_file {

/// The stored bytes of a lightmap, times 2 to this, are what the screen shows.
constexpr int kScreenShift = 2;

/// What a generated shader stands for.
struct GeneratedShader {
    std::string original;
    std::string lightmap;     ///< the path of the image that holds the steady light; empty if the BSP holds it
    int shift = kScreenShift; ///< the image holds the stored bytes times 2 to this
};
using GeneratedShaders = std::map<std::string, GeneratedShader>; ///< by name

/// Keeps the list among the level's extra lumps, so that it can be read without the script.
void storeGeneratedShaders(const GeneratedShaders& shaders, Level& level);
/// Removes the list from the level, and returns it. Throws Error, naming `file`, if it is damaged.
GeneratedShaders takeGeneratedShaders(Level& level, const std::string& file);

// An image is mipmapped unless the first shader to name it says otherwise, and the engine loads shaders in the order
// of the surfaces. So a level starts with surfaces that no leaf lists, whose shaders name the images of light.

std::string preloadShaderName(const std::string& imageFolder, std::size_t number);
bool isPreloadShader(std::string_view name);
void addPreloadSurfaces(const std::vector<std::string>& shaderNames, Level& level);
void removePreloadSurfaces(Level& level);

} // namespace q3kiln::bsp_file
