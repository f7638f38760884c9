#include "export/materials/plain_stages.h"

#include <algorithm>
#include <span>

namespace q3kiln {
namespace {

using namespace shading;
using Light = SceneMaterial::Light;

bool isStill(const Stage& stage) {
    Vec2 scale{1};
    for (const TcMod& mod : stage.tcMods) {
        if (mod.kind != TcMod::Kind::Transform ||
            Vec4(mod.rows[0].y, mod.rows[0].z, mod.rows[1].x, mod.rows[1].z) != Vec4(0))
            return false;
        scale *= Vec2(mod.rows[0].x, mod.rows[1].y);
    }
    const bool testsPlainly =
        stage.alphaFunc == AlphaFunc::None ||
        (stage.alphaFunc == AlphaFunc::FromHalf && !stage.blends() && stage.alphaGen == AlphaGen::Constant);
    return scale == stage.tcScale && stage.frames.empty() && !stage.rgbWave && !stage.alphaWave &&
           stage.tcGen == TcGen::Base && testsPlainly;
}

bool multiplies(const Stage& stage) {
    return (stage.source == BlendFactor::DestinationColour && stage.destination == BlendFactor::Zero) ||
           (stage.source == BlendFactor::Zero && stage.destination == BlendFactor::SourceColour);
}

/// Whether the engine dims it as the likeness takes it to: what is not lit, and nothing else.
bool isDimmedRightly(const Stage& stage, bool lit, float identity) {
    return identity == 1 || stage.identityLighting != lit;
}

bool isPlainGlow(const Stage& stage, const Likeness& look, float identity) {
    return look.lit && !look.glowImage.empty() && stage.image == look.glowImage && stage.source == BlendFactor::One &&
           stage.destination == BlendFactor::One && stage.rgbGen == RgbGen::Constant && stage.clamp == look.clamp &&
           isDimmedRightly(stage, false, identity);
}

} // namespace

bool hasPlainStages(const SceneMaterial& material, float identity) {
    const ResolvedShader& shader = material.resolved;
    std::span<const Stage> stages = shader.stages;
    if (stages.empty() || stages.front().blends() || shader.likeness.needsFlattening || !shader.deforms.empty() ||
        shader.polygonOffset || shader.cull == ResolvedShader::Cull::Front || !std::ranges::all_of(stages, isStill) ||
        shader.blending().factor != Blending::Factor::Zero)
        return false;
    if (stages.size() > 1 && isPlainGlow(stages.back(), shader.likeness, identity))
        stages = stages.first(stages.size() - 1);
    if (stages.size() == 1) {
        const RgbGen source = stages[0].rgbGen;
        const bool hasThatLight = source != RgbGen::Vertex || material.light != Light::Lightmap;
        return source != RgbGen::OneMinusVertex && hasThatLight &&
               isDimmedRightly(stages[0], source != RgbGen::Constant, identity);
    }
    const auto isUntinted = [&](const Stage& stage) {
        return stage.rgbGen == RgbGen::Constant && isDimmedRightly(stage, true, identity);
    };
    return stages.size() == 2 && std::ranges::count(stages, StageMap::Lightmap, &Stage::map) == 1 &&
           multiplies(stages[1]) && std::ranges::all_of(stages, isUntinted) && material.light != Light::Vertex;
}

} // namespace q3kiln
