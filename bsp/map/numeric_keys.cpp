#include "bsp/map/numeric_keys.h"

#include "core/text.h"

#include <algorithm>

namespace q3kiln {
namespace {

constexpr std::string_view kVectorKeys[] = {"origin", "angles",   "modelscale_vec",   "gridsize",
                                            "_color", "_*_color", "_environmentcolor"};
constexpr std::string_view kNumberKeys[] = {"light",
                                            "_light",
                                            "angle",
                                            "modelscale",
                                            "scale",
                                            "radius",
                                            "fade",
                                            "style",
                                            "_style",
                                            "spawnflags",
                                            "ambient",
                                            "_ambient",
                                            "_*scale",
                                            "_*angle",
                                            "_*radius",
                                            "_*boost",
                                            "_*distance",
                                            "_min*light",
                                            "_maxlight",
                                            "_bounce",
                                            "_bounces",
                                            "_dirt*",
                                            "_deviance",
                                            "_samples",
                                            "_*samplesize",
                                            "_*shadows",
                                            "_clipdepth",
                                            "_extradist",
                                            "_frame",
                                            "_floodlight",
                                            "_environment",
                                            "_sun",
                                            "_sunlight?",
                                            "_indirectsaturation",
                                            "_shadowexponent",
                                            "_directionstrength",
                                            "_probes",
                                            "_probespacing",
                                            "_patch*",
                                            "_keep*",
                                            "_noshadersun",
                                            "_smoothdeviance",
                                            "_ignoreleaks"};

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

std::optional<std::string> faultInNumbers(std::string_view key, std::string_view value) {
    const auto names = [&](std::string_view pattern) { return matchesPattern(key, pattern); };
    const std::optional<std::size_t> count = countNumbers(value);
    if (value.empty() || count >= 3U || startsWithIgnoringCase(key, "_tb_"))
        return std::nullopt;
    const bool isVector = std::ranges::any_of(kVectorKeys, names);
    if (!isVector && (count >= 1U || std::ranges::none_of(kNumberKeys, names)))
        return std::nullopt;
    const std::size_t read = leadingNumbers(value).size();
    if (read > 0 && value.find(',') != std::string_view::npos)
        return "is read only up to the comma; write decimal points, with spaces between the numbers";
    return std::string(read >= (isVector ? 3U : 1U) ? "is read only as far as it is numbers" : "is ignored") +
           (isVector ? "; write three numbers" : "; write a number");
}

} // namespace q3kiln
