#include "bsp/shading/blending.h"

#include <algorithm>

namespace q3kiln::shading {
namespace {

using Factor = Blending::Factor;

Factor factorOf(const Stage& stage) {
    using enum BlendFactor;
    const BlendFactor kept = stage.destination;
    if (stage.source == DestinationColour && kept != Zero && kept != OneMinusSourceColour)
        return Factor::Brighter;
    if (stage.source == DestinationColour || stage.source == OneMinusDestinationColour || kept == SourceColour ||
        kept == OneMinusSourceColour)
        return Factor::Colour;
    return kept == Zero ? Factor::Zero : kept == One ? Factor::One : Factor::Grey;
}

} // namespace

Blending blendingOf(std::span<const Stage> stages, bool cutOut) {
    Blending blending;
    for (const Stage& stage : stages) {
        const bool everywhere =
            !stage.depthEqual && (stage.alphaFunc == AlphaFunc::None || (cutOut && &stage == stages.data()));
        const Factor own = factorOf(stage);
        blending.factor = std::max(blending.factor, own == Factor::Zero && !everywhere ? Factor::Grey : own);
        blending.adds |= stage.source != BlendFactor::Zero && stage.source != BlendFactor::DestinationColour;
    }
    return blending;
}

FogFade fogFadeOf(const Stage& stage) {
    using enum BlendFactor;
    const auto is = [&](BlendFactor source, BlendFactor destination) {
        return stage.source == source && stage.destination == destination;
    };
    const bool premultiplied = is(One, OneMinusSourceAlpha);
    return {.colour = premultiplied || is(One, One) || is(Zero, OneMinusSourceColour),
            .alpha = premultiplied || is(SourceAlpha, OneMinusSourceAlpha)};
}

} // namespace q3kiln::shading
