#pragma once

#include "light/baker/rays/quad_tree.h"

#include <optional>
#include <span>
#include <vector>

namespace q3kiln {

/// The points origin + t * direction for t from `start` to `end`. Directions need not have unit length.
struct Ray {
    Vec3 origin{0};
    Vec3 direction{0, 0, 1};
    float start = 0;
    float end = std::numeric_limits<float>::infinity();
};

/// The point hit is (1 - u - v) a + u b + v c.
struct Hit {
    int triangle = -1;
    float t = 0;
    float u = 0;
    float v = 0;
};

/// Rays that are traced together. They are fastest when they start near each other and run nearly alike.
struct RayPacket {
    LaneVectors origin;
    LaneVectors direction;
    Lanes<float> start{};
    Lanes<float> end{};
    bool coherent = true; ///< false for rays that have nothing in common
};

struct HitPacket {
    Lanes<int> triangle{}; ///< -1 for a miss
    Lanes<float> t{};      ///< the ray's end for a miss
    Lanes<float> u{};
    Lanes<float> v{};
};

/// Triangles that rays can hit from either side. Every ray of the baker and the renderer goes through its two queries.
/// Safe to share between threads.
class RayScene {
public:
    explicit RayScene(std::span<const Triangle> triangles) : tree_(quadTreeOf(triangles)) {}

    /// Lanes outside `active` miss.
    HitPacket nearest(const RayPacket& rays, LaneMask active) const;
    /// The lanes of `active` that hit something.
    LaneMask blocked(const RayPacket& rays, LaneMask active) const;

private:
    QuadTree tree_;
};

/// For any number of unrelated rays, which are traced a packet at a time.
std::vector<std::optional<Hit>> nearestHits(const RayScene& scene, std::span<const Ray> rays);

/// For a ray that cannot wait for others, as the next step of a path.
std::optional<Hit> nearestHit(const RayScene& scene, const Ray& ray);

/// Whether anything is in the way of one of at most kLanes rays.
bool anyBlocked(const RayScene& scene, std::initializer_list<Ray> rays);

} // namespace q3kiln
