#pragma once

#include "bsp/settings/setting.h"
#include "q3kiln/light/light_options.h"

namespace q3kiln {

constexpr Range kScaleRange{0, 10000};

/// The settings that write to one LightOptions, in the groups that commands choose among.
struct LightSettings {
    /// For a level that is compiled already.
    SettingGroup luxels;
    SettingGroup bake;
    SettingGroup pages;
    SettingGroup dirt;
    SettingGroup sources;
    SettingGroup grid;
    SettingGroup tone;
    SettingGroup layers;

    std::vector<SettingGroup> all() const { return {luxels, bake, pages, dirt, sources, grid, tone, layers}; }
};

LightSettings lightSettings(LightOptions& options);

/// `options` once worldspawn has had its say. Throws Error if it names a layer that there is not.
LightOptions withWorldKeys(LightOptions options, const Entity& worldspawn);

/// The keys of worldspawn that withWorldKeys reads.
std::vector<Key> lightSettingKeys();

/// The words of a list, which commas or spaces separate.
std::vector<std::string> listedNames(std::string_view list);

/// Turns on the layers of a list such as "direct,occlusion". Throws Error, worded to follow the option's name.
void enableLayers(std::string_view list, LayerOptions& options);

/// Asks for the shadow maps of a list of lights. Throws Error, worded likewise, if the names are too long.
void addShadowMaps(std::string_view list, LayerOptions& options);

} // namespace q3kiln
