#pragma once

#include "q3kiln/core/diagnostics.h"

#include <optional>
#include <string_view>

namespace q3kiln {

/// Reads the text of an FGD or of a game configuration. Each call first passes blanks and // comments. A copy is a
/// place to come back to.
class FgdScanner {
public:
    /// Both must outlive it.
    FgdScanner(std::string_view text, std::string_view file);

    bool atEnd();
    /// The next character, or 0 at the end.
    char peek();
    /// Passes `text` if that comes next.
    bool take(std::string_view text);
    /// As take(), but throws Error if it does not.
    void expect(std::string_view text);

    /// Up to a blank or to the FGD's punctuation. May be empty.
    std::string_view word();
    /// Letters, digits and underscores. May be empty.
    std::string_view identifier();
    /// With no sign.
    std::optional<double> number();
    /// What is between double or single quotes, if one comes next.
    std::optional<std::string> quoted();
    /// Passes one string, word or other character, or a whole group in brackets.
    void skip();

    /// Throws Error, which says so if the file was cut short.
    [[noreturn]] void unexpected(std::string_view wanted);
    Location where() const { return {std::string(file_), line_}; }

private:
    void skipBlanks();
    std::string_view advance(std::size_t count);

    std::string_view rest_;
    std::string_view file_;
    int line_ = 1;
};

} // namespace q3kiln
