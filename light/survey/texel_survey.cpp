#include "light/survey/texel_survey.h"

#include "bsp/level/level_queries.h"
#include "bsp/level/mesh.h"
#include "core/disjoint_sets.h"
#include "core/parallel.h"
#include "light/survey/page_triangles.h"
#include "q3kiln/bsp/flags.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace q3kiln {
namespace {

constexpr float kRounding = 1e-3F;

void sortWithoutRepeats(std::vector<int>& numbers) {
    std::ranges::sort(numbers);
    numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
}

/// Surveys one page. Its findings for surfaces are kept apart, since a surface's slots may lie on several pages.
class PageSurveyor {
public:
    PageSurveyor(const std::vector<PageTriangle>& triangles, const Image& page,
                 const std::vector<SurfaceTexels>& surfaces)
        : triangles_(triangles), size_(page.width, page.height), reader_(page.pixels.size(), -1),
          coverer_(page.pixels.size(), -1), charts_(triangles.size()) {
        for (int number = 0; number < static_cast<int>(triangles.size()); ++number) {
            const PageTriangle& triangle = triangles[number];
            if (survey.footprints.empty() || survey.footprints.back().surface != triangle.surface)
                survey.footprints.push_back({triangle.surface});
            for (const int texel : texelsRead(triangle.uv, size_)) {
                survey.footprints.back().texels.push_back(texel);
                if (const int earlier = std::exchange(reader_[texel], number); earlier >= 0)
                    charts_.join(earlier, number);
                if (hasArea(triangle.uv))
                    cover(texel, number);
                else if (surfaces[triangle.surface].unmapped)
                    survey.unmapped.push_back(texel);
            }
        }
        for (ReadTexels& footprint : survey.footprints)
            sortWithoutRepeats(footprint.texels);
        sortWithoutRepeats(survey.overlapping);
        sortWithoutRepeats(survey.unmapped);
        shareOut(findCharts());
    }

    PageSurvey survey;
    std::map<int, SurfaceTexels> bySurface;

private:
    struct Chart {
        ChartBox box{IVec2{std::numeric_limits<int>::max()}, IVec2{0}};
        int luxels = 0;
        int unused = 0;
    };

    IVec2 placeOf(int texel) const { return {texel % size_.x, texel / size_.x}; }

    void cover(int texel, int number) {
        const PageTriangle& triangle = triangles_[number];
        const Vec2 centre = placeOf(texel);
        if (largest(-barycentric(triangle.uv, centre)) > kRounding)
            return;
        const int earlier = std::exchange(coverer_[texel], number);
        if (earlier < 0)
            return;
        // Triangles that meet, or lie on each other, share a texel rightly.
        const float halfLuxel = std::sqrt(triangle.area() / triangle.texelArea()) / 2;
        if (glm::distance(triangle.positionAt(centre), triangles_[earlier].positionAt(centre)) > halfLuxel) {
            survey.overlapping.push_back(texel);
            bySurface[triangle.surface].overlapping = bySurface[triangles_[earlier].surface].overlapping = true;
        }
    }

    /// By the first of their triangles.
    std::vector<Chart> findCharts() {
        std::vector<Chart> charts(triangles_.size());
        std::vector<bool> taken(reader_.size());
        std::vector<Chart*> smallestFirst;
        for (int texel = 0; texel < static_cast<int>(reader_.size()); ++texel) {
            if (reader_[texel] < 0)
                continue;
            Chart& chart = charts[charts_.find(reader_[texel])];
            chart.box = {glm::min(chart.box.min, placeOf(texel)), glm::max(chart.box.max, placeOf(texel))};
            taken[texel] = true;
            if (chart.luxels++ == 0)
                smallestFirst.push_back(&chart);
        }
        // A chart that lies in the box of a larger one keeps its own padding.
        std::ranges::stable_sort(smallestFirst, {}, &Chart::luxels);
        for (Chart* chart : smallestFirst) {
            survey.charts.push_back(chart->box);
            const IVec2 min = glm::max(chart->box.min - 1, 0);
            const IVec2 max = glm::min(chart->box.max + 1, size_ - 1);
            for (int y = min.y; y <= max.y; ++y) {
                for (int texel = y * size_.x + min.x; texel <= y * size_.x + max.x; ++texel) {
                    chart->unused += taken[texel] ? 0 : 1;
                    taken[texel] = true;
                }
            }
        }
        return charts;
    }

    void shareOut(const std::vector<Chart>& charts) {
        std::vector<int> sharers(reader_.size());
        for (const ReadTexels& footprint : survey.footprints)
            for (const int texel : footprint.texels)
                ++sharers[texel];
        for (const ReadTexels& footprint : survey.footprints) {
            SurfaceTexels& surface = bySurface[footprint.surface];
            for (const int texel : footprint.texels) {
                const Chart& chart = charts[charts_.find(reader_[texel])];
                const double share = 1.0 / sharers[texel];
                surface.luxels += share;
                surface.unused += share * chart.unused / chart.luxels;
            }
        }
    }

    const std::vector<PageTriangle>& triangles_;
    IVec2 size_;
    std::vector<int> reader_;  ///< for each texel, the last triangle that reads it
    std::vector<int> coverer_; ///< and the last that holds its centre
    DisjointSets charts_;
};

bool leavesPage(const FlatTriangle& uv, const Image& page) {
    const Vec2 half = Vec2(page.width, page.height) / 2.0F;
    return std::ranges::any_of(uv, [&](const Vec2& corner) {
        const Vec2 beyond = glm::abs(corner + 0.5F - half) - half;
        return std::max(beyond.x, beyond.y) > kRounding;
    });
}

bool isInOpenAir(const PageTriangle& triangle, const Level& level) {
    const Vec3 centre = (triangle.corners[0] + triangle.corners[1] + triangle.corners[2]) / 3.0F;
    const Vec3 inFront = centre + triangleNormal(triangle.corners);
    return level.leaves[leafAt(level, inFront)].cluster >= 0 && (contentsAt(level, inFront) & contents::kSolid) == 0;
}

/// All that needs no texel to be visited.
std::vector<SurfaceTexels> measureSurfaces(const Level& level, const std::vector<std::vector<PageTriangle>>& pages) {
    std::vector<SurfaceTexels> surfaces(level.surfaces.size());
    parallelFor(surfaces.size(), [&](std::size_t number) {
        const Mesh mesh = surfaceMesh(level.surfaces[number], kSurveyPatchError);
        const auto at = [&](std::size_t index) { return mesh.vertices[mesh.indices[index]].position; };
        for (std::size_t first = 0; first < mesh.indices.size(); first += 3)
            surfaces[number].area += glm::length(areaVector({at(first), at(first + 1), at(first + 2)})) / 2;
    });
    std::vector<float> texelAreas(surfaces.size());
    for (std::size_t page = 0; page < pages.size(); ++page) {
        for (const PageTriangle& triangle : pages[page]) {
            surfaces[triangle.surface].outOfRange |= leavesPage(triangle.uv, level.lightmaps[page]);
            texelAreas[triangle.surface] += triangle.slot == 0 && hasArea(triangle.uv) ? triangle.texelArea() : 0;
        }
    }
    for (const std::vector<PageTriangle>& triangles : pages) {
        for (const PageTriangle& triangle : triangles) {
            SurfaceTexels& surface = surfaces[triangle.surface];
            if (texelAreas[triangle.surface] > 0)
                surface.luxelSize = std::sqrt(surface.area / texelAreas[triangle.surface]);
            else
                surface.unmapped = surface.unmapped || (triangle.area() >= 1 && isInOpenAir(triangle, level));
        }
    }
    return surfaces;
}

} // namespace

TexelSurvey surveyTexels(const Level& level) {
    const std::vector<std::vector<PageTriangle>> triangles = pageTriangles(level);
    TexelSurvey survey{std::vector<PageSurvey>(triangles.size()), measureSurfaces(level, triangles)};
    std::vector<std::map<int, SurfaceTexels>> findings(triangles.size());
    parallelFor(triangles.size(), [&](std::size_t page) {
        PageSurveyor surveyor(triangles[page], level.lightmaps[page], survey.surfaces);
        survey.pages[page] = std::move(surveyor.survey);
        findings[page] = std::move(surveyor.bySurface);
    });
    for (const std::map<int, SurfaceTexels>& page : findings) {
        for (const auto& [number, found] : page) {
            survey.surfaces[number].luxels += found.luxels;
            survey.surfaces[number].unused += found.unused;
            survey.surfaces[number].overlapping |= found.overlapping;
        }
    }
    return survey;
}

} // namespace q3kiln
