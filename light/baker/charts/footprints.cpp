#include "light/baker/charts/footprints.h"

#include "core/hashing.h"
#include "core/parallel.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <unordered_map>
#include <utility>

namespace q3kiln {
namespace {

struct Run {
    int y;
    int x;
    int length;
};

/// A footprint, turned one way.
struct Shape {
    IVec2 size{0};
    std::vector<Run> runs; ///< the longest first, since they are the likeliest not to fit
    Placement turn;        ///< from the footprint's texels to the shape's
    std::uint64_t hash = 0;
};

void finish(Shape& shape) {
    shape.hash = mixHash(shape.size.x, shape.size.y);
    for (const Run& run : shape.runs)
        shape.hash =
            mixHash(shape.hash, (std::uint64_t{1} * run.y << 40) + (std::uint64_t{1} * run.x << 20) + run.length);
    std::ranges::stable_sort(shape.runs, {}, [](const Run& run) { return -run.length; });
}

Shape shapeOf(const Footprint& footprint, bool transposed) {
    const IVec2 size{footprint.texels.width, footprint.texels.height};
    Shape shape{transposed ? IVec2{size.y, size.x} : size};
    if (transposed)
        std::swap(shape.turn.right, shape.turn.down);
    for (int y = 0; y < shape.size.y; ++y) {
        bool inRun = false;
        for (int x = 0; x < shape.size.x; ++x) {
            const bool needed = (transposed ? footprint.texels.at(y, x) : footprint.texels.at(x, y)) != 0;
            if (needed && !inRun)
                shape.runs.push_back({y, x, 0});
            if (needed)
                ++shape.runs.back().length;
            inRun = needed;
        }
    }
    finish(shape);
    return shape;
}

/// The different shapes that a footprint may take, lying before standing. Half turns too would double the time, and
/// save no page on real maps.
std::vector<Shape> shapesOf(const Footprint& footprint) {
    const bool stands = footprint.mayTurn && footprint.texels.height > footprint.texels.width;
    std::vector<Shape> shapes{shapeOf(footprint, stands)};
    if (footprint.mayTurn)
        if (Shape other = shapeOf(footprint, !stands); other.hash != shapes[0].hash)
            shapes.push_back(std::move(other));
    return shapes;
}

/// The rows of all pages, one below another. Each goes at the first place that it fits.
class Packer {
public:
    explicit Packer(int pageSize) : side_(pageSize) {}

    Placement add(const std::vector<Shape>& shapes) {
        const Shape* best = nullptr;
        IVec2 where{0};
        for (const Shape& shape : shapes) {
            const int lastRow =
                best == nullptr ? std::numeric_limits<int>::max() : where.y + best->size.y - shape.size.y - 1;
            if (const std::optional<IVec2> found = find(shape, lastRow)) {
                best = &shape;
                where = *found;
            }
        }
        for (const Run& run : best->runs)
            take(where.y + run.y, where.x + run.x, run.length);
        Placement placement = best->turn;
        placement.page = where.y / side_;
        placement.corner += IVec2{where.x, where.y % side_};
        return placement;
    }

private:
    struct Gap {
        int first;
        int end;
    };

    /// Rows only fill up, so a search goes on from where the last one for the same shape ended.
    std::optional<IVec2> find(const Shape& shape, int lastRow) {
        for (int& y = firstRows_[shape.hash]; y <= lastRow; ++y) {
            if (y % side_ + shape.size.y > side_) {
                y += side_ - 1 - y % side_;
                continue;
            }
            if (y >= std::ssize(gaps_)) {
                gaps_.resize(gaps_.size() + side_, {{0, side_}});
                widest_.resize(gaps_.size(), side_);
            }
            if (const int x = fitInRow(shape, y); x >= 0)
                return IVec2{x, y};
        }
        return std::nullopt;
    }

    /// Each run in turn pushes the shape right, until all agree on a place. Negative if there is none.
    int fitInRow(const Shape& shape, int y) const {
        if (std::ranges::any_of(shape.runs, [&](const Run& run) { return widest_[y + run.y] < run.length; }))
            return -1;
        int x = 0;
        for (std::size_t at = 0, agreed = 0; agreed < shape.runs.size();
             at = at + 1 == shape.runs.size() ? 0 : at + 1) {
            const Run& run = shape.runs[at];
            const std::vector<Gap>& row = gaps_[y + run.y];
            const auto gap = std::ranges::find_if(
                row, [&](const Gap& free) { return free.end - std::max(free.first, x + run.x) >= run.length; });
            if (gap == row.end())
                return -1;
            agreed = gap->first > x + run.x ? 1 : agreed + 1;
            x = std::max(x, gap->first - run.x);
            if (x + shape.size.x > side_)
                return -1;
        }
        return x;
    }

    void take(int y, int x, int length) {
        std::vector<Gap>& row = gaps_[y];
        const auto gap = std::ranges::find_if(row, [&](const Gap& free) { return free.end > x; });
        const Gap before{std::exchange(gap->first, x + length), x};
        row.insert(gap, before);
        std::erase_if(row, [](const Gap& free) { return free.first == free.end; });
        widest_[y] = 0;
        for (const Gap& free : row)
            widest_[y] = std::max(widest_[y], free.end - free.first);
    }

    int side_;
    std::vector<std::vector<Gap>> gaps_; ///< for each row, from left to right
    std::vector<int> widest_;            ///< for each row, its widest gap
    std::unordered_map<std::uint64_t, int> firstRows_;
};

} // namespace

std::vector<Placement> packFootprints(const std::vector<Footprint>& footprints, int pageSize) {
    std::vector<std::vector<Shape>> shapes(footprints.size());
    parallelFor(shapes.size(), [&](std::size_t index) { shapes[index] = shapesOf(footprints[index]); });
    std::vector<std::size_t> order(shapes.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t index) {
        const IVec2& size = shapes[index][0].size;
        return std::pair(-size.y, -size.x);
    });
    Packer packer(pageSize);
    std::vector<Placement> placements(shapes.size());
    for (const std::size_t index : order)
        placements[index] = packer.add(shapes[index]);
    return placements;
}

} // namespace q3kiln
