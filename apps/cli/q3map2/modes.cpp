#include "apps/cli/q3map2/modes.h"

#include "apps/input/level_input.h"
#include "apps/job/usage_error.h"
#include "core/words.h"
#include "q3kiln/core/files.h"

#include <fmt/core.h>

#include <algorithm>

namespace q3kiln::q3map2 {
namespace {

using Path = std::filesystem::path;
using Given = const Operands&;

Path withExtension(Path file, const char* extension) {
    return hasExtension(file, extension) ? file : file.replace_extension(extension);
}

/// Radiant names the map at every stage.
Path bspOf(Given given, const Settings& settings) {
    return !settings.bspFile.empty() ? settings.bspFile
           : namesPack(given.file)   ? given.file
                                     : withExtension(given.file, ".bsp");
}

/// `form` has {} for the level's name, and starts from the BSP's folder.
Path fromBsp(const Path& bsp, std::string_view form) {
    const Path relative = pathFromText(fmt::format(fmt::runtime(form), pathText(bsp.stem())));
    return (fileOnDisk(bsp).parent_path() / relative).lexically_normal();
}

Request compile(Given given, const Settings& settings) {
    BspRequest request = settings.bsp;
    // Radiant saves a region of a map as a .reg file.
    const bool isMap =
        hasExtension(given.file, ".reg") || (request.compile.onlyEntities && hasExtension(given.file, ".ent"));
    request.map = isMap ? given.file : withExtension(given.file, ".map");
    request.output = settings.bspFile;
    request.sideFiles = settings.sideFiles;
    return request;
}

Request vis(Given given, const Settings& settings) {
    VisRequest request = settings.vis;
    request.bsp = bspOf(given, settings);
    request.sideFiles = settings.sideFiles;
    return request;
}

Request light(Given given, const Settings& settings) {
    LightRequest request = settings.light;
    request.bsp = bspOf(given, settings);
    request.sideFiles = settings.sideFiles;
    request.sideFiles.map = withExtension(given.file, ".map");
    return request;
}

Request minimap(Given given, const Settings& settings) {
    MinimapRequest request = settings.minimap;
    request.bsp = bspOf(given, settings);
    if (request.output.empty())
        request.output = fromBsp(request.bsp, gameOf(settings.common.assets).minimap.file);
    return request;
}

/// One factor is for all axes, and the first of two for X and Y.
Request scale(Given given, const Settings& settings) {
    const std::vector<double>& n = given.numbers;
    if (n.empty() || n.size() > 3 || std::ranges::min(n) < 0.001 || std::ranges::max(n) > 1000)
        throw UsageError("-scale needs one, two or three factors, each from 0.001 to 1000");
    ScaleRequest request = settings.scale;
    request.bsp = bspOf(given, settings);
    request.scale.factors = Vec3(n.front(), n[n.size() == 3 ? 1 : 0], n.back());
    return request;
}

Request convert(Given given, const Settings& settings) {
    using enum ConvertRequest::Target;
    constexpr Word<std::optional<MapForm>> kMapForms[] = {
        {"map", MapForm::Classic}, {"map_bp", MapForm::BrushPrimitives}, {"map_220", MapForm::Valve}};
    const std::string& format = settings.convertFormat;
    const Path bsp = bspOf(given, settings);
    if (const std::optional<MapForm> form = meaningOf(format, kMapForms, {}))
        return DecompileRequest{
            .bsp = bsp, .output = fromBsp(bsp, "{}_converted.map"), .form = *form, .models = false, .force = true};
    ConvertRequest request = settings.convert;
    request.compile = settings.bsp.compile;
    request.compile.options.mergeSurfaces = true;
    if (format == "ase" || format == "obj") {
        request.input = settings.convertsMap ? withExtension(given.file, ".map") : bsp;
        request.target = format == "ase" ? Ase : Obj;
        return request;
    }
    const auto game = std::ranges::find(gameProfiles(), format, &GameProfile::name);
    if (game == gameProfiles().end())
        throw UsageError(
            fmt::format("-format needs ase, obj, map, map_bp, map_220 or the name of a game, not \"{}\"", format));
    return ConvertRequest{.input = bsp, .target = Bsp, .compile = {.format = game->format}};
}

/// The pack goes into the installation or, with none, beside the BSP.
Request pack(Given given, const Settings& settings) {
    PackRequest request = settings.pack;
    request.bsp = bspOf(given, settings);
    std::vector<std::string> said;
    const std::vector<Path> roots = installations(settings.paths, given.file, said);
    const Path named = roots.empty() ? request.bsp : roots.front() / request.bsp.filename();
    request.output = fromBsp(named, "{}_autopacked.pk3");
    request.force = true;
    request.incomplete = fromBsp(named, "{}_FAILEDpack.pk3");
    return request;
}

constexpr Mode kModes[] = {
    {"-bsp", compile},
    {"-vis", vis},
    {"-light", light},
    {"-minimap", minimap},
    {"-scale", scale, true},
    {"-convert", convert},
    {"-pk3", pack},
    {"-info", [](Given given, const Settings& s) -> Request { return InfoRequest{bspOf(given, s)}; }, false, true},
    {"-export", [](Given given, const Settings& s) -> Request { return LightmapsRequest{bspOf(given, s)}; }},
    {"-import", [](Given given, const Settings& s) -> Request { return LightmapsRequest{bspOf(given, s), true}; }},
    {"-exportents",
     [](Given given, const Settings& s) -> Request {
         return ConvertRequest{bspOf(given, s), ConvertRequest::Target::Entities};
     }},
    {"-fixaas", [](Given given, const Settings& s) -> Request { return FixAasRequest{bspOf(given, s)}; }},
};

} // namespace

std::span<const Mode> modes() {
    return kModes;
}

} // namespace q3kiln::q3map2
