#pragma once

#include "q3kiln/bsp/assets/assets.h"
#include "q3kiln/bsp/compile/compile.h"
#include "q3kiln/core/diagnostics.h"
#include "q3kiln/core/image.h"

#include <filesystem>
#include <string>
#include <vector>

namespace q3kiln::test {

using Keys = std::vector<std::pair<std::string, std::string>>;

/// The text of a box brush. Textures are named without "textures/", at scale 0.5.
std::string box(const DVec3& min, const DVec3& max, const std::string& texture = "test/grey", bool detail = false);

/// The text of a brush from three points for each face, clockwise seen from outside.
std::string brush(const std::vector<std::array<DVec3, 3>>& faces, const std::string& texture = "test/grey",
                  bool detail = false);

/// The text of a patch, from control points in BSP order: row * columns + column.
std::string patch(int columns, const std::vector<DVec3>& points, const std::string& texture = "test/grey");

/// Six 16-unit brushes around the space from `min` to `max`.
struct Room {
    DVec3 min{-256, -256, 0};
    DVec3 max{256, 256, 256};
    std::string floor = "test/grey";
    std::string walls = "test/grey";
    std::string ceiling = "test/grey";
};
std::string room(const Room& shape = {});

std::string entity(const std::string& classname, const Keys& keys, const std::string& brushes = "");
std::string world(const std::string& brushes, const Keys& keys = {});
std::string playerStart(const DVec3& origin = {0, 0, 32});
std::string light(const DVec3& origin, double intensity = 300, Keys keys = {});

/// A temporary game folder, removed afterwards. It starts with the 128 x 128 images test/grey (128) and test/white.
class Game {
public:
    Game();
    Game(const Game&) = delete;
    Game& operator=(const Game&) = delete;
    ~Game();

    const std::filesystem::path& folder() const { return folder_; }
    /// Writes a file inside the folder, and returns its whole path.
    std::filesystem::path add(const std::string& path, const std::string& bytes) const;
    void addTexture(const std::string& name, const Image& image) const;
    /// Defines textures/<name>, with `body` between its braces.
    void addShader(const std::string& name, const std::string& body);

    /// The folder as it is now.
    Assets assets();
    Compiled compile(const std::string& mapText, const CompileOptions& options = {});
    /// Every message so far, a line each.
    std::string messages() const;

    Diagnostics diagnostics;

private:
    std::filesystem::path folder_;
    std::string script_;
};

} // namespace q3kiln::test
