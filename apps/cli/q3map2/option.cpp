#include "apps/cli/q3map2/option.h"

#include "apps/job/usage_error.h"
#include "q3kiln/core/diagnostics.h"
#include "q3kiln/core/files.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace q3kiln::q3map2 {
namespace {

/// What one name does: it sets these settings or, if it is an opposite, turns them off.
struct Effect {
    std::vector<const Setting*> settings;
    bool opposite = false;
    bool operator==(const Effect&) const = default;
};

using NamedEffects = std::vector<std::pair<std::string, Effect>>;

void addNames(std::string_view names, const Setting& setting, bool opposite, NamedEffects& effects) {
    while (!names.empty()) {
        const std::string name(takeWord(names));
        auto known = std::ranges::find(effects, name, &NamedEffects::value_type::first);
        if (known == effects.end())
            known = effects.insert(known, {name, {.opposite = opposite}});
        known->second.settings.push_back(&setting);
    }
}

void choose(const Setting& setting, const std::string& word) {
    try {
        assign(SettingGroup{}, setting, {&word, 1});
    } catch (const Error& error) {
        throw UsageError(fmt::format("--{} {}", setting.name, error.text()));
    }
}

void apply(const Effect& effect, const Values& values) {
    const Field& first = effect.settings.front()->field;
    if (first.type == Field::Type::Text)
        return first.read({&values.text(), 1});
    if (first.type == Field::Type::Choice)
        return choose(*effect.settings.front(), values.text());
    const double value = first.type == Field::Type::Switch ? (effect.opposite ? 0 : 1) : values.number(first.range);
    for (const Setting* setting : effect.settings)
        setting->field.set(setting->q3map2.multiplies ? *setting->field.get() * value : value);
}

std::string meaningOf(const Effect& effect) {
    const Setting& first = *effect.settings.front();
    if (const std::string byDefault = valueText(first.field); first.q3map2.only)
        return byDefault.empty() ? std::string(first.help) : fmt::format("{} [{}]", first.help, byDefault);
    std::vector<std::string_view> names;
    names.reserve(effect.settings.size());
    for (const Setting* setting : effect.settings)
        names.push_back(setting->name);
    const char* verb = first.q3map2.multiplies ? "Multiplies " : "";
    return fmt::format("{}`--{}`", effect.opposite ? "The opposite of " : verb, fmt::join(names, "`, `--"));
}

Option optionOf(const std::string& names, const Effect& effect) {
    const Field::Type type = effect.settings.front()->field.type;
    const std::string_view letter = type == Field::Type::Text || type == Field::Type::Choice ? "t" : "n";
    return {names, type == Field::Type::Switch ? "" : letter, meaningOf(effect),
            [effect](const Values& values) { apply(effect, values); }};
}

} // namespace

std::filesystem::path Values::path() const {
    return pathFromText(text());
}

float Values::number(Range range, std::size_t index) const {
    const double given = numberIn(texts_[index], {});
    const double used = std::clamp(given, range.min, range.max);
    if (used != given)
        warnings_.push_back(fmt::format("{} {} is out of range; using {}", option_, texts_[index], used));
    return static_cast<float>(used);
}

int Values::pageSize(Range range) const {
    const float width = number(range);
    const float height = number(range, texts_.size() - 1);
    const auto side = static_cast<int>(std::bit_floor(static_cast<unsigned>(std::max(width, height))));
    if (width != height || width != static_cast<float>(side))
        warnings_.push_back(fmt::format("{}: pages are squares whose side is a power of two; using {}", option_, side));
    return side;
}

std::vector<Option> spelledOptions(std::span<const SettingGroup> groups, bool anyMode) {
    NamedEffects effects;
    for (const SettingGroup& group : groups) {
        for (const Setting& setting : group.settings) {
            if (setting.q3map2.anyMode != anyMode)
                continue;
            addNames(setting.q3map2.names, setting, false, effects);
            addNames(setting.q3map2.opposites, setting, true, effects);
        }
    }
    NamedEffects distinct;
    for (const auto& [name, effect] : effects) {
        const auto same = std::ranges::find(distinct, effect, &NamedEffects::value_type::second);
        if (same == distinct.end())
            distinct.emplace_back(name, effect);
        else
            same->first += ' ' + name;
    }
    std::vector<Option> options;
    options.reserve(distinct.size());
    for (const auto& [names, effect] : distinct)
        options.push_back(optionOf(names, effect));
    return options;
}

std::string usageOf(std::string_view name, const Option& option) {
    std::string usage(name);
    for (const char kind : option.values)
        usage += kind == 't' ? " NAME" : (kind == 'o' ? " [N]" : " N");
    return usage;
}

} // namespace q3kiln::q3map2
