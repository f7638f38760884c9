#include "light/baker/charts/sheet_layout.h"

#include <algorithm>

namespace q3kiln {
namespace {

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
void addCells(const Chart& chart, const LatticeBox& grid, std::vector<bool>& barred, std::vector<LuxelCell>& cells) {
    for (IVec2 at = chart.box.min; at.y + 1 < chart.box.min.y + chart.box.size.y; ++at.y) {
        for (at.x = chart.box.min.x; at.x + 1 < chart.box.min.x + chart.box.size.x; ++at.x) {
            LuxelCell cell{};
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
    SheetCharter(const Sheet& sheet, const TracedScene& scene, int maxSide)
        : sheet_(sheet), scene_(scene), maxSide_(maxSide), fragments_(openFragments(sheet, scene)),
          whole_(placeSamples(sheet, fragments_, latticeAround(sheet.triangles), scene)),
          shared_(whole_.samples.size(), -1) {
        const std::vector<Barrier> barriers = findBarriers(whole_, scene);
        barred_ = barredSquares(whole_, barriers);
        walls_ = findThinWalls(sheet, whole_, barriers, scene);
        const auto placed = static_cast<std::size_t>(
            std::ranges::count_if(whole_.samples, [](const Sample& sample) { return sample.source >= 0; }));
        layout_.receivers.reserve(placed);
        layout_.latticePoints.reserve(placed);
        layout_.cells.reserve(placed);
    }

    SheetLayout layOut() && {
        if (sheet_.mayBeCut()) {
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
                 !anyBlocked(scene_.surroundings().opaque(), {{here, common->receiver.position - here, 0, 1}}))) {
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
    const TracedScene& scene_;
    int maxSide_;
    std::vector<Fragment> fragments_;
    SampleGrid whole_;
    std::vector<int> shared_; ///< for each sample of the whole sheet, its receiver once a chart needs it
    std::vector<bool> barred_;
    std::vector<ThinWall> walls_;
    SheetLayout layout_;
};

} // namespace

SheetLayout layOutSheet(const Sheet& sheet, const TracedScene& scene, int maxSide) {
    return SheetCharter(sheet, scene, maxSide).layOut();
}

} // namespace q3kiln
