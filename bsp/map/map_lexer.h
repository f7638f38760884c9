#pragma once

#include "q3kiln/core/diagnostics.h"

#include <string>
#include <string_view>

namespace q3kiln {

/// Reads the text of a map or of a BSP's entity lump. What counts as a token depends on what the parser asks for,
/// because texture names may hold brackets. Every call first passes over white space and comments.
class MapLexer {
public:
    MapLexer(std::string_view text, std::string file);

    /// What errors are blamed on, together with the current line. The parser keeps `entity` and `brush` up to date.
    Location where;

    bool atEnd();
    /// The next character, or 0 at the end.
    char peek();
    /// The line of the next token.
    int line();
    /// Takes the next character if it is `symbol`.
    bool accept(char symbol);
    /// `purpose` completes "expected ( ...".
    void expect(char symbol, std::string_view purpose);
    /// Whether two opening parentheses come next. One alone may start a texture's name.
    bool startsMatrix();
    /// Passes over `suffix` if it touches the last token.
    void skipSuffix(std::string_view suffix);

    /// Up to white space, a bracket, a quote or a comment. Empty if one of those comes first.
    std::string_view word();
    /// Up to white space, or between quotes.
    std::string_view name();
    /// What is between two quotes, as written. With `escapes`, \" ends it only if it is the last quote on its line.
    std::string_view quoted(bool escapes);

    Location here() const { return {where.file, line_, where.entity, where.brush}; }
    [[noreturn]] void fail(const std::string& text) const;
    /// Fails if `count` is over `limit`. `what` completes "there are more than 10 ...".
    void checkCount(std::size_t count, std::size_t limit, std::string_view what) const;
    /// Fails with "expected <what>, but found <word>", or the next token if `word` is empty.
    [[noreturn]] void unexpected(std::string_view what, std::string_view word = {});

private:
    void skipBlanks();
    void skipLineComment();
    void skipBlockComment();
    void advanceTo(std::size_t end);
    bool opensComment(std::size_t at) const;

    std::string_view text_;
    std::size_t at_ = 0;
    int line_ = 1;
};

/// The start of `text`, in quotes and safe to print, for a message.
std::string excerpt(std::string_view text);

} // namespace q3kiln
