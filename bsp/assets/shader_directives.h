#pragma once

#include "q3kiln/bsp/assets/shader.h"

#include <string_view>

namespace q3kiln {

/// What follows a keyword on its line.
struct DirectiveArguments {
    std::vector<std::string> words;

    /// In lower case; empty if there is no such word.
    std::string keyword(std::size_t index) const;
    /// The numbers from word `first` on, brackets aside. Throws Error if there are fewer than `least`.
    std::vector<float> numbers(std::size_t least, std::size_t first = 0) const;
    float number() const { return numbers(1)[0]; }
    /// `count` numbers from word `first` on, as the engine reads them: 0 for a word that is none, or is missing.
    std::vector<float> looseNumbers(std::size_t first, std::size_t count) const;
    /// The first word with forward slashes. Throws Error if there is none.
    std::string name(std::size_t index = 0) const;
};

/// Changes its target, or throws Error with the end of a sentence that starts with the keyword.
template <class Target>
using Directive = void (*)(Target&, const DirectiveArguments&);

/// Takes a lower-case keyword, and gives null if it is not that of a shader.
Directive<Shader> findShaderDirective(std::string_view keyword);

} // namespace q3kiln
