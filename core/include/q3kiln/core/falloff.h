#pragma once

#include "q3kiln/core/math.h"

#include <algorithm>
#include <cmath>

// How light weakens with distance and angle. Each tool's and each engine's law is a choice of these numbers.

namespace q3kiln {

/// A factor that goes from 1 at `start` to 0 at `start + width`: (1 - t^power)^exponent, for t from 0 to 1.
struct Fade {
    float start = 0;
    float width = 0; ///< 0: the factor is 1 everywhere
    float power = 2;
    float exponent = 2;

    float at(float x) const {
        if (width <= 0)
            return 1;
        const float t = std::max(x - start, 0.0F) / width;
        return t < 1 ? std::pow(1 - (power == 2 ? t * t : std::pow(t, power)), exponent) : 0;
    }
    bool operator==(const Fade&) const = default;
};

/// The share of a light that a surface takes, by the cosine c between its normal and the light:
/// 1 - weight + weight min(1, c / fullAt), and nothing from behind. The default is Lambert's law.
struct Incidence {
    float weight = 1;
    float fullAt = 1;
    bool halfLambert = false; ///< ((c + 1) / 2)^2 takes the place of c
    bool operator==(const Incidence&) const = default;
};

/// At a distance d, with r = max(nearest, sqrt(d^2 + softening^2)), a light gives
///
///     (incidence strength / (r + offset)^exponent - slope r) range(d)
///
/// The default is the inverse-square law.
struct Falloff {
    float exponent = 2;
    float nearest = 1;
    float softening = 0;
    float offset = 0;
    float slope = 0;
    Fade range;
    Incidence incidence;

    /// What it gives a surface that faces it.
    double at(double strength, double distance) const;
    /// A distance beyond which it gives no more than `level`. Infinite if there is none.
    float reach(float strength, float level) const;
    bool operator==(const Falloff&) const = default;
};

/// Limits a point light to the directions around an axis. Each of its three factors is 1 by default.
struct Cone {
    Vec3 axis{0, 0, -1};

    /// The tangent of half its angle, or 0. The light fades over the last `edgeWidth` units inside that, at any range.
    float slope = 0;
    float edgeWidth = 1;
    float focus = 1; ///< the distance to what it is aimed at

    /// A fade by angle: over 1 - the cosine with the axis.
    Fade rim;
    /// The light is multiplied by that cosine to this power.
    float beam = 0;

    bool narrows() const { return slope > 0 || rim.width > 0 || beam > 0; }
    bool operator==(const Cone&) const = default;
};

} // namespace q3kiln
