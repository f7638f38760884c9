#pragma once

#include "bsp/assets/shader_directives.h"

namespace q3kiln {

/// Takes a lower-case keyword, and gives null if it is not that of a stage.
Directive<ShaderStage> findStageDirective(std::string_view keyword);

/// From the words after deformVertexes. Empty for a kind that no level's surface uses.
std::optional<Deform> readDeform(const DirectiveArguments& arguments);

/// tcMod scale.
TcMod scaledBy(const Vec2& factors);

} // namespace q3kiln
