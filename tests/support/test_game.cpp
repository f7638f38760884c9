#include "tests/support/test_map.h"

#include "q3kiln/core/files.h"

#include <fmt/core.h>

#include <random>

namespace q3kiln::test {

Game::Game() {
    std::random_device random;
    folder_ = std::filesystem::temp_directory_path() / fmt::format("q3kiln-test-{:x}{:x}", random(), random());
    addTexture("test/grey", Image(128, 128, Rgba8{128, 128, 128, 255}));
    addTexture("test/white", Image(128, 128, Rgba8{255}));
}

Game::~Game() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
}

std::filesystem::path Game::add(const std::string& path, const std::string& bytes) const {
    std::filesystem::path file = folder_ / pathFromText(path);
    writeFile(file, bytes);
    return file;
}

void Game::addTexture(const std::string& name, const Image& image) const {
    add("textures/" + name + ".png", encodePng(image));
}

void Game::addShader(const std::string& name, const std::string& body) {
    script_ += fmt::format("textures/{}\n{{\n{}\n}}\n", name, body);
    add("scripts/test.shader", script_);
}

Assets Game::assets() {
    return {{.folders = {folder_}}, diagnostics};
}

std::string Game::messages() const {
    std::string text;
    for (const Message& message : diagnostics.messages())
        text += withLocation(message.where, message.text) + "\n";
    return text;
}

} // namespace q3kiln::test
