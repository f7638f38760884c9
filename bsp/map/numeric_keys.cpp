#include "bsp/map/numeric_keys.h"

#include "bsp/map/key_tables.h"
#include "bsp/settings/compile_settings.h"
#include "core/text.h"

#include <algorithm>

namespace q3kiln {
namespace {

bool takesNumbers(const Key& key) {
    if (key.type == KeyType::Choice)
        return !key.choices.empty() && key.choices.front().word.empty();
    return key.type != KeyType::Text && key.type != KeyType::List && key.type != KeyType::Target;
}

/// Nothing if any word is no number.
std::optional<std::size_t> countNumbers(std::string_view text) {
    constexpr std::string_view kBlanks = " \t\r\n";
    for (std::size_t count = 0;; ++count) {
        text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
        const std::string_view word = text.substr(0, text.find_first_of(kBlanks));
        if (word.empty())
            return count;
        if (!parseNumber(word))
            return std::nullopt;
        text.remove_prefix(word.size());
    }
}

} // namespace

NumericKeys::NumericKeys(std::span<const Key> more) {
    for (const KeyTable& table : keyTables())
        if (table.checked)
            add(table.keys);
    CompileOptions options;
    const SettingGroup settings = compileSettings(options);
    add(keysOf({&settings, 1}));
    add(more);
}

void NumericKeys::add(std::span<const Key> keys) {
    for (const Key& key : keys) {
        const bool isVector = key.type == KeyType::Vector || key.type == KeyType::Colour;
        for (std::string_view names = key.names; takesNumbers(key) && !names.empty();)
            (isVector ? vectors_ : numbers_).push_back(takeWord(names));
    }
}

std::optional<std::string> NumericKeys::faultIn(std::string_view key, std::string_view value) const {
    const auto isKey = [&](std::string_view name) { return equalsIgnoringCase(key, name); };
    const std::optional<std::size_t> count = countNumbers(value);
    if (value.empty() || count >= 3U)
        return std::nullopt;
    const bool isVector = std::ranges::any_of(vectors_, isKey);
    if (!isVector && (count >= 1U || std::ranges::none_of(numbers_, isKey)))
        return std::nullopt;
    const std::size_t read = leadingNumbers(value).size();
    if (read > 0 && value.find(',') != std::string_view::npos)
        return "is read only up to the comma; write decimal points, with spaces between the numbers";
    return std::string(read >= (isVector ? 3U : 1U) ? "is read only as far as it is numbers" : "is ignored") +
           (isVector ? "; write three numbers" : "; write a number");
}

} // namespace q3kiln
