#include "core/text.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cmath>

namespace q3kiln {
namespace {

char lower(char c) {
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

/// Takes the finite number that `text` starts with off its front.
std::optional<double> takeNumber(std::string_view& text) {
    const std::size_t sign = text.starts_with('+') && !text.starts_with("+-") ? 1 : 0;
    double value = 0;
    const auto [end, error] = fast_float::from_chars(text.data() + sign, text.data() + text.size(), value);
    if (error != std::errc{} || !std::isfinite(value))
        return std::nullopt;
    text.remove_prefix(end - text.data());
    return value;
}

} // namespace

std::string lowerCase(std::string_view text) {
    std::string result(text);
    std::transform(result.begin(), result.end(), result.begin(), lower);
    return result;
}

std::string upperCase(std::string_view text) {
    std::string upper(text);
    for (char& c : upper)
        c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
    return upper;
}

bool equalsIgnoringCase(std::string_view a, std::string_view b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](char x, char y) { return lower(x) == lower(y); });
}

bool startsWithIgnoringCase(std::string_view text, std::string_view prefix) {
    return equalsIgnoringCase(text.substr(0, prefix.size()), prefix);
}

std::optional<double> parseNumber(std::string_view text) {
    const std::optional<double> value = takeNumber(text);
    return text.empty() ? value : std::nullopt;
}

std::vector<double> leadingNumbers(std::string_view text) {
    std::vector<double> numbers;
    while (true) {
        text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
        const std::optional<double> value = takeNumber(text);
        if (!value)
            return numbers;
        numbers.push_back(*value);
    }
}

bool matchesPattern(std::string_view text, std::string_view pattern) {
    // Only the latest star is ever retried, which bounds the work by the product of the two lengths.
    std::size_t inText = 0;
    std::size_t inPattern = 0;
    std::size_t afterStar = 0;
    std::size_t starEnd = 0;
    while (inText < text.size()) {
        const bool more = inPattern < pattern.size();
        if (more && pattern[inPattern] == '*') {
            afterStar = ++inPattern;
            starEnd = inText;
        } else if (more && (pattern[inPattern] == '?' || lower(pattern[inPattern]) == lower(text[inText]))) {
            ++inPattern;
            ++inText;
        } else if (afterStar > 0) {
            inPattern = afterStar;
            inText = ++starEnd;
        } else {
            return false;
        }
    }
    return pattern.find_first_not_of('*', inPattern) == std::string_view::npos;
}

} // namespace q3kiln
