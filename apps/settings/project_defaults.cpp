#include "apps/settings/project_defaults.h"

#include "apps/settings/command_settings.h"
#include "bsp/settings/dialects.h"
#include "light/settings/dialect_defaults.h"
#include "q3kiln/core/files.h"

#include <fmt/core.h>

#include <algorithm>

namespace q3kiln {
namespace {

using Groups = std::vector<SettingGroup>;

template <class Kind>
void applyDialect(const Project& project, Kind& request) {
    const DialectFacts& facts = factsOf(project.dialect);
    if constexpr (requires { request.light; })
        request.light = withDialectDefaults(request.light, project.dialect);
    if constexpr (requires { request.exporting; })
        if (const double units = project.unitsPerMetre.value_or(facts.unitsPerMetre);
            units != factsOf(Dialect::Quake3).unitsPerMetre)
            request.exporting.metresPerUnit = 1 / units;
    if constexpr (requires { request.exporting; })
        request.exporting.entityScenes = project.scenes;
    // An engine does its own culling.
    if constexpr (std::is_same_v<Kind, BuildRequest>)
        if (facts.isEngine)
            request.vis = VisEffort::Off;
}

void applyDialect(const Project& project, WatchRequest& request) {
    applyDialect(project, request.build);
}

const Setting* findSetting(const Groups& groups, std::string_view name) {
    for (const SettingGroup& group : groups)
        for (const Setting& setting : group.settings)
            if (setting.name == name && !setting.q3map2.only)
                return &setting;
    return nullptr;
}

/// A project may come from anybody, so free text, which could name a file, is taken only where it is known not to.
bool isForProjects(const Setting& setting) {
    constexpr std::string_view kHarmlessText[] = {"drop", "light-layers", "shadow-map", "camera", "size"};
    return setting.field.type != Field::Type::Text || std::ranges::count(kHarmlessText, setting.name) > 0;
}

/// A list stands for a flag that is repeated, unless the flag takes several values.
void applyFlag(const DefaultFlag& flag, const Groups& groups) {
    const Setting* setting = findSetting(groups, flag.name);
    if (setting == nullptr)
        return;
    if (setting->field.type != Field::Type::Text || valueNames(setting->field).size() > 1)
        return assign(groups, flag.name, flag.values);
    for (const std::string& value : flag.values)
        assign(groups, flag.name, {value});
}

void checkFlag(const DefaultFlag& flag, const Groups& groups) {
    const Setting* setting = findSetting(groups, flag.name);
    if (setting == nullptr)
        throw Error(fmt::format("\"{}\" is not among the flags of build or render that a project can set", flag.name));
    if (flag.name == "dialect")
        throw Error("dialect belongs at the top of the file, above [flags]");
    if (!isForProjects(*setting))
        throw Error(fmt::format("{} could name a file, so only the command line may give it", flag.name));
    applyFlag(flag, groups);
}

void checkFlags(const Project& project) {
    BuildRequest build;
    RenderRequest render;
    Groups groups = settingsOf(build);
    std::ranges::move(settingsOf(render), std::back_inserter(groups));
    for (const DefaultFlag& flag : project.flags) {
        try {
            checkFlag(flag, groups);
        } catch (const Error& error) {
            throw Error(error.text(), {pathText(project.file), flag.line});
        }
    }
}

} // namespace

void applyDefaults(const Project& project, Request& request) {
    checkFlags(project);
    std::visit([&](auto& command) { applyDialect(project, command); }, request);
    const Groups groups = std::visit([](auto& command) { return settingsOf(command); }, request);
    for (const DefaultFlag& flag : project.flags)
        applyFlag(flag, groups);
}

} // namespace q3kiln
