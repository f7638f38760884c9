#include "fuzz/targets.h"

#include "bsp/assets/shader_scripts.h"
#include "bsp/fgd/fgd.h"
#include "bsp/file/scripted_light.h"
#include "bsp/file/shader_text.h"
#include "bsp/file/surface_file.h"
#include "bsp/level/level_queries.h"
#include "bsp/level/light_styles.h"
#include "bsp/level/mesh.h"
#include "bsp/lights/quake_lights.h"
#include "bsp/project/project_file.h"
#include "bsp/vis/level_portals.h"
#include "bsp/vis/portal_file.h"
#include "fuzz/memory_game.h"
#include "fuzz/texture_targets.h"
#include "q3kiln/bsp/compile/compile.h"
#include "q3kiln/bsp/file/bsp_file.h"
#include "q3kiln/bsp/vis/vis.h"

#include <algorithm>
#include <cmath>

namespace q3kiln::fuzz {
namespace {

/// An Error is the right answer to bad input.
bool accepts(Diagnostics& diagnostics, const std::function<void()>& work) {
    try {
        work();
        return true;
    } catch (const Error& error) {
        diagnostics.warn(error.text(), error.where());
        return false;
    }
}

void require(bool holds, const char* what) {
    if (!holds)
        throw std::logic_error(what);
}

std::optional<Image> anyPage(int /*page*/) {
    return Image(8, 8, Rgba8{64});
}

/// The BSP that we write must be one that we read.
void checkWritten(const Level& level) {
    for (const Surface& surface : level.surfaces)
        for (const Vertex& vertex : surface.vertices)
            for (const float number : {vertex.st.x, vertex.st.y, vertex.normal.x, vertex.normal.y, vertex.normal.z})
                require(std::isfinite(number), "a vertex is not finite");
    Diagnostics diagnostics;
    const Level again = decodeBsp(encodeBsp(level, PagePlace::Files), "again.bsp", diagnostics, anyPage);
    require(again.surfaces.size() == level.surfaces.size() && again.nodes == level.nodes &&
                again.leaves == level.leaves && again.brushes == level.brushes,
            "the level changed on being written and read");
}

bool compiles(const Map& map, const Assets& assets, Diagnostics& diagnostics) {
    Compiled compiled;
    if (!accepts(diagnostics, [&] { compiled = compileMap(map, assets, {.flares = true}, diagnostics); }))
        return false;
    checkWritten(compiled.level);
    return true;
}

/// Parses, and compiles what is small.
bool runMap(std::string_view input, Diagnostics& diagnostics) {
    constexpr std::size_t kMostCompiledBytes = 8192;
    static const std::string script = seedFile("shader/all.shader");
    Map map;
    return accepts(diagnostics, [&] { map = parseMap(input, "fuzz.map", diagnostics); }) &&
           (input.size() > kMostCompiledBytes || compiles(map, memoryGame(script, diagnostics), diagnostics));
}

/// Parses the shaders textures/fuzz/a to h, rewrites them as for styled light, and compiles a map that wears one.
bool runShader(std::string_view input, Diagnostics& diagnostics) {
    static const std::string mapText = seedFile("wearer.map");
    const Assets assets = memoryGame(input, diagnostics);
    const ShaderScripts scripts(assets.files(), {}, diagnostics);
    for (char letter = 'a'; letter <= 'h'; ++letter) {
        const std::string name = std::string("textures/fuzz/") + letter;
        appearanceOf(assets.shader(name), assets);
        if (const std::optional<ScriptTokens> body = scripts.engineBody(name)) {
            bsp_file::ShaderText text(*body);
            text.addStyle("maps/fuzz/s1.tga", "rgbGen identity");
            text.replaceLightmap("maps/fuzz/lm.tga");
            require(text.text().ends_with("}\n"), "a generated shader is not closed");
        }
    }
    return !assets.shader("textures/fuzz/a").scripted ||
           compiles(parseMap(mapText, "wearer.map", diagnostics), assets, diagnostics);
}

/// Decodes, with our own lumps, uses what it got, and writes it again.
bool runBsp(std::string_view input, Diagnostics& diagnostics) {
    Level level;
    if (!accepts(diagnostics, [&] { level = decodeBsp(input, "fuzz.bsp", diagnostics, anyPage); }))
        return false;
    checkWritten(level);
    for (const Surface& surface : level.surfaces)
        surfaceMesh(surface, 16);
    surfaceOffsets(level);
    contentsAt(level, Vec3{0, 0, 8});
    return accepts(diagnostics, [&] {
        const LightImages images = [](const std::string& path) { return Image(8, path.ends_with("0.tga") ? 8 : 4); };
        takeLightFromScript(level, memoryGame("", diagnostics), images, "fuzz.bsp", diagnostics);
        withStylesOn(level);
    });
}

std::string extraLump(const Level& level, std::string_view name) {
    const auto found = std::ranges::find(level.extraLumps, name, &ExtraLump::name);
    return found == level.extraLumps.end() ? "" : found->bytes;
}

/// From a BSP to its portals, their file and vis; then the .srf and the generated script that lie beside it.
bool runPortals(std::string_view input, Diagnostics& diagnostics) {
    Level level;
    if (!accepts(diagnostics, [&] { level = decodeBsp(input, "fuzz.bsp", diagnostics, anyPage); }))
        return false;
    const Assets assets = memoryGame(extraLump(level, kScriptLump), diagnostics);
    const std::string portals = encodePortalFile(portalsOf(level, assets).graph);
    require(portals.find('n') == std::string::npos, "a portal's corner is nan or inf");
    level.visibility = computeVisibility(level, assets, {.mostBeams = 10'000}, diagnostics);
    for (const Leaf& leaf : level.leaves)
        require(leaf.cluster < 0 || level.visibility.sees(leaf.cluster, leaf.cluster), "a cluster cannot see itself");
    return accepts(diagnostics, [&] {
        applySurfaceFile(parseSurfaceFile(extraLump(level, kSurfaceFileLump), "fuzz.srf"), assets, level);
        takeLightFromScript(level, assets, [](const std::string&) { return anyPage(0); }, "fuzz.bsp", diagnostics);
    });
}

/// Parses an FGD that is also each file that it includes, and evaluates each class's models.
bool runFgd(std::string_view input, Diagnostics& diagnostics) {
    const auto include = [&](const std::string& name, const std::string& /*from*/) {
        return FgdSource{name, std::string(input)};
    };
    const Entity keys{{{"spawnflags", "6"}, {"kind", "2"}, {"name", "a"}}};
    return accepts(diagnostics, [&] {
        const Fgd fgd = parseFgd({"fuzz.fgd", std::string(input)}, include, diagnostics);
        for (const auto& named : fgd.classes)
            for (const FgdClass* ancestor : fgd.lineageOf(named.first))
                if (ancestor->model)
                    require(std::isfinite(evaluate(*ancestor->model, keys).number), "a model's number is not finite");
        diagnostics.note(std::to_string(fgd.classes.size()) + " classes");
    });
}

bool runTextureLights(std::string_view input, Diagnostics& diagnostics) {
    return accepts(diagnostics, [&] { parseTextureLights(input, "lights.rad"); });
}

bool runProject(std::string_view input, Diagnostics& diagnostics) {
    return accepts(diagnostics, [&] { parseProjectFile(input, "q3kiln.toml"); });
}

} // namespace

const std::array<Target, 11> kTargets{{{"map", runMap},
                                       {"shader", runShader},
                                       {"bsp", runBsp, true},
                                       {"portals", runPortals, true},
                                       {"project", runProject},
                                       {"fgd", runFgd},
                                       {"rad", runTextureLights},
                                       {"wad", runWad},
                                       {"pak", runPak},
                                       {"wal", runWal},
                                       {"material", runMaterial}}};

} // namespace q3kiln::fuzz
