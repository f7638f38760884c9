#pragma once

#include "light/baker/work/field.h"
#include "q3kiln/core/indirect_light.h"

#include <vector>

namespace q3kiln {

/// What goes on to bounce, of this light from a source with these settings.
Vec3 bouncing(const Vec3& light, const IndirectLight& indirect);

/// Adds to `change` how much more of `light` bounces than is seen. It stays empty while that is nothing.
void addBounceChange(const std::vector<Vec3>& light, const IndirectLight& indirect, std::vector<Vec3>& change);

/// A factor of dirt, applied at a strength from 0 to 1.
inline float atStrength(float dirt, float strength) {
    return strength == 1 ? dirt : 1 - strength * (1 - dirt);
}

std::vector<float> atStrength(std::vector<float> dirt, float strength);

} // namespace q3kiln
