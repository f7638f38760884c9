#include "light/survey/false_colour.h"

#include "core/parallel.h"
#include "light/survey/page_triangles.h"
#include "light/survey/texel_survey.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace q3kiln {
namespace {

constexpr Vec3 kSound{0.5F};
constexpr Vec3 kOverlapping{1, 0.5F, 0};
constexpr Vec3 kOutOfRange{0, 1, 0};
constexpr Vec3 kUnmapped{1, 0, 1};

Rgba8 stored(const Vec3& shown) {
    return {shown * kShownAsWhite + 0.5F, 255};
}

/// Every other texel is darker, so that luxels can be counted.
Rgba8 chequered(const Vec3& shown, int texel, int width) {
    return stored(shown * ((texel % width + texel / width) % 2 == 0 ? 1 : 0.75F));
}

/// Red at 4 units a luxel or finer, then yellow, green and cyan at each doubling, and blue from 64.
Vec3 densityColour(const PageTriangle& triangle) {
    if (!hasArea(triangle.uv))
        return kSound;
    const float luxelSize = std::sqrt(triangle.area() / triangle.texelArea());
    constexpr std::array<Vec3, 6> kRamp{{{1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {0, 1, 1}, {0, 0, 1}, {0, 0, 1}}};
    const float place = std::log2(std::fmin(std::fmax(luxelSize, 4.0F), 64.0F) / 4);
    const auto step = static_cast<std::size_t>(place);
    return glm::mix(kRamp[step], kRamp[step + 1], glm::fract(place));
}

/// Leaves each surface its steady lightmap, and grey vertices.
void dropLight(Level& level) {
    level.deluxemaps.clear();
    for (Surface& surface : level.surfaces) {
        surface.styles = kSteadyLightOnly;
        std::fill(surface.lightmap.begin() + 1, surface.lightmap.end(), kNoLightmap);
        for (Vertex& vertex : surface.vertices)
            vertex.colour = {Rgba8(Rgb8(stored(kSound)), vertex.colour[0].a)};
    }
}

/// Floors are brightest, and walls differ by the way that they face, so that the level's shape shows.
float shadeOf(const PageTriangle& triangle) {
    const Vec3 normal = triangleNormal(triangle.corners);
    return glm::dot(normal * normal, Vec3{0.75F, 0.5F, 1});
}

void paintTriangles(Level& level, const Vec3& background, Vec3 (*colourOf)(const PageTriangle&)) {
    std::vector<std::vector<PageTriangle>> triangles = pageTriangles(level);
    parallelFor(triangles.size(), [&](std::size_t number) {
        Image& page = level.lightmaps[number];
        std::ranges::fill(page.pixels, stored(background));
        // Of the triangles that read a texel, the largest decides: a sliver's own measure is mostly rounding.
        std::ranges::stable_sort(triangles[number], {}, &PageTriangle::texelArea);
        for (const PageTriangle& triangle : triangles[number]) {
            const Vec3 colour = colourOf(triangle) * shadeOf(triangle);
            for (const int texel : texelsRead(triangle.uv, {page.width, page.height}))
                page.pixels[texel] = chequered(colour, texel, page.width);
        }
    });
}

void paintUnused(Level& level) {
    const std::vector<std::vector<PageTriangle>> triangles = pageTriangles(level, Borrowers::Included);
    parallelFor(triangles.size(), [&](std::size_t number) {
        Image& page = level.lightmaps[number];
        const Image lit = std::exchange(page, {page.width, page.height, stored(kUnmapped)});
        for (const PageTriangle& triangle : triangles[number])
            for (const int texel : texelsRead(triangle.uv, {page.width, page.height}))
                page.pixels[texel] = lit.pixels[texel];
    });
}

void paintErrors(Level& level, Diagnostics& diagnostics) {
    const TexelSurvey survey = surveyTexels(level);
    paintTriangles(level, kUnmapped, [](const PageTriangle&) { return kSound; });
    for (std::size_t page = 0; page < survey.pages.size(); ++page) {
        for (const int texel : survey.pages[page].unmapped)
            level.lightmaps[page].pixels[texel] = stored(kUnmapped);
        for (const int texel : survey.pages[page].overlapping)
            level.lightmaps[page].pixels[texel] = stored(kOverlapping);
    }
    // There is no texel to paint outside a page, so such surfaces move to a page of their colour.
    const auto count = [&](bool SurfaceTexels::* fault) { return std::ranges::count(survey.surfaces, true, fault); };
    if (count(&SurfaceTexels::outOfRange) > 0)
        level.lightmaps.push_back({level.lightmaps[0].width, level.lightmaps[0].height, stored(kOutOfRange)});
    for (std::size_t surface = 0; surface < level.surfaces.size(); ++surface)
        if (survey.surfaces[surface].outOfRange)
            level.surfaces[surface].lightmap[0] = static_cast<int>(level.lightmaps.size()) - 1;
    diagnostics.note(fmt::format("surfaces with errors: {} overlapping (orange), {} out of range (green), {} unmapped "
                                 "(magenta)",
                                 count(&SurfaceTexels::overlapping), count(&SurfaceTexels::outOfRange),
                                 count(&SurfaceTexels::unmapped)));
}

} // namespace

void paintFalseColour(Level& level, Lighting& lighting, DebugLight kind, Diagnostics& diagnostics) {
    if (kind == DebugLight::Unused) {
        paintUnused(level);
    } else if (kind == DebugLight::Density) {
        dropLight(level);
        paintTriangles(level, kSound, densityColour);
    } else if (kind == DebugLight::Errors) {
        dropLight(level);
        paintErrors(level, diagnostics);
    } else {
        return;
    }
    lighting.lightmaps.clear();
    for (const Image& page : level.lightmaps)
        std::ranges::transform(page.pixels, lighting.lightmaps.emplace_back(page.width, page.height).pixels.begin(),
                               [](const Rgba8& texel) { return Vec3(texel); });
}

} // namespace q3kiln
