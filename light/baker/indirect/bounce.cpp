#include "light/baker/indirect/bounce.h"

#include "core/parallel.h"

#include <algorithm>
#include <utility>

namespace q3kiln {
namespace {

/// Bouncing stops early once no reflector sends out this many levels.
constexpr float kNegligible = 0.05F;

/// The light of each reflector, at one reach or at all. Its fourth number counts the rays of a sum.
struct LightTable {
    std::vector<Vec4> entries;
    int unusedBits = 0;

    const Vec4& operator[](std::uint32_t hit) const { return entries[hit >> unusedBits]; }
};

LightTable sharpTable(const std::vector<Vec3>& sent) {
    return {tabulate(sent.size(), [&](std::size_t reflector) { return Vec4(sent[reflector], 1); }), kReachBits};
}

LightTable blurredTable(const std::vector<Vec3>& sent, const ReflectorBlur& blur) {
    const std::vector<Vec3> soft = blur.spread(sent, kSoftBlur * kSoftBlur);
    const std::vector<Vec3> far = blur.spread(soft, kFarBlur * kFarBlur - kSoftBlur * kSoftBlur);
    LightTable table{largeVector<Vec4>(sent.size() << kReachBits)};
    parallelForRanges(sent.size(), [&](std::size_t first, std::size_t end) {
        for (std::size_t reflector = first; reflector < end; ++reflector) {
            Vec4* const entries = &table.entries[reflector << kReachBits];
            entries[kNearReach] = entries[kSharpReach] = {sent[reflector], 1};
            entries[kSoftReach] = {soft[reflector], 1};
            entries[kFarReach] = {far[reflector], 1};
        }
    });
    return table;
}

/// Calls `take(ray, lane, light)` for the first `count` rays of a tile.
template <class Take>
void replay(const TileHits& tile, std::size_t count, const LightTable& sent, const Take& take) {
    for (std::size_t ray = 0; ray < count; ++ray) {
        if (tile.passed.empty())
            for (int lane = 0; lane < kLanes; ++lane)
                take(ray, lane, sent[tile.reflectors[ray][lane]]);
        else
            for (int lane = 0; lane < kLanes; ++lane)
                take(ray, lane, sent[tile.reflectors[ray][lane]] * Vec4(Vec3(tile.passed[ray][lane]) / 255.0F, 1));
    }
}

/// What each slot gets of a later bounce. Those are smoother and weaker, and a reflector averages many luxels, so a
/// quarter of the rays will do.
void receive(const std::vector<Vec3>& sent, const std::vector<TileHits>& hits, const BakeJob& job,
             std::vector<Vec3>& bySlot) {
    constexpr int kStride = 4;
    const LightTable table = sharpTable(sent);
    const float share = kStride / static_cast<float>(job.effort.gatherRays);
    parallelFor(hits.size(), [&](std::size_t index) {
        const TileHits& tile = hits[index];
        Lanes<Vec4> sums{};
        replay(tile, tile.reflectors.size() / kStride, table,
               [&](std::size_t, int lane, const Vec4& light) { sums[lane] += light; });
        forLanes(tile.active, [&](int lane) { bySlot[tile.item[lane]] = Vec3(sums[lane]) * share; });
    });
}

/// What each slot gets from nearby, and from afar. The fourth number of the latter is its share of the rays.
void receiveApart(const LightTable& table, const std::vector<TileHits>& hits, const BakeJob& job,
                  std::vector<Vec3>& nearby, std::vector<Vec4>& afar) {
    const float share = 1 / static_cast<float>(job.effort.gatherRays);
    parallelFor(hits.size(), [&](std::size_t index) {
        const TileHits& tile = hits[index];
        std::array<Lanes<Vec4>, 2> sums{};
        replay(tile, tile.reflectors.size(), table, [&](std::size_t ray, int lane, const Vec4& light) {
            sums[tile.reflectors[ray][lane] % (1U << kReachBits) == kNearReach ? 1 : 0][lane] += light;
        });
        forLanes(tile.active, [&](int lane) {
            afar[tile.item[lane]] = sums[0][lane] * share;
            nearby[tile.item[lane]] = sums[1][lane] * share;
        });
    });
}

/// Every cell has the same rays, so each of them prints a copy of any bright spot that it finds. Those are as large
/// on a fine lattice as on a coarse one, and so must the filter be.
Passes passesFor(std::span<const Receiver> receivers, const Effort& effort) {
    constexpr float kUsualSize = 16;
    constexpr float kMostWidening = 8;
    return tabulate(receivers.size(), [&](std::size_t index) {
        const float finer = receivers[index].size > 0 ? kUsualSize / receivers[index].size : 1;
        const float passes =
            static_cast<float>(effort.bounceSmoothing) * std::clamp(finer * finer, 1.0F, kMostWidening);
        return static_cast<std::uint8_t>(std::max(passes - 1, 0.0F));
    });
}

void receiveDirections(const LightTable& table, const std::vector<TileHits>& hits, const LuxelCells& cells,
                       std::span<const Receiver> receivers, const BakeJob& job, std::vector<Vec3>& bySlot) {
    const int count = job.effort.gatherRays;
    std::array<std::vector<Vec3>, 4> directions;
    for (int phase = 0; phase < 4; ++phase)
        for (int ray = 0; ray < count; ++ray)
            directions[phase].push_back(gatherDirection(phase, ray, count) *
                                        (kBounceDirectedness / static_cast<float>(count)));
    parallelFor(hits.size(), [&](std::size_t index) {
        const TileHits& tile = hits[index];
        Lanes<Vec3> sums{};
        replay(tile, tile.reflectors.size(), table, [&](std::size_t ray, int lane, const Vec4& light) {
            sums[lane] += directions[tile.phase][ray] * luminance(light);
        });
        forLanes(tile.active, [&](int lane) {
            const Vec3& normal = receivers[cells.slots()[tile.item[lane]].receiver].normal;
            const auto [u, v] = tangentsOf(normal);
            bySlot[tile.item[lane]] = u * sums[lane].x + v * sums[lane].y + normal * sums[lane].z;
        });
    });
}

} // namespace

std::vector<Vec3> reflectedLight(const std::vector<Vec3>& light, const std::vector<float>& dirt,
                                 const Reflectors& reflectors, const std::vector<TileHits>& hits,
                                 const LuxelCells& cells, const BakeJob& job) {
    std::vector<Vec3> sent(reflectors.count(), Vec3{0});
    std::vector<Vec3> total = sent;
    const auto reflect = [&](const auto& lightAt) {
        parallelForRanges(sent.size(), [&](std::size_t first, std::size_t end) {
            for (std::size_t reflector = std::max<std::size_t>(first, 1); reflector < end; ++reflector) {
                const std::span<const int> members = reflectors.receiversOf(reflector);
                Vec3 sum{0};
                for (const int receiver : members)
                    sum += lightAt(receiver);
                // A reflectance above 1 would otherwise grow without bound.
                sent[reflector] =
                    glm::min(sum / static_cast<float>(members.size()) * reflectors.reflectanceOf(reflector), 1e9F);
            }
        });
        job.team.broadcast([&](Archive& archive) { archive(sent); });
        std::transform(total.begin(), total.end(), sent.begin(), total.begin(), std::plus{});
    };
    reflect([&](int receiver) { return glm::max(light[receiver], 0.0F); });

    Progress progress(job.diagnostics, "bounce", job.options.bounces);
    std::vector<Vec3> bySlot = largeVector(job.options.bounces > 1 ? cells.slots().size() : 0, Vec3{0});
    const auto matters = [](const Vec3& colour) { return largest(colour) > kNegligible; };
    for (int bounce = 1; bounce < job.options.bounces && std::any_of(sent.begin(), sent.end(), matters); ++bounce) {
        const std::span<Vec3> byReceiver(bySlot.data(), light.size());
        parallelForRanges(byReceiver.size(), [&](std::size_t first, std::size_t end) {
            std::ranges::fill(byReceiver.subspan(first, end - first), Vec3{0});
        });
        job.team.collect([&] { receive(sent, hits, job, bySlot); },
                         [&](Archive& archive) { archive.addEach(byReceiver); });
        reflect([&](int receiver) { return bySlot[cells.standIn(receiver)] * dirt[receiver]; });
        progress.advance();
    }
    return total;
}

LightField receiveBounce(const std::vector<Vec3>& reflected, const Reflectors& reflectors,
                         const std::vector<TileHits>& hits, const LuxelCells& cells,
                         std::span<const Receiver> receivers, const BakeJob& job) {
    LightField bySlot(cells.slots().size(), job.directed);
    std::vector<Vec4> afar = largeVector(cells.slots().size(), Vec4{0});
    const LightTable table =
        job.effort.bounceSmoothing > 0 ? blurredTable(reflected, reflectors.blur()) : sharpTable(reflected);
    const auto replayOwn = [&] {
        receiveApart(table, hits, job, bySlot.colour, afar);
        if (job.directed)
            receiveDirections(table, hits, cells, receivers, job, bySlot.direction);
    };
    job.team.collect(replayOwn, [&](Archive& archive) {
        archive.addEach(std::span(bySlot.colour));
        archive.addEach(std::span(bySlot.direction));
        archive.addEach(std::span(afar));
    });
    LightField field = cells.combine(std::move(bySlot));
    afar = cells.combine(std::move(afar));
    const Passes passes = passesFor(receivers, job.effort);
    field.direction = cells.smoothed(std::move(field.direction), passes);
    // Only the brightness of what is far is blurred. How much of it a luxel sees stays sharp, as in a corner.
    const std::vector<float> seen = tabulate(afar.size(), [&](std::size_t index) { return afar[index].w; });
    afar = cells.smoothed(std::move(afar), passes);
    parallelForRanges(afar.size(), [&](std::size_t first, std::size_t end) {
        for (std::size_t index = first; index < end; ++index)
            if (seen[index] > 0)
                field.colour[index] += Vec3(afar[index]) * (seen[index] / afar[index].w);
    });
    return field;
}

} // namespace q3kiln
