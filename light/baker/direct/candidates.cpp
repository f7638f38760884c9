#include "light/baker/direct/candidates.h"

#include "core/platform/vectorised.h"

#include <algorithm>

namespace q3kiln {
namespace {

/// Those that the tiles lie in; none if the tiles may see everything.
std::vector<int> clustersOf(std::span<const Tile> tiles) {
    std::vector<int> clusters;
    clusters.reserve(kLanes);
    for (const Tile& tile : tiles) {
        for (LaneMask left = tile.active; left != 0;) {
            const int cluster = tile.cluster[std::countr_zero(left)];
            if (cluster < 0 || tile.shadowGroup == 0)
                return {};
            left &= ~lanesWhere([&](int lane) { return tile.cluster[lane] == cluster; });
            if (std::find(clusters.rbegin(), clusters.rend(), cluster) == clusters.rend())
                clusters.push_back(cluster);
        }
    }
    return clusters;
}

} // namespace

std::pair<Candidates::Block&, int> Candidates::nextPlace() {
    if (count_ % kLanes == 0)
        blocks_.emplace_back();
    return {blocks_.back(), count_++ % kLanes};
}

void Candidates::add(const Lamp& lamp, float least) {
    const auto [block, lane] = nextPlace();
    const float reach = std::max(reachOf(lamp, least), 0.0F);
    block.position.set(lane, lamp.position);
    block.reachSquared[lane] = reach * reach;
    block.peak[lane] = arithmeticOf(lamp) == Arithmetic::InverseSquare ? lamp.strength : 1e30F;
    block.radius[lane] = grazingLift(lamp.falloff);
    block.least[lane] = least;
    block.cluster[lane] = lamp.clusters.size() == 1 ? lamp.clusters[0] : -1;
    block.lamp[lane] = &lamp;
    if (!lamp.emitter)
        return;
    block.peak[lane] = lamp.strength * lamp.emitter->area / std::numbers::pi_v<float>;
    // A point may be lit as if it were up to 16 units further in front.
    block.radius[lane] = lamp.emitter->radius + 16;
    block.front.set(lane, lamp.emitter->twoSided ? Vec3{0} : lamp.emitter->normal);
}

Candidates Candidates::only(std::span<const int> numbers) const {
    Candidates chosen;
    chosen.blocks_.reserve(numbers.size() / kLanes + 1);
    for (const int number : numbers) {
        const Block& from = blocks_[number / kLanes];
        const int at = number % kLanes;
        const auto [to, lane] = chosen.nextPlace();
        to.position.set(lane, from.position[at]);
        to.front.set(lane, from.front[at]);
        to.reachSquared[lane] = from.reachSquared[at];
        to.peak[lane] = from.peak[at];
        to.radius[lane] = from.radius[at];
        to.least[lane] = from.least[at];
        to.cluster[lane] = from.cluster[at];
        to.lamp[lane] = from.lamp[at];
    }
    return chosen;
}

bool Candidates::anyWithinReach(const Bounds& bounds) const {
    return std::ranges::any_of(blocks_, [&](const Block& block) {
        return lanesWhere([&](int lane) {
                   const Vec3 gap = glm::clamp(block.position[lane], bounds.min, bounds.max) - block.position[lane];
                   return glm::dot(gap, gap) < block.reachSquared[lane];
               }) != 0;
    });
}

std::vector<int> Candidates::strongEnough(std::span<const Tile> tiles) const {
    // The tiles' normals lie within `spread` of this one, and their points no lower along it than `lowest`.
    const Vec3 normal = tiles[0].facing == Facing::Front ? tiles[0].normal[0] : Vec3{0};
    float spread = oneIf(tiles[0].facing != Facing::Front);
    float lowest = std::numeric_limits<float>::max();
    Bounds bounds;
    for (const Tile& tile : tiles) {
        bounds.add(tile.bounds);
        spread = greater(spread, highestOf([&](int lane) {
                             return glm::dot(tile.normal[lane] - normal, tile.normal[lane] - normal);
                         }));
        lowest = lesser(lowest, -highestOf([&](int lane) { return -glm::dot(tile.position[lane], normal); }));
    }
    spread = std::sqrt(spread);
    const Vec3 centre = bounds.centre();
    const Vec3 half = bounds.size() / 2.0F;
    const auto sizes = [](const Vec3& v) { return Vec3(std::abs(v.x), std::abs(v.y), std::abs(v.z)); };

    std::vector<int> kept;
    kept.reserve(std::min(count_, 256));
    for (int first = 0; first < count_; first += kLanes) {
        const Block& block = blocks_[first / kLanes];
        const LaneMask strong = lanesWhere([&](int lane) {
            const Vec3 offset = centre - block.position[lane];
            const Vec3 past = sizes(offset) - half;
            const Vec3 gap{greater(past.x, 0), greater(past.y, 0), greater(past.z, 0)};
            const float squared = glm::dot(gap, gap);
            const float inverse = 1 / greater(std::sqrt(squared) - block.radius[lane], 1e-3F);
            const float above = glm::dot(block.position[lane], normal) + block.radius[lane] - lowest;
            const float receiving = lesser(greater(above, 0) * inverse + spread, 1);
            const Vec3 front = block.front[lane];
            const float before = glm::dot(offset, front) + glm::dot(half, sizes(front));
            const float sending =
                greater(lesser(greater(before, 8) * inverse, oneIf(before >= -1)), oneIf(glm::dot(front, front) == 0));
            const float most = receiving * sending * inverse * inverse * block.peak[lane];
            return lesser(most - block.least[lane], block.reachSquared[lane] - squared) > 0;
        });
        forLanes(strong, [&](int lane) { kept.push_back(first + lane); });
    }
    return kept;
}

std::vector<int> Candidates::reaching(std::span<const Tile> tiles, const Solids& solids) const {
    std::vector<int> kept = empty() ? std::vector<int>() : vectorised<&Candidates::strongEnough>(*this, tiles);
    const std::vector<int> own = kept.empty() ? std::vector<int>() : vectorised<clustersOf>(tiles);
    const auto isInView = [&](int cluster) {
        return cluster < 0 || std::ranges::any_of(own, [&](int from) { return solids.maySee(from, cluster); });
    };
    if (!own.empty())
        std::erase_if(kept, [&](int number) {
            const int cluster = blocks_[number / kLanes].cluster[number % kLanes];
            return cluster >= 0 ? !isInView(cluster) : std::ranges::none_of(lamp(number).clusters, isInView);
        });
    return kept;
}

bool maySeeSky(const Tile& tile, const Solids& solids) {
    return tile.shadowGroup == 0 ||
           std::ranges::any_of(tile.cluster, [&](int cluster) { return solids.maySeeSky(cluster); });
}

} // namespace q3kiln
