#pragma once

#include "q3kiln/bsp/level.h"

#include <vector>

namespace q3kiln {

/// The index of the leaf that holds `point`.
int leafAt(const Level& level, const Vec3& point);

/// The contents of the world's brushes at `point`, ORed.
std::uint32_t contentsAt(const Level& level, const Vec3& point);

/// For each model, the entity that uses it; -1 if none does.
std::vector<int> modelEntities(const Level& level);

/// For each surface, what to add to its vertices to place them in the world.
std::vector<Vec3> surfaceOffsets(const Level& level);

/// Where the lightgrid's points are, as the engine derives it. X runs fastest, then Y.
struct GridLayout {
    Vec3 origin{0};
    Vec3 spacing{64, 64, 128};
    IVec3 counts{0};

    std::size_t size() const { return static_cast<std::size_t>(counts.x) * counts.y * counts.z; }
    std::size_t index(const IVec3& cell) const {
        return cell.x + static_cast<std::size_t>(counts.x) * (cell.y + static_cast<std::size_t>(counts.y) * cell.z);
    }
    Vec3 position(const IVec3& cell) const { return origin + Vec3(cell) * spacing; }
};
GridLayout gridLayout(const Level& level);

/// The unit vector towards a grid point's light, and back.
Vec3 gridDirection(const GridPoint& point);
void setGridDirection(GridPoint& point, const Vec3& direction);

/// Stored light bytes as the engine shows them: times 2^shift, then all three scaled down if one passes 255.
Vec3 shiftLight(const Vec3& stored, int shift);

} // namespace q3kiln
