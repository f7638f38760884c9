#include "apps/cli/native/setting_flags.h"

#include "apps/settings/described_keys.h"
#include "q3kiln/core/diagnostics.h"

#include <fmt/core.h>

#include <memory>

namespace q3kiln {

FlagGroup flagsOf(SettingGroup group) {
    const auto shared = std::make_shared<const SettingGroup>(std::move(group));
    FlagGroup flags{std::string(shared->heading)};
    for (const Setting& setting : shared->settings) {
        if (setting.q3map2.only)
            continue;
        const auto apply = [shared, &setting](const FlagValues& values) {
            try {
                assign(*shared, setting, values);
            } catch (const Error& error) {
                throw UsageError(error.text());
            }
        };
        const std::string byDefault = valueText(setting.field);
        flags.flags.push_back(
            {.name = fmt::format("--{}", setting.name),
             .valueNames = valueNames(setting.field),
             .help = byDefault.empty() ? std::string(setting.help) : fmt::format("{} [{}]", setting.help, byDefault),
             .apply = apply,
             .range = rangeText(setting.field.range)});
    }
    return flags;
}

Flag argumentFor(const char* name, Field field, const char* help, bool required) {
    Flag flag = flagsOf({.settings = {{.field = std::move(field)}}}).flags.front();
    flag.name = name;
    flag.help = help;
    flag.required = required;
    return flag;
}

} // namespace q3kiln
