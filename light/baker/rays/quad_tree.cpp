#include "light/baker/rays/quad_tree.h"

#include "core/parallel.h"

#include <algorithm>
#include <cmath>

namespace q3kiln {
namespace {

constexpr int kBins = 16;
/// The bins of a large group are filled from about this many of its quads.
constexpr std::size_t kMostBinned = 1024;
/// From here on a node's quads are shared out evenly, which ends the tree within QuadTree::kMostLevels.
constexpr int kFirstEvenLevel = 8;
/// The usual width of a packet, in units. Nothing is cheaper to miss for being much smaller than that.
constexpr float kPacketWidth = 32;

struct Item {
    Bounds bounds;
    int child = 0;
};

struct Group {
    explicit Group(std::span<Item> all) : items(all) {
        for (const Item& item : items)
            bounds.add(item.bounds);
    }
    std::span<Item> items;
    Bounds bounds;
};

/// Is in proportion to the chance that a packet meets the box.
float exposure(const Bounds& bounds) {
    const Vec3 size = bounds.size() + kPacketWidth;
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

/// Orders the items into two parts by the binned surface area heuristic (Wald, 2007), and returns the size of the
/// first. A part costs less than its count, since a node tests sixteen boxes at once.
std::size_t partition(const Group& group) {
    const std::size_t stride = 1 + group.items.size() / kMostBinned;
    Bounds centres;
    for (std::size_t index = 0; index < group.items.size(); index += stride)
        centres.add(group.items[index].bounds.centre());
    const Vec3 perUnit = float{kBins} / (centres.size() + 1e-20F);
    const auto binsOf = [&](const Item& item) {
        return IVec3(glm::clamp((item.bounds.centre() - centres.min) * perUnit, 0.0F, kBins - 1.0F));
    };
    struct Bin {
        Bounds bounds;
        int count = 0;

        void add(const Bin& other) {
            bounds.add(other.bounds);
            count += other.count;
        }
        float cost() const { return exposure(bounds) * std::sqrt(static_cast<float>(count)); }
    };
    std::array<std::array<Bin, kBins>, 3> bins;
    for (std::size_t index = 0; index < group.items.size(); index += stride) {
        const IVec3 place = binsOf(group.items[index]);
        for (int axis = 0; axis < 3; ++axis)
            bins[axis][place[axis]].add({group.items[index].bounds, 1});
    }
    float least = std::numeric_limits<float>::infinity();
    int bestAxis = -1;
    int bestBin = 0;
    for (int axis = 0; axis < 3; ++axis) {
        std::array<Bin, kBins> after = bins[axis];
        for (int bin = kBins - 2; bin > 0; --bin)
            after[bin].add(after[bin + 1]);
        Bin before;
        for (int bin = 1; bin < kBins && after[bin].count > 0; ++bin) {
            if (bins[axis][bin - 1].count == 0)
                continue;
            before.add(bins[axis][bin - 1]);
            if (const float cost = before.cost() + after[bin].cost(); cost < least) {
                least = cost;
                bestAxis = axis;
                bestBin = bin;
            }
        }
    }
    if (bestAxis < 0)
        return group.items.size() / 2;
    // Unlike std::partition, this gives one order with every library.
    std::size_t first = 0;
    for (Item& item : group.items)
        if (binsOf(item)[bestAxis] < bestBin)
            std::swap(item, group.items[first++]);
    return first;
}

/// Splits the most exposed group until the lanes are full. One that would fit a node is split into single quads, or
/// not at all.
std::vector<Group> childrenOf(std::span<Item> items, bool evenly) {
    std::vector<Group> groups{Group(items)};
    const auto urgency = [&](const Group& group) {
        const std::size_t count = group.items.size();
        if (count == 1 || groups.size() + (count <= kLanes ? count - 1 : 1) > kLanes)
            return 0.0F;
        return evenly ? static_cast<float>(count) : exposure(group.bounds);
    };
    for (auto most = groups.begin(); urgency(*most) > 0; most = std::ranges::max_element(groups, {}, urgency)) {
        const Group whole = *most;
        groups.erase(most);
        if (whole.items.size() <= kLanes) {
            for (Item& item : whole.items)
                groups.emplace_back(std::span(&item, 1));
            continue;
        }
        const std::size_t first = evenly ? whole.items.size() / 2 : partition(whole);
        groups.emplace_back(whole.items.first(first));
        groups.emplace_back(whole.items.subspan(first));
    }
    return groups;
}

} // namespace

QuadTree quadTreeOf(std::span<const Triangle> triangles) {
    Quads quads = quadsOf(triangles);
    QuadTree tree{.shapes = std::move(quads.shapes), .parts = std::move(quads.parts)};
    std::vector<Item> items(tree.shapes.size());
    for (int quad = 0; quad < std::ssize(items); ++quad)
        items[quad] = {quads.bounds[quad], 4 * quad + quads.axes[quad]};

    std::vector<std::span<Item>> level(items.empty() ? 0 : 1, items);
    for (int depth = 0; !level.empty(); ++depth) {
        std::vector<std::vector<Group>> children(level.size());
        parallelFor(level.size(),
                    [&](std::size_t node) { children[node] = childrenOf(level[node], depth >= kFirstEvenLevel); });
        const std::size_t firstOfNext = tree.nodes.size() + level.size();
        tree.nodes.reserve(firstOfNext);
        level.clear();
        for (const std::vector<Group>& groups : children) {
            QuadTree::Node& node = tree.nodes.emplace_back();
            for (int lane = 0; lane < std::ssize(groups); ++lane) {
                const Group& group = groups[lane];
                for (int axis = 0; axis < 3; ++axis) {
                    node.low[axis][lane] = group.bounds.min[axis];
                    node.high[axis][lane] = group.bounds.max[axis];
                }
                const bool isQuad = group.items.size() == 1;
                (isQuad ? node.quads : node.nodes) |= kLaneBits[lane];
                node.children[lane] = isQuad ? group.items[0].child : static_cast<int>(firstOfNext + level.size());
                if (!isQuad)
                    level.push_back(group.items);
            }
        }
    }
    return tree;
}

} // namespace q3kiln
