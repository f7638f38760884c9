#include "light/layers/shadow_lights.h"

#include "bsp/light_keys.h"
#include "core/text.h"
#include "light/settings/light_settings.h"

#include <fmt/core.h>

#include <algorithm>

namespace q3kiln {
namespace {

constexpr std::size_t kLongestName = 48;

struct Offered {
    ShadowLight light;
    std::string_view targetName;
    float sunIntensity = 0;
    bool chosen = false;
};

void offerEntities(const std::vector<SourceEntity>& entities, const BakeScene& scene, std::vector<Offered>& offered) {
    const auto targets = light_keys::targetOrigins(scene.level());
    for (const auto& [keys, place] : entities) {
        const std::string_view mark = keys.text({"_shadowmap"});
        Offered entry{.targetName = keys.text({"targetname"}), .chosen = !mark.empty() && mark != "0"};
        const auto target = keys.text({"target"}).empty() ? targets.end() : targets.find(keys.text({"target"}));
        if (target != targets.end() && keys.flag({"_sun"})) {
            entry.light.sun = Sun{unitOr(Vec3(keys.origin()) - target->second, Vec3{0, 0, 1})};
            entry.sunIntensity = light_keys::intensityOf(keys);
        } else if (const std::optional<Vec3> open = openPointNear(keys.origin(), scene.solids())) {
            entry.light.position = *open;
        } else {
            continue;
        }
        entry.light.name = entry.chosen && mark != "1" ? mark : entry.targetName;
        offered.push_back(std::move(entry));
    }
}

void offerSkySuns(const Assets& assets, const BakeJob& job, std::vector<Offered>& offered) {
    for (const Shader* sky : skyShaders(job.scene)) {
        for (const ShaderSun& sun : assets.shader(sky->name).light.suns) {
            offered.push_back({.light = {.sun = Sun{.direction = directionTo(sun),
                                                    .sky = job.options.sources.oneSky ? nullptr : sky}},
                               .sunIntensity = sun.intensity});
        }
    }
}

/// Chooses each light of that targetname or, failing that, for "sun", the brightest sun.
bool choose(const std::string& name, std::vector<Offered>& offered) {
    bool found = false;
    for (Offered& entry : offered)
        if (equalsIgnoringCase(entry.targetName, name))
            found = entry.chosen = true;
    const auto brightest = std::ranges::max_element(offered, {}, &Offered::sunIntensity);
    if (found || !equalsIgnoringCase(name, "sun") || brightest == offered.end() || brightest->sunIntensity <= 0)
        return found;
    brightest->light.name = "sun";
    return brightest->chosen = true;
}

std::string layerName(const ShadowLight& light, const std::vector<ShadowLight>& earlier) {
    std::string stem = "shadow_" + lowerCase(light.name.substr(0, kLongestName));
    if (light.name.empty())
        stem += light.sun ? "sun" : "light";
    std::ranges::replace_if(stem, [](char c) { return (c < 'a' || c > 'z') && (c < '0' || c > '9'); }, '_');
    std::string name = stem;
    for (int copy = 2; std::ranges::find(earlier, name, &ShadowLight::name) != earlier.end(); ++copy)
        name = fmt::format("{}_{}", stem, copy);
    return name;
}

} // namespace

std::vector<ShadowLight> shadowLights(const Assets& assets, const BakeJob& job) {
    const Level& level = job.scene.level();
    std::vector<std::string> names = listedNames(job.options.layers.shadowMaps.data());
    std::ranges::copy(listedNames(level.entities[0].text({"_shadowmaps"})), std::back_inserter(names));
    const std::vector<SourceEntity> entities = light_keys::lightEntities(level);
    const auto isMarked = [](const SourceEntity& light) { return !light.keys.text({"_shadowmap"}).empty(); };
    if (job.options.replacesLight() || (names.empty() && std::ranges::none_of(entities, isMarked)))
        return {};

    std::vector<Offered> offered;
    offerEntities(entities, job.scene, offered);
    if (job.sources.world.shaderSuns)
        offerSkySuns(assets, job, offered);
    for (const std::string& name : names)
        if (!choose(name, offered))
            job.diagnostics.warn(
                fmt::format("no light in the open has the targetname \"{}\"{}, so it gets no shadow map", name,
                            equalsIgnoringCase(name, "sun") ? " and there is no sun" : ""));
    std::vector<ShadowLight> lights;
    for (Offered& entry : offered) {
        if (!entry.chosen)
            continue;
        if (lights.size() == kMaxShadowMaps) {
            job.diagnostics.warn(
                fmt::format("over {} lights ask for a shadow map, and the rest get none; take _shadowmap off some",
                            kMaxShadowMaps));
            break;
        }
        entry.light.name = layerName(entry.light, lights);
        lights.push_back(std::move(entry.light));
    }
    return lights;
}

} // namespace q3kiln
