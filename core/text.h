#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace q3kiln {

// Text from maps and scripts is kept as the bytes that were read. Case and numbers follow ASCII, never the locale.

std::string lowerCase(std::string_view text);
std::string upperCase(std::string_view text);
bool equalsIgnoringCase(std::string_view a, std::string_view b);
bool startsWithIgnoringCase(std::string_view text, std::string_view prefix);

/// The finite number that the whole of `text` spells.
std::optional<double> parseNumber(std::string_view text);

/// The numbers that `text` starts with, separated by white space. As in the engine, it stops at anything else.
std::vector<double> leadingNumbers(std::string_view text);

/// Whether `text` matches `pattern`, in which * is any run of characters and ? any one. Case is ignored.
bool matchesPattern(std::string_view text, std::string_view pattern);

} // namespace q3kiln
