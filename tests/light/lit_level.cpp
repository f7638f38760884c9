#include "tests/light/lit_level.h"

#include "bsp/level/level_queries.h"
#include "bsp/level/mesh.h"

#include <fmt/core.h>

namespace q3kiln::test {

LightOptions directOnly() {
    return {.bounces = 0};
}

Room whiteCube() {
    return {{-128, -128, 0}, {128, 128, 256}, "test/white", "test/white", "test/white"};
}

std::string flatPatch(double half, double height, const std::string& texture) {
    std::vector<DVec3> points;
    for (const double y : {-half, 0.0, half})
        points.insert(points.end(), {{-half, y, height}, {0, y, height}, {half, y, height}});
    return patch(3, points, texture);
}

Level bake(Game& game, const std::string& mapText, const LightOptions& options) {
    return bakeLight(game.compile(mapText).level, game.assets(), options, game.diagnostics).level;
}

std::vector<SurfacePoint> surfacesAt(const Level& level, const Vec3& point, const Vec3& normal, float slack) {
    std::vector<SurfacePoint> found;
    const std::vector<Vec3> offsets = surfaceOffsets(level);
    for (std::size_t number = 0; number < level.surfaces.size(); ++number) {
        const Surface& surface = level.surfaces[number];
        if (surface.normal != Vec3{0} && glm::dot(surface.normal, normal) < 0.9F)
            continue;
        const Mesh mesh = surfaceMesh(surface, 0.25F);
        for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
            const Vertex& a = mesh.vertices[mesh.indices[first]];
            const Vertex& b = mesh.vertices[mesh.indices[first + 1]];
            const Vertex& c = mesh.vertices[mesh.indices[first + 2]];
            const Vec3 area = glm::cross(b.position - a.position, c.position - a.position);
            const Vec3 from = point - offsets[number] - a.position;
            const float squared = glm::dot(area, area);
            const float v = glm::dot(glm::cross(from, c.position - a.position), area) / squared;
            const float w = glm::dot(glm::cross(b.position - a.position, from), area) / squared;
            if (squared < 1e-6F || glm::dot(glm::normalize(area), normal) < 0.9F ||
                std::abs(glm::dot(from, glm::normalize(area))) > slack || std::min({v, w, 1 - v - w}) < -1e-5F)
                continue;
            SurfacePoint& at = found.emplace_back(SurfacePoint{&surface});
            for (int layer = 0; layer < kStyleSlots; ++layer)
                at.vertex.lightmapUv[layer] =
                    a.lightmapUv[layer] * (1 - v - w) + b.lightmapUv[layer] * v + c.lightmapUv[layer] * w;
            at.colour = Vec3(a.colour[0]) * (1 - v - w) + Vec3(b.colour[0]) * v + Vec3(c.colour[0]) * w;
        }
    }
    return found;
}

Vec3 bilinear(const Image& page, const Vec2& uv) {
    const Vec2 place = uv * Vec2(page.width, page.height) - 0.5F;
    const Vec2 t = glm::fract(place);
    const auto texel = [&](int x, int y) {
        const IVec2 at =
            glm::clamp(IVec2(glm::floor(place)) + IVec2(x, y), IVec2{0}, IVec2(page.width, page.height) - 1);
        return Vec3(page.at(at.x, at.y));
    };
    return glm::mix(glm::mix(texel(0, 0), texel(1, 0), t.x), glm::mix(texel(0, 1), texel(1, 1), t.x), t.y);
}

Vec3 lightAt(const Level& level, const Vec3& point, const Vec3& normal, int style, float slack) {
    const std::vector<SurfacePoint> found = surfacesAt(level, point, normal, slack);
    if (found.empty())
        throw Error(fmt::format("no surface at {} {} {}", point.x, point.y, point.z));
    const Surface& surface = *found[0].surface;
    for (int layer = 0; layer < kStyleSlots; ++layer)
        if (surface.styles[layer] == style)
            return surface.lightmap[layer] < 0
                       ? found[0].colour
                       : bilinear(level.lightmaps[surface.lightmap[layer]], found[0].vertex.lightmapUv[layer]);
    return Vec3{0};
}

Vec2 floorRange(const Level& level, const Vec2& min, const Vec2& max, float step) {
    const IVec2 steps = glm::max(glm::ceil((max - min) / step), 1.0F);
    Vec2 range{255, 0};
    for (int y = 0; y <= steps.y; ++y) {
        for (int x = 0; x <= steps.x; ++x) {
            const float red = lightAt(level, Vec3(glm::mix(min, max, Vec2(x, y) / Vec2(steps)), 0)).r;
            range = {std::min(range.x, red), std::max(range.y, red)};
        }
    }
    return range;
}

const GridPoint& gridAt(const Level& level, const Vec3& point) {
    const GridLayout layout = gridLayout(level);
    return level.grid.at(layout.index(glm::round((point - layout.origin) / layout.spacing)));
}

testing::AssertionResult isNear(const Vec3& actual, const Vec3& expected, float tolerance) {
    if (largest(glm::abs(actual - expected)) <= tolerance)
        return testing::AssertionSuccess();
    return testing::AssertionFailure() << fmt::format("{} {} {} is not within {} of {} {} {}", actual.r, actual.g,
                                                      actual.b, tolerance, expected.r, expected.g, expected.b);
}

} // namespace q3kiln::test
