#pragma once

#include "q3kiln/bsp/compile/compile.h"
#include "q3kiln/bsp/vis/vis.h"
#include "q3kiln/export/export.h"
#include "q3kiln/light/light_options.h"
#include "q3kiln/light/render.h"

#include <filesystem>
#include <string>
#include <variant>
#include <vector>

namespace q3kiln {

// What the user asks for, whichever form of the command line said it. An empty `output` means the command's default,
// and one that is a folder gets the default name. A `bsp` is a file, pack.pk3:maps/name.bsp, or a pk3 with one map.

struct CompileSettings {
    CompileOptions options;
    BspFormat format = BspFormat::Ibsp46;
    /// Fail on a leak, and write only the leak file.
    bool leakTest = false;
    /// For `bsp`: replace only the entities and lights of the BSP that is there.
    bool onlyEntities = false;
};

enum class VisEffort { ByQuality, Full, Fast, Off };

struct BuildRequest {
    std::filesystem::path map;
    std::filesystem::path output; ///< a folder; by default the map's
    CompileSettings compile;
    VisEffort vis = VisEffort::ByQuality; ///< fast for a draft, and otherwise full
    LightOptions light;
    ExportOptions exporting;
    bool glb = false;
};

struct BspRequest {
    std::filesystem::path map;
    std::filesystem::path output; ///< by default beside the map
    CompileSettings compile;
};

struct VisRequest {
    std::filesystem::path bsp;
    std::filesystem::path output; ///< by default the BSP itself
    VisOptions vis;
    bool removePortalFile = false;
};

struct LightRequest {
    std::filesystem::path bsp;
    std::filesystem::path output; ///< by default the BSP itself
    LightOptions light;
    /// Overwrite a lit BSP even though its light entities are gone.
    bool force = false;
};

struct ExportRequest {
    std::filesystem::path bsp;
    std::filesystem::path output; ///< by default a .gltf beside the BSP
    ExportOptions exporting;
};

struct RenderRequest {
    std::filesystem::path bsp;
    std::filesystem::path output;
    RenderOptions render;
};

struct InfoRequest {
    std::filesystem::path bsp;
};

using Request =
    std::variant<BuildRequest, BspRequest, VisRequest, LightRequest, ExportRequest, RenderRequest, InfoRequest>;

struct CommonOptions {
    /// Its folders are searched before those that the input's place implies.
    AssetOptions assets;
    int threads = 0; ///< 0: one for each core
    bool quiet = false;
    bool json = false;
};

/// A command line, understood.
struct Invocation {
    CommonOptions common;
    std::vector<Request> requests; ///< empty if the user only asked for help
    std::vector<std::string> warnings;
    std::string help;
};

} // namespace q3kiln
