#pragma once

#include "q3kiln/bsp/level.h"

#include <string_view>
#include <unordered_map>
#include <vector>

/// What the keys of a light entity mean.
namespace q3kiln::light_keys {

/// At d units, a light gives intensity * kInverseSquareScale / d^2 lightmap bytes.
constexpr float kInverseSquareScale = 7500;
/// A linear one gives intensity * kLinearScale - fade * d.
constexpr float kLinearScale = 0.9375F;

constexpr int kLinearFlag = 1;
constexpr int kNoAngleFlag = 2;
constexpr int kNoGridFlag = 16;
constexpr int kRawColourFlag = 32;

/// A key's number, where 0 means the default too.
float nonZero(const Entity& entity, KeyNames keys, float otherwise);

/// A key's number, raised to 0 if it is negative.
std::optional<float> amountOf(const Entity& entity, KeyNames keys);

/// Negative for a light that darkens.
float intensityOf(const Entity& light);
float fadeOf(const Entity& light);
/// The tangent of half a spotlight's angle. `aim` runs from it to its target.
float spotSlopeOf(const Entity& light, const Vec3& aim);

/// Those of `level.source`, or else those among its entities.
std::vector<SourceEntity> lightEntities(const Level& level);

/// Where the first entity of each targetname is. The names point into `level`.
std::unordered_map<std::string_view, Vec3> targetOrigins(const Level& level);

} // namespace q3kiln::light_keys
