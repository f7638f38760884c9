// Compiles and lights a map, and writes level.bsp and level.glb into the current folder.

#include <q3kiln/bsp/compile/compile.h>
#include <q3kiln/bsp/file/bsp_file.h>
#include <q3kiln/bsp/vis/vis.h>
#include <q3kiln/export/export.h>
#include <q3kiln/light/light.h>

#include <iostream>

int main(int argc, char** argv) try {
    using namespace q3kiln;
    if (argc != 2)
        throw Error("usage: bake MAP");
    Diagnostics diagnostics;
    diagnostics.onMessage = [](const Message& note) { std::cerr << withLocation(note.where, note.text) << '\n'; };

    const Map map = parseMap(readFile(argv[1]), argv[1], diagnostics);
    const Assets assets({.folders = assetFoldersAround(argv[1])}, diagnostics);
    Level level = compileMap(map, assets, {}, diagnostics).level;
    level.visibility = computeVisibility(level, assets, {}, diagnostics);
    const Baked baked = bakeLight(std::move(level), assets, {.quality = Quality::Draft}, diagnostics);

    std::vector<OutputFile> files = exportLevel(baked.level, "level", "level.glb", assets, {}, diagnostics);
    files.push_back({"level.bsp", encodeBsp(baked.level)});
    writeFiles(files);
    std::cout << baked.counts.lights << " lights, " << baked.counts.luxels << " luxels\n";
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
