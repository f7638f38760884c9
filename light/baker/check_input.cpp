#include "light/baker/check_input.h"

#include "light/baker/charts/layout.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace q3kiln {
namespace {

/// Further out, floats are coarser than the offsets that keep samples off their surfaces.
constexpr float kFarthest = 1 << 20;

constexpr float kFinest = 1e-3F;
constexpr int kMostCopies = 256;

void require(bool holds, const std::string& problem, const Location& where = {}) {
    if (!holds)
        throw Error(problem, where);
}

template <class Vector>
bool isNear(const Vector& vector) {
    return glm::all(glm::lessThanEqual(glm::abs(vector), Vector(kFarthest)));
}

bool areWithin(float least, float most, std::initializer_list<float> numbers) {
    return std::ranges::all_of(numbers, [&](float number) { return number >= least && number <= most; });
}

bool isSound(const Fade& fade) {
    return areWithin(0, kFarthest, {fade.start, fade.width, fade.power, fade.exponent});
}

bool isSound(const Falloff& law) {
    return areWithin(0, kFarthest, {law.exponent, law.nearest, law.softening, law.offset, law.slope}) &&
           isSound(law.range) && areWithin(0, 1, {law.incidence.weight}) &&
           areWithin(kFinest, kFarthest, {law.incidence.fullAt});
}

bool isSound(const std::optional<FloodLight>& flood) {
    return !flood || (isNear(flood->colour) && areWithin(kFinest, kFarthest, {flood->distance}) &&
                      areWithin(0, kFarthest, {flood->intensity, flood->directionScale}));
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
    const MeshSettings& settings = mesh.settings;
    need(areWithin(kFinest, kFarthest, {settings.sampleSize, settings.sampleOffset, mesh.charts.scale}),
         "needs a sample size, a sample offset and a chart scale from 0.001 to a million");
    need(areWithin(0, kFarthest,
                   {settings.reflectance, settings.diffuseBoost, settings.brightness, settings.filterRadius}) &&
             isNear(settings.ambient.value_or(Vec3{0})) && isSound(settings.floodLight) &&
             isNear(mesh.charts.planeNormal),
         "has a setting that is negative or not finite");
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
    require(std::ranges::all_of(interior.walls,
                                [](const Triangle& wall) { return std::ranges::all_of(wall, isNear<Vec3>); }),
            "the scene's interior has a wall that is not finite, or over a million units away");
}

void checkLight(const LightSource& light, int number, const BakeScene& scene) {
    const auto need = [&](bool holds, const char* problem) {
        require(holds, fmt::format("light {} {}", number, problem), light.where);
    };
    need(std::isfinite(light.strength) && light.strength >= 0 && isNear(light.colour),
         "needs a finite colour, and a finite strength of zero or more");
    need(light.style >= 0 && light.jitter.copies >= 1 && light.jitter.copies <= kMostCopies,
         "needs a style of zero or more, and from 1 to 256 copies");
    need(isSound(light.falloff) &&
             areWithin(0, kFarthest,
                       {light.penumbra.radius, light.penumbra.exponent, light.jitter.radius, light.filterRadius,
                        light.indirect.scale, light.indirect.saturation, light.surfaceCutoff, light.volumeCutoff,
                        light.dirt.strength.value_or(0), light.dirt.scale.value_or(0), light.dirt.gain.value_or(0)}),
         "has a number that is negative or not finite");
    if (const auto* point = std::get_if<PointShape>(&light.shape)) {
        const Cone& cone = point->cone;
        need(isNear(point->position), "is not finite, or over a million units away");
        need(isNear(cone.axis) && isSound(cone.rim) && areWithin(0, kFarthest, {cone.slope, cone.beam}) &&
                 areWithin(kFinest, kFarthest, {cone.edgeWidth}),
             "has a cone with a number that is negative or not finite");
        const std::optional<Slide>& slide = point->slide;
        need(!slide || (slide->image && isWhole(*slide->image) && isNear(slide->forward) &&
                        areWithin(kFinest, kFarthest, {glm::length(slide->right), glm::length(slide->up)})),
             "has a slide with no image, or with no size");
    }
    if (const auto* dome = std::get_if<DomeShape>(&light.shape))
        need(std::ranges::all_of(dome->bands, [](float band) { return areWithin(0, kFarthest, {band}); }) &&
                 std::ranges::all_of(dome->colour.weights, isNear<Vec4>),
             "has a band that is negative, or a colour that is not finite");
    if (const auto* sun = std::get_if<SunShape>(&light.shape))
        need(std::abs(glm::length(sun->direction) - 1) < 1e-3F, "needs a direction of unit length");
    if (const auto* glow = std::get_if<MeshShape>(&light.shape)) {
        need(isIndexInto(scene.meshes, glow->mesh), "names a mesh that the scene does not have");
        need(areWithin(0, kFarthest, {glow->patternSize, glow->pieceSize, glow->backsplash, glow->backsplashDistance}),
             "has a number that is negative or not finite");
    }
}

} // namespace

void checkBakeInput(const BakeScene& scene, const Lights& lights, const BakePlaces& places,
                    const BakeOptions& options) {
    const PageFormat pages{places.pageSize, places.chartPadding};
    require(pages.size <= kMaxImageSide,
            fmt::format("lightmap pages may have at most {} texels a side", kMaxImageSide));
    checkPageFormat(pages);
    require(areWithin(0.25F, 4, {options.levelScale}), "the level scale must be from 0.25 to 4");
    require(!options.dirt || areWithin(kFinest, kFarthest, {options.dirt->depth, options.dirt->full}),
            "the depth and fullness of dirt must be above zero");
    require(isNear(lights.ambient) && isSound(lights.floodLight), "the ambient light or the floodlight is not finite");
    require(isNear(lights.floor) && areWithin(0, kFarthest, {lights.bounce.nearest, lights.bounce.grey.value_or(0)}),
            "the floor or the law of bounce is not finite");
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
