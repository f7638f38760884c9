#include "bsp/vis/rough_flood.h"

#include "core/platform/vectorised.h"

#include <cmath>
#include <utility>

namespace q3kiln {
namespace {

/// This many floods run at once, each in one bit of a word.
constexpr int kFloods = 32;
using Floods = std::uint32_t;
constexpr int kClustersPerTask = 16;

struct VectorLanes {
    std::array<float, kFloods> x{}, y{}, z{};

    Vec3 operator[](int i) const { return {x[i], y[i], z[i]}; }
    void set(int i, const Vec3& value) {
        x[i] = value.x;
        y[i] = value.y;
        z[i] = value.z;
    }
};

/// The exits that the floods start from, as rectangles.
struct Sources {
    VectorLanes origin, normal, halfU, halfV;
    std::array<Floods, kFloods> bit{};
};

Floods floodsThatPass(const Sources& sources, const Exit& exit) {
    Floods passing = 0;
    for (int i = 0; i < kFloods; ++i) {
        const Vec3 offset = exit.origin - sources.origin[i];
        const Vec3 normal = sources.normal[i];
        const float ahead = glm::dot(offset, normal) + std::abs(glm::dot(exit.u, normal)) * exit.halfSize.x +
                            std::abs(glm::dot(exit.v, normal)) * exit.halfSize.y;
        const float behind = glm::dot(offset, exit.normal) + std::abs(glm::dot(sources.halfU[i], exit.normal)) +
                             std::abs(glm::dot(sources.halfV[i], exit.normal));
        const float least = glm::dot(normal, exit.normal) > kSameFacing ? -kGraze : kGraze;
        passing |= sources.bit[i] & -static_cast<Floods>((ahead < behind ? ahead : behind) > least);
    }
    return passing;
}

/// For each cluster, which of the floods from exits `first` up to `end` reach it.
std::vector<Floods> floodFrom(const Exits& exits, int first, int end) {
    std::vector<Floods> reached(exits.clusters());
    std::vector<Floods> fresh(exits.clusters());
    std::vector<int> queue;
    const auto arrive = [&](int cluster, Floods floods) {
        if (fresh[cluster] == 0)
            queue.push_back(cluster);
        fresh[cluster] |= floods;
        reached[cluster] |= floods;
    };
    Sources sources;
    for (int i = 0; i < end - first; ++i) {
        const Exit& exit = exits.all[first + i];
        sources.origin.set(i, exit.origin);
        sources.normal.set(i, exit.normal);
        sources.halfU.set(i, exit.u * exit.halfSize.x);
        sources.halfV.set(i, exit.v * exit.halfSize.y);
        sources.bit[i] = Floods{1} << i;
        arrive(exit.to, sources.bit[i]);
    }
    std::vector<std::int64_t> passing(exits.all.size(), -1);
    for (std::size_t head = 0; head < queue.size(); ++head) { // NOLINT(modernize-loop-convert): the queue grows
        const int cluster = queue[head];
        const Floods floods = std::exchange(fresh[cluster], 0);
        for (int index = exits.first[cluster]; index < exits.first[cluster + 1]; ++index) {
            const Exit& exit = exits.all[index];
            const Floods missing = floods & ~reached[exit.to];
            if (missing == 0)
                continue;
            if (passing[index] < 0)
                passing[index] = vectorised<floodsThatPass>(sources, exit);
            if (const Floods arriving = missing & static_cast<Floods>(passing[index]); arriving != 0)
                arrive(exit.to, arriving);
        }
    }
    return reached;
}

void floodClusters(const Exits& exits, int firstCluster, int endCluster, BitMatrix& visible) {
    for (int first = exits.first[firstCluster]; first < exits.first[endCluster]; first += kFloods) {
        const int end = std::min(first + kFloods, exits.first[endCluster]);
        const std::vector<Floods> reached = floodFrom(exits, first, end);
        const auto floodsBefore = [&](int cluster) {
            return (std::uint64_t{1} << std::clamp(exits.first[cluster] - first, 0, kFloods)) - 1;
        };
        for (int from = firstCluster; from < endCluster; ++from) {
            const std::uint64_t own = floodsBefore(from + 1) & ~floodsBefore(from);
            const BitRow row = visible[from];
            for (int to = 0; own != 0 && to < exits.clusters(); ++to)
                row[to >> 6] |= std::uint64_t{(reached[to] & own) != 0} << (to & 63);
        }
    }
    for (int cluster = firstCluster; cluster < endCluster; ++cluster)
        setBit(visible[cluster], cluster);
}

} // namespace

BitMatrix roughFlood(const Exits& exits, Team& team) {
    BitMatrix visible(exits.clusters());
    const std::size_t tasks = (exits.clusters() + kClustersPerTask - 1) / kClustersPerTask;
    const auto firstOf = [&](std::size_t task) {
        return std::min(static_cast<int>(task) * kClustersPerTask, exits.clusters());
    };
    const auto flood = [&](std::size_t task) { floodClusters(exits, firstOf(task), firstOf(task + 1), visible); };
    const auto rows = [&](std::size_t task, Archive& archive) {
        for (int cluster = firstOf(task); cluster < firstOf(task + 1); ++cluster)
            for (std::uint64_t& word : visible[cluster])
                archive(word);
    };
    team.share({"rough vis", tasks, flood, rows});
    team.broadcast([&](Archive& archive) {
        for (std::size_t task = 0; task < tasks; ++task)
            rows(task, archive);
    });
    visible.keepMutual();
    return visible;
}

} // namespace q3kiln
