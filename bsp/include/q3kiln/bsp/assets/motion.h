#pragma once

#include "q3kiln/core/math.h"

#include <array>

// What a shader script says about movement. Lengths are in map units, and times in seconds.

namespace q3kiln {

/// base + amplitude x shape(phase + frequency x time). Every shape but noise has a period of 1.
struct Wave {
    enum class Shape { Sine, Triangle, Square, Sawtooth, InverseSawtooth, Noise };
    Shape shape = Shape::Sine;
    float base = 0;
    float amplitude = 0;
    float phase = 0;
    float frequency = 0;
};

/// A change to a stage's texture coordinates.
struct TcMod {
    enum class Kind {
        Transform, ///< s and t become the dot products of (s, t, 1) with `rows`
        Scroll,    ///< by `velocity`
        Rotate,    ///< by `degreesPerSecond`, around the middle of the image
        Stretch,   ///< from the middle of the image, by `wave`
        Turbulence,
        Warp, ///< the ripple of Quake's liquids, which is finer than their vertices
    };
    Kind kind = Kind::Transform;
    std::array<Vec3, 2> rows{Vec3{1, 0, 0}, Vec3{0, 1, 0}};
    Vec2 velocity{0};
    float degreesPerSecond = 0;
    Wave wave;
};

/// deformVertexes.
struct Deform {
    enum class Kind {
        Wave,        ///< along the normal; `spread` x (x + y + z) is added to the phase
        Bulge,       ///< along the normal; `spread` x s is added to the phase
        Move,        ///< along `direction`
        Normal,      ///< shakes the normal, and leaves the vertex
        Sprite,      ///< each quad faces the camera
        AxialSprite, ///< each quad turns around its long axis
    };
    Kind kind = Kind::Wave;
    Wave wave;
    float spread = 0;
    Vec3 direction{0};
};

} // namespace q3kiln
