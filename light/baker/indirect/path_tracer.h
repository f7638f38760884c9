#pragma once

#include "light/baker/indirect/gather.h"

#include <memory>
#include <mutex>
#include <unordered_map>

namespace q3kiln {

/// A plain path tracer, with no cache of light and no filter. It is slow, and the other qualities are measured
/// against it. Safe to share between threads.
class PathTracer {
public:
    PathTracer(const BakeJob& job, int style);

    /// The light of this style at each receiver, of the sources that mix by Mixing::Add. If the job splits, `indirect`
    /// gets that part of it. If there is dirt, `closedIn` gets how closed in each is.
    LightField lightAt(std::span<const Receiver> receivers, std::vector<Vec3>& indirect,
                       std::vector<float>& closedIn) const;

    /// An estimate of what a ray brings back from the surface that it hit. `seed` picks the path.
    Vec3 bouncedAlong(const Vec3& direction, const Hit& hit, float facing, std::uint64_t seed) const;

private:
    struct Point {
        Vec3 position;
        Vec3 normal;
        const MeshSettings* settings;
    };
    /// What one ray into a point's hemisphere finds.
    struct Probe {
        Vec3 direction{0};
        float facing = 0;
        std::optional<Hit> hit;
        Vec3 passed{1};
        Vec3 sky{0}; ///< with floodlight
        Vec3 flood{0};
        Vec3 skyChange{0}; ///< how much more of the sky's light bounces than is seen
        float closedIn = 0;
    };
    /// The lights that may reach a cube of the level, and running sums of their chances of being picked.
    struct Choices {
        std::vector<const Lamp*> lights;
        std::vector<float> sums;
    };
    class Random;

    Probe probe(const Point& point, const Vec2& unit) const;
    /// A ray from the point, or from its back if it runs that way.
    Ray rayFrom(const Point& point, const Vec3& direction) const;
    void addSky(const Point& point, const Vec3& direction, Probe& found) const;
    /// The share that arrives of a light with a radius, or of a sun with an angle.
    template <class Source>
    Vec3 softShare(const Point& point, const Source& source) const;
    /// What dirt multiplies direct and indirect light by.
    Vec2 dirtAt(float closedIn) const;
    Vec3 passedAlong(const Ray& ray, const Occluders& occluders) const;
    /// These two give the light that goes on to bounce.
    Vec3 oneLight(const Point& point, Random& random) const;
    Vec3 oneSun(const Point& point, Random& random) const;
    const Choices& choicesAt(const Vec3& position) const;

    const BakeJob& job_;
    int style_;
    std::vector<const Sun*> suns_;
    mutable std::mutex mutex_;
    mutable std::unordered_map<std::uint64_t, Choices> choices_;
};

} // namespace q3kiln
