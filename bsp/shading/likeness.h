#pragma once

#include "bsp/shading/stage.h"

#include <span>

namespace q3kiln::shading {

/// A shader's best still likeness: one image times the light, plus one that glows.
struct Likeness : Appearance {
    /// Whether the stages show more than `image` and `glowImage` as they are. Stages with no image show one colour, and
    /// need it too.
    bool needsFlattening = false;
    /// What `image` is multiplied by, in sRGB, where flattening cannot put that into its pixels.
    Vec4 tint{1};
    /// In repeats of `image` each second, if every picture of the shader scrolls.
    Vec2 scroll{0};
};

/// The stage of that kind which most surely holds the picture that people know the shader by. Null if there is none.
const Stage* mainStage(std::span<const Stage> stages, StageMap kind, const Shader& shader);

/// `stages` are the shader's, resolved.
Likeness likenessOf(std::span<const Stage> stages, const Shader& shader);

} // namespace q3kiln::shading
