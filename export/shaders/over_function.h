#pragma once

#include "bsp/shading/resolved_shader.h"
#include "q3kiln/export/options.h"

namespace q3kiln {

/// What a surface has, beside its stages.
struct SurfaceInputs {
    bool lightmap = false;
    bool fog = false;
};

/// The struct Q3Surface, and q3Over, which blends its stages over a colour as LoadedShader::shade does.
std::string overFunction(const shading::ResolvedShader& shader, const ExportOptions& options, SurfaceInputs inputs);

/// The condition under which the expression `alpha` passes.
std::string alphaTest(shading::AlphaFunc test, const std::string& alpha);

} // namespace q3kiln
