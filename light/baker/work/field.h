#pragma once

#include "core/large_vector.h"
#include "q3kiln/core/math.h"

#include <vector>

namespace q3kiln {

/// Light at each of a list of receivers or slots.
struct LightField {
    std::vector<Vec3> colour;
    /// The sum of the directions that it came from, each times its luminance. Empty unless the job is directed.
    std::vector<Vec3> direction;

    LightField() = default;
    LightField(std::size_t count, bool directed)
        : colour(largeVector(count, Vec3{0})), direction(largeVector(directed ? count : 0, Vec3{0})) {}
};

inline float luminance(const Vec3& colour) {
    return glm::dot(colour, Vec3{0.299F, 0.587F, 0.114F});
}

} // namespace q3kiln
