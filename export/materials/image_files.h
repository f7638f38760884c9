#pragma once

#include "export/scene/scene.h"
#include "q3kiln/bsp/assets/assets.h"

#include <string>

namespace q3kiln {

/// A game's image as a file that glTF takes. JPEG and PNG pixels are passed on. Throws Error if it is damaged.
std::string passedOn(AssetFile file);

/// A PNG of an image that adds or multiplies, whose alpha makes ordinary blending look like that. Any other `blend`
/// leaves the pixels alone.
std::string encodeBlended(Image image, Appearance::Blend blend);

/// Names a PNG or JPEG.
SceneFile imageFile(const std::string& pathWithoutExtension, std::string bytes);

} // namespace q3kiln
