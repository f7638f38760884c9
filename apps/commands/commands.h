#pragma once

#include "apps/job/job.h"

namespace q3kiln {

/// Does what `request` asks, from reading to writing. Throws Error or UsageError.
void run(const Request& request, Job& job);

// In map_commands.cpp: those that start from a map.
void runCommand(const BuildRequest& request, Job& job);
void runCommand(const WatchRequest& watch, Job& session);
void runCommand(const BspRequest& request, Job& job);

// In level_commands.cpp: those that start from a BSP.
void runCommand(const VisRequest& request, Job& job);
void runCommand(const LightRequest& request, Job& job);
void runCommand(const ExportRequest& request, Job& job);
void runCommand(const RenderRequest& request, Job& job);
void runCommand(const InfoRequest& request, Job& job);
void runCommand(const LightmapsRequest& request, Job& job);
void runCommand(const FixAasRequest& request, Job& job);

// In tool_commands.cpp: those that make something else of a BSP.
void runCommand(const MinimapRequest& request, Job& job);
void runCommand(const DecompileRequest& request, Job& job);
void runCommand(const ScaleRequest& request, Job& job);
void runCommand(const ConvertRequest& request, Job& job);

// In pack.cpp.
void runCommand(const PackRequest& request, Job& job);

// In init.cpp.
void runCommand(const InitRequest& request, Job& job);

} // namespace q3kiln
