#pragma once

#include "bsp/level/level_queries.h"
#include "light/solve/harmonics.h"
#include "light/solve/solve.h"

namespace q3kiln {

struct GridLight {
    Vec3 ambient{0};
    Vec3 directed{0};
};

struct GridSample {
    bool open = false;
    Vec3 direction{0, 0, 1};
};

struct GridSolution {
    std::vector<GridSample> points;
    /// For each layer of the solution, for each point.
    std::vector<std::vector<GridLight>> layers;
    std::vector<Harmonics> harmonics; ///< only for probes
};

/// Where the points of a grid are sampled: each in the open, some on both sides of a wall, and some nowhere.
struct GridPlaces {
    std::vector<Receiver> receivers;
    std::vector<std::size_t> owners; ///< for each receiver, its point of the grid
    std::size_t pointCount = 0;
};
GridPlaces placeGridPoints(const GridLayout& grid, const BakeScene& scene);

/// One of `count` directions that spread evenly over the sphere.
Vec3 sphereDirection(int ray, int count);

/// The engine takes no more points than this.
constexpr std::size_t kMaxGridPoints = std::size_t{1} << 20;

/// Makes worldspawn's `gridsize` one that the engine can use: whole, at least 8, and coarse enough for the level.
void settleGridSize(Level& level, Diagnostics& diagnostics);

/// What rays in all directions found from the points of one tile.
struct SphereHits {
    /// For each ray, the reflector that each lane sees; empty if nothing bounces.
    std::vector<Lanes<std::uint32_t>> reflectors;
    /// In place of the reflectors, in a reference bake.
    std::vector<HitPacket> hits;
    /// The rays that met masks or glass, in order, and the share that those let through.
    std::vector<std::pair<std::size_t, LaneVectors>> passed;
    LaneVectors flood;
    Lanes<float> closedIn{}; ///< if the grid takes dirt
};

/// Lights the points of a grid. Like SurfaceSolver, it gathers once and later traces only what has changed.
class GridSolver {
public:
    /// The scene must outlive it.
    GridSolver(GridPlaces places, const BakeScene& scene, Lifetime lifetime);
    GridSolver(const GridSolver&) = delete;
    GridSolver& operator=(const GridSolver&) = delete;
    ~GridSolver() = default;

    GridSolution solve(const Solution& solution, const BakeJob& job);
    /// Makes the next solve, which must have the sources of the last, trace them all again. If that one throws, the
    /// tiles that it did not reach keep their beams, which hold under any lots.
    void forgetLots() { allotment_ = {}; }
    bool strayed() const { return allotment_.strayed(); }
    /// The light of all styles at each receiver. It needs no owners.
    std::vector<Harmonics> solveHarmonics(const Solution& solution, const BakeJob& job);

private:
    /// A point's light is split about its main direction, which no sum can bring up to date. So each source is kept.
    struct TileLight {
        std::vector<std::vector<GridBeam>> beams; ///< for each layer
        std::optional<SphereHits> sphere;
    };

    GridSolution solveReceivers(const Solution& solution, const BakeJob& job, bool forProbes);

    std::size_t pointCount_;
    Lifetime lifetime_;
    std::vector<std::size_t> owners_; ///< for each receiver, its point of the grid
    std::vector<Receiver> receivers_;
    std::vector<Slot> slots_;
    Tiling tiling_;
    Allotment allotment_;
    std::vector<int> styles_;
    std::vector<TileLight> tiles_; ///< empty unless it is resident
};

} // namespace q3kiln
