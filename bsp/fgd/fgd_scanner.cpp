#include "bsp/fgd/fgd_scanner.h"

#include "core/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace q3kiln {
namespace {

bool isBlank(char c) {
    return static_cast<unsigned char>(c) <= ' ';
}

bool isDigit(char c) {
    return c >= '0' && c <= '9';
}

std::size_t lengthWhile(std::string_view text, const auto& holds) {
    return static_cast<std::size_t>(std::ranges::find_if_not(text, holds) - text.begin());
}

/// Hammer has no escapes, so the backslash in "sound\" is its own if the line has no other quote.
bool isEscape(std::string_view text, char quote) {
    if (text.starts_with("\\\\"))
        return true;
    if (text.size() < 2 || text[0] != '\\' || text[1] != quote)
        return false;
    const std::size_t next = text.find_first_of(std::string{quote, '\r', '\n'}, 2);
    return next != std::string_view::npos && text[next] == quote;
}

} // namespace

FgdScanner::FgdScanner(std::string_view text, std::string_view file) : rest_(text), file_(file) {
    if (rest_.starts_with("\xFF\xFE") || rest_.starts_with("\xFE\xFF"))
        throw Error("the file is saved as UTF-16; save it as UTF-8", where());
    take("\xEF\xBB\xBF");
}

std::string_view FgdScanner::advance(std::size_t count) {
    const std::string_view passed = rest_.substr(0, count);
    line_ += static_cast<int>(std::ranges::count(passed, '\n'));
    rest_.remove_prefix(passed.size());
    return passed;
}

void FgdScanner::skipBlanks() {
    for (advance(lengthWhile(rest_, isBlank)); rest_.starts_with("//"); advance(lengthWhile(rest_, isBlank)))
        advance(rest_.find_first_of("\r\n"));
}

bool FgdScanner::atEnd() {
    return peek() == 0;
}

char FgdScanner::peek() {
    skipBlanks();
    return rest_.empty() ? '\0' : rest_.front();
}

bool FgdScanner::take(std::string_view text) {
    skipBlanks();
    return rest_.starts_with(text) && !advance(text.size()).empty();
}

void FgdScanner::expect(std::string_view text) {
    if (!take(text))
        unexpected(text);
}

std::string_view FgdScanner::word() {
    constexpr std::string_view kPunctuation = "=:,()[]{}\"";
    skipBlanks();
    const std::size_t length =
        lengthWhile(rest_, [&](char c) { return !isBlank(c) && kPunctuation.find(c) == std::string_view::npos; });
    return advance(std::min(length, rest_.substr(0, length).find("//")));
}

std::string_view FgdScanner::identifier() {
    skipBlanks();
    return advance(
        lengthWhile(rest_, [](char c) { return isDigit(c) || c == '_' || ((c | ' ') >= 'a' && (c | ' ') <= 'z'); }));
}

std::optional<double> FgdScanner::number() {
    skipBlanks();
    const std::size_t length = lengthWhile(rest_, [](char c) { return isDigit(c) || c == '.'; });
    const std::optional<double> value = parseNumber(rest_.substr(0, length));
    if (value)
        advance(length);
    return value;
}

std::optional<std::string> FgdScanner::quoted() {
    const char quote = peek();
    if (quote != '"' && quote != '\'')
        return std::nullopt;
    std::string text;
    for (std::size_t at = 1; at < rest_.size(); ++at) {
        if (rest_[at] == quote) {
            advance(at + 1);
            return text;
        }
        at += isEscape(rest_.substr(at), quote) ? 1 : 0;
        text += rest_[at];
    }
    throw Error("the file ends inside a string, so it is cut short or lacks a quote", where());
}

void FgdScanner::skip() {
    int depth = 0;
    do {
        const char next = peek();
        if (next == 0)
            unexpected("a closing bracket");
        depth += (next == '(' || next == '[' ? 1 : 0) - (next == ')' || next == ']' ? 1 : 0);
        if (next == '"')
            quoted();
        else if (word().empty())
            advance(1);
    } while (depth > 0);
}

void FgdScanner::unexpected(std::string_view wanted) {
    if (atEnd())
        throw Error(fmt::format("the file ends where {} belongs, so it is cut short", wanted), where());
    std::string found(rest_.substr(0, std::min<std::size_t>(rest_.find_first_of("\r\n"), 24)));
    std::ranges::replace_if(found, [](char c) { return c < ' ' || c > '~'; }, '?');
    throw Error(fmt::format("expected {}, but found {}", wanted, found), where());
}

} // namespace q3kiln
