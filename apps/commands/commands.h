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

// In init.cpp.
void runCommand(const InitRequest& request, Job& job);

} // namespace q3kiln
