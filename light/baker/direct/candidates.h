#pragma once

#include "light/baker/work/tiles.h"

#include <span>
#include <vector>

namespace q3kiln {

/// Lamps, laid out to tell sixteen at a time that they give some tiles too little.
class Candidates {
public:
    /// It is dropped where it gives no more than `least`.
    void add(const Lamp& lamp, float least);

    bool empty() const { return count_ == 0; }
    const Lamp& lamp(int number) const { return *blocks_[number / kLanes].lamp[number % kLanes]; }
    float least(int number) const { return blocks_[number / kLanes].least[number % kLanes]; }

    /// The numbers of those that reach the tiles and may be seen from them.
    std::vector<int> reaching(std::span<const Tile> tiles, const Solids& solids) const;
    Candidates only(std::span<const int> numbers) const;
    bool anyWithinReach(const Bounds& bounds) const;

private:
    struct Block {
        LaneVectors position;
        LaneVectors front; ///< the normal of a one-sided emitter
        Lanes<float> reachSquared{};
        /// It gives at most peak cos cos / d^2, measured from the sphere of this radius. Huge if that does not hold.
        Lanes<float> peak{};
        Lanes<float> radius{};
        Lanes<float> least{};
        Lanes<int> cluster{}; ///< -1 unless it shines from exactly one
        Lanes<const Lamp*> lamp{};
    };
    std::pair<Block&, int> nextPlace();
    std::vector<int> strongEnough(std::span<const Tile> tiles) const;

    std::vector<Block> blocks_;
    int count_ = 0;
};

bool maySeeSky(const Tile& tile, const Solids& solids);

} // namespace q3kiln
