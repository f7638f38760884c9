#include "light/level/places/shadow_lights.h"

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

/// The points in the open and the suns: those of entities first.
std::vector<Offered> offersOf(const Lights& lights, const Solids& solids) {
    std::vector<Offered> offered;
    std::vector<Offered> ofSkies;
    for (const LightSource& source : lights.sources) {
        Offered entry{.targetName = source.name, .chosen = source.shadowMap.has_value()};
        const auto* point = std::get_if<PointShape>(&source.shape);
        if (const auto* sun = std::get_if<SunShape>(&source.shape)) {
            entry.light.sun = Sun{.direction = sun->direction, .sky = sun->sky};
            entry.sunIntensity = largest(source.colour) > 0 ? source.strength : 0;
        } else if (const auto open = point != nullptr ? solids.openPointNear(point->position) : std::nullopt) {
            entry.light.position = *open;
        } else {
            continue;
        }
        entry.light.name = source.shadowMap.value_or("").empty() ? source.name : *source.shadowMap;
        (source.entity >= 0 ? offered : ofSkies).push_back(std::move(entry));
    }
    std::ranges::move(ofSkies, std::back_inserter(offered));
    return offered;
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

std::vector<ShadowLight> shadowLights(const LevelLights& lights, const LightOptions& options, const Solids& solids,
                                      Diagnostics& diagnostics) {
    std::vector<std::string> names = listedNames(options.layers.shadowMaps.data());
    std::ranges::copy(listedNames(lights.shadowMaps), std::back_inserter(names));
    const auto isMarked = [](const LightSource& light) { return light.shadowMap.has_value(); };
    if (options.replacesLight() || (names.empty() && std::ranges::none_of(lights.sources, isMarked)))
        return {};

    std::vector<Offered> offered = offersOf(lights, solids);
    for (const std::string& name : names)
        if (!choose(name, offered))
            diagnostics.warn(fmt::format("no light in the open has the targetname \"{}\"{}, so it gets no shadow map",
                                         name, equalsIgnoringCase(name, "sun") ? " and there is no sun" : ""));
    std::vector<ShadowLight> chosen;
    for (Offered& entry : offered) {
        if (!entry.chosen)
            continue;
        if (chosen.size() == kMaxShadowMaps) {
            diagnostics.warn(
                fmt::format("over {} lights ask for a shadow map, and the rest get none; take _shadowmap off some",
                            kMaxShadowMaps));
            break;
        }
        entry.light.name = layerName(entry.light, chosen);
        chosen.push_back(std::move(entry.light));
    }
    return chosen;
}

} // namespace q3kiln
