#include "export/godot/probes.h"

#include "bsp/level/level_queries.h"
#include "core/parallel.h"
#include "export/godot/binary_resource.h"
#include "export/godot/probe_light.h"
#include "export/godot/rooms.h"
#include "export/scene/space.h"

#include <algorithm>
#include <bit>
#include <map>

namespace q3kiln::godot {
namespace {

constexpr int kCorners = 8;

IVec3 cornerOf(int number) {
    return {number & 1, number >> 1 & 1, number >> 2};
}

/// The lightgrid, with one more point in the walls on each side.
class Grid {
public:
    Grid(const Level& level, const ExportOptions& options, const LightCurve& curve) : layout(gridLayout(level)) {
        const GridLayout stored = layout;
        layout.origin -= layout.spacing;
        layout.counts += 2;
        light.resize(layout.size());
        parallelFor(stored.size(), [&](std::size_t i) {
            light[layout.index(pointAt(i, stored.counts) + 1)] = probeOf(level.grid[i], options, curve);
        });
        findNearest();
    }

    static IVec3 pointAt(std::size_t index, const IVec3& counts) {
        return {index % counts.x, index / counts.x % counts.y, index / counts.x / counts.y};
    }

    bool has(const IVec3& point) const { return BasicBounds<int>{IVec3(0), layout.counts - 1}.contains(point); }
    bool isOpen(const IVec3& point) const { return has(point) && light[layout.index(point)]; }

    GridLayout layout;
    std::vector<std::optional<Harmonics>> light;
    /// For each point, the open one that is the fewest steps away, and how many. -1 if none is open.
    std::vector<std::pair<int, int>> nearest;

private:
    void findNearest() {
        nearest.assign(light.size(), {-1, 0});
        std::vector<int> queue;
        for (int i = 0; i < std::ssize(light); ++i)
            if (light[i])
                nearest[queue.emplace_back(i)].first = i;
        for (std::size_t done = 0; done < queue.size(); ++done) {
            const auto [source, steps] = nearest[queue[done]];
            for (int side = 0; side < 6; ++side) {
                IVec3 next = pointAt(queue[done], layout.counts);
                next[side / 2] += side % 2 == 0 ? -1 : 1;
                if (has(next) && nearest[layout.index(next)].first < 0)
                    nearest[queue.emplace_back(layout.index(next))] = {source, steps + 1};
            }
        }
    }
};

/// For each corner of a cell, the point of the grid whose light it takes.
using Sources = std::array<int, kCorners>;

struct Cell {
    RoomTree tree;
    std::vector<Sources> rooms; ///< none if it is all wall
};

/// Whether the point can be seen from the room's nearest sample, or from its middle one.
bool sees(const std::vector<Vec3>& room, const Vec3& point, const Walls::Near& walls) {
    const Vec3 nearest = std::ranges::min(room, {}, [&](const Vec3& sample) { return glm::distance(sample, point); });
    // A point of the grid may lie on a wall's very face, and was then lit from just before it.
    const auto clear = [&](const Vec3& from) {
        return !walls.between(from, point + unitOr(from - point, Vec3(0)) / 2.F);
    };
    return clear(nearest) || clear(room[room.size() / 2]);
}

Sources sourcesOf(const std::vector<Vec3>& room, const IVec3& cell, const Grid& grid, const Walls& walls,
                  const Walls::Near& inCell) {
    const GridLayout& layout = grid.layout;
    std::vector<IVec3> seen;
    const auto look = [&](const IVec3& point, const Walls::Near& near) {
        if (grid.isOpen(point) && sees(room, layout.position(point), near))
            seen.push_back(point);
    };
    for (int corner = 0; corner < kCorners; ++corner)
        look(cell + cornerOf(corner), inCell);
    if (seen.empty()) {
        const Walls::Near around = walls.near({layout.position(cell - 1), layout.position(cell + 2)});
        for (std::size_t i = 0; i < 64; ++i)
            look(cell - 1 + Grid::pointAt(i, IVec3(4)), around);
    }
    Sources sources{};
    for (int corner = 0; corner < kCorners; ++corner) {
        const IVec3 own = cell + cornerOf(corner);
        const auto distance = [&](const IVec3& point) { return glm::length(Vec3(point - own) * layout.spacing); };
        sources[corner] = seen.empty() ? grid.nearest[layout.index(own)].first
                                       : static_cast<int>(layout.index(std::ranges::min(seen, {}, distance)));
    }
    return sources;
}

Cell cellAt(const IVec3& cell, const Grid& grid, const Walls& walls, const Level& level) {
    // A corridor that is this many steps from any open point takes the light of the nearest, walls or no walls.
    constexpr int kMostSteps = 3;
    Sources own{};
    int steps = 0;
    for (int corner = 0; corner < kCorners; ++corner) {
        const auto [source, away] = grid.nearest[grid.layout.index(cell + cornerOf(corner))];
        own[corner] = source;
        steps = corner == 0 ? away : std::min(steps, away);
    }
    if (steps >= kMostSteps)
        return {};
    const Bounds bounds{grid.layout.position(cell), grid.layout.position(cell + 1)};
    const Walls::Near near = walls.near(bounds);
    if (near.empty())
        return steps == 0 ? Cell{{0}, {own}} : Cell{};
    Rooms rooms = roomsOf(bounds, near, level);
    Cell result{std::move(rooms.tree)};
    for (const std::vector<Vec3>& room : rooms.samples)
        result.rooms.push_back(sourcesOf(room, cell, grid, walls, near));
    return result;
}

/// Each method gives what its parent has as a child.
class TreeBuilder {
public:
    TreeBuilder(const Grid& grid, const std::vector<Cell>& cells, double scale)
        : grid_(grid), cells_(cells), scale_(scale) {}

    std::int32_t addCells(const IVec3& first, const IVec3& end) {
        const IVec3 size = end - first;
        if (!holdsRoom(first, end))
            return addEvenBox(first, end, grid_.nearest[grid_.layout.index((first + end) / 2)].first);
        if (size == IVec3(1))
            return addRooms(first, cellOf(first).tree);
        const int axis = dominantAxis(Vec3(size));
        IVec3 lowEnd = end;
        IVec3 highFirst = first;
        lowEnd[axis] = highFirst[axis] = first[axis] + size[axis] / 2;
        return addNode(
            along(axis), grid_.layout.position(highFirst)[axis], [&] { return addCells(highFirst, end); },
            [&] { return addCells(first, lowEnd); });
    }

    Probes probes;

private:
    static Vec3 along(int axis) { return Vec3(cornerOf(1 << axis)); }
    const Cell& cellOf(const IVec3& cell) const { return cells_[grid_.layout.index(cell)]; }

    bool holdsRoom(const IVec3& first, const IVec3& end) const {
        for (int z = first.z; z < end.z; ++z)
            for (int y = first.y; y < end.y; ++y)
                for (int x = first.x; x < end.x; ++x)
                    if (!cellOf({x, y, z}).rooms.empty())
                        return true;
        return false;
    }

    /// The plane is in the map's space.
    std::int32_t addNode(const Vec3& normal, float distance, const auto& addOver, const auto& addUnder) {
        const float length = glm::length(normal);
        const auto node = static_cast<std::int32_t>(probes.tree.size());
        probes.tree.push_back({yUp(normal / length), static_cast<float>(distance / length * scale_)});
        const std::int32_t over = addOver();
        const std::int32_t under = addUnder();
        probes.tree[node].over = over;
        probes.tree[node].under = under;
        return node;
    }

    std::int32_t addTetrahedron(const std::array<std::pair<IVec3, int>, 4>& pointsAndSources) {
        for (const auto& [point, source] : pointsAndSources) {
            const auto [known, isNew] = points_.try_emplace({point.x, point.y, point.z, source}, probes.points.size());
            if (isNew) {
                probes.points.push_back(inMetres(grid_.layout.position(point), scale_));
                probes.light.push_back(grid_.light[source].value_or(Harmonics{}));
            }
            probes.tetrahedra.push_back(known->second);
        }
        return -static_cast<std::int32_t>(probes.tetrahedra.size() / 4);
    }

    /// One tetrahedron that holds the whole box.
    std::int32_t addEvenBox(const IVec3& first, const IVec3& end, int source) {
        const auto far = [&](int axis) { return std::pair(first + 3 * (end - first) * cornerOf(1 << axis), source); };
        return addTetrahedron({std::pair(first, source), far(0), far(1), far(2)});
    }

    std::int32_t addRooms(const IVec3& cell, const RoomTree& tree) {
        if (tree.axis >= 0)
            return addNode(
                along(tree.axis), tree.at, [&] { return addRooms(cell, tree.sides[1]); },
                [&] { return addRooms(cell, tree.sides[0]); });
        const Sources& sources = cellOf(cell).rooms[std::max(tree.room, 0)];
        if (std::ranges::count(sources, sources[0]) == kCorners)
            return addEvenBox(cell, cell + 1, sources[0]);
        return addSorted(cell, sources, {0, 1, 2}, 0);
    }

    /// A cell is six tetrahedra, one for each order of a point's three shares of it. This is an insertion sort of
    /// those, the largest first, in which each comparison is a plane.
    std::int32_t addSorted(const IVec3& cell, const Sources& sources, std::array<int, 3> axes, int comparison) {
        if (comparison == 3) {
            const auto at = [&](int corner) { return std::pair(cell + cornerOf(corner), sources[corner]); };
            return addTetrahedron({at(0), at(1 << axes[0]), at(1 << axes[0] | 1 << axes[1]), at(kCorners - 1)});
        }
        const int left = comparison % 2;
        const Vec3 normal = (along(axes[left]) - along(axes[left + 1])) / grid_.layout.spacing;
        std::array swapped = axes;
        std::swap(swapped[left], swapped[left + 1]);
        return addNode(
            normal, glm::dot(normal, grid_.layout.position(cell)),
            [&] { return addSorted(cell, sources, axes, comparison == 0 ? 1 : 3); },
            [&] { return addSorted(cell, sources, swapped, comparison + 1); });
    }

    const Grid& grid_;
    const std::vector<Cell>& cells_;
    double scale_;
    std::map<std::array<int, 4>, std::int32_t> points_;
};

} // namespace

Probes probesOf(const Level& level, const ExportOptions& options, const LightCurve& curve) {
    if (level.grid.empty())
        return {};
    const Grid grid(level, options, curve);
    if (grid.nearest[0].first < 0)
        return {};
    const Walls walls(level);
    const IVec3 counts = grid.layout.counts - 1;
    std::vector<Cell> cells(grid.layout.size());
    parallelFor(cells.size(), [&](std::size_t i) {
        if (const IVec3 cell = Grid::pointAt(i, grid.layout.counts); grid.has(cell + 1))
            cells[i] = cellAt(cell, grid, walls, level);
    });
    TreeBuilder builder(grid, cells, options.metresPerUnit);
    if (builder.addCells(IVec3(0), counts) < 0)
        builder.probes.tree.push_back({.normal = {0, 1, 0}, .over = -1, .under = -1});
    builder.probes.bounds.add(inMetres(grid.layout.origin, options.metresPerUnit));
    builder.probes.bounds.add(inMetres(grid.layout.position(counts), options.metresPerUnit));
    return std::move(builder.probes);
}

std::string encodeProbes(const Probes& probes) {
    std::vector<Vec4> colours;
    for (const Harmonics& light : probes.light)
        for (const Vec3& term : light)
            colours.emplace_back(term, 1);
    std::vector<std::int32_t> tree;
    for (const Probes::Node& node : probes.tree)
        for (const std::int32_t word : std::bit_cast<std::array<std::int32_t, 6>>(node))
            tree.push_back(word);
    const Variant data = dictionary({{"bounds", box(probes.bounds)},
                                     {"points", packedVectors(probes.points)},
                                     {"sh", packedColours(colours)},
                                     {"tetrahedra", packedIntegers(probes.tetrahedra)},
                                     {"bsp", packedIntegers(tree)},
                                     {"interior", boolean(false)},
                                     {"baked_exposure", real(1)}});
    return encodeResource("Resource", {{"metadata/probe_data", data}});
}

} // namespace q3kiln::godot
