#include "light/baker/check_input.h"

#include "light/baker/charts/layout.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace q3kiln {
namespace {

/// Further out, floats are coarser than the offsets that keep samples off their surfaces.
constexpr float kFarthest = 1 << 20;

void require(bool holds, const std::string& problem, const Location& where = {}) {
    if (!holds)
        throw Error(problem, where);
}

template <class Vector>
bool isNear(const Vector& vector) {
    return glm::all(glm::lessThanEqual(glm::abs(vector), Vector(kFarthest)));
}

template <class List>
bool isIndexInto(const List& list, int index) {
    return index >= 0 && index < std::ssize(list);
}

template <class Pixel>
bool isWhole(const BasicImage<Pixel>& image) {
    return image.width > 0 && image.height > 0 && std::ssize(image.pixels) == std::int64_t{image.width} * image.height;
}

void checkMesh(const BakeMesh& mesh, int number, const BakeScene& scene, const PageFormat& pages) {
    const auto need = [&](bool holds, const char* problem) {
        require(holds, fmt::format("mesh {} {}", number, problem), mesh.where);
    };
    need(isIndexInto(scene.materials, mesh.material), "names a material that the scene does not have");
    need(mesh.indices.size() % 3 == 0 &&
             std::ranges::all_of(mesh.indices, [&](int index) { return isIndexInto(mesh.vertices, index); }),
         "has indices that are not triangles of its vertices");
    need(std::ranges::all_of(mesh.vertices,
                             [](const BakeVertex& vertex) {
                                 return isNear(vertex.position) && isNear(vertex.normal) && isNear(vertex.st) &&
                                        isNear(vertex.chartUv);
                             }),
         "has a vertex that is not finite, or over a million units away");
    need(mesh.settings.sampleSize > 0 && mesh.charts.scale > 0, "needs a sample size and a chart scale above zero");
    need(mesh.charts.axis.value_or(0) >= 0 && mesh.charts.axis.value_or(0) < 3, "needs an axis from 0 to 2");
    if (mesh.sampling != Sampling::Fixed || mesh.vertices.empty())
        return;
    Bounds box;
    for (const BakeVertex& vertex : mesh.vertices)
        box.add(Vec3(vertex.chartUv, 0));
    const IVec2 size = latticeAround(box.min, box.max).size;
    need(std::max(size.x, size.y) <= pages.maxChartSide(), "has a fixed chart that does not fit a page");
}

void checkInterior(const Interior& interior) {
    bool whole = !interior.cells.empty();
    // Children come after their parents, so every walk ends.
    for (int split = 0; split < std::ssize(interior.splits); ++split)
        for (const int child : interior.splits[split].children)
            whole = whole && (child < 0 ? isIndexInto(interior.cells, -(child + 1))
                                        : child > split && isIndexInto(interior.splits, child));
    const std::size_t rows = interior.visibility.size() / std::max<std::size_t>(interior.rowBytes, 1);
    const auto clusters = static_cast<std::int64_t>(std::min(rows, 8 * interior.rowBytes));
    for (const Interior::Cell& cell : interior.cells)
        whole = whole && (interior.visibility.empty() || cell.cluster < clusters) &&
                std::ranges::all_of(cell.solids, [&](int solid) { return isIndexInto(interior.solids, solid); });
    require(whole && (interior.skyClusters.empty() || interior.skyClusters.size() == interior.rowBytes),
            "the scene's interior has an index that is out of range, or a split that comes before its parent");
}

void checkLight(const LightSource& light, int number, const BakeScene& scene) {
    const auto need = [&](bool holds, const char* problem) {
        require(holds, fmt::format("light {} {}", number, problem), light.where);
    };
    need(std::isfinite(light.strength) && light.strength >= 0 && isNear(light.colour),
         "needs a finite colour, and a finite strength of zero or more");
    need(light.style >= 0 && light.jitter.copies >= 1, "needs a style of zero or more, and at least one copy");
    if (const auto* point = std::get_if<PointShape>(&light.shape))
        need(isNear(point->position) && isNear(point->cone.axis), "is not finite, or over a million units away");
    if (const auto* sun = std::get_if<SunShape>(&light.shape))
        need(std::abs(glm::length(sun->direction) - 1) < 1e-3F, "needs a direction of unit length");
    if (const auto* glow = std::get_if<MeshShape>(&light.shape))
        need(isIndexInto(scene.meshes, glow->mesh), "names a mesh that the scene does not have");
}

} // namespace

void checkBakeInput(const BakeScene& scene, const Lights& lights, const BakePlaces& places,
                    const BakeOptions& options) {
    const PageFormat pages{places.pageSize, places.chartPadding};
    require(pages.size <= kMaxImageSide,
            fmt::format("lightmap pages may have at most {} texels a side", kMaxImageSide));
    checkPageFormat(pages);
    require(options.levelScale >= 0.25F && (!options.dirt || std::min(options.dirt->depth, options.dirt->full) > 0),
            "the level scale must be at least 0.25, and the depth and fullness of dirt above zero");
    require(std::ranges::all_of(places.probes, isNear<Vec3>), "a probe is not finite, or over a million units away");
    for (const BakeMaterial& material : scene.materials)
        require(isWhole(material.albedo) && isWhole(material.glow) && (!material.filter || isWhole(*material.filter)),
                "a material has an image that is empty, or whose pixels do not match its size");
    for (int mesh = 0; mesh < std::ssize(scene.meshes); ++mesh)
        checkMesh(scene.meshes[mesh], mesh, scene, pages);
    checkInterior(scene.interior);
    for (int light = 0; light < std::ssize(lights.sources); ++light)
        checkLight(lights.sources[light], light, scene);
}

} // namespace q3kiln
