#include "tests/support/test_map.h"

#include <fmt/core.h>

namespace q3kiln::test {
namespace {

std::string numbers(const DVec3& v) {
    return fmt::format("{} {} {}", v.x, v.y, v.z);
}

} // namespace

std::string brush(const std::vector<std::array<DVec3, 3>>& faces, const std::string& texture, bool detail) {
    std::string text = "{\n";
    for (const auto& [a, b, c] : faces)
        text += fmt::format("( {} ) ( {} ) ( {} ) {} 0 0 0 0.5 0.5 {} 0 0\n", numbers(a), numbers(b), numbers(c),
                            texture, detail ? contents::kDetail : 0);
    return text + "}\n";
}

std::string box(const DVec3& min, const DVec3& max, const std::string& texture, bool detail) {
    const DVec3 x{1, 0, 0};
    const DVec3 y{0, 1, 0};
    const DVec3 z{0, 0, 1};
    return brush({{min, min + y, min + z},
                  {max, max + z, max + y},
                  {min, min + z, min + x},
                  {max, max + x, max + z},
                  {min, min + x, min + y},
                  {max, max + y, max + x}},
                 texture, detail);
}

std::string patch(int columns, const std::vector<DVec3>& points, const std::string& texture) {
    const int rows = static_cast<int>(points.size()) / columns;
    std::string text = fmt::format("{{\npatchDef2\n{{\n{}\n( {} {} 0 0 0 )\n(\n", texture, columns, rows);
    for (int column = 0; column < columns; ++column) {
        text += "( ";
        for (int row = 0; row < rows; ++row)
            text += fmt::format("( {} {} {} ) ", numbers(points[row * columns + column]), column * 0.5, row * 0.5);
        text += ")\n";
    }
    return text + ")\n}\n}\n";
}

std::string room(const Room& shape) {
    const DVec3& in = shape.min;
    const DVec3& to = shape.max;
    const DVec3 low = in - 16.0;
    const DVec3 high = to + 16.0;
    return box(low, {high.x, high.y, in.z}, shape.floor) + box({low.x, low.y, to.z}, high, shape.ceiling) +
           box({low.x, low.y, in.z}, {in.x, high.y, to.z}, shape.walls) +
           box({to.x, low.y, in.z}, {high.x, high.y, to.z}, shape.walls) +
           box({in.x, low.y, in.z}, {to.x, in.y, to.z}, shape.walls) +
           box({in.x, to.y, in.z}, {to.x, high.y, to.z}, shape.walls);
}

std::string entity(const std::string& classname, const Keys& keys, const std::string& brushes) {
    std::string text = fmt::format("{{\n\"classname\" \"{}\"\n", classname);
    for (const auto& [key, value] : keys)
        text += fmt::format("\"{}\" \"{}\"\n", key, value);
    return text + brushes + "}\n";
}

std::string world(const std::string& brushes, const Keys& keys) {
    return entity("worldspawn", keys, brushes);
}

std::string playerStart(const DVec3& origin) {
    return entity("info_player_deathmatch", {{"origin", numbers(origin)}});
}

std::string light(const DVec3& origin, double intensity, Keys keys) {
    keys.emplace_back("origin", numbers(origin));
    keys.emplace_back("light", fmt::format("{}", intensity));
    return entity("light", keys);
}

} // namespace q3kiln::test
