#include "bsp/settings/setting.h"

#include "core/text.h"
#include "q3kiln/core/diagnostics.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace q3kiln {
namespace {

using Type = Field::Type;

/// `member` is a Value or an optional one.
template <class Value, class Member>
Field numberField(Member& member, Range range) {
    return {.type = std::is_integral_v<Value> ? Type::Whole : Type::Number,
            .range = range,
            .words = {"N"},
            .get = [&member] { return std::optional<double>(member); },
            .set = [&member](double value) { member = static_cast<Value>(value); }};
}

void assign(const Field& field, std::span<const std::string> values) {
    if (field.type == Type::Switch && values.empty())
        return field.set(1);
    const bool isSwitch = field.type == Type::Switch;
    const std::vector<std::string> names = isSwitch ? std::vector<std::string>{"true|false"} : valueNames(field);
    if (values.size() != names.size())
        throw Error(fmt::format("needs {} value{}", names.size(), names.size() == 1 ? "" : "s"));
    if (field.type == Type::Text)
        return field.read(values);
    if (!isSwitch && field.type != Type::Choice)
        return field.set(numberIn(values[0], field.range, field.type == Type::Whole));
    const std::vector<std::string_view> words = isSwitch ? std::vector<std::string_view>{"false", "true"} : field.words;
    const auto found = std::ranges::find(words, values[0]);
    if (found == words.end())
        throw Error(fmt::format("needs {}, not \"{}\"", names[0], values[0]));
    field.set(static_cast<double>(found - words.begin()));
}

void applyKey(const Key& key, const Field& field, const Entity& worldspawn) {
    const std::string text(key.text(worldspawn));
    if (text.empty())
        return;
    if (field.type == Type::Text || field.type == Type::Choice) {
        try {
            assign(field, {&text, 1});
        } catch (const Error& error) {
            throw Error(fmt::format("worldspawn's {} {}", key.name(), error.text()));
        }
    } else if (const std::optional<double> value = field.get()) {
        field.set(key.over(worldspawn, *value));
    } else if (const std::optional<double> own = key.given(worldspawn)) {
        field.set(*own);
    }
}

} // namespace

namespace field {

Field on(bool& member) {
    return {.get = [&member] { return member; }, .set = [&member](double value) { member = value != 0; }};
}

Field off(bool& member) {
    return {.get = [&member] { return !member; }, .set = [&member](double value) { member = value == 0; }};
}

Field number(int& member, Range range) {
    return numberField<int>(member, range);
}

Field number(float& member, Range range) {
    return numberField<float>(member, range);
}

Field number(double& member, Range range) {
    return numberField<double>(member, range);
}

Field number(std::optional<int>& member, Range range) {
    return numberField<int>(member, range);
}

Field number(std::optional<float>& member, Range range) {
    return numberField<float>(member, range);
}

Field text(std::string_view valueName, std::function<void(const std::string&)> read) {
    return {.type = Type::Text,
            .words = {valueName},
            .read = [read = std::move(read)](std::span<const std::string> values) { read(values[0]); }};
}

} // namespace field

double numberIn(const std::string& text, Range range, bool whole) {
    const std::optional<double> value = parseNumber(text);
    if (!value)
        throw Error(fmt::format("needs a number, not \"{}\"", text));
    if (*value < range.min || *value > range.max || (whole && *value != std::floor(*value)))
        throw Error(fmt::format("needs a {} from {} to {}, not {}", whole ? "whole number" : "number", range.min,
                                range.max, text));
    return *value;
}

void assign(const SettingGroup& group, const Setting& setting, std::span<const std::string> values) {
    if (group.firstIsImplied)
        group.settings.front().field.set(1);
    assign(setting.field, values);
}

void assign(std::span<const SettingGroup> groups, std::string_view name, const std::vector<std::string>& values) {
    const Setting& setting = settingNamed(groups, name);
    const auto holdsIt = [&](const SettingGroup& group) {
        return std::ranges::count(group.settings, name, &Setting::name) > 0;
    };
    try {
        assign(*std::ranges::find_if(groups, holdsIt), setting, values);
    } catch (const Error& error) {
        throw Error(fmt::format("{} {}", name, error.text()));
    }
}

const Setting& settingNamed(std::span<const SettingGroup> groups, std::string_view name) {
    for (const SettingGroup& group : groups)
        for (const Setting& setting : group.settings)
            if (setting.name == name)
                return setting;
    throw Error(fmt::format("there is no setting \"{}\"", name));
}

std::vector<std::string> valueNames(const Field& field) {
    if (field.type != Type::Choice)
        return {field.words.begin(), field.words.end()};
    std::string words;
    for (const std::string_view word : field.words)
        words.append(words.empty() ? "" : "|").append(word);
    return {words};
}

std::string valueText(const Field& field) {
    const std::optional<double> value =
        field.type == Type::Switch || field.type == Type::Text ? std::nullopt : field.get();
    if (!value)
        return "";
    return field.type == Type::Choice ? std::string(field.words[static_cast<std::size_t>(*value)])
                                      : fmt::format("{:.7g}", *value);
}

Key keyOf(const Setting& setting) {
    Key key = setting.key;
    key.help = setting.help;
    if (key.range == Range{})
        key.range = setting.field.range;
    return key;
}

std::vector<Key> keysOf(std::span<const SettingGroup> groups) {
    std::vector<Key> keys;
    for (const SettingGroup& group : groups)
        for (const Setting& setting : group.settings)
            if (!setting.key.names.empty())
                keys.push_back(keyOf(setting));
    return keys;
}

void applyKeys(std::span<const SettingGroup> groups, const Entity& worldspawn) {
    for (const SettingGroup& group : groups)
        for (const Setting& setting : group.settings)
            if (!setting.key.names.empty())
                applyKey(keyOf(setting), setting.field, worldspawn);
}

} // namespace q3kiln
