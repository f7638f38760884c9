#include "bsp/shading/resolved_shader.h"

#include "bsp/assets/first_stage_image.h"
#include "bsp/assets/game_images.h"
#include "bsp/assets/pixel_art.h"
#include "bsp/shading/quake_textures.h"

#include <algorithm>

namespace q3kiln::shading {
namespace {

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

bool ResolvedShader::isOpaque() const {
    return sky || (!isCutOut() && std::ranges::any_of(stages, &Stage::isOpaque));
}

ResolvedShader resolveShader(const Shader& shader, const Assets& assets) {
    const std::string skyBox = skyBoxOf(shader, assets);
    ResolvedShader resolved{
        .name = shader.name, .polygonOffset = shader.polygonOffset, .lightImage = lightImageOf(shader, skyBox, assets)};
    if (shader.isSky())
        resolved.sky = {skyBox, shader.cloudHeight};
    if (shader.hasFogParms)
        resolved.fog = {shader.fogColour, shader.fogDepth};

    std::vector<Stage>& stages = resolved.stages;
    for (const ShaderStage& written : shader.stages)
        // A stage that names no image must not paint over one that does. The engine does not draw it.
        if (!written.image.empty() || mainStage(stages, StageMap::Image, shader) == nullptr)
            stages.push_back(resolveStage(written, assets));
    if (!resolved.isCutOut())
        dropHiddenStages(stages);
    const std::string ownImage = firstFound({shader.name, shader.editorImage}, assets);
    if (stages.empty() && !resolved.fog && (!resolved.sky || (skyBox.empty() && !ownImage.empty())))
        stages.push_back(resolveStage({.image = shader.name, .rgbGen = "implicit"}, assets));
    // Without its clouds, a sky is better bare.
    if (!resolved.sky || shader.stages.empty())
        replaceMissingImage(stages, ownImage, shader);
    const bool hasNoScript = shader.where.file.empty() && !stages.empty();
    if (hasNoScript)
        addOtherGamesLook(resolved, assets);

    Likeness& likeness = resolved.likeness = likenessOf(stages, shader);
    // One image with a tint is passed on as it is.
    if (hasNoScript && stages.size() == 1 && !likeness.image.empty() && likeness.blend == Appearance::Blend::Opaque)
        likeness.needsFlattening = false;
    if (hasNoScript && !likeness.needsFlattening)
        likeness.tint = stages.front().colour;
    if (likeness.image.empty() && !(resolved.fog && stages.empty()))
        likeness.image = ownImage;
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
