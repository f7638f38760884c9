#pragma once

#include "q3kiln/bsp/assets/assets.h"

namespace q3kiln {

/// After a shader's name, it asks for the engine's definition, as ":q3map" in a script marks the compiler's.
constexpr std::string_view kForEngine = ":engine";

/// The definition that the engine draws. Where scripts define a name twice, that may not be the compiler's `shader`.
inline const Shader& drawnShader(const Shader& shader, const Assets& assets) {
    const Shader& drawn = shader.where.file.empty() ? shader : assets.shader(shader.name + std::string(kForEngine));
    return drawn.scripted && drawn.isSky() == shader.isSky() ? drawn : shader;
}
const Shader& drawnShader(Shader&&, const Assets&) = delete;

} // namespace q3kiln
