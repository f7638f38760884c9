#pragma once

#include "apps/input/level_input.h"
#include "apps/output/outputs.h"

namespace q3kiln {

/// The options, timed if a report is asked for. Throws UsageError unless that is named like a web page.
LightOptions timedFor(const CostSettings& settings, LightOptions options);

/// If a report is asked for, adds it to `outputs`, and what it found to the job's own report.
void addCostReport(const Baked& baked, const std::string& name, const CostSettings& settings, Outputs& outputs,
                   Job& job);

/// All of `info` after the counts.
void findCosts(LevelInput input, const InfoRequest& request, Job& job);

/// What `light --debug errors` makes of a BSP that has lightmaps: the same charts, in error colours. `storage` is
/// changed to suit the pages as they are. Unless `mayOverwrite`, light that could not be baked again is refused.
Baked paintOldCharts(LevelInput input, bool mayOverwrite, LightmapStorage& storage, Job& job);

} // namespace q3kiln
