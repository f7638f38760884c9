// The baker with no map: bare meshes, and light that has a closed form.

#include "core/parallel.h"
#include "light/level/level_options.h"
#include "q3kiln/light/bake_meshes.h"
#include "tests/support/error_text.h"

#include <gmock/gmock.h>

namespace q3kiln {
namespace {

using testing::HasSubstr;

/// A rectangle around `centre`, which faces along cross(u, v).
BakeMesh quad(const Vec3& centre, const Vec3& u, const Vec3& v) {
    BakeMesh mesh{.indices = {0, 1, 2, 0, 2, 3}};
    for (const Vec3& corner : {-u - v, u - v, u + v, v - u})
        mesh.vertices.push_back({centre + corner, glm::normalize(glm::cross(u, v))});
    return mesh;
}

BakeMesh floorAt(float height, float half = 256) {
    return quad({0, 0, height}, {half, 0, 0}, {0, half, 0});
}

LightSource pointAt(const Vec3& position, float strength) {
    return {.shape = PointShape{position}, .strength = strength};
}

class Meshes : public testing::Test {
protected:
    void bake() { lighting = bakeMeshes(scene, lights, places, options, diagnostics); }
    std::string refusal() {
        return test::errorText([&] { bake(); });
    }

    /// The lightmap of a mesh over a point of the XY plane, through the triangles that came back.
    Vec3 lightAt(int mesh, const Vec2& point) const {
        for (const LitTriangle& lit : lighting.meshes.at(mesh).triangles) {
            const auto [a, b, c] = scene.meshes[mesh].triangle(lit.triangle);
            std::array<Vec2, 3> to{};
            for (int corner = 0; corner < 3; ++corner)
                to[corner] =
                    Vec2(a * lit.weights[corner].x + b * lit.weights[corner].y + c * lit.weights[corner].z) - point;
            Vec3 weights{cross(to[1], to[2]), cross(to[2], to[0]), cross(to[0], to[1])};
            weights /= weights.x + weights.y + weights.z;
            if (largest(-weights) > 1e-5F)
                continue;
            const FloatImage& page = lighting.lightmaps.at(lit.page);
            const Vec2 uv = lit.uv[0] * weights.x + lit.uv[1] * weights.y + lit.uv[2] * weights.z;
            return page.at(static_cast<int>(uv.x * page.width), static_cast<int>(uv.y * page.height));
        }
        throw Error("no triangle is there");
    }

    BakeScene scene{.materials = {BakeMaterial{}}, .meshes = {floorAt(0)}};
    Lights lights;
    BakePlaces places{.pageSize = 64};
    BakeOptions options;
    Diagnostics diagnostics;
    MeshLighting lighting;
};

TEST_F(Meshes, LightIsFloatAndUnclampedAndFollowsChartsThatWereCut) {
    places.pageSize = 20;
    lights.sources = {pointAt({0, 0, 101}, 1e7F)};
    bake();
    EXPECT_GT(lighting.lightmaps.size(), 1U);
    EXPECT_NEAR(lightAt(0, {0, 0}).r, 1000, 0.01);
    for (const Vec2& point : {Vec2(240, 0), Vec2(-96, 208), Vec2(48, -256)})
        EXPECT_NEAR(lightAt(0, point).g, 1e9 / std::pow(glm::dot(point, point) + 1e4, 1.5), 0.05);
}

TEST_F(Meshes, AnyLawIsData) {
    lights.sources = {pointAt({0, 0, 101}, 300)};
    lights.sources[0].falloff = {.exponent = 0.5F, .range = {.width = 200, .power = 4}};
    bake();
    EXPECT_NEAR(lightAt(0, {0, 0}).r, 30 * 225.0 / 256, 1e-3);
    EXPECT_EQ(lightAt(0, {192, 0}).r, 0);
}

TEST_F(Meshes, ASunCastsShadowsThatGlassColours) {
    lights.sources = {{.shape = SunShape{}, .strength = 80}};
    options.bounces = 0;
    scene.meshes.push_back(floorAt(64, 64));
    bake();
    EXPECT_EQ(lightAt(0, {0, 0}), Vec3(0));
    EXPECT_NEAR(lightAt(0, {192, 0}).r, 80, 1e-3);

    scene.materials.push_back({.filter = std::make_shared<Image>(1, 1, Rgba8{255, 0, 51, 255}), .colourTints = true});
    scene.meshes[1].material = 1;
    scene.meshes[1].opacity = Opacity::Filter;
    bake();
    EXPECT_LT(glm::distance(lightAt(0, {0, 0}), Vec3(80, 0, 16)), 1e-3);
}

TEST_F(Meshes, BouncesInAClosedBoxSumToTheGeometricSeries) {
    scene.materials[0].albedo = {1, 1, {0.5F, 0.25F, 0}};
    scene.meshes.clear();
    for (int axis = 0; axis < 3; ++axis) {
        for (const float side : {-1.0F, 1.0F}) {
            std::array<Vec3, 3> axes{};
            for (int turn = 0; turn < 3; ++turn)
                axes[turn][(axis + 2 + turn) % 3] = 128;
            scene.meshes.push_back(quad(axes[0] * side, axes[1] * -side, axes[2]));
        }
    }
    lights.ambient = Vec3{60};
    options.bounces = 16;
    bake();
    // 60 / (1 - albedo)
    EXPECT_LT(glm::distance(lightAt(0, {16, 32}), Vec3(120, 80, 60)), 1);
}

TEST_F(Meshes, AGlowingMeshADomeVerticesAndProbesAreLitToo) {
    scene.meshes = {floorAt(0, 8), quad({0, 0, 101}, {0, 100, 0}, {100, 0, 0})};
    scene.meshes[0].sampling = Sampling::Vertices;
    lights.sources = {{.shape = MeshShape{1}, .strength = 100}};
    options.bounces = 0;
    bake();
    ASSERT_EQ(lighting.meshes[0].vertexLight.size(), 4U);
    EXPECT_TRUE(lighting.meshes[0].triangles.empty());
    // The form factor of a square that is twice as wide as it is far.
    EXPECT_NEAR(lighting.meshes[0].vertexLight[0].r, 55.4, 0.5);

    DomeShape sky;
    sky.bands.fill(1);
    lights.sources = {{.shape = sky, .strength = 40}};
    places.probes = {{5000, 0, 0}};
    bake();
    EXPECT_NEAR(lightFacing(lighting.probes.at(0), {0, 1, 0}).r, 40, 1);
}

TEST_F(Meshes, UnwrappedMeshesWithTheSameUvsKeepLightOfTheirOwn) {
    scene.meshes = {floorAt(0, 64), quad({1000, 0, 0}, {64, 0, 0}, {0, 64, 0})};
    for (BakeMesh& mesh : scene.meshes) {
        mesh.sampling = Sampling::Unwrapped;
        mesh.charts.scale = 128;
        for (int corner = 0; corner < 4; ++corner)
            mesh.vertices[corner].chartUv = Vec2(corner == 1 || corner == 2, corner >= 2);
    }
    lights.sources = {pointAt({0, 0, 101}, 1e6F)};
    bake();
    EXPECT_NEAR(lightAt(0, {0, 0}).r, 100, 0.01);
    EXPECT_NEAR(lightAt(1, {1000, 0}).r, 0.0985, 0.001);
}

TEST_F(Meshes, TheSmallestGlowingTriangleGivesItsLight) {
    scene.meshes.push_back(quad({0, 0, 101}, {0, 0.1F, 0}, {0.1F, 0, 0}));
    lights.sources = {{.shape = MeshShape{1}, .strength = 1e7F}};
    options.bounces = 0;
    bake();
    EXPECT_NEAR(lightAt(0, {0, 0}).r, 1e7 * 0.04 / (std::numbers::pi * 100 * 100), 0.01);
}

TEST_F(Meshes, TheDefaultsAreThoseOfALevel) {
    EXPECT_EQ(bakeOptionsOf({}), BakeOptions{});
}

TEST_F(Meshes, TheLightIsTheSameOnAnyThreads) {
    scene.meshes.push_back(floorAt(64, 64));
    lights.sources = {pointAt({90, 0, 160}, 1e6F)};
    withThreads(1, [&] { bake(); });
    const std::vector<FloatImage> alone = lighting.lightmaps;
    withThreads(4, [&] { bake(); });
    EXPECT_TRUE(lighting.lightmaps == alone);
}

TEST_F(Meshes, AnEmptySceneHasNoPagesAndBadInputIsNamed) {
    scene.meshes[0].indices.push_back(0);
    EXPECT_THAT(refusal(), HasSubstr("mesh 0 has indices"));
    scene.meshes = {floorAt(0), floorAt(std::numeric_limits<float>::quiet_NaN())};
    EXPECT_THAT(refusal(), HasSubstr("mesh 1 has a vertex that is not finite"));
    scene.meshes = {floorAt(0)};
    scene.meshes[0].material = 1;
    EXPECT_THAT(refusal(), HasSubstr("mesh 0 names a material"));
    scene.meshes.clear();
    lights.sources = {{.shape = MeshShape{0}}};
    EXPECT_THAT(refusal(), HasSubstr("light 0 names a mesh"));
    lights.sources = {pointAt({0, 0, 0}, 1)};
    lights.sources[0].penumbra.radius = std::numeric_limits<float>::infinity();
    EXPECT_THAT(refusal(), HasSubstr("light 0 has a number that is negative or not finite"));
    lights.sources[0].penumbra = {};
    places.chartPadding = std::numeric_limits<int>::max();
    EXPECT_THAT(refusal(), HasSubstr("no room for charts"));
    places = {};
    scene.interior.splits = {{.children = {0, -1}}};
    EXPECT_THAT(refusal(), HasSubstr("interior"));
    scene.interior = {};
    bake();
    EXPECT_TRUE(lighting.lightmaps.empty());
}

} // namespace
} // namespace q3kiln
