#include "export/godot/rooms.h"

#include "bsp/level/level_queries.h"
#include "core/disjoint_sets.h"

#include <algorithm>
#include <map>
#include <set>

namespace q3kiln::godot {
namespace {

constexpr float kSampleUnits = 16;
constexpr int kMostSamples = 8;

/// Points that fill a cell evenly, each with its room.
class Samples {
public:
    Samples(const Bounds& cell, const Walls::Near& walls, const Level& level)
        : cell_(cell), counts_(glm::clamp(glm::ceil(cell.size() / kSampleUnits), 1.F, float{kMostSamples})),
          rooms_(static_cast<std::size_t>(counts_.x * counts_.y * counts_.z)), walls_(walls) {
        forEach(all(), [&](const IVec3& at) {
            const bool isOpen = !walls.hold(place(at)) && level.leaves[leafAt(level, place(at))].cluster >= 0;
            rooms_[index(at)] = isOpen ? 0 : -1;
        });
        DisjointSets joined(rooms_.size());
        forEach(all(), [&](const IVec3& at) {
            for (int axis = 0; axis < 3 && rooms_[index(at)] >= 0; ++axis) {
                IVec3 next = at;
                if (++next[axis] < counts_[axis] && rooms_[index(next)] >= 0 &&
                    joined.find(index(at)) != joined.find(index(next)) && !walls.between(place(at), place(next)))
                    joined.join(index(at), index(next));
            }
        });
        std::map<int, int> numbers;
        forEach(all(), [&](const IVec3& at) {
            if (int& room = rooms_[index(at)]; room >= 0) {
                room = numbers.try_emplace(joined.find(index(at)), numbers.size()).first->second;
                byRoom.resize(numbers.size());
                byRoom[room].push_back(place(at));
            }
        });
    }

    BasicBounds<int> all() const { return {IVec3(0), counts_ - 1}; }

    RoomTree treeOf(const BasicBounds<int>& part) const {
        const std::set<int> rooms = roomsIn(part);
        if (rooms.size() <= 1)
            return {rooms.empty() ? -1 : *rooms.begin()};
        // The cut that leaves the fewest rooms on its sides, and then the most even one.
        std::pair<std::size_t, int> least{rooms.size() * 2 + 1, 0};
        std::array<BasicBounds<int>, 2> best;
        RoomTree tree;
        for (int axis = 0; axis < 3; ++axis) {
            for (int last = part.min[axis]; last < part.max[axis]; ++last) {
                std::array sides{part, part};
                sides[1].min[axis] = (sides[0].max[axis] = last) + 1;
                const std::pair cost(roomsIn(sides[0]).size() + roomsIn(sides[1]).size(),
                                     std::abs(sides[0].size()[axis] - sides[1].size()[axis]));
                if (cost < least) {
                    least = cost;
                    best = sides;
                    tree.axis = axis;
                }
            }
        }
        tree.at = cutAfter(best[0], tree.axis);
        tree.sides = {treeOf(best[0]), treeOf(best[1])};
        return tree;
    }

    std::vector<std::vector<Vec3>> byRoom;

private:
    static void forEach(const BasicBounds<int>& part, const auto& visit) {
        for (int z = part.min.z; z <= part.max.z; ++z)
            for (int y = part.min.y; y <= part.max.y; ++y)
                for (int x = part.min.x; x <= part.max.x; ++x)
                    visit(IVec3(x, y, z));
    }

    int index(const IVec3& at) const { return at.x + counts_.x * (at.y + counts_.y * at.z); }
    Vec3 place(const IVec3& at) const { return cell_.min + (Vec3(at) + 0.5F) / Vec3(counts_) * cell_.size(); }

    std::set<int> roomsIn(const BasicBounds<int>& part) const {
        std::set<int> rooms;
        forEach(part, [&](const IVec3& at) { rooms.insert(rooms_[index(at)]); });
        rooms.erase(-1);
        return rooms;
    }

    /// Inside the walls that lie between the last layer of `part` and the next, if there are any.
    float cutAfter(BasicBounds<int> part, int axis) const {
        part.min[axis] = part.max[axis];
        IVec3 step{0};
        step[axis] = 1;
        std::vector<float> shares;
        forEach(part, [&](const IVec3& at) {
            if (rooms_[index(at)] != rooms_[index(at + step)])
                shares.push_back(walls_.between(place(at), place(at + step)).value_or(0.5F));
        });
        std::ranges::sort(shares);
        return glm::mix(place(part.max), place(part.max + step),
                        shares.empty() ? 0.5F : shares[shares.size() / 2])[axis];
    }

    Bounds cell_;
    IVec3 counts_;
    std::vector<int> rooms_; ///< -1 in a wall
    const Walls::Near& walls_;
};

} // namespace

Rooms roomsOf(const Bounds& cell, const Walls::Near& walls, const Level& level) {
    Samples samples(cell, walls, level);
    RoomTree tree = samples.treeOf(samples.all());
    return {std::move(samples.byRoom), std::move(tree)};
}

} // namespace q3kiln::godot
