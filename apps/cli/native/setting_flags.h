#pragma once

#include "apps/cli/native/flags.h"
#include "bsp/settings/setting.h"

namespace q3kiln {

/// The flags of those settings that have one.
FlagGroup flagsOf(SettingGroup group);

/// A positional argument, or an option that is no setting, which writes to `field`.
Flag argumentFor(const char* name, Field field, const char* help, bool required);

} // namespace q3kiln
