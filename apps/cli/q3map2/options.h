#pragma once

#include "apps/cli/q3map2/games.h"
#include "apps/job/flag_values.h"
#include "apps/job/requests.h"

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace q3kiln::q3map2 {

/// All that the options of one command line write to.
struct Settings {
    CommonOptions common;
    SearchPaths paths;
    CompileSettings compile;
    VisOptions vis;
    bool savePortalFile = false;
    LightOptions light;
    LightmapStorage storage;
    bool force = false;
    // These two count only if -dirty or -deluxe is given, before or after them.
    DirtOptions dirt;
    bool tangentDeluxe = false;
};

/// The values that followed one option.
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
    int pageSize() const;
    /// Whether the number at `index` is below `limit`.
    bool below(double limit, std::size_t index = 0) const { return numberValue(texts_[index]) < limit; }

private:
    std::string_view option_;
    std::span<const std::string> texts_;
    std::vector<std::string>& warnings_;
};

using Apply = void (*)(Settings&, const Values&);

/// A row of the table: options that take the same values and do the same thing.
struct Option {
    std::string_view names; ///< in lower case, separated by spaces
    /// A letter for each value: n a number, t text, o a number that may be left out.
    std::string_view values;
    /// Null if the options do nothing here.
    Apply apply = nullptr;
    /// They would change q3map2's result, so the user is warned that they do nothing.
    bool unsupported = false;
};

std::span<const Option> commonOptions();
std::span<const Option> bspOptions();
std::span<const Option> visOptions();
std::span<const Option> lightOptions();

} // namespace q3kiln::q3map2
