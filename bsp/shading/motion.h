#pragma once

#include "bsp/shading/stage.h"

// The engine's arithmetic for what moves. export/shaders/stage_code.cpp writes the same formulas as shader code.

namespace q3kiln::shading {

/// Seconds since the level began. Unset for a still picture, in which nothing has moved and a wave has its mean.
using Moment = std::optional<float>;

/// A vertex as a stage sees it, in its model's space.
struct Corner {
    Vec3 position{0};
    Vec3 normal{0, 0, 1};
    Vec2 st{0};
};

/// The light that alphaGen lightingSpecular reflects, which the engine has in one place in every level.
constexpr Vec3 kSpecularLight{-960, 1980, 96};

constexpr int kNoisePeriod = 289;

float valueAt(const Wave& wave, float time);

/// The image that a stage shows.
const std::string& imageAt(const Stage& stage, Moment time);

/// A stage's coordinates at a vertex, before any Warp.
Vec2 stAt(const Stage& stage, const Corner& corner, const Vec3& eye, Moment time);

/// The same between the vertices, after it.
Vec2 warped(const Stage& stage, Vec2 st, Moment time);

/// What the alphaGens that follow the eye give at a vertex; 1 for any other.
float viewAlphaAt(const Stage& stage, const Corner& corner, const Vec3& eye);

} // namespace q3kiln::shading
