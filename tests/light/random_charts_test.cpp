#include "bsp/level/mesh.h"
#include "tests/light/lit_level.h"
#include "tests/support/random_brush.h"

#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>

#include <map>

namespace q3kiln::test {
namespace {

/// For spots on the pages, two to a texel each way, the place in the world that lies there.
class PageClaims {
public:
    void add(const Surface& surface, int pageSide) {
        const Mesh mesh = surfaceMesh(surface, 1);
        for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
            glm::dmat3 onPage;
            glm::dmat3 inWorld;
            for (int corner = 0; corner < 3; ++corner) {
                const Vertex& vertex = mesh.vertices[mesh.indices[i + corner]];
                onPage[corner] = DVec3(DVec2(vertex.lightmapUv[0]) * (2.0 * pageSide), 1);
                inWorld[corner] = vertex.position;
            }
            if (std::abs(glm::determinant(onPage)) > 1e-3)
                addTriangle(surface.lightmap[0], onPage, inWorld);
        }
    }

    std::map<std::array<int, 3>, DVec3> places;
    int clashes = 0;

private:
    void addTriangle(int page, const glm::dmat3& onPage, const glm::dmat3& inWorld) {
        const glm::dmat3 toWeights = glm::inverse(onPage);
        const IVec3 low = glm::min(glm::min(onPage[0], onPage[1]), onPage[2]);
        const IVec3 high = glm::max(glm::max(onPage[0], onPage[1]), onPage[2]);
        for (int y = low.y; y <= high.y; ++y) {
            for (int x = low.x; x <= high.x; ++x) {
                const DVec3 weights = toWeights * DVec3(x + 0.3, y + 0.6, 1);
                if (largest(-weights) > 0)
                    continue;
                const DVec3 place = inWorld * weights;
                clashes += glm::distance(places.try_emplace({page, x, y}, place).first->second, place) > 0.5 ? 1 : 0;
            }
        }
    }
};

TEST(Charts, NoTwoPlacesOfARandomLevelShareASpotOnAPage) {
    Game game;
    for (int seed = 0; seed < 6; ++seed) {
        std::mt19937 random(seed);
        std::string brushes = room({DVec3{-200}, DVec3{200}});
        for (int i = 0; i < 5; ++i)
            brushes += RandomBrush(random, randomVector(random) * 100.0, 12 + 8 * i, i % 2 == 0).text;
        std::vector<DVec3> points;
        for (const double y : {-100, 0, 100})
            for (const double x : {-100, 0, 100})
                points.push_back(DVec3(x, y, -150) + randomVector(random) * 30.0);
        LightOptions options = directOnly();
        options.pageSize = seed % 2 == 0 ? 32 : 128;
        const Level level = bake(game,
                                 world(brushes + patch(3, points), {{"_shadeangle", std::to_string(seed * 30)}}) +
                                     playerStart(DVec3{190}) + light({0, 0, 190}, 900) + light({0, -190, -190}, 900),
                                 options);
        PageClaims claims;
        for (const Surface& surface : level.surfaces)
            if (surface.lightmap[0] >= 0)
                claims.add(surface, options.pageSize);
        EXPECT_GT(claims.places.size(), 5000) << "seed " << seed;
        EXPECT_EQ(claims.clashes, 0) << "seed " << seed;
    }
}

} // namespace
} // namespace q3kiln::test
