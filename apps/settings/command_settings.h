#pragma once

#include "apps/job/requests.h"
#include "bsp/settings/setting.h"

namespace q3kiln {

constexpr Range kPageSizeRange{32, 8192};

SettingGroup commonSettings(CommonOptions& common);

// All the settings that a command takes, apart from the common ones. They write to `request`. The first group holds
// those that are the command's own.

std::vector<SettingGroup> settingsOf(BuildRequest& request);
std::vector<SettingGroup> settingsOf(WatchRequest& request);
std::vector<SettingGroup> settingsOf(BspRequest& request);
std::vector<SettingGroup> settingsOf(VisRequest& request);
std::vector<SettingGroup> settingsOf(LightRequest& request);
std::vector<SettingGroup> settingsOf(ExportRequest& request);
std::vector<SettingGroup> settingsOf(RenderRequest& request);
std::vector<SettingGroup> settingsOf(ViewRequest& request);
std::vector<SettingGroup> settingsOf(InfoRequest& request);
std::vector<SettingGroup> settingsOf(LightmapsRequest& request);
std::vector<SettingGroup> settingsOf(FixAasRequest& request);
std::vector<SettingGroup> settingsOf(MinimapRequest& request);
std::vector<SettingGroup> settingsOf(DecompileRequest& request);
std::vector<SettingGroup> settingsOf(PackRequest& request);
std::vector<SettingGroup> settingsOf(ScaleRequest& request);
std::vector<SettingGroup> settingsOf(ConvertRequest& request);
std::vector<SettingGroup> settingsOf(SetupRequest& request);
std::vector<SettingGroup> settingsOf(InitRequest& request);

/// It refuses an empty path.
Field pathField(std::string_view valueName, std::filesystem::path& member);

} // namespace q3kiln
