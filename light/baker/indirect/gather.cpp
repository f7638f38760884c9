#include "light/baker/indirect/gather.h"

#include "core/platform/vectorised.h"
#include "light/baker/work/distribution.h"

#include <algorithm>
#include <cmath>

namespace q3kiln {
namespace {

/// In units. Nearer than this, a cell has several rays for each reflector, so what they find needs no wide filter.
constexpr float kNearBounce = 48;

/// Dirt and floodlight are defined by rings of rays at even steps of angle, which leans more to the normal and to the
/// horizon than the cosine does. Each ring stands for the band around it, and the bands count equally.
template <std::size_t kRings>
float ringWeight(float cosine, const std::array<float, kRings + 1>& edgeCosines) {
    std::size_t band = 0;
    while (band + 1 < kRings && cosine < edgeCosines[band + 1])
        ++band;
    return 1 / (kRings * (edgeCosines[band] * edgeCosines[band] - edgeCosines[band + 1] * edgeCosines[band + 1]));
}

struct GatherRay {
    Vec3 local;
    float dirtShare;
    float floodShare;
};

/// For each phase, its rays, with shares that sum to 4 over all phases.
std::array<std::vector<GatherRay>, 4> gatherRays(int count) {
    std::array<std::vector<GatherRay>, 4> phases;
    Vec2 totals{0};
    for (int phase = 0; phase < 4; ++phase) {
        for (int ray = 0; ray < count; ++ray) {
            const Vec3 local = gatherDirection(phase, ray, count);
            phases[phase].push_back({local, dirtWeight(local.z), floodWeight(local.z)});
            totals += Vec2(dirtWeight(local.z), floodWeight(local.z));
        }
    }
    for (std::vector<GatherRay>& rays : phases) {
        for (GatherRay& ray : rays) {
            ray.dirtShare *= 4 / totals.x;
            ray.floodShare *= 4 / totals.y;
        }
    }
    return phases;
}

bool hasFloodLight(const BakeJob& job) {
    const auto floods = [](const BakeMesh& mesh) { return mesh.settings.floodLight.has_value(); };
    return job.sources.floodLight || std::any_of(job.scene.meshes().begin(), job.scene.meshes().end(), floods);
}

/// The gather of one tile.
class TileGather {
public:
    TileGather(const Tile& tile, std::span<const Receiver> receivers, bool floods, const BakeJob& job)
        : normal_(tile.normal), tile_(tile), job_(job), occluders_(job.scene.surroundings()), floods_(floods) {
        for (int lane = 0; lane < kLanes; ++lane) {
            const auto [u, v] = tangentsOf(tile.normal[lane]);
            tangent_.set(lane, u);
            bitangent_.set(lane, v);
        }
        for (int lane = 0; floods && lane < kLanes; ++lane) {
            const auto& own = job.scene.meshes()[receivers[tile.receiver[lane]].mesh].settings.floodLight;
            ownFlood_[lane] = own ? &*own : nullptr;
        }
    }

    void trace(std::span<const GatherRay> rays, float range, const Reflectors* reflectors, TileHits* kept) {
        if (kept != nullptr)
            *kept = {tile_.item, tile_.active, tile_.phase, std::vector<Lanes<std::uint32_t>>(rays.size())};
        packet_.origin = tile_.position;
        for (std::size_t index = 0; index < rays.size(); ++index) {
            const Vec3 local = rays[index].local;
            for (int lane = 0; lane < kLanes; ++lane)
                packet_.direction.set(lane,
                                      tangent_[lane] * local.x + bitangent_[lane] * local.y + normal_[lane] * local.z);
            packet_.end.fill(range);
            const HitPacket hits = occluders_.opaque().nearest(packet_, tile_.active);
            if (floods_ || job_.options.dirt)
                addOpenness(hits, rays[index]);
            if (kept != nullptr)
                keep(hits, index, local.z, *reflectors, *kept);
        }
        job_.rays += rays.size() * std::popcount(tile_.active);
    }

    void store(Gathered& gathered) const {
        forLanes(tile_.active, [&](int lane) {
            const int slot = tile_.item[lane];
            if (floods_)
                gathered.flood.colour[slot] = flood_[lane];
            if (floods_ && job_.directed)
                gathered.flood.direction[slot] = floodDirection_[lane];
            if (job_.options.dirt)
                gathered.dirt[slot] = dirt_[lane];
        });
    }

private:
    void keep(const HitPacket& hits, std::size_t ray, float facing, const Reflectors& reflectors, TileHits& kept) {
        Lanes<std::uint32_t> found = reflectors.at(hits, packet_.direction, facing);
        const LaneMask lit = lanesWhere([&](int lane) { return found[lane] != 0; });
        // The rays of a cell share the area pi of the unit disc.
        const float gap = std::sqrt(std::numbers::pi_v<float> / static_cast<float>(4 * job_.effort.gatherRays));
        for (int lane = 0; lane < kLanes; ++lane) {
            const float t = hits.t[lane];
            const unsigned sharp = t > kNearBounce ? kSharpReach : kNearReach;
            const unsigned soft = t * gap > kSoftGap ? unsigned{kSoftReach} : sharp;
            found[lane] = found[lane] << kReachBits | (t * gap > kFarGap ? unsigned{kFarReach} : soft);
        }
        kept.reflectors[ray] = found;
        const BounceLaw& law = job_.sources.bounce;
        if (!occluders_.hasFilters() && law.nearest <= 0)
            return;
        packet_.end = hits.t;
        const LaneMask filtered = occluders_.hasFilters() ? occluders_.filter(packet_, lit, passed_) : 0;
        const LaneMask dimmed = filtered | (law.nearest > 0 ? lit & ~lanesAbove(hits.t, law.nearest) : 0);
        if (dimmed != 0 && kept.passed.empty()) {
            Lanes<Rgb8> all;
            all.fill(Rgb8{255});
            kept.passed.assign(kept.reflectors.size(), all);
        }
        forLanes(dimmed, [&](int lane) {
            const Vec3 passed = (filtered & kLaneBits[lane]) != 0 ? passed_[lane] : Vec3{1};
            kept.passed[ray][lane] = passed * (255 * nearShare(hits.t[lane], law)) + 0.5F;
        });
    }

    void addFlood(int lane, const Vec3& light, float directedness) {
        flood_.set(lane, flood_[lane] + light);
        if (job_.directed)
            floodDirection_.set(lane,
                                floodDirection_[lane] + packet_.direction[lane] * (luminance(light) * directedness));
    }

    /// Only real geometry closes a point in: the sky does not.
    void addOpenness(const HitPacket& hits, const GatherRay ray) {
        const float perUnit = job_.options.dirt ? 1 / job_.options.dirt->depth : 0;
        const Lanes<int> skies = occluders_.skiesHit(hits);
        constexpr float kOpenSky = 1e30F;
        Lanes<float> open;
        for (int lane = 0; lane < kLanes; ++lane)
            open[lane] = lesser(hits.t[lane], kOpenSky) + kOpenSky * oneIf(skies[lane] != Occluders::kNoSky);
        for (int lane = 0; lane < kLanes; ++lane)
            dirt_[lane] += ray.dirtShare * greater(1 - open[lane] * perUnit, 0);
        forLanes(floods_ ? tile_.active : 0, [&](int lane) {
            const std::optional<FloodLight>& world = job_.sources.floodLight;
            for (const FloodLight* flood : {world ? &*world : nullptr, ownFlood_[lane]})
                if (flood != nullptr)
                    addFlood(lane, floodAlong(*flood, open[lane]) * ray.floodShare, flood->directionScale);
        });
    }

    RayPacket packet_;
    LaneVectors normal_;
    LaneVectors tangent_;
    LaneVectors bitangent_;
    LaneVectors passed_;
    LaneVectors flood_;
    LaneVectors floodDirection_;
    Lanes<float> dirt_{};
    Lanes<const FloodLight*> ownFlood_{};
    const Tile& tile_;
    const BakeJob& job_;
    const Occluders& occluders_;
    bool floods_;
};

} // namespace

float dirtWeight(float cosine) {
    // Rings at 14.5, 43.5 and 72.5 degrees. The last edge is set so that its band has that ring's mean cosine.
    return ringWeight<3>(cosine, {1, 0.875F, 0.47F, 0});
}

float floodWeight(float cosine) {
    // Rings at 11, 33, 55 and 77 degrees.
    return ringWeight<4>(cosine, {1, 0.927F, 0.719F, 0.36F, 0});
}

float dirtFactor(float closedIn, const DirtOptions& options) {
    if (closedIn <= 0)
        return 1;
    const float share = closedIn / options.full;
    const float shaped = options.gain == 1 ? share : std::pow(share, options.gain);
    return 1 - std::min(1.0F, options.scale * std::min(shaped, 1.0F));
}

bool needsGather(const BakeJob& job) {
    return job.options.bounces > 0 || job.options.dirt || hasFloodLight(job);
}

Gathered gather(const Tiling& tiling, std::span<const Receiver> receivers, std::size_t slotCount,
                const Reflectors* reflectors, const BakeJob& job) {
    const bool floods = hasFloodLight(job);
    Gathered gathered{LightField(floods ? slotCount : 0, job.directed),
                      largeVector(job.options.dirt ? slotCount : 0, 0.0F),
                      std::vector<TileHits>(reflectors != nullptr ? tiling.tileCount() : 0)};
    const auto rays = gatherRays(job.effort.gatherRays);
    const bool dirtOnly = reflectors == nullptr && !floods;
    const float range = dirtOnly ? job.options.dirt->depth : std::numeric_limits<float>::infinity();
    const auto result = [&](int slot, Archive& archive) {
        if (floods)
            archive(gathered.flood.colour[slot]);
        if (floods && job.directed)
            archive(gathered.flood.direction[slot]);
        if (job.options.dirt)
            archive(gathered.dirt[slot]);
    };
    const TileWork work = [&](const Tile& tile, std::size_t number) {
        TileGather gathering(tile, receivers, floods, job);
        vectorised<&TileGather::trace>(gathering, rays[tile.phase], range, reflectors,
                                       reflectors != nullptr ? &gathered.hits[number] : nullptr);
        gathering.store(gathered);
    };
    runPass({"surroundings", [&](std::span<const Tile>) { return TileWork(work); }, result}, tiling, job);
    return gathered;
}

} // namespace q3kiln
