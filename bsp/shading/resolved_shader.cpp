#include "bsp/shading/resolved_shader.h"

#include "bsp/assets/first_stage_image.h"

#include <algorithm>

namespace q3kiln::shading {
namespace {

std::string firstFound(std::initializer_list<std::string> images, const Assets& assets) {
    const auto* found = std::ranges::find_if(images, [&](const std::string& name) { return assets.hasImage(name); });
    return found == images.end() ? "" : *found;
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

} // namespace

bool ResolvedShader::isOpaque() const {
    return sky || (!isCutOut() && std::ranges::any_of(stages, &Stage::isOpaque));
}

ResolvedShader resolveShader(const Shader& shader, const Assets& assets) {
    const std::string skyBox = !shader.skyBox.empty() && assets.hasImage(shader.skyBox + "_up") ? shader.skyBox : "";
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

    Likeness& likeness = resolved.likeness = likenessOf(stages, shader);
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
    return shading::resolveShader(shader, *this).lightImage;
}

} // namespace q3kiln
