#include "light/baker/indirect/path_tracer.h"

#include "core/hashing.h"
#include "light/baker/direct/shadows.h"
#include "light/baker/indirect/coarsening.h"
#include "light/baker/indirect/indirect_controls.h"
#include "light/baker/work/meter.h"

#include <algorithm>
#include <cmath>

namespace q3kiln {
namespace {

constexpr float kCube = 256;
/// Dirt is not linear in how closed in a point is, so it takes a few rays at each bounce.
constexpr int kDirtRays = 4;

float amountAt(const Lamp& light, const Vec3& position, const Vec3& normal, bool twoSided) {
    return twoSided ? lampAt<Facing::BothSides>(light, position, normal)
                    : lampAt<Facing::Front>(light, position, normal);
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
    occluders.filter(packet, 1, passed);
    return passed[0];
}

Ray PathTracer::rayFrom(const Point& point, const Vec3& direction) const {
    const float depth = glm::dot(direction, point.normal) < 0
                            ? depthToBack(point.position, point.normal, *point.settings, job_.scene.solids())
                            : 0;
    return {point.position - point.normal * depth, direction};
}

template <class Source>
Vec3 PathTracer::softShare(const Point& point, const Source& source) const {
    Tile tile{.active = 1,
              .facing = point.settings->twoSided ? Facing::BothSides : Facing::Front,
              .shadowGroup = point.settings->shadowGroup};
    tile.position.set(0, point.position);
    tile.normal.set(0, point.normal);
    tile.depth[0] = depthToBack(point.position, point.normal, *point.settings, job_.scene.solids());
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
    const Occluders& occluders = job_.scene.occluders(point.settings->shadowGroup);
    Ray ray = rayFrom(point, direction);
    const std::optional<Hit> hit = nearestHit(occluders.opaque(), ray);
    ray.end = hit ? hit->t : ray.end;
    for (const Dome& sky : job_.sources.domes) {
        if (sky.channel.style != style_ || !sky.lightsSurfaces ||
            !seesSky(hit ? hit->triangle : -1, sky.shape.sky, point.settings->shadowGroup, job_.scene))
            continue;
        // Paths have the density of the cosine, so the part of a law that ignores the angle is divided by it.
        const float cosine = std::max(std::abs(glm::dot(direction, point.normal)), 1e-3F);
        const float share = 1 + (1 - sky.incidence.weight) * (1 / cosine - 1);
        const Vec3 light = sky.towards(direction) * passedAlong(ray, occluders) * share;
        found.sky += light;
        found.skyChange += bouncing(light, sky.channel.indirect) - light;
    }
}

PathTracer::Probe PathTracer::probe(const Point& point, const Vec2& unit) const {
    const Occluders& occluders = job_.scene.surroundings();
    const auto [u, v] = tangentsOf(point.normal);
    const float angle = 2 * std::numbers::pi_v<float> * unit.y;
    Probe found{.facing = std::sqrt(1 - unit.x)};
    found.direction = (u * std::cos(angle) + v * std::sin(angle)) * std::sqrt(unit.x) + point.normal * found.facing;
    Ray ray{point.position, found.direction};
    found.hit = nearestHit(occluders.opaque(), ray);
    const int face = found.hit ? found.hit->triangle : -1;
    ray.end = found.hit ? found.hit->t : ray.end;
    found.passed = passedAlong(ray, occluders);

    const float open = face < 0 || occluders.faces()[face].sky ? std::numeric_limits<float>::max() : ray.end;
    if (job_.options.dirt && point.settings->dirty)
        found.closedIn = dirtWeight(found.facing) * std::max(0.0F, 1 - open / job_.options.dirt->depth);
    if (!job_.sources.domes.empty())
        addSky(point, found.direction, found);
    if (!job_.sources.domes.empty() && point.settings->twoSided)
        addSky(point, -found.direction, found);
    for (const std::optional<FloodLight>* flood : {&job_.sources.floodLight, &point.settings->floodLight})
        if (*flood && style_ == 0)
            found.flood += floodAlong(**flood, open) * floodWeight(found.facing);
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
    for (const Lamp& light : job_.sources.lamps) {
        const float gap =
            glm::distance(glm::clamp(light.position, cube * kCube, (cube + 1.0F) * kCube), light.position);
        if (light.channel.style != style_ || !light.lightsSurfaces || gap >= reachOf(light, light.cutoff))
            continue;
        const float squared = (gap + kCube / 4) * (gap + kCube / 4);
        const float chance = light.emitter ? light.strength * light.emitter->area /
                                                 (std::numbers::pi_v<float> * squared + light.emitter->area)
                                           : light.strength / std::pow(squared, light.falloff.exponent / 2);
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
    const Lamp& light = *choices.lights[picked - choices.sums.begin()];
    const float amount = amountAt(light, point.position, point.normal, point.settings->twoSided);
    if (amount <= light.cutoff || chance <= 0)
        return Vec3{0};
    const Vec3 colour =
        light.colour * (light.slide ? slideAlong(*light.slide, point.position - light.position) : Vec3{1});
    const auto given = [&](const Vec3& passed) {
        return bouncing(colour * passed * (amount / chance), light.channel.indirect);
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
    const Occluders& occluders = job_.scene.occluders(point.settings->shadowGroup);
    return anyBlocked(occluders.opaque(), {ray}) ? Vec3{0} : given(passedAlong(ray, occluders));
}

Vec3 PathTracer::oneSun(const Point& point, Random& random) const {
    if (suns_.empty())
        return Vec3{0};
    const Sun& sun = *suns_[random.below(suns_.size())];
    const float facing = sunFacing(sun.incidence, sun.direction, point.normal,
                                   point.settings->twoSided ? Facing::BothSides : Facing::Front);
    if (facing <= 0)
        return Vec3{0};
    const auto given = [&](const Vec3& passed) {
        return bouncing(sun.colour * passed * (facing * static_cast<float>(suns_.size())), sun.channel.indirect);
    };
    if (sun.penumbra.radius > 0)
        return given(softShare(point, sun));
    const Occluders& occluders = job_.scene.occluders(point.settings->shadowGroup);
    Ray ray = rayFrom(point, sun.direction);
    const std::optional<Hit> hit = nearestHit(occluders.opaque(), ray);
    ray.end = hit ? hit->t : ray.end;
    if (!seesSky(hit ? hit->triangle : -1, sun.sky, point.settings->shadowGroup, job_.scene))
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
        if (face.mesh < 0)
            break;
        const BakeMesh& mesh = job_.scene.meshes()[face.mesh];
        const float along = -glm::dot(face.normal, ray.direction);
        if (mesh.settings.reflectance <= 0 || (face.twoSided ? std::abs(along) : along) * ray.facing <=
                                                  faintBounceLimit(mesh, face.triangle, job_) * ray.hit->t * ray.hit->t)
            break;
        const Vec3 weights{1 - ray.hit->u - ray.hit->v, ray.hit->u, ray.hit->v};
        const Receiver receiver = receiverOn(mesh, face.triangle, weights, face.normal);
        const Point point{receiver.position, receiver.normal, &mesh.settings};
        if (!job_.scene.solids().isOpen(point.position))
            break;

        share *= ray.passed * reflectance(mesh, receiver.st, job_) * nearShare(ray.hit->t, job_.sources.bounce);
        float closedIn = 0;
        for (int dirtRay = 0; dirtRay < kDirtRays && job_.options.dirt; ++dirtRay)
            closedIn += probe(point, random.square()).closedIn / kDirtRays;
        const Vec2 dirt = dirtAt(closedIn);
        ray = probe(point, random.square());
        const Vec3 ambient = style_ == 0 ? job_.sources.ambientOn(mesh.settings) : Vec3{0};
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

LightField PathTracer::lightAt(std::span<const Receiver> receivers, std::vector<Vec3>& indirect,
                               std::vector<float>& closedIn) const {
    LightField field(receivers.size(), job_.directed);
    indirect.resize(job_.splits ? receivers.size() : 0);
    closedIn.resize(job_.options.dirt ? receivers.size() : 0);
    const auto ofThisStyle = [&](const Channel& channel) {
        return channel.style == style_ && channel.mixing == Mixing::Add;
    };
    addDirect(Tiling(receivers, job_.scene),
              directPass(job_, {}, sampleLamps(job_.sources.lamps), Share::Exact, false, ofThisStyle), job_,
              "direct light", field);

    const int mostPaths = needsGather(job_) || !job_.sources.domes.empty() ? job_.effort.gatherRays : 0;
    job_.team.broadcast([&](Archive& archive) { archive(field.colour, field.direction); });
    const auto result = [&](std::size_t index, Archive& archive) {
        archive(field.colour[index]);
        if (job_.directed)
            archive(field.direction[index]);
        if (job_.splits)
            archive(indirect[index]);
        if (job_.options.dirt)
            archive(closedIn[index]);
    };
    const auto trace = [&](std::size_t index) {
        Laps laps(job_.meter);
        const Receiver& receiver = receivers[index];
        const Point point{receiver.position, receiver.normal, &job_.scene.meshes()[receiver.mesh].settings};
        const std::uint64_t seed = mixHash(style_, receiver.position, 64);
        const Vec2 shift = Random(seed).square();
        // Where the other qualities take fewer luxels, it takes as many times fewer paths.
        const int side = blockSide(receiver, job_.scene, job_.options);
        const int paths = 4 * mostPaths / (side * side);
        Vec3 fill = style_ == 0 ? job_.sources.ambientOn(*point.settings) : Vec3{0};
        Vec3 first = field.colour[index] + fill;
        Vec3 bounced{0};
        Vec3 direction = receiver.normal * luminance(fill);
        float closed = 0;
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
            closed += ray.closedIn * share;
        }
        if (job_.options.dirt)
            closedIn[index] = closed;
        const Vec2 dirt = dirtAt(closed);
        field.colour[index] = job_.options.bounceOnly
                                  ? bounced * dirt.y
                                  : (first + bounced) * dirt.x + (fill + bounced) * (dirt.y - dirt.x);
        if (job_.splits)
            indirect[index] = (job_.options.bounceOnly ? bounced : fill + bounced) * dirt.y;
        if (job_.directed)
            field.direction[index] += direction;
        job_.rays += paths;
        laps.charge(index);
    };
    Progress progress(job_.diagnostics, "paths", receivers.size());
    job_.team.share({"paths", receivers.size(), trace, result, &progress});
    return field;
}

} // namespace q3kiln
