#pragma once

#include "bsp/settings/key.h"

#include <functional>

namespace q3kiln {

/// A member of an options struct, which must outlive it. Its default is whatever the member holds, so whoever has other
/// defaults sets those first. Make one with the functions of `field`.
struct Field {
    enum class Type { Switch, Whole, Number, Choice, Text };
    Type type = Type::Switch;
    Range range;
    /// What stands for each value in the help, such as N or DIR; or the words of a Choice.
    std::vector<std::string_view> words;

    /// For all but Text: 0 or 1, the number, or the index of a word. Nothing while an optional member is unset.
    std::function<std::optional<double>()> get;
    std::function<void(double)> set;
    /// For Text. Throws Error, worded to follow the setting's name.
    std::function<void(std::span<const std::string>)> read;
};

namespace field {

Field on(bool& member);
/// For a setting such as no-grid, which makes its member false.
Field off(bool& member);

Field number(int& member, Range range);
Field number(float& member, Range range);
Field number(double& member, Range range);
Field number(std::optional<int>& member, Range range);
Field number(std::optional<float>& member, Range range);

Field text(std::string_view valueName, std::function<void(const std::string&)> read);

template <class T>
Field choice(T& member, const std::vector<std::pair<std::string_view, T>>& choices) {
    Field field{.type = Field::Type::Choice};
    for (const auto& choice : choices)
        field.words.push_back(choice.first);
    field.get = [&member, choices]() -> std::optional<double> {
        for (std::size_t index = 0; index < choices.size(); ++index)
            if (choices[index].second == member)
                return index;
        return std::nullopt;
    };
    field.set = [&member, choices](double index) { member = choices[static_cast<std::size_t>(index)].second; };
    return field;
}

} // namespace field

/// A setting in q3map2's command lines. Names are separated by spaces, and one that several settings list sets them
/// all.
struct Q3map2Spelling {
    std::string_view names;
    std::string_view opposites; ///< those that turn a switch off
    bool multiplies = false;    ///< the value so far, in place of replacing it
    bool anyMode = false;       ///< not only in the mode of its stage
    bool only = false;          ///< there is no native flag
};

/// The declaration of a setting. Both forms of the command line, the completion, the FGD and the manual are made from
/// it.
struct Setting {
    std::string_view name; ///< its flag, without the dashes
    Field field;
    std::string_view help; ///< one line; a default that is not a value goes at its end, in brackets
    Q3map2Spelling q3map2;
    /// Of worldspawn, if it has names. Its help and its default are the setting's, and so is a range that it omits.
    Key key;
};

struct SettingGroup {
    std::string_view heading;
    std::vector<Setting> settings;
    /// The first is a switch that assign() turns on with any of the others.
    bool firstIsImplied = false;
};

/// The number that `text` spells. Throws Error, worded to follow a setting's name, if it is none or is out of range.
double numberIn(const std::string& text, Range range, bool whole = false);

/// Sets a setting of `group` as its flag would. A switch takes true or false, and no value means true.
/// Throws Error, worded to follow the setting's name.
void assign(const SettingGroup& group, const Setting& setting, std::span<const std::string> values);
/// The same, by its name. Throws Error, in words that name it.
void assign(std::span<const SettingGroup> groups, std::string_view name, const std::vector<std::string>& values);

/// Throws Error if there is none.
const Setting& settingNamed(std::span<const SettingGroup> groups, std::string_view name);

/// What stands for each of its values in the help: none for a switch, and a|b for a choice.
std::vector<std::string> valueNames(const Field& field);
/// The value that it holds, as its flag would take it. Empty for a switch, for text, and while it is unset.
std::string valueText(const Field& field);

/// Its key, with the setting's help and range filled in.
Key keyOf(const Setting& setting);
/// Those of all the settings that have one.
std::vector<Key> keysOf(std::span<const SettingGroup> groups);

/// Lets the keys of `worldspawn` have their say, by Key::over. Throws Error for a word that a setting does not know.
void applyKeys(std::span<const SettingGroup> groups, const Entity& worldspawn);

} // namespace q3kiln
