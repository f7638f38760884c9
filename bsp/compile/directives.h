#pragma once

#include "bsp/compile/parts.h"

namespace q3kiln {

/// `st` after the shader's q3map_tcGen and q3map_tcMod.
DVec2 directedSt(const Shader& shader, const DVec3& position, DVec2 st);

/// Facing the other way.
Surface reversed(Surface surface);

/// Applies the q3map_colorMod and q3map_alphaMod of each surface's own shader, then those of the volumes among
/// `solids`.
void applyColourMods(std::vector<DraftSurface>& surfaces, const std::vector<Solid>& solids);

/// Adds the copies that q3map_backShader and q3map_cloneShader ask for, and the inner faces of fog.
void addCopies(std::vector<DraftSurface>& surfaces, const Assets& assets);

/// Adds the copies that _celshader asks for.
void addCelOutlines(std::vector<DraftSurface>& surfaces, const Map& map, const Assets& assets,
                    const CompileOptions& options);

/// Makes the layers of q3map_fur. The alpha of a vertex says how long the fur is there.
void addFur(std::vector<DraftSurface>& surfaces);

} // namespace q3kiln
