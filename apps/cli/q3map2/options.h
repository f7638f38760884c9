#pragma once

#include "apps/cli/q3map2/games.h"
#include "apps/cli/q3map2/option.h"

namespace q3kiln::q3map2 {

/// All that the options of one command line write to.
struct Settings {
    /// With q3map2's defaults for that game.
    explicit Settings(const GameProfile& game);
    Settings(const Settings&) = delete;
    Settings& operator=(const Settings&) = delete;
    ~Settings() = default;

    CommonOptions common;
    SearchPaths paths;
    BspRequest bsp;
    VisRequest vis;
    LightRequest light;
    MinimapRequest minimap;
    ScaleRequest scale;
    ConvertRequest convert;
    PackRequest pack;
    std::filesystem::path bspFile; ///< by default the file that is named, as a .bsp
    SideFiles sideFiles;
    std::string convertFormat = "ase";
    bool convertsMap = false;
    /// It counts only if -deluxe is given, before or after it.
    bool tangentDeluxe = false;

    // These write to the members above.
    std::vector<SettingGroup> ofAnyMode;
    std::vector<SettingGroup> ofBsp;
    std::vector<SettingGroup> ofVis;
    std::vector<SettingGroup> ofLight;
    std::vector<SettingGroup> ofMinimap;
    std::vector<SettingGroup> ofScale;
    std::vector<SettingGroup> ofConvert;
    std::vector<SettingGroup> ofPack;
};

struct ModeOptions {
    std::string_view heading; ///< the mode's own option
    std::vector<Option> options;
};

/// Those of any mode, and then those of each mode that has its own. They write to `settings`.
std::vector<ModeOptions> optionsOf(Settings& settings);

} // namespace q3kiln::q3map2
