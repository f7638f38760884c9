#include "bsp/map/map_lexer.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <tuple>

namespace q3kiln {
namespace {

bool isBlank(char c) {
    return static_cast<unsigned char>(c) <= ' ';
}

constexpr std::array<bool, 256> kEndsWord = [] {
    std::array<bool, 256> ends{};
    for (int c = 0; c <= ' '; ++c)
        ends[c] = true;
    for (const char c : std::string_view("(){}[]\""))
        ends[static_cast<unsigned char>(c)] = true;
    return ends;
}();

/// Whether a text goes on after \", or ends there with a backslash, as the name of a Windows folder does. `rest` runs
/// up to the letter after the next quote.
bool goesOn(std::string_view rest) {
    const std::string_view between = rest.substr(0, rest.find('"'));
    if (between.find_first_of("\r\n") == std::string_view::npos)
        return true;
    // After the end of a text come a key, a brace or a comment; after that of a texture's name, its numbers.
    const char first = *std::ranges::find_if_not(rest, isBlank);
    if (first == '"')
        return rest.ends_with('\n') || rest.ends_with('\r');
    const bool onItsLine = rest.find(first) < rest.find_first_of("\r\n");
    return std::string_view(onItsLine ? "{}/;#([-.0123456789" : "{}/;#").find(first) == std::string_view::npos;
}

} // namespace

MapLexer::MapLexer(std::string_view text, std::string file) : where{std::move(file)}, text_(text) {
    constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
    if (text_.starts_with(kByteOrderMark))
        text_.remove_prefix(kByteOrderMark.size());
}

void MapLexer::advanceTo(std::size_t end) {
    for (; at_ < end; ++at_)
        if (text_[at_] == '\n' || (text_[at_] == '\r' && !text_.substr(at_).starts_with("\r\n")))
            ++line_;
}

bool MapLexer::opensComment(std::size_t at) const {
    return text_[at] == '/' && at + 1 < text_.size() && (text_[at + 1] == '/' || text_[at + 1] == '*');
}

void MapLexer::skipLineComment() {
    while (at_ < text_.size() && text_[at_] != '\n' && text_[at_] != '\r')
        ++at_;
}

void MapLexer::skipBlockComment() {
    const std::size_t end = text_.find("*/", at_ + 2);
    if (end == std::string_view::npos)
        fail("this /* comment is never closed; end it with */");
    advanceTo(end + 2);
}

void MapLexer::skipBlanks() {
    while (at_ < text_.size()) {
        if (text_[at_] == ' ')
            ++at_;
        else if (isBlank(text_[at_]))
            advanceTo(at_ + 1);
        else if (!opensComment(at_))
            return;
        else if (text_[at_ + 1] == '/')
            skipLineComment();
        else
            skipBlockComment();
    }
}

char MapLexer::peek() {
    // These two start comments too, except where a texture name is due: Quake's liquids may begin with #.
    for (skipBlanks(); at_ < text_.size(); skipBlanks()) {
        if (text_[at_] != ';' && text_[at_] != '#')
            return text_[at_];
        skipLineComment();
    }
    return 0;
}

bool MapLexer::atEnd() {
    return peek() == 0;
}

int MapLexer::line() {
    peek();
    return line_;
}

bool MapLexer::accept(char symbol) {
    if (peek() != symbol)
        return false;
    ++at_;
    return true;
}

void MapLexer::expect(char symbol, std::string_view purpose) {
    if (!accept(symbol))
        unexpected(fmt::format("{} {}", symbol, purpose));
}

bool MapLexer::startsMatrix() {
    const std::pair before(at_, line_);
    skipBlanks();
    const bool found = text_.substr(at_).starts_with('(') && accept('(') && peek() == '(';
    std::tie(at_, line_) = before;
    return found;
}

void MapLexer::skipSuffix(std::string_view suffix) {
    if (text_.substr(at_).starts_with(suffix))
        at_ += suffix.size();
}

std::string_view MapLexer::word() {
    peek();
    std::size_t end = at_;
    while (end < text_.size() && !kEndsWord[static_cast<unsigned char>(text_[end])] && !opensComment(end))
        ++end;
    const std::string_view result = text_.substr(at_, end - at_);
    at_ = end;
    return result;
}

std::string_view MapLexer::name() {
    skipBlanks();
    if (text_.substr(at_).starts_with('"'))
        return quoted(true);
    const std::size_t start = at_;
    while (at_ < text_.size() && !isBlank(text_[at_]))
        ++at_;
    const std::string_view result = text_.substr(start, at_ - start);
    if (result != "[")
        return result;
    at_ = start; // some editors write nothing for an untextured Valve face
    return {};
}

std::string_view MapLexer::quoted(bool escapes) {
    expect('"', "to start a quoted text");
    const std::size_t start = at_;
    std::size_t end = text_.find('"', start);
    while (escapes && end != std::string_view::npos && text_[end - 1] == '\\') {
        const std::size_t next = text_.find('"', end + 1);
        if (next == std::string_view::npos || !goesOn(text_.substr(end + 1, next + 1 - end)))
            break;
        end = next;
    }
    // A text may span lines, but then a quote with a word right after it is the start of the next key.
    const std::string_view result = text_.substr(start, end - start);
    if (end == std::string_view::npos ||
        (escapes && end + 1 < text_.size() && !kEndsWord[static_cast<unsigned char>(text_[end + 1])] &&
         !opensComment(end + 1) && result.find_first_of("\r\n") != std::string_view::npos))
        fail(fmt::format("{} has no closing quote", excerpt(result.substr(0, result.find_first_of("\r\n")))));
    advanceTo(end + 1);
    return result;
}

void MapLexer::fail(const std::string& text) const {
    throw Error(text, here());
}

void MapLexer::checkCount(std::size_t count, std::size_t limit, std::string_view what) const {
    if (count > limit)
        fail(fmt::format("there are more than {} {}, which is the limit", limit, what));
}

void MapLexer::unexpected(std::string_view what, std::string_view word) {
    if (word.empty() && atEnd())
        fail(fmt::format("expected {}, but the text ends; the file may be cut short", what));
    if (word.empty())
        word = this->word();
    fail(fmt::format("expected {}, but found {}", what, excerpt(word.empty() ? text_.substr(at_, 1) : word)));
}

std::string excerpt(std::string_view text) {
    constexpr std::size_t kLongest = 40;
    std::string start(text.substr(0, kLongest));
    std::replace_if(start.begin(), start.end(), [](unsigned char c) { return c < ' ' || c > '~'; }, '?');
    return fmt::format("\"{}{}\"", start, text.size() > kLongest ? "..." : "");
}

} // namespace q3kiln
