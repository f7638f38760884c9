#pragma once

#include "tests/support/test_map.h"

#include <random>

namespace q3kiln::test {

/// A cube with corners and edges cut off by planes that all touch one ball, so that it always has a volume.
struct RandomBrush {
    RandomBrush(std::mt19937& random, const DVec3& centre, double radius, bool detail);

    /// Negative inside.
    double distanceTo(const DVec3& point) const;

    std::vector<DPlane> planes;
    std::string text;
};

/// Each coordinate is from -1 to 1, and the same with every standard library.
DVec3 randomVector(std::mt19937& random);

} // namespace q3kiln::test
