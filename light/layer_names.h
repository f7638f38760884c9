#pragma once

#include "q3kiln/bsp/entity.h"
#include "q3kiln/light/light_options.h"

namespace q3kiln {

/// The words of a list, which commas or spaces separate.
std::vector<std::string> listedNames(std::string_view list);

/// Turns on the layers of a list such as "direct,occlusion". Throws Error, worded to follow the option's name.
void enableLayers(std::string_view list, LayerOptions& options);

/// Asks for the shadow maps of a list of lights. Throws Error, worded likewise, if the names are too long.
void addShadowMaps(std::string_view list, LayerOptions& options);

/// `options` with what worldspawn asks for as well.
LightOptions withWorldLayers(LightOptions options, const Entity& worldspawn);

} // namespace q3kiln
