#include "export/light/lightgrid.h"

#include "bsp/level/level_queries.h"
#include "export/light/encoding.h"
#include "export/light/ktx2.h"
#include "export/scene/names.h"
#include "export/scene/space.h"

#include <algorithm>
#include <cmath>

namespace q3kiln {
namespace {

constexpr int kFields = 3;
constexpr int kDirection = 2;

/// A grid point's ambient light, directed light and direction, as texels.
struct Point {
    std::array<Rgb8, kFields> fields{};
    /// How many steps it is from the open; -1 until it has a value.
    int depth = -1;
};

Rgb8 directionTexel(const Vec3& direction) {
    return 127.5F * (unitOr(direction, Vec3(0, 1, 0)) + 1.0F) + 0.5F;
}

/// As in the engine, a point with no ambient light is in a wall.
bool isOpen(const GridPoint& stored) {
    for (int slot = 0; slot < kStyleSlots && stored.styles[slot] != kNoStyle; ++slot)
        if (stored.ambient[slot] != Rgb8(0))
            return true;
    return false;
}

Point pointOf(const GridPoint& stored, const LightEncoding& encoding) {
    const std::optional<std::array<Vec3, 2>> light = summedLight(stored);
    if (!light)
        return {};
    return {{encoding.texel((*light)[0]), encoding.texel((*light)[1]), directionTexel(yUp(gridDirection(stored)))}, 0};
}

template <class Visit>
void forNeighbours(const GridLayout& layout, const IVec3& cell, const Visit& visit) {
    for (int axis = 0; axis < 3; ++axis) {
        for (const int step : {-1, 1}) {
            IVec3 next = cell;
            next[axis] += step;
            if (next[axis] >= 0 && next[axis] < layout.counts[axis])
                visit(next);
        }
    }
}

template <class Visit>
void forCells(const IVec3& counts, const Visit& visit) {
    for (int z = 0; z < counts.z; ++z)
        for (int y = 0; y < counts.y; ++y)
            for (int x = 0; x < counts.x; ++x)
                visit(IVec3(x, y, z));
}

/// The mean of the neighbours that are nearer to the open.
void fillPoint(std::vector<Point>& points, const GridLayout& layout, const IVec3& cell) {
    Point& point = points[layout.index(cell)];
    std::array<IVec3, kFields> sums{};
    int count = 0;
    forNeighbours(layout, cell, [&](const IVec3& next) {
        if (const Point& other = points[layout.index(next)]; other.depth == point.depth - 1) {
            for (int field = 0; field < kFields; ++field)
                sums[field] += other.fields[field];
            ++count;
        }
    });
    const float share = 1 / static_cast<float>(count);
    for (int field = 0; field < kDirection; ++field)
        point.fields[field] = Vec3(sums[field]) * share + 0.5F;
    point.fields[kDirection] = directionTexel(Vec3(sums[kDirection]) * share - 127.5F);
}

/// Fills the walls from the open inwards.
void fillWalls(std::vector<Point>& points, const GridLayout& layout) {
    std::vector<IVec3> queue;
    queue.reserve(points.size());
    forCells(layout.counts, [&](const IVec3& cell) {
        if (points[layout.index(cell)].depth == 0)
            queue.push_back(cell);
    });
    for (std::size_t done = 0; done < queue.size(); ++done) {
        const IVec3 cell = queue[done];
        const int depth = points[layout.index(cell)].depth;
        if (depth > 0)
            fillPoint(points, layout, cell);
        forNeighbours(layout, cell, [&](const IVec3& next) {
            if (Point& other = points[layout.index(next)]; other.depth < 0) {
                other.depth = depth + 1;
                queue.push_back(next);
            }
        });
    }
}

/// The box of the cells in the open. Past it the engine would use the nearest of them, as a clamped texture does.
BasicBounds<int> openCells(const std::vector<GridPoint>& grid, const GridLayout& layout) {
    BasicBounds<int> open;
    forCells(layout.counts, [&](const IVec3& cell) {
        if (isOpen(grid[layout.index(cell)]))
            open.add(cell);
    });
    return open;
}

/// The columns and rows that make the sheet about square.
IVec2 sheetFor(const IVec2& sliceSize, int slices) {
    const double square = std::sqrt(static_cast<double>(slices) * sliceSize.y / sliceSize.x);
    const int columns = std::min(static_cast<int>(std::ceil(square)), slices);
    const int rows = (slices + columns - 1) / columns;
    return {(slices + rows - 1) / rows, rows};
}

} // namespace

std::optional<std::array<Vec3, 2>> summedLight(const GridPoint& stored) {
    std::array<Vec3, 2> sums{};
    for (int slot = 0; slot < kStyleSlots && stored.styles[slot] != kNoStyle; ++slot) {
        sums[0] += stored.ambient[slot];
        sums[1] += stored.directed[slot];
    }
    return isOpen(stored) ? std::optional(sums) : std::nullopt;
}

void addLightgrid(Scene& scene, const Level& level, Diagnostics& diagnostics) {
    if (level.grid.empty())
        return;
    const GridLayout whole = gridLayout(level);
    const BasicBounds<int> open = openCells(level.grid, whole);
    if (open.empty())
        return;
    const GridLayout layout{whole.position(open.min), whole.spacing, open.size() + 1};
    const IVec2 slice(layout.counts);
    const IVec2 sheet = sheetFor(slice, kFields * layout.counts.z);
    if (std::max(sheet.x * slice.x, sheet.y * slice.y) > kMaxImageSide)
        return diagnostics.warn("the lightgrid is too large for an image, and is left out; give worldspawn a larger "
                                "gridsize and light the level again");
    const LightEncoding encoding(scene.options.range, scene.options.overbrightBits);
    std::vector<Point> points;
    points.reserve(layout.size());
    forCells(layout.counts,
             [&](const IVec3& cell) { points.push_back(pointOf(level.grid[whole.index(open.min + cell)], encoding)); });
    fillWalls(points, layout);

    // As an image, the volume is a single column of slices.
    Image volume(slice.x, slice.y * sheet.x * sheet.y);
    Image spread(slice.x * sheet.x, slice.y * sheet.y, Rgba8{0, 0, 0, 255});
    for (int number = 0; number < kFields * layout.counts.z; ++number) {
        const int field = number / layout.counts.z;
        const int height = number % layout.counts.z;
        const IVec2 corner = slice * IVec2(number % sheet.x, number / sheet.x);
        forCells({slice, 1}, [&](const IVec3& texel) {
            // Rows follow glTF's Z, which is Quake's -Y.
            const Point& point = points[layout.index({texel.x, slice.y - 1 - texel.y, height})];
            volume.at(texel.x, number * slice.y + texel.y) = {point.fields[field], point.depth == 0 ? 255 : 0};
            spread.at(corner.x + texel.x, corner.y + texel.y) = {point.fields[field], 255};
        });
    }

    const double scale = scene.options.metresPerUnit;
    const std::string stem = fileNamePart(scene.name) + "_lightgrid";
    scene.grid = {
        .stem = stem,
        .origin = yUp(DVec3(layout.position({0, slice.y - 1, 0}))) * scale,
        .spacing = glm::abs(yUp(DVec3(layout.spacing))) * scale,
        .counts = glm::abs(yUp(layout.counts)),
        .sheet = sheet,
        .gain = encoding.texelGain(),
        .png = appended(scene.attachments, {stem + ".png", encodePng(spread)}),
        .ktx2 = appended(scene.attachments, {stem + ".ktx2", encodeKtx2({slice, sheet.x * sheet.y}, volume.pixels)})};
}

} // namespace q3kiln
