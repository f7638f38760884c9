#pragma once

#include "apps/output/outputs.h"

namespace q3kiln {

// The steps that several commands share.

/// Puts the facts and counts of the level into the job's report.
void describe(const Level& level, const std::string& name, Job& job);
void describe(const Baked& baked, const std::string& name, Job& job);

void visStage(Level& level, const Assets& assets, const VisOptions& options, Job& job);

/// Throws UsageError for options that no export could follow.
void checkUsage(const ExportOptions& options, bool glb);

void exportStage(const Level& level, const std::string& name, const std::filesystem::path& target, const Assets& assets,
                 const ExportOptions& options, Outputs& outputs, Job& job, const Lighting* lighting = nullptr,
                 ExportMemory* memory = nullptr);

} // namespace q3kiln
