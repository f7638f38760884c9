#include "export/shaders/over_function.h"

#include "export/light/encoding.h"
#include "export/shaders/glsl.h"

#include <fmt/core.h>

#include <array>

namespace q3kiln {
namespace {

using namespace shading;
using glsl::literal;

const char* weightOf(BlendFactor factor) {
    constexpr std::array kWeights{
        "0.0", "1.0", "colour.rgb", "screen", "colour.a", "(1.0 - colour.rgb)", "(1.0 - screen)", "(1.0 - colour.a)"};
    return kWeights[static_cast<std::size_t>(factor)];
}

std::string colourOf(std::size_t number, const Stage& stage, bool hasLightmap) {
    std::string code = fmt::format("    colour = surface.stage{};\n", number);
    // With no lightmap, the engine draws that stage white.
    if (hasLightmap && (stage.map == StageMap::Lightmap || stage.rgbGen == RgbGen::BakedLight))
        code += "    colour.rgb *= surface.lightmap * white;\n";
    if (stage.rgbGen == RgbGen::Vertex || (!hasLightmap && stage.rgbGen == RgbGen::BakedLight))
        code += "    colour.rgb *= surface.vertexLight * white;\n";
    if (stage.rgbGen == RgbGen::OneMinusVertex)
        code += "    colour.rgb *= 1.0 - surface.vertexLight * white;\n";
    return code;
}

std::string blendOf(const Stage& stage, bool fadesInFog, double brightest) {
    const FogFade fade = fadesInFog ? fogFadeOf(stage) : FogFade{};
    std::string code;
    if (fade.colour || fade.alpha)
        code += fmt::format("        colour.{}{} *= 1.0 - surface.fog.a;\n", fade.colour ? "rgb" : "",
                            fade.alpha ? "a" : "");
    if (stage.writesDepth)
        code += "        depthWritten = true;\n";
    return code + fmt::format("        screen = clamp(colour.rgb * {} + screen * {}, 0.0, {});\n",
                              weightOf(stage.source), weightOf(stage.destination), literal(brightest));
}

} // namespace

std::string alphaTest(AlphaFunc test, const std::string& alpha) {
    constexpr std::array kTests{"", " > 0.0", " < 0.5", " >= 0.5"};
    return test == AlphaFunc::None ? "true" : alpha + kTests[static_cast<std::size_t>(test)];
}

std::string overFunction(const ResolvedShader& shader, const ExportOptions& options, SurfaceInputs inputs) {
    constexpr double kNoLimit = 65504;
    const double brightest = options.range == LightRange::Hdr && !shader.sky ? kNoLimit : 1;
    std::string fields;
    std::string body;
    for (std::size_t i = 0; i < shader.stages.size(); ++i) {
        const Stage& stage = shader.stages[i];
        fields += fmt::format("    vec4 stage{};\n", i);
        body += colourOf(i, stage, inputs.lightmap) +
                fmt::format("    if ({}{}) {{\n{}    }}\n", stage.depthEqual ? "depthWritten && " : "",
                            alphaTest(stage.alphaFunc, "colour.a"),
                            blendOf(stage, inputs.fog && !shader.isCoveredByFog(), brightest));
    }
    if (inputs.fog && shader.isCoveredByFog())
        body += "    screen = mix(screen, surface.fog.rgb * white, surface.fog.a);\n";
    return fmt::format(R"(struct Q3Surface {{
    vec3 lightmap;
    vec3 vertexLight;
    vec3 styleLevels;
    vec4 fog;
{}}};
vec3 q3Over(Q3Surface surface, vec3 behind) {{
    float white = {};
    vec3 screen = behind * white;
    vec4 colour = vec4(1.0);
    bool depthWritten = false;
{}    return screen / white;
}}
)",
                       fields, literal(identityOf(options)), body);
}

} // namespace q3kiln
