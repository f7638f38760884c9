#include "q3kiln/core/falloff.h"

namespace q3kiln {

double Falloff::at(double strength, double distance) const {
    const double r = std::max<double>(nearest, std::hypot(distance, softening));
    return std::max(strength / std::pow(r + offset, exponent) - slope * r, 0.0) *
           range.at(static_cast<float>(distance));
}

float Falloff::reach(float strength, float level) const {
    float bound = range.width > 0 ? range.start + range.width : std::numeric_limits<float>::infinity();
    if (slope > 0)
        bound = std::min(bound, (strength / std::pow(nearest + offset, exponent) - level) / slope);
    if (exponent > 0) {
        const float ratio = strength / std::max(level, 1e-9F);
        bound = std::min(bound, (exponent == 2 ? std::sqrt(ratio) : std::pow(ratio, 1 / exponent)) - offset);
    }
    return bound;
}

} // namespace q3kiln
