#include "bsp/light_keys.h"

#include <algorithm>

namespace q3kiln::light_keys {

float nonZero(const Entity& entity, KeyNames keys, float otherwise) {
    const auto value = static_cast<float>(std::clamp(entity.number(keys).value_or(0), -1e9, 1e9));
    return value != 0 ? value : otherwise;
}

std::optional<float> amountOf(const Entity& entity, KeyNames keys) {
    const std::optional<double> value = entity.number(keys);
    return value ? std::optional(static_cast<float>(std::clamp(*value, 0.0, 1e6))) : std::nullopt;
}

float intensityOf(const Entity& light) {
    constexpr float kDefaultIntensity = 300;
    return nonZero(light, {"_light", "light"}, kDefaultIntensity) * nonZero(light, {"scale"}, 1);
}

float fadeOf(const Entity& light) {
    return std::max(nonZero(light, {"fade"}, 1), 1e-4F);
}

float spotSlopeOf(const Entity& light, const Vec3& aim) {
    return std::max(nonZero(light, {"radius"}, 64) + 16, 1e-3F) / (aim == Vec3{0} ? 64 : glm::length(aim));
}

std::vector<SourceEntity> lightEntities(const Level& level) {
    if (level.source)
        return level.source->lights;
    std::vector<SourceEntity> lights;
    for (std::size_t index = 0; index < level.entities.size(); ++index)
        if (level.entities[index].isLight())
            lights.push_back({level.entities[index], {.entity = static_cast<int>(index)}});
    return lights;
}

std::unordered_map<std::string_view, Vec3> targetOrigins(const Level& level) {
    std::unordered_map<std::string_view, Vec3> targets;
    for (const Entity& entity : level.entities)
        targets.try_emplace(entity.text({"targetname"}), entity.origin());
    if (level.source)
        for (const SourceEntity& light : level.source->lights)
            targets.try_emplace(light.keys.text({"targetname"}), light.keys.origin());
    return targets;
}

} // namespace q3kiln::light_keys
