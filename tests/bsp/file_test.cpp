#include "bsp/file/bsp_limits.h"
#include "bsp/file/container.h"
#include "bsp/file/entity_lump.h"
#include "bsp/level/level_queries.h"
#include "q3kiln/bsp/file/bsp_file.h"
#include "q3kiln/bsp/flags.h"
#include "tests/support/error_text.h"

#include <gmock/gmock.h>

#include <cmath>
#include <cstring>
#include <random>

namespace q3kiln::test {
namespace {

using namespace bsp_file;
using testing::HasSubstr;
using Lumps = Container<std::string>;

/// A 128-unit cube of water under z = 0, one triangle, and a grid of 3 x 3 x 2 points.
Level smallLevel() {
    Level level{.entities = {{{{"classname", "worldspawn"}}}}, .shaders = {{"textures/a", 0, 0x20}}};
    level.brushes.emplace_back();
    for (int side = 0; side < 6; ++side) {
        Vec3 normal{0};
        normal[side / 2] = side % 2 == 0 ? -1 : 1;
        level.planes.push_back({normal, side < 4 ? 64.0F : side == 4 ? 128.0F : 0.0F});
        level.brushes[0].sides.push_back({side, 0});
    }
    level.nodes = {{5, {-1, -2}}};
    level.leaves = {{.cluster = 0, .area = 0, .surfaces = {0}}, {.cluster = 1, .area = 0, .brushes = {0}}};
    level.models = {{{{-64, -64, -128}, {64, 64, 0}}, 0, 1, 0, 1}};
    level.surfaces = {{.vertices = {{{0, 0, 0}}, {{1, 0, 0}}, {{0, 1, 0}}}, .indices = {0, 1, 2}}};
    level.grid.resize(18);
    level.visibility = {2, 8, std::vector<std::uint8_t>(16, 3)};
    return level;
}

class RandomLevel {
public:
    explicit RandomLevel(int seed) : random_(seed) {
        level.format = static_cast<BspFormat>(seed % 4);
        styleSlots_ = dialectOf(level.format).styleSlots;
        const int side = lightmapPageSide(level.format);
        level.lightmaps.resize(below(3), Image(side, side, Rgba8{colour(), 255}));
        level.deluxemaps.resize(level.lightmaps.size() * below(2), Image(side, side, Rgba8{colour(), 255}));
        level.entities.push_back({{{text(9), text(1500)}, {text(9), text(9)}}});
        level.shaders.push_back({"textures/" + std::string(below(90), 'x'), 1U << below(32), 1U << below(32)});
        level.fogs = {{std::string(below(90), 'f'), 0, below(7) - 1}};
        level.extraLumps = {{"OTHER", text(9)}};
        for (int count = below(9); count > 0; --count)
            level.surfaces.push_back(surface());
        for (GridPoint& point : level.grid) {
            point.ambient[below(styleSlots_)] = colour();
            point.directed[below(styleSlots_)] = colour();
            setGridDirection(point, vector());
        }
        level.source = {text(9),
                        {{{{{text(9), text(9)}}}, place()}},
                        {{text(9), true, -1}, {text(9), false, 0}},
                        {place(), place()},
                        8,
                        2,
                        below(2) == 0};
    }

    Level level = smallLevel();

private:
    int below(int limit) { return static_cast<int>(random_() % limit); }
    Vec3 vector() { return Vec3{below(999), below(999), below(999)} / 7.0F - 70.0F; }
    Rgb8 colour() { return {below(256), below(256), below(256)}; }
    MapPlace place() { return {below(9), below(9), below(999), below(3) - 1}; }

    std::string text(int longest) {
        std::string result(below(longest), ' ');
        for (char& c : result)
            c = static_cast<char>(below(256));
        return result;
    }

    Surface surface() {
        Surface result{.type = static_cast<SurfaceType>(1 + below(4)), .shader = below(2), .fog = below(2) - 1};
        result.normal = vector();
        result.bake = {4, 2, below(3), below(3), vector(), 30, below(2) == 0};
        result.place = place();
        if (result.type == SurfaceType::Flare) {
            result.flareOrigin = vector();
            result.flareColour = vector();
            return result;
        }
        result.vertices.resize(15);
        for (Vertex& vertex : result.vertices) {
            vertex = {vector(), vector(), vector()};
            vertex.lightmapUv[below(styleSlots_)] = vector();
            vertex.colour[below(styleSlots_)] = {colour(), 7};
        }
        if (result.type == SurfaceType::Patch) {
            result.patchSize = {5, 3};
            result.patchGroupBounds = {vector(), vector()};
        } else {
            result.indices = {below(15), below(15), below(15), 0, 1, 2};
        }
        const bool lightmapped = result.type != SurfaceType::Soup && !level.lightmaps.empty();
        for (int slot = below(styleSlots_); slot >= 0; --slot) {
            result.styles[slot] = slot * 3;
            result.lightmap[slot] = lightmapped ? below(static_cast<int>(level.lightmaps.size())) : kNoLightmap;
        }
        return result;
    }

    std::mt19937 random_;
    int styleSlots_ = 1;
};

Lumps lumpsOf(const Level& level) {
    const std::string bytes = encodeBsp(level);
    const auto views = splitLumps(bytes, "");
    Lumps lumps{.format = views.format, .extras = views.extras};
    std::copy(views.lumps.begin(), views.lumps.end(), lumps.lumps.begin());
    return lumps;
}

int intAt(std::string_view bytes, std::size_t offset) {
    int value = 0;
    std::memcpy(&value, bytes.data() + offset, sizeof value);
    return value;
}

Lumps with(Lumps lumps, Lump lump, std::size_t offset, auto value) {
    std::memcpy(&lumps.lumps[lump].at(offset), &value, sizeof value);
    return lumps;
}

class BspFile : public testing::Test {
protected:
    Level decode(std::string_view bytes) { return decodeBsp(bytes, "a.bsp", diagnostics); }
    Level decode(const Lumps& lumps) { return decode(joinLumps(lumps)); }
    std::string errorOf(const auto& input) {
        return errorText([&] { decode(input); });
    }
    std::string lastMessage() const { return diagnostics.messages().empty() ? "" : diagnostics.messages().back().text; }

    Diagnostics diagnostics;
    Level level = smallLevel();
    const Lumps small = lumpsOf(level);
};

TEST_F(BspFile, ALevelSurvivesWritingAndReading) {
    for (int seed = 0; seed < 40; ++seed) {
        const RandomLevel random(seed);
        Level read = decode(encodeBsp(random.level));
        if (read.format == BspFormat::Rbsp) {
            // It has no bits for some of Quake 3's flags.
            read.extraLumps.pop_back();
            read.shaders.back().contents = random.level.shaders.back().contents;
            read.shaders.back().surfaceFlags = random.level.shaders.back().surfaceFlags;
        }
        EXPECT_TRUE(read == random.level) << "seed " << seed;
    }
}

TEST_F(BspFile, TranslatesRbspFlagsAndKeepsThoseThatQuake3Lacks) {
    Level level = RandomLevel(static_cast<int>(BspFormat::Rbsp)).level;
    level.shaders[0] = {"textures/a", surface_flags::kSky, contents::kWater};
    std::string bytes = encodeBsp(level);
    const std::size_t flags = bytes.find("textures/a") + 64;
    EXPECT_EQ(bytes.substr(flags, 8), std::string("\0\x20\0\0\x04\0\0\0", 8));
    bytes[flags] = 11; // the material concrete
    const Level read = decode(bytes);
    EXPECT_EQ(read.shaders[0], level.shaders[0]);
    EXPECT_TRUE(encodeBsp(read) == bytes);
}

TEST_F(BspFile, RecordsHaveTheSizesThatEnginesExpect) {
    const auto sizes = [](const Lumps& file) {
        std::vector<std::size_t> result;
        for (const Lump lump : {kShaders, kNodes, kLeaves, kModels, kBrushSides, kVertices, kSurfaces, kGrid})
            result.push_back(file.lumps[lump].size());
        return result;
    };
    EXPECT_THAT(sizes(small), testing::ElementsAre(72, 36, 2 * 48, 40, 6 * 8, 3 * 44, 104, 18 * 8));
    level.format = BspFormat::Fbsp;
    EXPECT_THAT(sizes(lumpsOf(level)), testing::ElementsAre(72, 36, 2 * 48, 40, 6 * 12, 3 * 80, 148, 30));
}

TEST_F(BspFile, TrianglesAreClockwiseAndShared) {
    level.surfaces.push_back(level.surfaces[0]);
    const Lumps file = lumpsOf(level);
    ASSERT_EQ(file.lumps[kMeshverts].size(), 12U);
    EXPECT_EQ(intAt(file.lumps[kMeshverts], 4), 2);
    EXPECT_EQ(intAt(file.lumps[kSurfaces], 28), -3);
}

TEST_F(BspFile, ASinglePageIsFollowedByRoomForAnother) {
    level.lightmaps = {Image(128, 128, Rgba8{255})};
    const std::string bytes = encodeBsp(level);
    EXPECT_EQ(intAt(bytes, 12 + 8 * kLightmaps), 49152);
    EXPECT_GE(static_cast<int>(bytes.size()), intAt(bytes, 8 + 8 * kLightmaps) + 2 * 49152);
    level.lightmaps = {Image(256, 256)};
    EXPECT_THAT(errorText([&] { encodeBsp(level); }), HasSubstr("128 x 128 only"));
}

TEST_F(BspFile, TellsAnotherCompilersDeluxemapFromPadding) {
    level.surfaces[0].lightmap[0] = 0;
    for (const auto& [texel, deluxemaps] : {std::pair{Rgba8{128, 128, 255, 255}, 1U}, {Rgba8{0, 0, 0, 255}, 0U}}) {
        level.lightmaps = {Image(128, 128, Rgba8{255}), Image(128, 128, texel)};
        Lumps file = lumpsOf(level);
        file.extras.clear();
        EXPECT_EQ(decode(file).deluxemaps.size(), deluxemaps);
    }
}

TEST_F(BspFile, LoadsExternalPages) {
    const auto pages = [](int page) { return page < 3 ? std::optional(Image(256, 128, Rgba8(page))) : std::nullopt; };
    const Level found = decodeBsp(joinLumps(with(small, kSurfaces, 28, 2)), "a.bsp", diagnostics, pages);
    EXPECT_EQ(found.lightmaps.at(found.surfaces[0].lightmap[0]).at(255, 0), Rgba8(2, 2, 2, 255));
}

TEST_F(BspFile, TheEngineCanParseEveryEntity) {
    Entity crowded{{{"message", "} \"a\"\nb"}, {"long", std::string(5000, 'x')}}};
    for (int i = 0; i < 99; ++i)
        crowded.set(std::to_string(i), "1");
    crowded.set("classname", "target_print");
    level.entities.push_back(crowded);
    Lumps file = lumpsOf(level);
    const Entity stored = decodeEntities(file.lumps[kEntities], "").at(1);
    EXPECT_EQ(stored.text({"message"}), ") 'a'\\nb");
    EXPECT_EQ(stored.text({"long"}).size(), kEngineTokenBytes);
    EXPECT_EQ(stored.pairs.size(), kEngineEntityKeys);
    EXPECT_TRUE(stored.is("target_print"));
    EXPECT_TRUE(decode(file).entities[1] == crowded);

    const Entity edited{{{"classname", "info_null"}}};
    file.lumps[kEntities] = encodeEntities({level.entities[0], edited});
    EXPECT_TRUE(decode(file).entities[1] == edited);
}

TEST_F(BspFile, OurLumpMayLackOrGainFieldsButNotChangeVersion) {
    using namespace std::string_literals;
    Lumps file = small;
    file.extras[0].bytes = "\1\0\0\0"
                           "\10\0\0\0surfaces\4\0\0\0\1\0\0\0"
                           "\5\0\0\0later\2\0\0\0??"
                           "\6\0\0\0source\1\0\0\0\1"
                           "\7\0\0\0mapName\5\0\0\0\1\0\0\0m"s;
    EXPECT_TRUE(decode(file).source == (LevelSource{.mapName = "m", .entityPlaces = {{}}}));
    file.extras[0].bytes.pop_back();
    EXPECT_THAT(errorOf(file), HasSubstr("Q3KILN lump is damaged"));
    file.extras[0].bytes[0] = 2;
    EXPECT_FALSE(decode(file).source);
    EXPECT_THAT(lastMessage(), HasSubstr("a later q3kiln"));
}

TEST_F(BspFile, MendsWhatTheEngineTolerates) {
    EXPECT_TRUE(decode(with(small, kVertices, 20, std::nanf(""))) == level);
    EXPECT_TRUE(decode(with(small, kSurfaces, 4, 0)) == level);
    EXPECT_TRUE(decode(with(small, kSurfaces, 28, 7)) == level);
    EXPECT_THAT(lastMessage(), HasSubstr("does not hold"));
    EXPECT_EQ(decode(with(small, kVisibility, 0, 1)).visibility.clusters, 0);
    Lumps shortGrid = small;
    shortGrid.lumps[kGrid].resize(17 * std::size_t{8});
    EXPECT_TRUE(decode(shortGrid).grid.empty());
    EXPECT_THAT(lastMessage(), HasSubstr("17 points where the world needs 18"));
}

TEST_F(BspFile, NamesOtherKindsOfFile) {
    using namespace std::string_literals;
    EXPECT_THAT(errorOf("VBSP\24\0\0\0"s), HasSubstr("a.bsp: this is a Source engine BSP (VBSP 20)"));
    EXPECT_THAT(errorOf("IBSP\46\0\0\0"s), HasSubstr("Quake 2"));
    EXPECT_THAT(errorOf("\35\0\0\0\0\0\0\0"s), HasSubstr("Quake 1"));
    const std::string bytes = encodeBsp(level);
    for (const std::size_t size : {std::size_t{0}, std::size_t{100}, std::size_t{500}, bytes.size() - 4})
        EXPECT_THAT(errorOf(bytes.substr(0, size)), HasSubstr("cut short"));
}

TEST_F(BspFile, RefusesWhatBreaksTheContract) {
    EXPECT_THAT(errorOf(with(small, kMeshverts, 0, 3)), HasSubstr("surface 0 names vertex 3, of 3"));
    EXPECT_THAT(errorOf(with(small, kSurfaces, 16, INT32_MAX)), HasSubstr("surface 0 names vertex"));
    EXPECT_THAT(errorOf(with(small, kSurfaces, 8, 2)), HasSubstr("a patch of 0 x 0"));
    EXPECT_THAT(errorOf(with(small, kSurfaces, 8, 5)), HasSubstr("foliage"));
    EXPECT_THAT(errorOf(with(small, kVertices, 0, std::nanf(""))), HasSubstr("not finite"));
    EXPECT_THAT(errorOf(with(small, kNodes, 4, 0)), HasSubstr("not a tree"));
    EXPECT_THAT(errorOf(with(small, kNodes, 4, INT32_MIN)), HasSubstr("node 0 names leaf"));
    EXPECT_THAT(errorOf(with(small, kVisibility, 4, INT32_MAX)), HasSubstr("visibility lump"));
    for (int node = 0; node < kMaxTreeDepth; ++node) {
        level.nodes.back().children[0] = node + 1;
        level.nodes.push_back({5, {-1, -2}});
    }
    EXPECT_THAT(errorOf(encodeBsp(level)), HasSubstr("deeper than"));
}

TEST_F(BspFile, RefusesRangesThatOverlapWithoutBound) {
    level.surfaces[0].vertices.resize(5000);
    Lumps file = lumpsOf(level);
    for (int i = 0; i < 12; ++i)
        file.lumps[kSurfaces] += std::string(file.lumps[kSurfaces]);
    EXPECT_THAT(errorOf(file), HasSubstr("overlap"));
}

TEST_F(BspFile, AnyWrongWordGivesAnErrorOrALevelThatCanBeUsed) {
    const std::string clean = encodeBsp(level);
    for (std::size_t offset = 0; offset < clean.size(); offset += 4) {
        for (const int wrong : {-2, 9, INT32_MAX}) {
            std::string bytes = clean;
            std::memcpy(&bytes[offset], &wrong, sizeof wrong);
            if (errorOf(bytes).starts_with("a.bsp"))
                continue;
            const Level found = decode(bytes);
            EXPECT_LT(leafAt(found, Vec3{0}), static_cast<int>(found.leaves.size()));
            EXPECT_TRUE(decode(encodeBsp(found)) == found) << "offset " << offset;
        }
    }
}

TEST(LevelQueries, FindLeavesContentsAndModels) {
    Level level = smallLevel();
    EXPECT_EQ(leafAt(level, {0, 0, 0}), 0);
    EXPECT_EQ(contentsAt(level, {0, 0, -1}), 0x20U);
    EXPECT_EQ(contentsAt(level, {65, 0, -1}), 0U);
    level.surfaces.emplace_back();
    level.models.insert(level.models.end(), {Model{}, Model{.firstSurface = 1, .surfaceCount = 1}});
    level.entities.push_back({{{"model", "*3"}}});
    level.entities.push_back({{{"model", "*2"}, {"origin", "1 2 3"}}});
    EXPECT_EQ(modelEntities(level), (std::vector{0, -1, 2}));
    EXPECT_EQ(surfaceOffsets(level), (std::vector<Vec3>{{0, 0, 0}, {1, 2, 3}}));
}

TEST(LevelQueries, FollowTheEnginesGridAndShift) {
    Level level = smallLevel();
    level.entities[0].set("gridsize", "48 0 128");
    EXPECT_EQ(gridLayout(level).origin, Vec3(-48, -64, -128));
    EXPECT_EQ(gridLayout(level).counts, IVec3(3, 3, 2));
    GridPoint point;
    setGridDirection(point, {0, -2, 0});
    EXPECT_TRUE(point.polar == 64 && point.azimuth == 192);
    EXPECT_FLOAT_EQ(gridDirection(point).y, -1);
    EXPECT_EQ(shiftLight({128, 64, 0}, 2), Vec3(255, 127.5F, 0));
}

} // namespace
} // namespace q3kiln::test
