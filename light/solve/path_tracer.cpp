#include "light/solve/path_tracer.h"

#include "light/scene/hashing.h"
#include "light/solve/coarsening.h"
#include "light/solve/indirect_controls.h"
#include "light/solve/meter.h"
#include "light/solve/shadows.h"

#include <algorithm>
#include <cmath>

namespace q3kiln {
namespace {

constexpr float kCube = 256;
/// Dirt is not linear in how closed in a point is, so it takes a few rays at each bounce.
constexpr int kDirtRays = 4;

float amountAt(const Light& light, const Vec3& position, const Vec3& normal, bool twoSided) {
    if (light.emitter)
        return emitterAt<Facing::Front, false>(*light.emitter, light.strength, light.position, position, normal);
    return twoSided
               ? pointLightAt<Facing::BothSides, false>(light.falloff, light.strength, light.position - position,
                                                        normal)
               : pointLightAt<Facing::Front, false>(light.falloff, light.strength, light.position - position, normal);
}

} // namespace

class PathTracer::Random {
public:
    explicit Random(std::uint64_t seed) : seed_(seed) {}
    float next() { return static_cast<float>(mixHash(seed_, ++count_) >> 40) / (1 << 24); }
    Vec2 square() { return {next(), next()}; }
    std::size_t below(std::size_t count) {
        return static_cast<std::size_t>(next() * static_cast<float>(count)) % count;
    }

private:
    std::uint64_t seed_;
    std::uint64_t count_ = 0;
};

PathTracer::PathTracer(const BakeJob& job, int style) : job_(job), style_(style) {
    for (const Sun& sun : job.sources.suns)
        if (sun.channel.style == style && sun.lightsSurfaces)
            suns_.push_back(&sun);
}

Vec3 PathTracer::passedAlong(const Ray& ray, const Occluders& occluders) const {
    if (!occluders.hasFilters())
        return Vec3{1};
    RayPacket packet;
    packet.origin.set(0, ray.origin);
    packet.direction.set(0, ray.direction);
    packet.end[0] = ray.end;
    LaneVectors passed;
    occluders.filter(packet, 1, job_.scene.textures(), passed);
    return passed[0];
}

Ray PathTracer::rayFrom(const Point& point, const Vec3& direction) const {
    const float depth = glm::dot(direction, point.normal) < 0
                            ? depthToBack(point.position, point.normal, *point.reception, job_.scene.solids())
                            : 0;
    return {point.position - point.normal * depth, direction};
}

template <class Source>
Vec3 PathTracer::softShare(const Point& point, const Source& source) const {
    Tile tile{.active = 1,
              .facing = point.reception->twoSided ? Facing::BothSides : Facing::Front,
              .shadowGroup = point.reception->shadowGroup};
    tile.position.set(0, point.position);
    tile.normal.set(0, point.normal);
    tile.depth[0] = depthToBack(point.position, point.normal, *point.reception, job_.scene.solids());
    const Effort effort{.adaptive = false, .penumbraRays = source.penumbra.exponent == 1 ? 8 : 32};
    Shadows shadows(tile, job_.scene, effort);
    const LaneVectors* passing = shadows.passing(source, {255});
    return passing != nullptr ? (*passing)[0] : Vec3{0};
}

Vec2 PathTracer::dirtAt(float closedIn) const {
    const std::optional<DirtOptions>& dirt = job_.options.dirt;
    if (!dirt)
        return Vec2{1};
    const float factor = dirtFactor(closedIn, *dirt);
    return {atStrength(factor, dirt->onDirect), atStrength(factor, dirt->onIndirect)};
}

void PathTracer::addSky(const Point& point, const Vec3& direction, Probe& found) const {
    const Occluders& occluders = job_.scene.occluders(point.reception->shadowGroup);
    Ray ray = rayFrom(point, direction);
    const std::optional<Hit> hit = occluders.opaque().nearest(ray);
    ray.end = hit ? hit->t : ray.end;
    for (const SkyLight& sky : job_.sources.skies) {
        if (sky.style != style_ ||
            !seesSky(hit ? hit->triangle : -1, sky.sky, point.reception->shadowGroup, job_.scene))
            continue;
        const Vec3 light = sky.towards(direction) * passedAlong(ray, occluders);
        found.sky += light;
        found.skyChange += bouncing(light, sky.indirect) - light;
    }
}

PathTracer::Probe PathTracer::probe(const Point& point, const Vec2& unit) const {
    const Occluders& occluders = job_.scene.surroundings();
    const auto [u, v] = tangentsOf(point.normal);
    const float angle = 2 * std::numbers::pi_v<float> * unit.y;
    Probe found{.facing = std::sqrt(1 - unit.x)};
    found.direction = (u * std::cos(angle) + v * std::sin(angle)) * std::sqrt(unit.x) + point.normal * found.facing;
    Ray ray{point.position, found.direction};
    found.hit = occluders.opaque().nearest(ray);
    const int face = found.hit ? found.hit->triangle : -1;
    ray.end = found.hit ? found.hit->t : ray.end;
    found.passed = passedAlong(ray, occluders);

    const float open = face < 0 || occluders.faces()[face].sky ? std::numeric_limits<float>::max() : ray.end;
    if (job_.options.dirt && point.reception->dirty)
        found.closedIn = dirtWeight(found.facing) * std::max(0.0F, 1 - open / job_.options.dirt->depth);
    if (!job_.sources.skies.empty())
        addSky(point, found.direction, found);
    if (!job_.sources.skies.empty() && point.reception->twoSided)
        addSky(point, -found.direction, found);
    const std::optional<FloodLight>& world = job_.sources.world.floodLight;
    for (const FloodLight* flood : {world ? &*world : nullptr, point.reception->floodLight})
        if (flood != nullptr && style_ == 0)
            found.flood += floodAlong(*flood, open) * floodWeight(found.facing);
    found.sky += found.flood;
    return found;
}

const PathTracer::Choices& PathTracer::choicesAt(const Vec3& position) const {
    const Vec3 cube = glm::floor(position / kCube);
    const std::scoped_lock lock(mutex_);
    const auto [entry, added] = choices_.try_emplace(mixHash(0, cube, 1));
    Choices& choices = entry->second;
    if (!added)
        return choices;
    for (const Light& light : job_.sources.lights) {
        const float gap =
            glm::distance(glm::clamp(light.position, cube * kCube, (cube + 1.0F) * kCube), light.position);
        if (light.channel.style != style_ || !light.lightsSurfaces || gap >= reachOf(light, light.cutoff))
            continue;
        const float squared = (gap + kCube / 4) * (gap + kCube / 4);
        const float chance = light.emitter ? light.strength * light.emitter->area /
                                                 (std::numbers::pi_v<float> * squared + light.emitter->area)
                                           : light.strength / (light.falloff.linear ? 1 : squared);
        choices.lights.push_back(&light);
        choices.sums.push_back((choices.sums.empty() ? 0 : choices.sums.back()) + chance);
    }
    return choices;
}

Vec3 PathTracer::oneLight(const Point& point, Random& random) const {
    const Choices& choices = choicesAt(point.position);
    if (choices.lights.empty())
        return Vec3{0};
    const auto picked =
        std::upper_bound(choices.sums.begin(), choices.sums.end() - 1, random.next() * choices.sums.back());
    const float chance = (*picked - (picked == choices.sums.begin() ? 0 : picked[-1])) / choices.sums.back();
    const Light& light = *choices.lights[picked - choices.sums.begin()];
    const float amount =
        amountAt(light, point.position, point.normal, point.reception->twoSided) * withinReach(light, point.position);
    if (amount <= light.cutoff || chance <= 0)
        return Vec3{0};
    const auto given = [&](const Vec3& passed) {
        return bouncing(light.colour * passed * (amount / chance), light.channel.indirect);
    };
    if (light.penumbra.radius > 0)
        return given(softShare(point, light));

    // A point of an emitter is picked by what it gives.
    Vec3 target = light.position;
    float total = 0;
    for (const Vec3& candidate : light.points) {
        const Vec3 towards = candidate - point.position;
        const float squared = glm::dot(towards, towards) + 64;
        const float weight = std::max(glm::dot(towards, point.normal), 1e-6F) / (squared * squared);
        total += weight;
        target = random.next() * total <= weight ? candidate : target;
    }
    if (light.emitter && light.emitter->twoSided &&
        glm::dot(point.position - light.position, light.emitter->normal) < 0)
        target -= 2.0F * light.emitter->normal;
    const Vec3 start = rayFrom(point, target - point.position).origin;
    const Ray ray{start, target - start, 0, 0.9999F};
    const Occluders& occluders = job_.scene.occluders(point.reception->shadowGroup);
    return occluders.opaque().blocked(ray) ? Vec3{0} : given(passedAlong(ray, occluders));
}

Vec3 PathTracer::oneSun(const Point& point, Random& random) const {
    if (suns_.empty())
        return Vec3{0};
    const Sun& sun = *suns_[random.below(suns_.size())];
    const float facing = sunFacing(sun, point.normal, point.reception->twoSided ? Facing::BothSides : Facing::Front,
                                   job_.options.sources);
    if (facing <= 0)
        return Vec3{0};
    const auto given = [&](const Vec3& passed) {
        return bouncing(sun.colour * passed * (facing * static_cast<float>(suns_.size())), sun.channel.indirect);
    };
    if (sun.penumbra.radius > 0)
        return given(softShare(point, sun));
    const Occluders& occluders = job_.scene.occluders(point.reception->shadowGroup);
    Ray ray = rayFrom(point, sun.direction);
    const std::optional<Hit> hit = occluders.opaque().nearest(ray);
    ray.end = hit ? hit->t : ray.end;
    if (!seesSky(hit ? hit->triangle : -1, sun.sky, point.reception->shadowGroup, job_.scene))
        return Vec3{0};
    return given(passedAlong(ray, occluders));
}

Vec3 PathTracer::bouncedAlong(const Vec3& direction, const Hit& hit, float facing, std::uint64_t seed) const {
    Random random(seed);
    Probe ray{direction, facing, hit};
    Vec3 sum{0};
    Vec3 share{1};
    for (int bounce = 0; bounce < job_.options.bounces && ray.hit; ++bounce) {
        const Face& face = job_.scene.surroundings().faces()[ray.hit->triangle];
        if (face.surface < 0)
            break;
        const BakeSurface& surface = job_.scene.surfaces()[face.surface];
        const float along = -glm::dot(face.normal, ray.direction);
        if (surface.reception.bounceScale <= 0 ||
            (face.twoSided ? std::abs(along) : along) * ray.facing <=
                faintBounceLimit(surface, face.triangle, job_.options) * ray.hit->t * ray.hit->t)
            break;
        const Vec3 weights{1 - ray.hit->u - ray.hit->v, ray.hit->u, ray.hit->v};
        const Receiver receiver = receiverOn(surface, face.triangle, weights, face.normal);
        const Point point{receiver.position, receiver.normal, &surface.reception};
        if (!job_.scene.solids().isOpen(point.position))
            break;

        share *= ray.passed * reflectance(surface, receiver.st, job_);
        float closedIn = 0;
        for (int dirtRay = 0; dirtRay < kDirtRays && job_.options.dirt; ++dirtRay)
            closedIn += probe(point, random.square()).closedIn / kDirtRays;
        const Vec2 dirt = dirtAt(closedIn);
        ray = probe(point, random.square());
        const Vec3 ambient = style_ == 0 ? surface.reception.ambient : Vec3{0};
        sum += share * dirt.x * (oneLight(point, random) + oneSun(point, random) + ray.sky + ray.skyChange + ambient) +
               share * (dirt.y - dirt.x) * (ambient + ray.flood);
        share *= dirt.y;

        // Russian roulette.
        const float survival = std::min(1.0F, 4 * largest(share));
        if (random.next() >= survival)
            break;
        share /= survival;
    }
    return sum;
}

LightField PathTracer::lightAt(std::span<const Receiver> receivers, std::vector<Vec3>& indirect) const {
    LightField field(receivers.size(), job_.directed());
    indirect.resize(job_.splits() ? receivers.size() : 0);
    const std::vector<Slot> slots = oneSlotEach(receivers.size());
    const auto ofThisStyle = [&](const Channel& channel) { return channel.style == style_; };
    addDirect(Tiling(receivers, slots, job_.scene),
              directPass(job_, {}, drawLots(job_.sources.lights), Share::Exact, false, ofThisStyle), job_,
              "direct light", field);

    const int mostPaths = needsGather(job_) || !job_.sources.skies.empty() ? job_.effort.gatherRays : 0;
    job_.team.broadcast([&](Archive& archive) { archive(field.colour, field.direction); });
    const auto result = [&](std::size_t index, Archive& archive) {
        archive(field.colour[index]);
        if (job_.directed())
            archive(field.direction[index]);
        if (job_.splits())
            archive(indirect[index]);
    };
    const auto trace = [&](std::size_t index) {
        Laps laps(job_.meter);
        const Receiver& receiver = receivers[index];
        const Point point{receiver.position, receiver.normal, &job_.scene.surfaces()[receiver.surface].reception};
        const std::uint64_t seed = mixHash(style_, receiver.position, 64);
        const Vec2 shift = Random(seed).square();
        // Where the other qualities take fewer luxels, it takes as many times fewer paths.
        const int side = blockSide(receiver, job_.scene.level(), job_.options);
        const int paths = 4 * mostPaths / (side * side);
        Vec3 fill = style_ == 0 ? point.reception->ambient : Vec3{0};
        Vec3 first = field.colour[index] + fill;
        Vec3 bounced{0};
        Vec3 direction = receiver.normal * (style_ == 0 ? luminance(point.reception->ambient) : 0);
        float closedIn = 0;
        for (int path = 0; path < paths; ++path) {
            const float share = 1 / static_cast<float>(paths);
            const Probe ray = probe(
                point, {(static_cast<float>(path) + shift.x) * share, glm::fract(path * std::numbers::phi + shift.y)});
            const Vec3 back =
                ray.hit ? bouncedAlong(ray.direction, *ray.hit, ray.facing, mixHash(seed, path)) * ray.passed : Vec3{0};
            first += ray.sky * share;
            fill += ray.flood * share;
            bounced += back * share;
            direction += ray.direction * (luminance(ray.sky + back * kBounceDirectedness) * share);
            closedIn += ray.closedIn * share;
        }
        const Vec2 dirt = dirtAt(closedIn);
        field.colour[index] = job_.options.bounceOnly
                                  ? bounced * dirt.y
                                  : (first + bounced) * dirt.x + (fill + bounced) * (dirt.y - dirt.x);
        if (job_.splits())
            indirect[index] = (job_.options.bounceOnly ? bounced : fill + bounced) * dirt.y;
        if (job_.directed())
            field.direction[index] += direction;
        job_.rays += paths;
        laps.charge(index);
    };
    Progress progress(job_.diagnostics, "paths", receivers.size());
    job_.team.share({"paths", receivers.size(), trace, result, &progress});
    return field;
}

} // namespace q3kiln
