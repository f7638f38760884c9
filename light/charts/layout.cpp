#include "q3kiln/light/charts/layout.h"

#include "q3kiln/core/parallel.h"

#include <fmt/core.h>

#include <algorithm>

namespace q3kiln {
namespace {

/// One sheet's share of a Layout, with receivers counted from 0.
struct SheetLayout {
    std::vector<Chart> charts;
    std::vector<Receiver> receivers;
    std::vector<IVec2> latticePoints;
    std::vector<Cell> cells;
    std::vector<std::pair<int, int>> readAcrossWalls;

    int add(const Receiver& receiver, const IVec2& point) {
        receivers.push_back(receiver);
        latticePoints.push_back(point);
        return static_cast<int>(receivers.size()) - 1;
    }
};

/// For each lattice point of a grid, whether the square that it is the first corner of has a barrier on an edge.
std::vector<bool> barredSquares(const SampleGrid& grid, const std::vector<Barrier>& barriers) {
    const auto width = static_cast<std::size_t>(grid.box.size.x);
    std::vector<bool> barred(grid.samples.size());
    for (const Barrier& barrier : barriers) {
        const std::size_t across = barrier.to == barrier.from + 1 ? width : 1;
        barred[barrier.from] = true;
        if (barrier.from >= across)
            barred[barrier.from - across] = true;
    }
    return barred;
}

/// Adds the chart's squares that are not barred in a grid that holds it, and bars them, so that none is added twice.
void addCells(const Chart& chart, const LatticeBox& grid, std::vector<bool>& barred, std::vector<Cell>& cells) {
    for (IVec2 at = chart.box.min; at.y + 1 < chart.box.min.y + chart.box.size.y; ++at.y) {
        for (at.x = chart.box.min.x; at.x + 1 < chart.box.min.x + chart.box.size.x; ++at.x) {
            Cell cell{};
            for (const IVec2& corner : {at, at + IVec2(1, 0), at + IVec2(0, 1), at + 1})
                cell[phaseOf(corner)] = chart.receivers[chart.box.index(corner)];
            if ((cell[0] | cell[1] | cell[2] | cell[3]) >= 0 && !barred[grid.index(at)]) {
                cells.push_back(cell);
                barred[grid.index(at)] = true;
            }
        }
    }
}

bool isNearAny(const LatticeBox& box, const std::vector<ThinWall>& walls) {
    const LatticeBox around{box.min - 2, box.size + 4};
    return std::any_of(walls.begin(), walls.end(), [&](const ThinWall& wall) {
        return std::any_of(wall.crossings.begin(), wall.crossings.end(),
                           [&](const auto& ends) { return around.contains(glm::floor(ends[0])); });
    });
}

/// The parts of a sheet's fragments that lie in a piece of it.
std::vector<Fragment> fragmentsOf(const Piece& piece, const Sheet& sheet, const std::vector<Fragment>& fragments) {
    std::vector<Fragment> parts;
    for (const ChartTriangle& triangle : piece) {
        auto fragment = std::partition_point(fragments.begin(), fragments.end(),
                                             [&](const Fragment& other) { return other.source < triangle.source; });
        for (; fragment != fragments.end() && fragment->source == triangle.source; ++fragment) {
            Polygon part = fragment->polygon;
            if (triangle.uv != sheet.triangles[triangle.source].uv) {
                const Polygon border = counterClockwise(triangle.uv);
                for (int edge = 0; edge < 3; ++edge) {
                    const Vec2 along = glm::normalize(border[(edge + 1) % 3] - border[edge]);
                    const Vec2 inward{-along.y, along.x};
                    part = frontPart(part, {inward, glm::dot(inward, border[edge])}, 1e-3F);
                }
            }
            if (!part.empty())
                parts.push_back({triangle.source, std::move(part)});
        }
    }
    return parts;
}

class SheetCharter {
public:
    SheetCharter(const Sheet& sheet, const BakeScene& scene, int maxSide)
        : sheet_(sheet), scene_(scene), maxSide_(maxSide), fragments_(openFragments(sheet, scene)),
          whole_(placeSamples(sheet, fragments_, latticeAround(sheet.triangles), scene)),
          shared_(whole_.samples.size(), -1) {
        const std::vector<Barrier> barriers = findBarriers(whole_, scene);
        barred_ = barredSquares(whole_, barriers);
        walls_ = findThinWalls(sheet, whole_, barriers, scene);
        dropPosts(walls_);
    }

    SheetLayout layOut() && {
        if (sheet_.controlUv.empty()) {
            addPieces(wholeSheet(sheet_), walls_, kRecuts);
            return std::move(layout_);
        }
        addSharedChart(wholeSheet(sheet_));
        for (const ThinWall& wall : walls_)
            for (const auto& [read, side] : wall.readAcross)
                layout_.readAcrossWalls.emplace_back(shared_[read], shared_[side]);
        return std::move(layout_);
    }

private:
    /// Straight cuts along a curved wall leave slivers on the wrong side, which further rounds cut off.
    static constexpr int kRecuts = 3;

    void addPieces(Piece whole, const std::vector<ThinWall>& walls, int recuts) {
        for (Piece& piece : cutPiece(std::move(whole), walls, maxSide_)) {
            const LatticeBox box = latticeAround(piece);
            if (!isNearAny(box, walls_)) {
                addSharedChart(std::move(piece));
                continue;
            }
            SampleGrid own = placeSamples(sheet_, fragmentsOf(piece, sheet_, fragments_), box, scene_);
            std::vector<ThinWall> left = findThinWalls(sheet_, own, findBarriers(own, scene_), scene_);
            std::erase_if(left, [&](const ThinWall& wall) {
                return !isNearAny({glm::floor(wall.crossings[0][0]), IVec2{1}}, walls_);
            });
            if (left.empty() || recuts == 0)
                addWalledChart(std::move(piece), own);
            else
                addPieces(std::move(piece), left, recuts - 1);
        }
    }

    int sharedReceiver(const IVec2& point) {
        if (!whole_.box.contains(point))
            return -1;
        const std::size_t index = whole_.box.index(point);
        if (shared_[index] < 0 && whole_.samples[index].source >= 0)
            shared_[index] = layout_.add(whole_.samples[index].receiver, point);
        return shared_[index];
    }

    void addSharedChart(Piece piece) {
        Chart& chart = layout_.charts.emplace_back(Chart{.box = latticeAround(piece)});
        chart.triangles = std::move(piece);
        chart.receivers.reserve(chart.box.area());
        for (int y = 0; y < chart.box.size.y; ++y)
            for (int x = 0; x < chart.box.size.x; ++x)
                chart.receivers.push_back(sharedReceiver(chart.box.min + IVec2(x, y)));
        addCells(chart, whole_.box, barred_, layout_.cells);
    }

    /// The sheet's samples serve, except where they are on the far side of a wall from the piece's own.
    void addWalledChart(Piece piece, SampleGrid& own) {
        Chart& chart = layout_.charts.emplace_back(Chart{.triangles = std::move(piece), .box = own.box});
        chart.receivers.assign(own.samples.size(), -1);
        for (std::size_t index = 0; index < own.samples.size(); ++index) {
            Sample& sample = own.samples[index];
            if (sample.source < 0)
                continue;
            const IVec2 point = chart.box.point(index);
            const Sample* common = whole_.box.contains(point) ? &whole_.samples[whole_.box.index(point)] : nullptr;
            const Vec3& here = sample.receiver.position;
            if (common != nullptr && common->source >= 0 &&
                (common->receiver.position == here ||
                 !scene_.surroundings().opaque().blocked({here, common->receiver.position - here, 0, 1}))) {
                sample = *common;
                chart.receivers[index] = sharedReceiver(point);
            } else {
                chart.receivers[index] = layout_.add(sample.receiver, point);
            }
        }
        std::vector<bool> barred = barredSquares(own, findBarriers(own, scene_));
        addCells(chart, chart.box, barred, layout_.cells);
    }

    const Sheet& sheet_;
    const BakeScene& scene_;
    int maxSide_;
    std::vector<Fragment> fragments_;
    SampleGrid whole_;
    std::vector<int> shared_; ///< for each sample of the whole sheet, its receiver once a chart needs it
    std::vector<bool> barred_;
    std::vector<ThinWall> walls_;
    SheetLayout layout_;
};

/// A vertex is lit a little way into one of its triangles, as near as is open.
std::vector<std::optional<Receiver>> vertexReceivers(const BakeSurface& surface, int index, const Solids& solids) {
    std::vector<std::optional<Receiver>> receivers(surface.mesh.vertices.size());
    for (const float inset : {0.5F, 4.0F, 16.0F, std::numeric_limits<float>::max()}) {
        for (int triangle = 0; triangle < surface.triangleCount(); ++triangle) {
            for (int corner = 0; corner < 3; ++corner) {
                std::optional<Receiver>& receiver = receivers[surface.mesh.indices[3 * triangle + corner]];
                if (receiver)
                    continue;
                const Triangle corners = surface.triangle(triangle);
                const Vertex& vertex = surface.corner(triangle, corner);
                const Vec3 inward = (corners[0] + corners[1] + corners[2]) / 3.0F - vertex.position;
                const Vec3 position = vertex.position + inward / std::max(1.0F, glm::length(inward) / inset) +
                                      unitOr(areaVector(corners), vertex.normal) * surface.reception.sampleOffset;
                if (solids.isOpen(position))
                    receiver = Receiver{position, vertex.normal, vertex.st, index, 0};
            }
        }
    }
    return receivers;
}

void addVertices(const BakeScene& scene, Layout& layout) {
    const std::vector<BakeSurface>& surfaces = scene.surfaces();
    std::vector<std::vector<std::optional<Receiver>>> placed(surfaces.size());
    parallelFor(surfaces.size(), [&](std::size_t index) {
        if (surfaces[index].drawn && !surfaces[index].lightmapped)
            placed[index] = vertexReceivers(surfaces[index], static_cast<int>(index), scene.solids());
    });
    layout.vertexReceivers.resize(surfaces.size());
    for (std::size_t index = 0; index < surfaces.size(); ++index) {
        for (const std::optional<Receiver>& receiver : placed[index]) {
            layout.vertexReceivers[index].push_back(receiver ? static_cast<int>(layout.receivers.size()) : -1);
            if (receiver)
                layout.receivers.push_back(*receiver);
        }
    }
    layout.latticePoints.resize(layout.receivers.size(), IVec2{0});
}

void noteCoarsePatches(const std::vector<Sheet>& sheets, const BakeScene& scene, int maxSide,
                       Diagnostics& diagnostics) {
    const auto fillsPage = [&](const Sheet& sheet) {
        const IVec2 size = sheet.controlUv.empty() ? IVec2{0} : latticeAround(sheet.triangles).size;
        return std::max(size.x, size.y) >= maxSide - 2;
    };
    const auto first = std::find_if(sheets.begin(), sheets.end(), fillsPage);
    if (first == sheets.end())
        return;
    const Level& level = scene.level();
    const MapPlace& place = level.surfaces[first->triangles[0].surface].place;
    diagnostics.note(fmt::format("patches too large for a lightmap page, this the first of {}, get coarser luxels; "
                                 "split them, or use larger pages",
                                 std::count_if(first, sheets.end(), fillsPage)),
                     {level.source ? level.source->mapName : "", place.line, place.entity, place.brush});
}

void checkSize(const std::vector<Sheet>& sheets) {
    double texels = 0;
    for (const Sheet& sheet : sheets)
        texels += static_cast<double>(latticeAround(sheet.triangles).area());
    if (texels > static_cast<double>(kMaxLuxels))
        throw Error(fmt::format("the lightmaps would need {:.0f} luxels, and the limit is {}; raise the sample size or "
                                "the _lightmapscale of the largest surfaces",
                                texels, kMaxLuxels));
}

} // namespace

Layout layOut(const BakeScene& scene, int maxChartSide, Diagnostics& diagnostics) {
    Layout layout;
    layout.sheets = formSheets(scene.level(), scene.surfaces(), maxChartSide);
    checkSize(layout.sheets);
    noteCoarsePatches(layout.sheets, scene, maxChartSide, diagnostics);
    std::vector<SheetLayout> parts(layout.sheets.size());
    {
        Progress progress(diagnostics, "charts", parts.size());
        parallelFor(parts.size(), [&](std::size_t sheet) {
            parts[sheet] = SheetCharter(layout.sheets[sheet], scene, maxChartSide).layOut();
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
        for (const Cell& cell : part.cells)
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
    addVertices(scene, layout);
    if (scene.level().visibility.clusters > 0)
        parallelForRanges(layout.receivers.size(), [&](std::size_t first, std::size_t end) {
            for (std::size_t index = first; index < end; ++index)
                layout.receivers[index].cluster = scene.solids().clusterAt(layout.receivers[index].position);
        });
    return layout;
}

} // namespace q3kiln
