#pragma once

#include "bsp/settings/setting.h"
#include "q3kiln/bsp/compile/compile.h"

namespace q3kiln {

constexpr Range kSampleSizeRange{0.25, 4096};
constexpr Range kAngleRange{0, 180};

/// The settings that write to `options`.
SettingGroup compileSettings(CompileOptions& options);

/// `options` once worldspawn has had its say.
CompileOptions withWorldKeys(CompileOptions options, const Entity& worldspawn);

} // namespace q3kiln
