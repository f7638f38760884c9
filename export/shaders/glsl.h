#pragma once

#include "q3kiln/bsp/assets/motion.h"

#include <string>

// Expressions in the GLSL that WebGL 2 and Godot both read. They are the formulas of bsp/shading/motion.cpp.

namespace q3kiln::glsl {

std::string literal(double value);

template <glm::length_t kLength>
std::string literal(const glm::vec<kLength, float>& vector) {
    std::string text = "vec" + std::to_string(kLength) + '(';
    for (int i = 0; i < kLength; ++i)
        text += literal(vector[i]) + (i + 1 < kLength ? ", " : ")");
    return text;
}

/// The wave at q3Time, with the expression `shift` added to its phase. Noise calls kNoiseFunction.
std::string valueOf(const Wave& wave, const std::string& shift = "0.0");

/// What a mod makes of `st` at the vertex `place`. Rotate calls kRotateFunction.
std::string modified(const TcMod& mod);

extern const char* const kNoiseFunction;
extern const char* const kRotateFunction;

} // namespace q3kiln::glsl
