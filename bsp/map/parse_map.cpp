#include "bsp/map/parse_map.h"
#include "bsp/map/editor_groups.h"
#include "bsp/map/map_lexer.h"
#include "bsp/map/map_limits.h"
#include "bsp/map/numeric_keys.h"
#include "bsp/map/projections.h"
#include "core/text.h"
#include "q3kiln/bsp/flags.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace q3kiln {
namespace {

/// Reads \" as a quote and CRLF as a newline. Other backslashes are the game's, or part of a path.
std::string unescaped(std::string_view text) {
    std::string result;
    result.reserve(text.size());
    for (std::size_t i = 0; i < text.size(); ++i)
        if (const std::string_view pair = text.substr(i, 2); pair != "\\\"" && pair != "\r\n")
            result += text[i];
    return result;
}

std::string shaderName(std::string_view written) {
    std::string name = unescaped(written.empty() ? "__TB_empty" : written);
    std::replace(name.begin(), name.end(), '\\', '/');
    name.erase(std::unique(name.begin(), name.end(), [](char a, char b) { return a == '/' && b == '/'; }), name.end());
    if (name.starts_with('/'))
        name.erase(0, 1);
    constexpr std::string_view kFolder = "textures/";
    return name.replace(0, startsWithIgnoringCase(name, kFolder) ? kFolder.size() : 0, kFolder);
}

/// How C libraries print what is not a number: nan, -nan(ind), inf, 1.#QNAN, -1.#IND.
bool spellsNonFinite(std::string_view word) {
    word.remove_prefix(word.starts_with('-') ? 1 : 0);
    return startsWithIgnoringCase(word, "nan") || startsWithIgnoringCase(word, "inf") || word.starts_with("1.#");
}

std::optional<DPlane> planeThrough(const DVec3& p0, const DVec3& p1, const DVec3& p2) {
    const DVec3 across = glm::cross(p2 - p0, p1 - p0);
    const double length = glm::length(across);
    if (length <= std::max(1e-10 * glm::length(p2 - p0) * glm::length(p1 - p0), 1e-20))
        return std::nullopt;
    const DVec3 normal = across / length + 0.0; // adding zero turns -0 into 0
    return DPlane{normal, glm::dot(normal, p0) + 0.0};
}

/// Spaces and control characters, which nobody sees in the editor.
std::string_view withoutTrailingBlanks(std::string_view text) {
    while (!text.empty() && static_cast<unsigned char>(text.back()) <= ' ')
        text.remove_suffix(1);
    return text;
}

class MapParser {
public:
    MapParser(std::string_view text, const std::string& file, std::span<const Key> moreKeys, Diagnostics& diagnostics)
        : in_(text, file), numericKeys_(moreKeys), diagnostics_(diagnostics) {}

    std::vector<MapEntity> entities() {
        if (in_.peek() == 'V' || in_.peek() == 'v')
            skipVersionLine();
        std::vector<MapEntity> result;
        while (!in_.atEnd()) {
            const int line = in_.line();
            in_.expect('{', "to start an entity");
            in_.checkCount(result.size() + 1, kMaxMapEntities, "entities in the map");
            in_.where.entity = static_cast<int>(result.size());
            result.push_back(entity(line));
            in_.where.entity = -1;
        }
        return result;
    }

private:
    void skipVersionLine() {
        if (const std::string_view word = in_.word(); !equalsIgnoringCase(word, "Version"))
            in_.unexpected("{ to start an entity", word);
        number();
    }

    double number() {
        const std::string_view word = in_.word();
        const std::optional<double> value = parseNumber(word);
        if (!value)
            in_.unexpected(word.find(',') == std::string_view::npos ? "a number" : "a number with a decimal point",
                           word);
        return *value;
    }

    double coordinate() {
        const double value = number();
        if (std::abs(value) > kMaxMapCoordinate)
            in_.fail(fmt::format("the coordinate {:g} is beyond the limit of {:g}", value, kMaxMapCoordinate));
        return value;
    }

    /// Editors have saved NaNs and vast numbers here, in maps that are otherwise sound.
    double textureNumber() {
        const std::string_view word = in_.word();
        const std::optional<double> value = parseNumber(word);
        if (value && std::abs(*value) < 1e15)
            return *value;
        if (!value && !spellsNonFinite(word))
            in_.unexpected(word.find(',') == std::string_view::npos ? "a number for the texture's alignment"
                                                                    : "a number with a decimal point",
                           word);
        in_.skipSuffix("(ind)");
        diagnostics_.warn("the texture's alignment has an unusable number, taken as 0; align it again", in_.here());
        return 0;
    }

    // The items of a braced list are evaluated in order, which the next functions rely on.
    DVec3 position() { return {coordinate(), coordinate(), coordinate()}; }
    DVec2 texturePair() { return {textureNumber(), textureNumber()}; }
    DVec3 textureTriple() { return {textureNumber(), textureNumber(), textureNumber()}; }

    DVec3 point() {
        in_.expect('(', "to start a point");
        const DVec3 result = position();
        in_.expect(')', "after a point's three numbers");
        return result;
    }

    /// Neighbouring faces mostly share a texture, so the last name is remembered.
    const std::string& shader() {
        const std::string_view written = in_.name();
        if (written != lastWritten_ || lastShader_.empty()) {
            in_.checkCount(written.size(), kMaxTextureNameBytes, "bytes in a texture's name");
            lastWritten_ = written;
            lastShader_ = shaderName(written);
        }
        return lastShader_;
    }

    std::pair<std::string, std::string> keyAndValue() {
        const int line = in_.line();
        const std::string_view key = in_.quoted(true);
        if (in_.peek() != '"' || in_.line() != line)
            throw Error(fmt::format("the key {} needs a value in quotes, on the same line", excerpt(key)),
                        {in_.where.file, line, in_.where.entity, in_.where.brush});
        return {unescaped(withoutTrailingBlanks(key)), unescaped(withoutTrailingBlanks(in_.quoted(true)))};
    }

    /// Radiant may put keys of its own inside a brush or a patch.
    void skipKeys() {
        while (in_.peek() == '"')
            keyAndValue();
    }

    MapEntity entity(int line) {
        MapEntity result;
        result.place = {.entity = in_.where.entity, .line = line};
        while (!in_.accept('}')) {
            if (in_.peek() == '{') {
                primitive(result);
            } else if (in_.peek() == '"') {
                auto pair = keyAndValue();
                if (const std::optional<std::string> fault = numericKeys_.faultIn(pair.first, pair.second))
                    diagnostics_.warn(
                        fmt::format("{} is {}, and {}", excerpt(pair.first), excerpt(pair.second), *fault), in_.here());
                if (!pair.first.empty() && !pair.second.empty())
                    result.keys.pairs.push_back(std::move(pair));
                in_.checkCount(result.keys.pairs.size(), kMaxEntityKeys, "keys in the entity");
            } else {
                in_.unexpected("a key in quotes, { to start a brush, or } to end the entity");
            }
        }
        return result;
    }

    void primitive(MapEntity& owner) {
        in_.where.brush = static_cast<int>(owner.brushes.size() + owner.patches.size());
        const MapPlace place{.entity = in_.where.entity, .brush = in_.where.brush, .line = in_.line()};
        in_.checkCount(++primitives_, kMaxMapBrushes, "brushes and patches in the map");
        in_.accept('{');
        if (in_.peek() == '"')
            in_.fail("a key stands where a brush should start; is the } that ends this entity missing?");
        const std::string_view kind = in_.word();
        if (kind.empty()) {
            owner.brushes.push_back({faces(), place});
        } else {
            namedPrimitive(kind, place, owner);
            skipKeys();
            in_.expect('}', "to end the brush or patch");
        }
        in_.where.brush = -1;
    }

    void namedPrimitive(std::string_view kind, const MapPlace& place, MapEntity& owner) {
        const auto isOneOf = [&](std::initializer_list<std::string_view> names) {
            return std::any_of(names.begin(), names.end(), [&](auto name) { return equalsIgnoringCase(kind, name); });
        };
        if (isOneOf({"brushDef", "brushDef3"})) {
            in_.expect('{', "to start the faces");
            owner.brushes.push_back({faces(), place});
        } else if (isOneOf({"patchDef2", "patchDef3", "patchDef2WS", "patchDef3WS"})) {
            owner.patches.push_back(patch(place));
        } else {
            in_.fail(fmt::format("{} is not a kind of brush or patch that q3kiln reads; convert it in the editor to "
                                 "brushes or to patchDef2",
                                 excerpt(kind)));
        }
    }

    /// Up to and including the closing brace.
    std::vector<MapFace> faces() {
        std::vector<MapFace> result;
        std::size_t count = 0;
        for (skipKeys(); !in_.accept('}'); skipKeys()) {
            in_.checkCount(++count, kMaxBrushFaces, "faces in the brush");
            result.reserve(6);
            if (std::optional<MapFace> next = face())
                result.push_back(std::move(*next));
        }
        return result;
    }

    std::optional<MapFace> face() {
        MapFace result;
        result.line = in_.line();
        const std::optional<DPlane> onPlane = plane();
        result.plane = onPlane.value_or(DPlane{});
        if (in_.startsMatrix()) {
            result.projection = matrixAlignment(result.plane.normal);
            result.shader = shader();
        } else {
            result.shader = shader();
            result.projection = in_.peek() == '[' ? valveAlignment() : classicAlignment(result.plane.normal);
        }
        result.flags = faceFlags();
        result.detail = result.flags && (result.flags->contents & contents::kDetail) != 0;
        if (onPlane)
            return result;
        diagnostics_.warn("a face's points lie on one line, so it is left out; draw the brush again",
                          {in_.where.file, result.line, in_.where.entity, in_.where.brush});
        return std::nullopt;
    }

    /// Three points, or brushDef3's ( a b c d ) with ax + by + cz + d = 0.
    std::optional<DPlane> plane() {
        in_.expect('(', "to start a face, or } to end the brush");
        const DVec3 first = position();
        if (in_.accept(')')) {
            const DVec3 second = point();
            return planeThrough(first, second, point());
        }
        const double d = coordinate();
        in_.expect(')', "after a point's three numbers");
        if (!in_.startsMatrix())
            in_.fail("a point has four numbers, and should have three");
        const double length = glm::length(first);
        return length > 1e-9 ? std::optional(DPlane{first / length + 0.0, 0.0 - d / length}) : std::nullopt;
    }

    TextureProjection classicAlignment(const DVec3& normal) {
        const DVec2 offset = texturePair();
        const double degrees = textureNumber();
        return classicProjection(normal, offset, degrees, texturePair());
    }

    TextureProjection valveAlignment() {
        std::array<DVec3, 2> axes{};
        DVec2 offset{0};
        for (int i = 0; i < 2; ++i) {
            in_.expect('[', "to start a texture axis");
            axes[i] = textureTriple();
            offset[i] = textureNumber();
            in_.expect(']', "after a texture axis's four numbers");
        }
        textureNumber(); // the rotation, which the axes already hold
        return valveProjection(axes[0], axes[1], offset, texturePair());
    }

    TextureProjection matrixAlignment(const DVec3& normal) {
        std::array<DVec3, 2> rows{};
        in_.expect('(', "to start a texture matrix");
        for (DVec3& row : rows) {
            in_.expect('(', "to start a row of the texture matrix");
            row = textureTriple();
            in_.expect(')', "after a row of the texture matrix");
        }
        in_.expect(')', "to end the texture matrix");
        return primitiveProjection(normal, rows[0], rows[1]);
    }

    /// A face may end with contents, flags and a value. Hexen 2 has one other number there, and Daikatana six.
    std::optional<FaceFlags> faceFlags() {
        std::array<double, 3> numbers{};
        std::size_t count = 0;
        for (std::string_view word = in_.word(); !word.empty(); word = in_.word(), ++count) {
            const std::optional<double> value = parseNumber(word);
            if (!value)
                in_.unexpected("a face's flags as numbers, ( to start a face, or } to end the brush", word);
            if (count < numbers.size())
                numbers[count] = std::abs(*value) < 0x1p32 ? *value : 0;
        }
        if (count < numbers.size())
            return std::nullopt;
        const auto bits = [](double number) { return static_cast<std::uint32_t>(static_cast<std::int64_t>(number)); };
        return FaceFlags{bits(numbers[0]), bits(numbers[1]), static_cast<float>(numbers[2])};
    }

    /// Other dialects add subdivisions to a patch's header, and a colour to each point. Neither is used.
    void skipNumbersToBracket() {
        while (!in_.accept(')'))
            number();
    }

    IVec2 patchSize() {
        in_.expect('(', "to start the patch's size");
        const DVec2 size{number(), number()};
        for (const double side : {size.x, size.y})
            if (side < 3 || side > kMaxMapPatchSide || std::fmod(side, 2) != 1)
                in_.fail(fmt::format("the patch has {:g} x {:g} points, and each side must be odd and from 3 to {}",
                                     size.x, size.y, kMaxMapPatchSide));
        skipNumbersToBracket();
        return size;
    }

    MapPatch patch(const MapPlace& place) {
        in_.expect('{', "to start the patch");
        MapPatch result{.shader = shader(), .size = patchSize(), .place = place};
        result.points.resize(static_cast<std::size_t>(result.size.x) * result.size.y);
        in_.expect('(', "to start the patch's points");
        for (int column = 0; column < result.size.x; ++column) {
            in_.expect('(', "to start another line of points, as the patch's size says");
            for (int row = 0; row < result.size.y; ++row) {
                in_.expect('(', "to start another point, as the patch's size says");
                result.points[row * result.size.x + column] = {position(), texturePair()};
                skipNumbersToBracket();
            }
            in_.expect(')', "to end a line of points, as the patch's size says");
        }
        in_.expect(')', "to end the points, as the patch's size says");
        skipKeys();
        in_.expect('}', "to end the patch");
        return result;
    }

    MapLexer in_;
    NumericKeys numericKeys_;
    Diagnostics& diagnostics_;
    std::size_t primitives_ = 0;
    std::string_view lastWritten_;
    std::string lastShader_;
};

void refuseOtherFiles(std::string_view text, const std::string& file) {
    if (text.size() > kMaxMapBytes)
        throw Error(fmt::format("the map has {} bytes, and the limit is {}", text.size(), kMaxMapBytes), {file});
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
        throw Error("the map is saved as UTF-16; save it as UTF-8", {file});
    if (text.size() >= 4 && text.substr(1, 3) == "BSP")
        throw Error("this is a compiled BSP, not a map; give the .map file that it was made from", {file});
    if (text.starts_with("versioninfo"))
        throw Error("this is a Source VMF, not a map; export it from the editor as a .map file", {file});
}

/// Pasting maps together as text leaves a worldspawn out of place, or several.
void putWorldFirst(Map& map, Diagnostics& diagnostics) {
    const auto isWorld = [](const MapEntity& entity) { return entity.keys.is("worldspawn"); };
    const auto world = std::find_if(map.entities.begin(), map.entities.end(), isWorld);
    if (map.entities.empty())
        throw Error("the map is empty", {map.file});
    if (world == map.entities.end())
        throw Error(R"(the map has no worldspawn; give its first entity "classname" "worldspawn")", {map.file});
    std::rotate(map.entities.begin(), world, world + 1);
    for (auto other = map.entities.begin() + 1; other != map.entities.end(); ++other) {
        if (!isWorld(*other))
            continue;
        diagnostics.warn("a second worldspawn is taken as a func_group", map.locate(other->place));
        other->keys.set("classname", "func_group");
    }
}

/// What follows `label` in the comments before the first entity.
std::string headerLine(std::string_view text, std::string_view label) {
    text = text.substr(0, text.find('{'));
    const std::size_t at = text.find(label);
    if (at == std::string_view::npos)
        return {};
    text.remove_prefix(at + label.size());
    text = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
    return std::string(text.substr(0, text.find_last_not_of(" \t") + 1));
}

} // namespace

Map parseMap(std::string_view text, const std::string& file, Diagnostics& diagnostics) {
    return parseMap(text, file, {}, diagnostics);
}

Map parseMap(std::string_view text, const std::string& file, std::span<const Key> moreKeys, Diagnostics& diagnostics) {
    refuseOtherFiles(text, file);
    if (text.find(std::string(16, '\0')) != std::string_view::npos)
        diagnostics.warn("the file has a run of zero bytes, as a crash leaves one, so some of the map may be lost; "
                         "compare it with an autosave",
                         {file});
    Map map{.file = file, .entities = MapParser(text, file, moreKeys, diagnostics).entities()};
    map.game = headerLine(text, "// Game:");
    map.format = headerLine(text, "// Format:");
    putWorldFirst(map, diagnostics);
    resolveGroups(map, diagnostics);
    return map;
}

} // namespace q3kiln
