#pragma once

#include "bsp/settings/setting.h"

#include <filesystem>

namespace q3kiln::q3map2 {

/// The values that followed one option. Those that should be numbers are.
class Values {
public:
    Values(std::string_view option, std::span<const std::string> texts, std::vector<std::string>& warnings)
        : option_(option), texts_(texts), warnings_(warnings) {}

    const std::string& text() const { return texts_.front(); }
    std::filesystem::path path() const;
    /// Clamped to `range`, with a warning, since q3map2 takes any number.
    float number(Range range, std::size_t index = 0) const;
    int whole(Range range) const { return static_cast<int>(number(range)); }
    /// The side of a square page, a power of two. Warns if the values ask for another shape.
    int pageSize(Range range) const;
    /// Whether the number at `index` is below `limit`.
    bool below(double limit, std::size_t index = 0) const { return numberIn(texts_[index], {}) < limit; }

private:
    std::string_view option_;
    std::span<const std::string> texts_;
    std::vector<std::string>& warnings_;
};

/// Options that take the same values and do the same thing.
struct Option {
    std::string names; ///< in lower case, separated by spaces
    /// A letter for each value: n a number, t text, o a number that may be left out.
    std::string_view values;
    std::string meaning; ///< for the manual
    /// Null if the options do nothing here.
    std::function<void(const Values&)> apply;
    /// They would change q3map2's result, so the user is warned that they do nothing.
    bool unsupported = false;
};

/// The options that the settings spell, either those for any mode or the others. `groups` must outlive them.
std::vector<Option> spelledOptions(std::span<const SettingGroup> groups, bool anyMode);

/// `name`, which is one of the option's, with a word for each value.
std::string usageOf(std::string_view name, const Option& option);

} // namespace q3kiln::q3map2
