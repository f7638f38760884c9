#include "bsp/assets/daemon_maps.h"

#include <algorithm>
#include <utility>

namespace q3kiln {

bool DaemonMaps::isImage(std::string_view keyword) {
    constexpr std::string_view kKinds[] = {"diffusemap", "normalmap",   "normalheightmap", "bumpmap",
                                           "heightmap",  "specularmap", "physicalmap",     "glowmap"};
    return std::ranges::count(kKinds, keyword) > 0;
}

bool DaemonMaps::read(const std::string& keyword, const DirectiveArguments& arguments) {
    if (isImage(keyword))
        images_[keyword] = arguments.name();
    else if ((keyword == "stage" || keyword == "blend") && isImage(arguments.keyword(0)))
        kindOfMap_ = arguments.keyword(0);
    else
        return false;
    return true;
}

void DaemonMaps::addStages(ShaderStage stage, Shader& shader) {
    if (!kindOfMap_.empty())
        images_[kindOfMap_] = std::exchange(stage.image, {});
    if (images_.contains("diffusemap")) {
        stage.image = images_["diffusemap"];
        stage.rgbGen = "implicit";
    }
    if (!stage.image.empty() || images_.empty())
        shader.stages.push_back(stage);
    for (const auto& [kind, image] : images_) {
        if (kind.starts_with("normal") || kind == "bumpmap")
            shader.normalImage = image;
        else if (kind == "physicalmap")
            shader.physicalImage = image;
        else if (kind == "glowmap")
            shader.stages.push_back({.image = image,
                                     .clamp = stage.clamp,
                                     .blendSource = "gl_one",
                                     .blendDestination = "gl_one",
                                     .tcScale = stage.tcScale,
                                     .tcMods = stage.tcMods});
    }
}

} // namespace q3kiln
