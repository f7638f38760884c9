#pragma once

#include "q3kiln/core/math.h"

#include <nlohmann/json.hpp>

namespace q3kiln {

template <glm::length_t kLength, class T>
nlohmann::json list(const glm::vec<kLength, T>& vector) {
    nlohmann::json numbers = nlohmann::json::array();
    for (int i = 0; i < kLength; ++i)
        numbers.push_back(vector[i] + 0); // no negative zero
    return numbers;
}

template <class Enum>
const char* wordFor(Enum value, std::initializer_list<const char*> words) {
    return words.begin()[static_cast<std::size_t>(value)];
}

} // namespace q3kiln
