#include "light/baker/charts/layout.h"

#include "core/parallel.h"
#include "light/baker/charts/borrowing.h"
#include "light/baker/charts/sheet_layout.h"
#include "light/baker/charts/unwrapped_sheets.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace q3kiln {
namespace {

/// A vertex is lit a little way into one of its triangles, as near as is open.
std::vector<std::optional<Receiver>> vertexReceivers(const BakeMesh& mesh, int index, const Solids& solids) {
    std::vector<std::optional<Receiver>> receivers(mesh.vertices.size());
    for (const float inset : {0.5F, 4.0F, 16.0F, std::numeric_limits<float>::max()}) {
        for (int triangle = 0; triangle < mesh.triangleCount(); ++triangle) {
            for (int corner = 0; corner < 3; ++corner) {
                std::optional<Receiver>& receiver = receivers[mesh.indices[3 * triangle + corner]];
                if (receiver)
                    continue;
                const Triangle corners = mesh.triangle(triangle);
                const BakeVertex& vertex = mesh.corner(triangle, corner);
                const Vec3 inward = (corners[0] + corners[1] + corners[2]) / 3.0F - vertex.position;
                const Vec3 position = vertex.position + inward / std::max(1.0F, glm::length(inward) / inset) +
                                      unitOr(areaVector(corners), vertex.normal) * mesh.settings.sampleOffset;
                if (solids.isOpen(position))
                    receiver = Receiver{position, vertex.normal, vertex.st, index, 0};
            }
        }
    }
    return receivers;
}

void addVertices(const TracedScene& scene, Layout& layout) {
    const std::vector<BakeMesh>& meshes = scene.meshes();
    std::vector<std::vector<std::optional<Receiver>>> placed(meshes.size());
    parallelFor(meshes.size(), [&](std::size_t index) {
        if (meshes[index].sampling != Sampling::None && !meshes[index].hasLuxels())
            placed[index] = vertexReceivers(meshes[index], static_cast<int>(index), scene.solids());
    });
    layout.vertexReceivers.resize(meshes.size());
    for (std::size_t index = 0; index < meshes.size(); ++index) {
        for (const std::optional<Receiver>& receiver : placed[index]) {
            layout.vertexReceivers[index].push_back(receiver ? static_cast<int>(layout.receivers.size()) : -1);
            if (receiver)
                layout.receivers.push_back(*receiver);
        }
    }
    layout.latticePoints.resize(layout.receivers.size(), IVec2{0});
}

void checkSize(const std::vector<Sheet>& sheets, const TracedScene& scene) {
    double texels = 0;
    for (const Sheet& sheet : sheets)
        texels += static_cast<double>(latticeAround(sheet.triangles).area());
    if (texels > static_cast<double>(kMaxLuxels))
        throw Error(fmt::format("the lightmaps would need {:.0f} luxels, and the limit is {}; raise the sample size or "
                                "the _lightmapscale of the largest surfaces",
                                texels, kMaxLuxels));
    for (const Sheet& sheet : sheets)
        if (const IVec2 size = latticeAround(sheet.triangles).size; std::max(size.x, size.y) > kMaxLuxelsAcross)
            throw Error(
                fmt::format("this surface would be {} luxels long, and the limit is {}; raise its _lightmapscale",
                            std::max(size.x, size.y), kMaxLuxelsAcross),
                scene.meshes()[sheet.triangles[0].mesh].where);
}

} // namespace

void checkPageFormat(const PageFormat& pages) {
    constexpr int kSmallestChartSide = 16;
    if (pages.padding < 0 || pages.padding > pages.size / 2 || pages.maxChartSide() < kSmallestChartSide)
        throw Error(fmt::format("lightmap pages of {} texels leave no room for charts with a padding of {}", pages.size,
                                pages.padding));
}

Layout layOut(const TracedScene& scene, const PageFormat& pages, Diagnostics& diagnostics) {
    const int maxChartSide = pages.maxChartSide();
    Layout layout;
    layout.sheets = formSheets(scene.meshes());
    addUnwrappedSheets(scene, maxChartSide, pages.padding, layout.sheets, diagnostics);
    checkSize(layout.sheets, scene);

    std::vector<SheetLayout> parts(layout.sheets.size());
    {
        Progress progress(diagnostics, "charts", parts.size());
        parallelFor(parts.size(), [&](std::size_t sheet) {
            parts[sheet] = layOutSheet(layout.sheets[sheet], scene, maxChartSide);
            // Only a sheet that keeps no place in a block can be cut at a thin wall.
            if (!parts[sheet].readAcrossWalls.empty() && std::exchange(layout.sheets[sheet].block, -1) >= 0)
                parts[sheet] = layOutSheet(layout.sheets[sheet], scene, maxChartSide);
            progress.advance();
        });
    }
    for (const SheetLayout& part : parts)
        layout.luxelCount += part.receivers.size();
    layout.receivers.reserve(layout.luxelCount + layout.luxelCount / 8);
    layout.latticePoints.reserve(layout.receivers.capacity());
    layout.cells.reserve(layout.luxelCount);
    for (std::size_t sheet = 0; sheet < parts.size(); ++sheet) {
        SheetLayout part = std::move(parts[sheet]);
        const int first = static_cast<int>(layout.receivers.size());
        layout.receivers.insert(layout.receivers.end(), part.receivers.begin(), part.receivers.end());
        layout.latticePoints.insert(layout.latticePoints.end(), part.latticePoints.begin(), part.latticePoints.end());
        for (const LuxelCell& cell : part.cells)
            layout.cells.push_back({cell[0] + first, cell[1] + first, cell[2] + first, cell[3] + first});
        for (const auto& [read, side] : part.readAcrossWalls)
            layout.readAcrossWalls.emplace_back(read + first, side + first);
        for (Chart& chart : part.charts) {
            chart.sheet = static_cast<int>(sheet);
            for (int& receiver : chart.receivers)
                receiver += receiver < 0 ? 0 : first;
            layout.charts.push_back(std::move(chart));
        }
    }
    layout.borrowed = borrowLight(layout, scene, diagnostics);
    addVertices(scene, layout);
    if (!scene.solids().interior().visibility.empty())
        parallelForRanges(layout.receivers.size(), [&](std::size_t first, std::size_t end) {
            for (std::size_t index = first; index < end; ++index)
                layout.receivers[index].cluster = scene.solids().clusterAt(layout.receivers[index].position);
        });
    layout.index = ChartIndex(layout, scene.meshes());
    return layout;
}

} // namespace q3kiln
