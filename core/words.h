#pragma once

#include <string_view>
#include <utility>

namespace q3kiln {

/// A row of a table of keywords.
template <class T>
using Word = std::pair<std::string_view, T>;

template <class T, std::size_t Size>
T meaningOf(std::string_view word, const Word<T> (&table)[Size], T otherwise) {
    for (const auto& [known, meaning] : table)
        if (known == word)
            return meaning;
    return otherwise;
}

} // namespace q3kiln
