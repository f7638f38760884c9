#include "bsp/compile/terrain.h"

#include "bsp/assets/index_image.h"
#include "bsp/settings/entity_keys.h"
#include "core/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace q3kiln {
namespace {

/// Throws Error.
BasicImage<std::uint8_t> groundsOf(std::string_view name, int kinds, const Assets& assets) {
    const std::optional<AssetFile> file = assets.read(name);
    if (auto indices = file ? decodeIndices(file->bytes, file->path) : std::nullopt) {
        for (std::uint8_t& index : indices->pixels)
            index = static_cast<std::uint8_t>(std::min<int>(index, kinds - 1));
        return std::move(*indices);
    }
    const std::optional<Image> image = file ? decodeImage(file->bytes, file->path) : assets.image(name);
    if (!image)
        throw Error(fmt::format("there is no image {}", name));
    BasicImage<std::uint8_t> grounds(image->width, image->height);
    std::ranges::transform(image->pixels, grounds.pixels.begin(),
                           [&](const Rgba8& pixel) { return static_cast<std::uint8_t>(pixel.r * kinds / 256); });
    return grounds;
}

} // namespace

std::shared_ptr<Terrain> Terrain::of(const Entity& keys, const DBounds& bounds, const Location& where,
                                     const Assets& assets, Diagnostics& diagnostics) {
    const std::string_view file = terrainKey("_indexmap").text(keys);
    if (file.empty())
        return nullptr;
    const auto kinds = static_cast<int>(terrainKey("_layers").number(keys));
    const std::string_view shader = terrainKey("_shader").text(keys);
    auto terrain = std::make_shared<Terrain>();
    try {
        if (kinds < 1 || shader.empty())
            throw Error("_indexmap needs _layers and _shader too");
        terrain->grounds_ = groundsOf(file, kinds, assets);
    } catch (const Error& error) {
        diagnostics.warn(fmt::format("the terrain is not blended: {}", error.what()), where);
        return nullptr;
    }
    terrain->shaderName_ = fmt::format("textures/{}", shader);
    terrain->offsets_ = leadingNumbers(terrainKey("_offsets").text(keys));
    terrain->offsets_.resize(kinds);
    terrain->bounds_ = {terrainKey("min").givenVector(keys).value_or(bounds.min),
                        terrainKey("max").givenVector(keys).value_or(bounds.max)};
    return terrain;
}

int Terrain::groundAt(const DVec3& point) const {
    const DVec2 size(grounds_.width, grounds_.height);
    const DVec2 at = DVec2(point.x - bounds_.min.x, bounds_.max.y - point.y) / glm::max(DVec2(bounds_.size()), 1.0);
    const IVec2 pixel(glm::clamp(at * size, DVec2{0}, size - 1.0));
    return grounds_.at(pixel.x, pixel.y);
}

double Terrain::liftAt(const DVec3& point) const {
    return std::clamp(offsets_[groundAt(point)], -kWorldLimit, kWorldLimit);
}

Terrain::Blend Terrain::blendOf(const Shader& parent, std::span<const DVec3> corners, const Assets& assets) {
    auto low = static_cast<int>(offsets_.size());
    int high = 0;
    for (const DVec3& point : corners) {
        low = std::min(low, groundAt(point));
        high = std::max(high, groundAt(point));
    }
    const std::string name =
        low == high ? fmt::format("{}_{}", shaderName_, low) : fmt::format("{}_{}to{}", shaderName_, low, high);
    const auto [entry, isNew] = shaders_.try_emplace({&parent, name}, assets.shader(name));
    if (Shader& shader = entry->second; isNew) {
        shader.globalTexture |= parent.globalTexture;
        shader.nonPlanar |= parent.nonPlanar;
        shader.geometry.forceMeta |= parent.geometry.forceMeta;
        shader.geometry.noClip = parent.geometry.noClip;
        if (!shader.shadeAngle)
            shader.shadeAngle = parent.shadeAngle;
        if (!shader.geometry.stVectors)
            shader.geometry.stVectors = parent.geometry.stVectors;
    }
    return {&entry->second, high};
}

void Terrain::cover(Solid& solid, const Assets& assets) {
    for (Side& side : solid.sides) {
        if (!side.shader->geometry.indexed)
            continue;
        const Blend blend = blendOf(*side.shader, side.winding, assets);
        side.ground = {this, blend.topGround, std::exchange(side.shader, blend.shader)};
        side.visible = blend.shader->isDrawn() ? side.winding : Winding{};
    }
}

} // namespace q3kiln
