#pragma once

#include "bsp/file/own_pages.h"
#include "q3kiln/bsp/assets/assets.h"
#include "q3kiln/bsp/level.h"

#include <functional>

namespace q3kiln {

class ShaderScripts;

// The stock engine knows neither light styles nor lightmaps outside the BSP, but its shaders can draw any image with
// the lightmap's coordinates. These functions go between a plain Level and one whose shaders do that.

struct LightImage {
    std::string name; ///< without folder
    Image image;
};

struct ScriptedLight {
    std::string script; ///< empty if no shader was needed
    std::vector<LightImage> images;
};

/// Moves the styled light, and with `steadyToo` the steady light, into images and generated shaders. So it
/// does the light of the shaders that have `ownSizes`.
/// The engine is to find the images in `imageFolder`, such as maps/name. Throws Error.
ScriptedLight moveLightToScript(Level& level, bool steadyToo, const std::string& imageFolder,
                                const ShaderScripts& scripts, Diagnostics& diagnostics,
                                const OwnPageSizes& ownSizes = {});

/// Gives the image that the engine knows by this path.
using LightImages = std::function<std::optional<Image>(const std::string& path)>;

/// Undoes moveLightToScript, or what q3map2 does to the same end: surfaces get their own shaders back, and their
/// style slots. q3map2's styled light is left out. With no `images`, only the shaders are restored.
void takeLightFromScript(Level& level, const Assets& assets, const LightImages& images, const std::string& file,
                         Diagnostics& diagnostics);

} // namespace q3kiln
