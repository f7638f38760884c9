#include "bsp/shading/resolved_shader.h"

#include "bsp/assets/drawn_shader.h"
#include "bsp/assets/first_stage_image.h"
#include "bsp/assets/game_images.h"
#include "bsp/assets/pixel_art.h"
#include "bsp/shading/quake_textures.h"

#include <algorithm>

namespace q3kiln::shading {
namespace {

constexpr std::size_t kMaxStages = 8; ///< the engine's

std::string firstFound(std::initializer_list<std::string> images, const Assets& assets) {
    const auto* found = std::ranges::find_if(images, [&](const std::string& name) { return assets.hasImage(name); });
    return found == images.end() ? "" : *found;
}

std::string skyBoxOf(const Shader& shader, const Assets& assets) {
    return !shader.skyBox.empty() && assets.hasImage(shader.skyBox + "_up") ? shader.skyBox : "";
}

/// q3map2's choice, which need not be the likeness: existing maps owe their colours to it.
std::string lightImageOf(const Shader& shader, const std::string& skyBox, const Assets& assets) {
    return firstFound({shader.lightImage, skyBox.empty() ? "" : skyBox + "_up", shader.editorImage,
                       firstStageImage(shader), shader.name},
                      assets);
}

/// As the engine chooses it.
float sortOf(const Shader& shader) {
    constexpr float kSky = 2;
    constexpr float kOpaque = 3;
    constexpr float kDecal = 4;
    constexpr float kSeeThrough = 5;
    constexpr float kFog = 7;
    constexpr float kBlend = 9;
    if (shader.isSky())
        return kSky;
    if (shader.stages.empty() && shader.hasFogParms)
        return kFog;
    if (shader.sort != 0 || shader.polygonOffset)
        return shader.sort != 0 ? shader.sort : kDecal;
    if (shader.stages.empty() || shader.stages.front().blendSource.empty())
        return kOpaque;
    return shader.stages.front().depthWrite ? kSeeThrough : kBlend;
}

/// A stage that only tints is taken to keep out of the holes, whether or not its author asked for that.
bool isCutOut(const std::vector<Stage>& stages) {
    const auto keepsOutOfHoles = [](const Stage& stage) {
        return stage.depthEqual || stage.map == StageMap::Lightmap || stage.source == BlendFactor::Zero ||
               stage.source == BlendFactor::DestinationColour;
    };
    return !stages.empty() && stages.front().alphaFunc != AlphaFunc::None &&
           std::all_of(stages.begin() + 1, stages.end(), keepsOutOfHoles);
}

/// Leaves depthEqual only where it depends on an alpha test, and drops the stages that it hides everywhere.
void settleDepthTests(ResolvedShader& shader) {
    bool somewhere = shader.sky.has_value();
    bool everywhere = somewhere;
    std::vector<Stage> kept;
    for (Stage& stage : shader.stages) {
        if (stage.depthEqual && !somewhere && !kept.empty())
            continue;
        stage.depthEqual &= !everywhere && !kept.empty();
        const bool passes = stage.alphaFunc == AlphaFunc::None || (shader.cutOut && kept.empty());
        somewhere |= stage.writesDepth;
        everywhere |= stage.writesDepth && passes && !stage.depthEqual;
        kept.push_back(std::move(stage));
    }
    shader.stages = std::move(kept);
}

void dropHiddenStages(std::vector<Stage>& stages) {
    for (std::size_t i = stages.size(); i-- > 1;)
        if (stages[i].isOpaque() && stages[i].map != StageMap::MissingImage) {
            stages.erase(stages.begin(), stages.begin() + static_cast<std::ptrdiff_t>(i));
            return;
        }
}

/// Where no stage's image is found, `standIn` takes the place of the main one.
void replaceMissingImage(std::vector<Stage>& stages, const std::string& standIn, const Shader& shader) {
    const Stage* missing = mainStage(stages, StageMap::MissingImage, shader);
    if (standIn.empty() || missing == nullptr || mainStage(stages, StageMap::Image, shader) != nullptr)
        return;
    Stage& stage = stages[missing - stages.data()];
    stage.map = StageMap::Image;
    stage.image = standIn;
}

SurfaceFinish finishOf(const Shader& shader) {
    SurfaceFinish finish{.normal = shader.normalImage};
    if (const std::string& packed = shader.physicalImage; !packed.empty()) {
        finish.occlusion = {packed, 0};
        finish.roughness = {packed, 1};
        finish.metallic = {packed, 2};
    }
    return finish;
}

/// A name with no script means what it does in the game that its image is from.
void addOtherGamesLook(ResolvedShader& resolved, const Assets& assets) {
    const Dialect dialect = assets.options().dialect;
    const std::string image = resolved.stages.front().image;
    const std::optional<TextureMaterial> material = findTextureMaterial(resolved.name, assets.files(), dialect);
    resolved.nearest = material && material->nearest ? *material->nearest : isPixelArt(image, assets);
    if (material)
        resolved.finish = material->finish;
    if (dialect == Dialect::Quake3 && !resolved.nearest)
        return;
    addFrames(resolved.stages, assets);
    if (!resolved.sky)
        splitFullbrights(resolved.stages, assets);
    else if (dialect == Dialect::Quake || GameImages(assets).isPaletted(image))
        resolved.sky->hasQuakeDome = splitSky(resolved.stages, assets);
}

} // namespace

ResolvedShader resolveShader(const Shader& compiled, const Assets& assets) {
    const Shader& shader = drawnShader(compiled, assets);
    const std::string skyBox = skyBoxOf(shader, assets);
    using Cull = ResolvedShader::Cull;
    // A sprite turns to face the player, so it shows from every side.
    const bool twoSided = shader.twoSided || shader.autosprite;
    ResolvedShader resolved{.name = shader.name,
                            .deforms = shader.deforms,
                            .sort = sortOf(shader),
                            .polygonOffset = shader.polygonOffset,
                            .cull = twoSided           ? Cull::None
                                    : shader.backSided ? Cull::Front
                                                       : Cull::Back,
                            .boundsFog = shader.hasFogParms,
                            .lightImage = assets.lightImageName(compiled)};
    if (shader.isSky())
        resolved.sky = {skyBox, shader.cloudHeight};

    std::vector<Stage>& stages = resolved.stages;
    for (const ShaderStage& written : shader.stages)
        // A stage that names no image must not paint over one that does. The engine does not draw it.
        if (!written.image.empty() || mainStage(stages, StageMap::Image, shader) == nullptr)
            stages.push_back(resolveStage(written, assets));
    stages.resize(std::min(stages.size(), kMaxStages));
    resolved.cutOut = !resolved.sky && isCutOut(stages);
    settleDepthTests(resolved);
    if (!resolved.cutOut)
        dropHiddenStages(stages);
    const std::string ownImage = firstFound({shader.name, shader.editorImage}, assets);
    if (stages.empty() && !resolved.boundsFog && (!resolved.sky || (skyBox.empty() && !ownImage.empty())))
        stages.push_back(resolveStage({.image = shader.name, .rgbGen = "implicit"}, assets));
    // Without its clouds, a sky is better bare.
    if (!resolved.sky || shader.stages.empty())
        replaceMissingImage(stages, ownImage, shader);
    const bool hasNoScript = shader.where.file.empty() && !stages.empty();
    if (hasNoScript)
        addOtherGamesLook(resolved, assets);

    if (!hasNoScript)
        resolved.finish = finishOf(shader);

    Likeness& likeness = resolved.likeness = likenessOf(stages, shader);
    // An image with a tint, or with an alpha of its own, is passed on as it is.
    const bool isOneImage = stages.size() == 1 && likeness.blend == Appearance::Blend::Opaque;
    const bool hasAlpha = likeness.blend == Appearance::Blend::Alpha || likeness.blend == Appearance::Blend::Mask;
    if (hasNoScript && ((isOneImage && !likeness.image.empty()) || hasAlpha))
        likeness.needsFlattening = false;
    if (hasNoScript && !likeness.needsFlattening)
        likeness.tint = stages.front().colour;
    if (likeness.image.empty() && !(resolved.boundsFog && stages.empty()))
        likeness.image = ownImage;
    // A missing image is left out if it is only an effect.
    std::erase_if(stages, [&](const Stage& stage) {
        const bool isEffect = stage.blends() && stage.source != BlendFactor::DestinationColour;
        return stage.map == StageMap::MissingImage && (resolved.sky || isEffect);
    });
    resolved.cutOut &= !stages.empty() && stages.front().alphaFunc != AlphaFunc::None;
    return resolved;
}

} // namespace q3kiln::shading

namespace q3kiln {

Appearance appearanceOf(const Shader& shader, const Assets& assets) {
    return shading::resolveShader(shader, assets).likeness;
}

std::string Assets::lightImageName(const Shader& shader) const {
    return shading::lightImageOf(shader, shading::skyBoxOf(shader, *this), *this);
}

} // namespace q3kiln
