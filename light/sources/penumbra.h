#pragma once

#include "light/sources/sources.h"

namespace q3kiln {

constexpr int kSpherePoints = 512;

/// Points of the unit sphere, evenly spread however many of the first are taken. If each counts by its cosine with
/// the line of sight, they fill the disc that the sphere shows evenly too.
const std::array<Vec3, kSpherePoints>& spherePoints();

/// The Penumbra::radius of a sun that is so many degrees across.
float sunRadius(float degrees);

/// What a light, a sun or a shader says of its own size: a radius in units, or for a sun, degrees across.
struct SourceSize {
    std::optional<float> size;
    std::optional<float> exponent;
    float deviance = 0; ///< a radius, in units or degrees
};

SourceSize sourceSizeOf(const Entity& keys, bool isSun);

/// With worldspawn's defaults for what is not said.
Penumbra penumbraOf(const SourceSize& own, bool isSun, const WorldLight& world);

/// Gives a light that has a radius its points. One that would be behind a wall stops short of it, so a large source
/// next to a wall loses no light and sends none through.
void spreadOverSphere(Light& light, const BakeScene& scene);

} // namespace q3kiln
