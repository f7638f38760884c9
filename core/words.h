#pragma once

#include <string_view>
#include <utility>

namespace q3kiln {

/// Takes the first of the words of `list`, which single spaces separate.
constexpr std::string_view takeWord(std::string_view& list) {
    std::size_t length = 0;
    while (length < list.size() && list[length] != ' ')
        ++length;
    const std::string_view word = list.substr(0, length);
    list.remove_prefix(length < list.size() ? length + 1 : length);
    return word;
}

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
