#include "fuzz/memory_game.h"

namespace q3kiln::fuzz {
namespace {

class MemoryFiles final : public FileSource {
public:
    explicit MemoryFiles(std::map<std::string, std::string> files) : files_(std::move(files)) {}

    std::optional<std::string> find(const std::string& name) const override {
        return files_.contains(name) ? std::optional(name) : std::nullopt;
    }

    std::vector<std::string> list(const std::string& folder) const override {
        std::vector<std::string> names;
        for (const auto& file : files_)
            if (file.first.starts_with(folder + '/'))
                names.push_back(file.first);
        return names;
    }

    std::string read(const std::string& name, std::size_t /*maxBytes*/) const override { return files_.at(name); }
    const std::filesystem::path& path() const override { return path_; }

private:
    std::map<std::string, std::string> files_;
    std::filesystem::path path_;
};

} // namespace

std::unique_ptr<FileSource> memoryFiles(std::map<std::string, std::string> files) {
    return std::make_unique<MemoryFiles>(std::move(files));
}

Assets memoryGame(std::string_view script, Diagnostics& diagnostics) {
    static const std::string image = encodeTga(Image(2, 2, Rgba8{128, 64, 200, 255}));
    FileSources sources(1);
    sources[0].push_back(std::make_unique<MemoryFiles>(std::map<std::string, std::string>{
        {"scripts/fuzz.shader", std::string(script)},
        {"scripts/custinfoparms.txt", std::string(script.substr(0, 64))},
        {"textures/fuzz/plain.tga", image},
        {"models/wedge.obj", "usemtl textures/fuzz/plain\nv 0 0 0\nv 32 0 0\nv 0 16 -32\nf 1 2 3\n"}}));
    return {FileSystem(std::move(sources), diagnostics),
            {.customInfoParms = true, .confineModelImporter = true},
            diagnostics};
}

} // namespace q3kiln::fuzz
