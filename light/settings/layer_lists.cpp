#include "light/settings/light_settings.h"

#include "core/text.h"
#include "q3kiln/core/diagnostics.h"

#include <fmt/core.h>

#include <algorithm>

namespace q3kiln {

std::vector<std::string> listedNames(std::string_view list) {
    constexpr std::string_view kSeparators = ", \t";
    std::vector<std::string> names;
    for (std::size_t start = list.find_first_not_of(kSeparators); start < list.size();) {
        const std::size_t end = list.find_first_of(kSeparators, start);
        names.emplace_back(list.substr(start, end - start));
        start = list.find_first_not_of(kSeparators, end);
    }
    return names;
}

void enableLayers(std::string_view list, LayerOptions& options) {
    const std::array<std::pair<const char*, bool*>, 4> layers{{{"direct", &options.direct},
                                                               {"indirect", &options.indirect},
                                                               {"occlusion", &options.occlusion},
                                                               {"direction", &options.direction}}};
    for (const std::string& word : listedNames(list)) {
        bool known = false;
        for (const auto& [name, wanted] : layers)
            if (equalsIgnoringCase(word, name) || equalsIgnoringCase(word, "all"))
                known = *wanted = true;
        if (!known)
            throw Error(fmt::format("takes direct, indirect, occlusion, direction or all, not \"{}\"", word));
    }
}

void addShadowMaps(std::string_view list, LayerOptions& options) {
    const std::string names = fmt::format("{}{},", options.shadowMaps.data(), list);
    if (names.size() >= options.shadowMaps.size())
        throw Error(fmt::format("takes at most {} characters of names; mark the lights with the key _shadowmap instead",
                                options.shadowMaps.size() - 2));
    std::ranges::copy(names, options.shadowMaps.begin());
}

} // namespace q3kiln
