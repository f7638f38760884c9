#include "fuzz/texture_targets.h"

#include "bsp/assets/quake_archives.h"
#include "bsp/shading/loaded_shader.h"
#include "fuzz/memory_game.h"

#include <algorithm>

namespace q3kiln::fuzz {
namespace {

bool showsTextures(std::unique_ptr<FileSource> source, Dialect dialect, Diagnostics& diagnostics) {
    constexpr std::size_t kMostTextures = 16;
    std::vector<std::string> files = source->list("textures");
    files.resize(std::min(files.size(), kMostTextures));
    FileSources sources(1);
    sources[0].push_back(std::move(source));
    const Assets assets(FileSystem(std::move(sources), diagnostics), {.dialect = dialect}, diagnostics);
    for (const std::string& file : files) {
        const Shader& shader = assets.shader(file.substr(0, file.rfind('.')));
        const shading::ResolvedShader resolved = shading::resolveShader(shader, assets);
        const shading::LoadedShader loaded(resolved, shading::loadTextures({&resolved}, assets), 1);
        loaded.shade({}, loaded.sky({0, 0, 1}));
    }
    return std::ranges::count(diagnostics.messages(), Severity::Warning, &Message::severity) == 0;
}

bool runArchive(std::unique_ptr<FileSource> (*open)(ArchiveBytes), std::string_view input, Diagnostics& diagnostics) {
    const auto read = [input](std::size_t offset, std::size_t length) {
        if (offset + length > input.size())
            throw std::logic_error("an archive is read past its end");
        return std::string(input.substr(offset, length));
    };
    std::unique_ptr<FileSource> source;
    try {
        source = open({"fuzz", input.size(), read});
    } catch (const Error& error) {
        diagnostics.warn(error.text(), error.where());
        return false;
    }
    return showsTextures(std::move(source), Dialect::Quake, diagnostics);
}

} // namespace

bool runWad(std::string_view input, Diagnostics& diagnostics) {
    return runArchive(openWad, input, diagnostics);
}

bool runPak(std::string_view input, Diagnostics& diagnostics) {
    return runArchive(openPak, input, diagnostics);
}

bool runWal(std::string_view input, Diagnostics& diagnostics) {
    return showsTextures(memoryFiles({{"textures/a.wal", std::string(input)}, {"palette.lmp", std::string(768, 'x')}}),
                         Dialect::Quake2, diagnostics);
}

bool runMaterial(std::string_view input, Diagnostics& diagnostics) {
    static const std::string image = encodeTga(Image(2, 2, Rgba8{128, 64, 200, 255}));
    return showsTextures(memoryFiles({{"textures/godot.tres", std::string(input)},
                                      {"textures/bevy.toml", std::string(input)},
                                      {"textures/plain.tga", image}}),
                         Dialect::Generic, diagnostics);
}

} // namespace q3kiln::fuzz
