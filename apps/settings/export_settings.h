#pragma once

#include "bsp/settings/setting.h"
#include "q3kiln/export/export.h"

namespace q3kiln {

/// The settings that write to `options`.
SettingGroup exportSettings(ExportOptions& options);

} // namespace q3kiln
