#include "bsp/assets/script_tokens.h"

namespace q3kiln {
namespace {

bool isBlank(char c) {
    return static_cast<unsigned char>(c) <= ' ';
}

bool endsLine(char c) {
    return c == '\n' || c == '\r';
}

} // namespace

ScriptTokens::ScriptTokens(std::string_view text) : text_(text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text) {}

bool ScriptTokens::atComment() const {
    return text_[position_] == '/' && position_ + 1 < text_.size() &&
           (text_[position_ + 1] == '/' || text_[position_ + 1] == '*');
}

void ScriptTokens::skipBlanks() {
    std::size_t commentEnd = 0;
    for (; position_ < text_.size(); ++position_) {
        const char c = text_[position_];
        if (c == '\n' || (c == '\r' && text_.substr(position_ + 1, 1) != "\n"))
            ++line_;
        if (position_ < commentEnd || isBlank(c))
            continue;
        if (!atComment())
            return;
        if (text_[position_ + 1] == '*') {
            const std::size_t close = text_.find("*/", position_ + 2);
            commentEnd = close == std::string_view::npos ? text_.size() : close + 2;
        } else {
            while (position_ + 1 < text_.size() && !endsLine(text_[position_ + 1]))
                ++position_;
        }
    }
}

std::optional<ScriptToken> ScriptTokens::next() {
    skipBlanks();
    if (position_ == text_.size())
        return std::nullopt;
    const std::size_t start = position_++;
    if (text_[start] == '"') {
        while (position_ < text_.size() && text_[position_] != '"' && !endsLine(text_[position_]))
            ++position_;
        const std::string_view inside = text_.substr(start + 1, position_ - start - 1);
        if (text_.substr(position_, 1) == "\"")
            ++position_;
        return ScriptToken{inside, line_, true};
    }
    if (text_[start] != '{' && text_[start] != '}') {
        for (; position_ < text_.size(); ++position_) {
            const char c = text_[position_];
            // Quake's texture names may start with { or *, so after a slash those belong to the word.
            if (isBlank(c) || c == '}' || (c == '{' && text_[position_ - 1] != '/'))
                break;
            if (atComment() &&
                (text_[position_ + 1] == '/' || !text_.substr(start, position_ - start).ends_with("textures")))
                break;
        }
    }
    return ScriptToken{text_.substr(start, position_ - start), line_};
}

} // namespace q3kiln
