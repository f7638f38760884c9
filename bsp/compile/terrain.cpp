#include "bsp/compile/terrain.h"

#include "bsp/settings/entity_keys.h"
#include "core/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace q3kiln {

std::shared_ptr<Terrain> Terrain::of(const Entity& keys, const DBounds& bounds, const Location& where,
                                     const Assets& assets, Diagnostics& diagnostics) {
    const std::string_view file = terrainKey("_indexmap").text(keys);
    if (file.empty())
        return nullptr;
    const double groundKinds = terrainKey("_layers").number(keys);
    const std::string_view shader = terrainKey("_shader").text(keys);
    std::optional<Image> image = assets.image(file);
    if (!image || groundKinds < 1 || shader.empty()) {
        diagnostics.warn(image ? "the terrain is not blended; _indexmap needs _layers and _shader too"
                               : fmt::format("the terrain is not blended: there is no TGA, PNG or JPEG image {}", file),
                         where);
        return nullptr;
    }
    auto terrain = std::make_shared<Terrain>();
    terrain->image_ = std::move(*image);
    terrain->groundKinds_ = static_cast<int>(groundKinds);
    terrain->shaderName_ = fmt::format("textures/{}", shader);
    terrain->offsets_ = leadingNumbers(terrainKey("_offsets").text(keys));
    terrain->offsets_.resize(terrain->groundKinds_);
    terrain->bounds_ = {terrainKey("min").givenVector(keys).value_or(bounds.min),
                        terrainKey("max").givenVector(keys).value_or(bounds.max)};
    return terrain;
}

int Terrain::groundAt(const DVec3& point) const {
    const DVec2 size(image_.width, image_.height);
    const DVec2 at = DVec2(point.x - bounds_.min.x, bounds_.max.y - point.y) / glm::max(DVec2(bounds_.size()), 1.0);
    const IVec2 pixel(glm::clamp(at * size, DVec2{0}, size - 1.0));
    return image_.at(pixel.x, pixel.y).r * groundKinds_ / 256;
}

double Terrain::liftAt(const DVec3& point) const {
    return std::clamp(offsets_[groundAt(point)], -kWorldLimit, kWorldLimit);
}

Terrain::Blend Terrain::blendOf(const Side& side, const Assets& assets) {
    int low = groundKinds_;
    int high = 0;
    for (const DVec3& point : side.winding) {
        low = std::min(low, groundAt(point));
        high = std::max(high, groundAt(point));
    }
    const std::string name =
        low == high ? fmt::format("{}_{}", shaderName_, low) : fmt::format("{}_{}to{}", shaderName_, low, high);
    const auto [entry, isNew] = shaders_.try_emplace({side.shader, name}, assets.shader(name));
    if (Shader& shader = entry->second; isNew) {
        const Shader& parent = *side.shader;
        shader.globalTexture = shader.globalTexture || parent.globalTexture;
        shader.nonPlanar = shader.nonPlanar || parent.nonPlanar;
        shader.geometry.forceMeta = shader.geometry.forceMeta || parent.geometry.forceMeta;
        if (!shader.shadeAngle)
            shader.shadeAngle = parent.shadeAngle;
        if (!shader.geometry.stVectors)
            shader.geometry.stVectors = parent.geometry.stVectors;
    }
    return {&entry->second, high};
}

} // namespace q3kiln
