#pragma once

#include "bsp/project/project_choice.h"
#include "bsp/tools/map_text.h"
#include "bsp/tools/minimap.h"
#include "bsp/tools/scale.h"
#include "light/render/render.h"
#include "q3kiln/bsp/compile/compile.h"
#include "q3kiln/bsp/vis/vis.h"
#include "q3kiln/export/export.h"
#include "q3kiln/light/light_options.h"

#include <filesystem>
#include <functional>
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
    std::optional<Dialect> dialect; ///< by default it is found out
};

enum class VisEffort { ByQuality, Full, Fast, Off };

/// Where a lit level's pages go. By default into the BSP; pages of another size need files.
struct LightmapStorage {
    /// Whether a format that cannot hold light styles gets them from a generated script, or has them baked steady.
    bool scriptedStyles = false;
    std::optional<int> pageSize; ///< by default the format's
    /// As files that the engine loads by their numbers, which the stock engine does not.
    bool external = false;
    /// As files that generated shaders draw, even if the BSP could hold them.
    bool scripted = false;
    std::filesystem::path folder; ///< for those files; by default NAME beside the BSP
    /// Also write copies, for editing.
    bool copies = false;
};

struct CostSettings {
    std::filesystem::path report; ///< a web page to write; by default none
    int top = 10;                 ///< how many surfaces the text lists
};

/// Unlike the library and q3map2, the native commands leave no map black.
constexpr LightOptions kNativeLight{.sources = {.defaultLight = true}};

struct BuildRequest {
    std::filesystem::path map;
    std::filesystem::path output; ///< a folder; by default the map's
    CompileSettings compile;
    VisEffort vis = VisEffort::ByQuality; ///< fast for a draft, and otherwise full
    LightOptions light = kNativeLight;
    LightmapStorage storage;
    ExportOptions exporting;
    bool glb = false;
    CostSettings costs;
};

struct WatchRequest {
    BuildRequest build;
};

/// Files that by default lie beside the BSP, and have its name.
struct SideFiles {
    std::filesystem::path portals;
    std::filesystem::path leak;
    std::filesystem::path surfaces; ///< q3map2's .srf
    std::filesystem::path map;      ///< for the lights that another compiler left out
};

struct BspRequest {
    std::filesystem::path map;
    std::filesystem::path output; ///< by default beside the map
    CompileSettings compile;
    SideFiles sideFiles;
};

struct VisRequest {
    std::filesystem::path bsp;
    std::filesystem::path output; ///< by default the BSP itself
    VisOptions vis;
    bool removePortalFile = false;
    SideFiles sideFiles;
};

struct LightRequest {
    std::filesystem::path bsp;
    std::filesystem::path output; ///< by default the BSP itself
    LightOptions light = kNativeLight;
    LightmapStorage storage;
    std::optional<BspFormat> format; ///< by default the BSP's own
    /// Overwrite a lit BSP even though its light entities are gone.
    bool force = false;
    CostSettings costs;
    SideFiles sideFiles;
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

struct ViewRequest {
    std::filesystem::path input; ///< a BSP, or a map to build in memory
    int port = 0;                ///< 0: any that is free
    bool openBrowser = true;
    CompileSettings compile;
    LightOptions light = kNativeLight;
    ExportOptions exporting;
};

struct InfoRequest {
    std::filesystem::path bsp;
    CostSettings costs;
    /// If they are `timed`, it bakes in memory with these.
    LightOptions light = kNativeLight;
};

struct LightmapsRequest {
    std::filesystem::path bsp;
    /// Read the images back into the BSP, in place of writing them.
    bool importing = false;
};

struct FixAasRequest {
    std::filesystem::path bsp;
};

struct MinimapRequest {
    std::filesystem::path bsp;
    std::filesystem::path output; ///< by default NAME_mini.tga beside the BSP
    MinimapOptions minimap;
    /// Grey on black, or one colour whose alpha is the picture.
    enum class Colour { Grey, White, Black };
    Colour colour = Colour::Grey;
    bool described = false; ///< also write Unvanquished's .minimap file
};

struct DecompileRequest {
    std::filesystem::path bsp;
    std::filesystem::path output; ///< by default NAME_decompiled.map beside the BSP
    MapForm form = MapForm::Valve;
    bool models = true;
    bool force = false; ///< replace a map that is there
};

struct PackRequest {
    std::filesystem::path bsp;
    std::filesystem::path output;        ///< by default NAME.pk3 in the current folder
    std::filesystem::path incomplete;    ///< where it goes instead if a file is missing, if that is elsewhere
    std::vector<std::string> stockPacks; ///< by default the game's
    bool force = false;                  ///< replace a pack even if that loses a file
};

// These two are only in q3map2's form.

struct ScaleRequest {
    std::filesystem::path bsp;
    ScaleOptions scale;
};

struct ConvertRequest {
    std::filesystem::path input; ///< a BSP, or a map to compile in memory
    enum class Target { Ase, Obj, Entities, Bsp };
    Target target = Target::Ase;
    CompileSettings compile; ///< its format is that of Target::Bsp
    bool shadersAsBitmaps = false;
};

struct SetupRequest {
    std::filesystem::path dataFolder; ///< TrenchBroom's; by default where it keeps the user's files
    std::filesystem::path program;    ///< what the compile profiles run; by default the running one
    std::string game;                 ///< one that the editor has already, to get only our profiles
};

struct InitRequest {
    std::filesystem::path place; ///< a map, or a project's folder; by default the current one
    std::optional<Dialect> dialect;
    bool force = false; ///< replace a project file that is there
};

using Request = std::variant<BuildRequest, WatchRequest, BspRequest, VisRequest, LightRequest, ExportRequest,
                             RenderRequest, ViewRequest, InfoRequest, LightmapsRequest, FixAasRequest, MinimapRequest,
                             DecompileRequest, PackRequest, ScaleRequest, ConvertRequest, SetupRequest, InitRequest>;

/// Makes a request again from the user's flags, after `setDefaults` has had it.
using RequestOver = std::function<Request(const std::function<void(Request&)>& setDefaults)>;

struct CommonOptions {
    /// Its folders are searched before those that the input's place implies.
    AssetOptions assets;
    int threads = 0; ///< 0: one for each core
    /// Put the checksum of a BSP that is written into the bot file beside it.
    bool fixBotFile = false;
    bool quiet = false;
    bool json = false;
    ProjectChoice project;
};

/// A command line, understood.
struct Invocation {
    CommonOptions common;
    std::vector<Request> requests; ///< empty if the user only asked for help
    std::vector<std::string> warnings;
    std::string help;
    /// Of q3map2's form: the mode and its own options as they were typed, for the BSP to record.
    std::vector<std::string> stageWords;
    RequestOver requestOver; ///< empty in q3map2's form, which keeps q3map2's defaults
};

} // namespace q3kiln
