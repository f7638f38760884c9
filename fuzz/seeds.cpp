#include "bsp/assets/shader_scripts.h"
#include "bsp/file/scripted_light.h"
#include "bsp/level/level_queries.h"
#include "fuzz/memory_game.h"
#include "fuzz/targets.h"
#include "q3kiln/bsp/compile/compile.h"
#include "q3kiln/bsp/file/bsp_file.h"
#include "q3kiln/bsp/vis/vis.h"
#include "q3kiln/core/files.h"

#include <fmt/core.h>

namespace q3kiln::fuzz {
namespace {

const std::filesystem::path kSeedFolder = pathFromText(Q3KILN_FUZZ_DIR) / "seeds";

/// Two small pages, with steady and styled light on every surface that can have them, and a lightgrid.
void addLight(Level& level) {
    level.lightmaps.assign(2, Image(8, 8, Rgba8{40, 30, 20, 255}));
    for (Surface& surface : level.surfaces) {
        if (surface.type != SurfaceType::Planar && surface.type != SurfaceType::Patch)
            continue;
        surface.lightmap[0] = 0;
        surface.lightmap[1] = surface.styles[1] = 1;
    }
    level.grid.resize(gridLayout(level).size());
}

/// As q3map2 leaves a level: without our lump, with a shader that it generated, and with a .srf.
Level asAnotherCompilers(Level level) {
    level.source.reset();
    level.visibility = {};
    LevelShader copy = level.shaders[level.surfaces[0].shader];
    copy.name = "fuzz/" + std::string(32, 'A');
    level.surfaces[0].shader = static_cast<int>(level.shaders.size());
    level.shaders.push_back(copy);
    std::string srf = "default\n{\ncastShadows 1\nreceiveShadows 1\nsampleSize 16\n}\n";
    for (std::size_t i = 0; i < level.surfaces.size(); ++i)
        srf += fmt::format("{} // planar\n{{\nshader {}\n{}}}\n", i, level.shaders[level.surfaces[i].shader].name,
                           i == 1 ? "entity 1\nsampleSize 8\nambientColor ( 1 2 3 )\n" : "");
    level.extraLumps = {{std::string(kSurfaceFileLump), srf},
                        {std::string(kScriptLump),
                         copy.name +
                             "\n{\n{\nmap maps/fuzz/lm_0000.tga\ntcGen lightmap\n}\n{\nmap textures/fuzz/plain\n"
                             "blendFunc filter\n}\n}\n"}};
    return level;
}

std::vector<std::string> bspSeeds() {
    Diagnostics diagnostics;
    const Assets assets = memoryGame(seedFile("shader/all.shader"), diagnostics);
    std::vector<std::string> seeds;
    for (const char* name : {"map/room.map", "map/dialects.map"}) {
        Level level =
            compileMap(parseMap(seedFile(name), name, diagnostics), assets, {.flares = true}, diagnostics).level;
        level.visibility = computeVisibility(level, assets, {}, diagnostics);
        addLight(level);
        for (const BspFormat format : {BspFormat::Fbsp, BspFormat::Rbsp, BspFormat::Ibsp47, BspFormat::Ibsp46}) {
            level.format = format;
            seeds.push_back(encodeBsp(level, PagePlace::Files));
        }
        seeds.push_back(encodeBsp(asAnotherCompilers(level), PagePlace::Files));
        const ScriptedLight light =
            moveLightToScript(level, true, "maps/fuzz", ShaderScripts(assets.files(), {}, diagnostics), diagnostics);
        level.extraLumps.push_back({std::string(kScriptLump), light.script});
        seeds.push_back(encodeBsp(level));
    }
    return seeds;
}

} // namespace

std::string seedFile(const std::string& name) {
    return readFile(kSeedFolder / name);
}

std::vector<std::string> seedsOf(const Target& target) {
    if (target.takesBsp)
        return bspSeeds();
    std::vector<std::string> seeds;
    for (const auto& entry : std::filesystem::directory_iterator(kSeedFolder / target.name))
        seeds.push_back(readFile(entry.path()));
    return seeds;
}

} // namespace q3kiln::fuzz
