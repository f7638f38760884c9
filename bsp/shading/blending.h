#pragma once

#include "bsp/shading/stage.h"

#include <span>

namespace q3kiln::shading {

/// Any run of stages leaves, in each channel, added + factor x what was behind, as long as nothing is clamped. This
/// says what is sure of the two, and so how few passes can draw them.
struct Blending {
    enum class Factor {
        One,
        Grey,     ///< at most 1, and the same in each channel
        Colour,   ///< at most 1
        Brighter, ///< may pass 1
        Zero,
    };
    Factor factor = Factor::One;
    bool adds = false;
};

/// With `cutOut`, for the points at which the first stage passes its alpha test.
Blending blendingOf(std::span<const Stage> stages, bool cutOut);

/// What fog takes from a stage of a see-through surface, which the engine fades instead of covering it.
struct FogFade {
    bool colour = false;
    bool alpha = false;
};
FogFade fogFadeOf(const Stage& stage);

} // namespace q3kiln::shading
