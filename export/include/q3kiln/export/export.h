#pragma once

#include "q3kiln/bsp/assets/assets.h"
#include "q3kiln/bsp/level.h"
#include "q3kiln/bsp/lighting.h"
#include "q3kiln/core/diagnostics.h"
#include "q3kiln/core/files.h"
#include "q3kiln/export/options.h"

#include <filesystem>
#include <string>
#include <vector>

namespace q3kiln {

struct ExportMemory;

/// The glTF or GLB at `target`, first, and the files beside it. `name` is the level's, without folder or extension.
/// `lighting` is what the bake gave beside `level`. With it, LightRange::Hdr and the probes take light that was never
/// clamped or rounded, and punctual lights are read as the bake read them.
/// For Godot, it reads the project around `target`, and leaves out the files there that are the user's.
/// `memory` changes no byte, and saves time when a level is exported again with other light.
/// Throws Error if checkExportOptions does, or if `target` is neither a .gltf nor a .glb.
std::vector<OutputFile> exportLevel(const Level& level, const std::string& name, const std::filesystem::path& target,
                                    const Assets& assets, const ExportOptions& options, Diagnostics& diagnostics,
                                    const Lighting* lighting = nullptr, ExportMemory* memory = nullptr);

} // namespace q3kiln
