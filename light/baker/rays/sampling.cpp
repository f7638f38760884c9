#include "light/baker/rays/sampling.h"

#include <cmath>

namespace q3kiln {

const std::array<Vec3, kSpherePoints>& spherePoints() {
    static const auto kPoints = [] {
        std::array<Vec3, kSpherePoints> points{};
        for (int index = 0; index < kSpherePoints; ++index) {
            const DVec2 unit = spreadPoint(index + 1);
            const double height = 2 * unit.x - 1;
            const double angle = 2 * std::numbers::pi * unit.y;
            points[index] = DVec3(DVec2(std::cos(angle), std::sin(angle)) * std::sqrt(1 - height * height), height);
        }
        return points;
    }();
    return kPoints;
}

Vec3 sphereDirection(int ray, int count) {
    const double height = 1 - (2.0 * ray + 1) / count;
    const double angle = 2 * std::numbers::pi * glm::fract((ray + 0.5) * std::numbers::phi);
    return Vec3(std::cos(angle), std::sin(angle), 0) * static_cast<float>(std::sqrt(1 - height * height)) +
           Vec3(0, 0, height);
}

Vec3 gatherDirection(int phase, int ray, int count) {
    const int quarter = count / 4;
    const int index = 4 * (4 * (ray % quarter) + ray / quarter) + (phase == 2 ? 3 : phase == 3 ? 2 : phase);
    const double radius = std::sqrt((index + 0.5) / (4 * count));
    const double angle = 2 * std::numbers::pi * glm::fract((index + 0.5) * std::numbers::phi);
    return {radius * std::cos(angle), radius * std::sin(angle), std::sqrt(1 - radius * radius)};
}

} // namespace q3kiln
