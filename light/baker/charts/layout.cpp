#include "light/baker/charts/layout.h"

#include "core/large_vector.h"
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

using PlacedVertices = std::vector<std::vector<std::optional<Receiver>>>;

PlacedVertices placeVertices(const TracedScene& scene) {
    const std::vector<BakeMesh>& meshes = scene.meshes();
    PlacedVertices placed(meshes.size());
    parallelFor(meshes.size(), [&](std::size_t index) {
        if (meshes[index].sampling != Sampling::None && !meshes[index].hasLuxels())
            placed[index] = vertexReceivers(meshes[index], static_cast<int>(index), scene.solids());
    });
    return placed;
}

/// `next` follows the last stretch, and joins it if that is short.
void addStretch(const Stretch& next, std::vector<Stretch>& stretches) {
    if (stretches.empty() || stretches.back().receivers.size() >= static_cast<int>(kItemsInRange))
        return stretches.push_back(next);
    Stretch& last = stretches.back();
    last.receivers.end = next.receivers.end;
    last.cells.end = next.cells.end;
    last.charts.end = next.charts.end;
}

Stretch after(const Stretch& last, std::size_t receivers, std::size_t cells, std::size_t charts) {
    const auto next = [](const IndexRange& range, std::size_t size) {
        return IndexRange{range.end, range.end + static_cast<int>(size)};
    };
    return {next(last.receivers, receivers), next(last.cells, cells), next(last.charts, charts)};
}

void placeSheet(SheetLayout part, int sheet, const Stretch& place, Layout& layout) {
    const int first = place.receivers.first;
    std::ranges::copy(part.receivers, layout.receivers.begin() + first);
    std::ranges::copy(part.latticePoints, layout.latticePoints.begin() + first);
    std::ranges::transform(part.cells, layout.cells.begin() + place.cells.first, [&](const LuxelCell& cell) {
        return LuxelCell{cell[0] + first, cell[1] + first, cell[2] + first, cell[3] + first};
    });
    for (Chart& chart : part.charts) {
        chart.sheet = sheet;
        for (int& receiver : chart.receivers)
            receiver += receiver < 0 ? 0 : first;
    }
    std::ranges::move(part.charts, layout.charts.begin() + place.charts.first);
}

/// Numbers the receivers of the sheets, and then those of the vertices.
void joinParts(std::vector<SheetLayout> parts, const PlacedVertices& vertices, Layout& layout) {
    std::vector<Stretch> places;
    Stretch last;
    for (const SheetLayout& part : parts) {
        places.push_back(last = after(last, part.receivers.size(), part.cells.size(), part.charts.size()));
        addStretch(last, layout.stretches);
        for (const auto& [read, side] : part.readAcrossWalls)
            layout.readAcrossWalls.emplace_back(read + last.receivers.first, side + last.receivers.first);
    }
    layout.luxelCount = last.receivers.end;
    layout.vertexReceivers.resize(vertices.size());
    for (std::size_t mesh = 0; mesh < vertices.size(); ++mesh) {
        int next = last.receivers.end;
        for (const std::optional<Receiver>& receiver : vertices[mesh])
            layout.vertexReceivers[mesh].push_back(receiver ? next++ : -1);
        addStretch(last = after(last, next - last.receivers.end, 0, 0), layout.stretches);
    }

    layout.receivers = largeVector<Receiver>(last.receivers.end);
    layout.latticePoints = largeVector(last.receivers.end, IVec2{0});
    layout.cells = largeVector<LuxelCell>(last.cells.end);
    layout.charts.resize(last.charts.end);
    parallelFor(parts.size(), [&](std::size_t sheet) {
        placeSheet(std::move(parts[sheet]), static_cast<int>(sheet), places[sheet], layout);
    });
    parallelFor(vertices.size(), [&](std::size_t mesh) {
        for (std::size_t vertex = 0; vertex < vertices[mesh].size(); ++vertex)
            if (const std::optional<Receiver>& receiver = vertices[mesh][vertex])
                layout.receivers[layout.vertexReceivers[mesh][vertex]] = *receiver;
    });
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
    joinParts(std::move(parts), placeVertices(scene), layout);
    parallelInvoke(
        [&] {
            layout.borrowed = borrowLight(layout, scene, diagnostics);
            layout.index = ChartIndex(layout, scene.meshes());
        },
        [&] { findClusters(layout.receivers, scene.solids()); });
    return layout;
}

} // namespace q3kiln
