#pragma once

#include <optional>
#include <string_view>

namespace q3kiln {

struct ScriptToken {
    std::string_view text;
    int line = 0;
    bool quoted = false;

    bool is(char brace) const { return !quoted && text.size() == 1 && text[0] == brace; }
    bool isBrace() const { return is('{') || is('}'); }
};

/// Splits a shader script into words, quoted strings and braces. Comments and braces may touch a word.
/// A copy resumes from the same place; the text must outlive it.
class ScriptTokens {
public:
    explicit ScriptTokens(std::string_view text);

    std::optional<ScriptToken> next();
    std::optional<ScriptToken> peek() const { return ScriptTokens(*this).next(); }

private:
    void skipBlanks();
    bool atComment() const;

    std::string_view text_;
    std::size_t position_ = 0;
    int line_ = 1;
};

} // namespace q3kiln
