#include "bsp/shading/stage.h"

#include "core/words.h"

namespace q3kiln::shading {
namespace {

constexpr Word<TcGen> kTcGens[] = {{"environment", TcGen::Environment}, {"vector", TcGen::Vector}};

constexpr Word<AlphaFunc> kAlphaFuncs[] = {
    {"gt0", AlphaFunc::AboveZero}, {"lt128", AlphaFunc::BelowHalf}, {"ge128", AlphaFunc::FromHalf}};

constexpr Word<AlphaGen> kAlphaGens[] = {{"vertex", AlphaGen::Vertex},
                                         {"oneminusvertex", AlphaGen::OneMinusVertex},
                                         {"portal", AlphaGen::Portal},
                                         {"lightingspecular", AlphaGen::Specular}};

struct RgbSource {
    RgbGen rgbGen;
    bool identityLighting;
};
constexpr Word<RgbSource> kRgbGens[] = {
    {"identity", {RgbGen::Constant, false}},
    {"identitylighting", {RgbGen::Constant, true}},
    {"const", {RgbGen::Constant, false}},
    {"wave", {RgbGen::Constant, true}},
    {"entity", {RgbGen::Constant, false}},
    {"oneminusentity", {RgbGen::Constant, false}},
    {"vertex", {RgbGen::Vertex, true}},
    {"exactvertex", {RgbGen::Vertex, false}},
    {"oneminusvertex", {RgbGen::OneMinusVertex, true}},
    {"lightingdiffuse", {RgbGen::BakedLight, false}},
    {"implicit", {RgbGen::BakedLight, false}},
};

// The frame buffer's alpha is 1. The engine takes a factor that is not in the list for its side as GL_ONE.
constexpr Word<BlendFactor> kSourceFactors[] = {
    {"gl_zero", BlendFactor::Zero},
    {"gl_dst_color", BlendFactor::DestinationColour},
    {"gl_src_alpha", BlendFactor::SourceAlpha},
    {"gl_one_minus_dst_color", BlendFactor::OneMinusDestinationColour},
    {"gl_one_minus_src_alpha", BlendFactor::OneMinusSourceAlpha},
    {"gl_one_minus_dst_alpha", BlendFactor::Zero},
};
constexpr Word<BlendFactor> kDestinationFactors[] = {
    {"", BlendFactor::Zero},
    {"gl_zero", BlendFactor::Zero},
    {"gl_src_color", BlendFactor::SourceColour},
    {"gl_src_alpha", BlendFactor::SourceAlpha},
    {"gl_one_minus_src_color", BlendFactor::OneMinusSourceColour},
    {"gl_one_minus_src_alpha", BlendFactor::OneMinusSourceAlpha},
    {"gl_one_minus_dst_alpha", BlendFactor::Zero},
};

StageMap mapOf(const ShaderStage& written, const Assets& assets) {
    if (written.image == "$lightmap" || written.tcGen == "lightmap")
        return StageMap::Lightmap;
    if (written.image.starts_with('$'))
        return StageMap::White;
    return assets.hasImage(written.image) ? StageMap::Image : StageMap::MissingImage;
}

/// Those that exist, if the stage has an image and they are several.
std::vector<std::string> framesOf(const ShaderStage& written, StageMap map, const Assets& assets) {
    std::vector<std::string> frames = written.frames;
    std::erase_if(frames, [&](const std::string& frame) { return map != StageMap::Image || !assets.hasImage(frame); });
    return frames.size() > 1 ? frames : std::vector<std::string>{};
}

} // namespace

Stage resolveStage(const ShaderStage& written, const Assets& assets) {
    const StageMap map = mapOf(written, assets);
    const BlendFactor source = meaningOf(written.blendSource, kSourceFactors, BlendFactor::One);
    const RgbSource rgb = meaningOf(
        written.rgbGen, kRgbGens, {RgbGen::Constant, source == BlendFactor::One || source == BlendFactor::SourceAlpha});
    const bool impliesAlpha = written.alphaGen.empty() && written.rgbGen == "vertex";
    const bool isNoise = written.rgbGen == "wave" && written.rgbWave.shape == Wave::Shape::Noise;
    return {.map = map,
            .image = map == StageMap::Image || map == StageMap::MissingImage ? written.image : "",
            .clamp = written.clamp,
            .tcGen = meaningOf(written.tcGen, kTcGens, TcGen::Base),
            .tcScale = written.tcScale,
            .colour = written.colour,
            .rgbGen = rgb.rgbGen,
            .alphaGen =
                meaningOf(written.alphaGen, kAlphaGens, impliesAlpha ? AlphaGen::ImpliedVertex : AlphaGen::Constant),
            .identityLighting = rgb.identityLighting && !isNoise,
            .alphaFunc = meaningOf(written.alphaFunc, kAlphaFuncs, AlphaFunc::None),
            .source = source,
            .destination = meaningOf(written.blendDestination, kDestinationFactors, BlendFactor::One),
            .frames = framesOf(written, map, assets),
            .framesPerSecond = written.framesPerSecond,
            .tcMods = written.tcMods,
            .tcVectors = written.tcVectors,
            .rgbWave = written.rgbGen == "wave" ? std::optional(written.rgbWave) : std::nullopt,
            .alphaWave = written.alphaGen == "wave" ? std::optional(written.alphaWave) : std::nullopt,
            .portalRange = written.portalRange,
            .writesDepth = written.depthWrite || written.blendSource.empty(),
            .depthEqual = written.depthEqual};
}

} // namespace q3kiln::shading
