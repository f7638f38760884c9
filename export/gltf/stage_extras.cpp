#include "export/gltf/stage_extras.h"

#include "export/gltf/json_values.h"
#include "export/shaders/stage_code.h"

namespace q3kiln {
namespace {

using Json = nlohmann::json;

constexpr int kScriptVersion = 1;

Json waveEntry(const Wave& wave) {
    return {{"shape", wordFor(wave.shape, {"sin", "triangle", "square", "sawtooth", "inverseSawtooth", "noise"})},
            {"base", wave.base},
            {"amplitude", wave.amplitude},
            {"phase", wave.phase},
            {"frequency", wave.frequency}};
}

Json tcModEntry(const TcMod& mod) {
    Json entry{{"type", wordFor(mod.kind, {"transform", "scroll", "rotate", "stretch", "turb", "warp"})}};
    if (mod.kind == TcMod::Kind::Transform)
        entry.update({{"s", list(mod.rows[0])}, {"t", list(mod.rows[1])}});
    else if (mod.kind == TcMod::Kind::Scroll)
        entry["velocity"] = list(mod.velocity);
    else if (mod.kind == TcMod::Kind::Rotate)
        entry["degreesPerSecond"] = mod.degreesPerSecond;
    else
        entry["wave"] = waveEntry(mod.wave);
    return entry;
}

Json deformEntry(const Deform& deform) {
    using Kind = Deform::Kind;
    Json entry{{"type", wordFor(deform.kind, {"wave", "bulge", "move", "normal", "autosprite", "autosprite2"})}};
    if (deform.kind != Kind::Sprite && deform.kind != Kind::AxialSprite)
        entry["wave"] = waveEntry(deform.wave);
    if (deform.kind == Kind::Wave || deform.kind == Kind::Bulge)
        entry["spread"] = deform.spread;
    if (deform.kind == Kind::Move)
        entry["direction"] = list(deform.direction);
    return entry;
}

const char* factorWord(shading::BlendFactor factor) {
    return wordFor(factor, {"zero", "one", "srcColor", "dstColor", "srcAlpha", "oneMinusSrcColor", "oneMinusDstColor",
                            "oneMinusSrcAlpha"});
}

Json stageEntry(const shading::Stage& stage) {
    Json entry{
        {"map", wordFor(stage.map, {"image", "missing", "lightmap", "white"})},
        {"blend", Json::array({factorWord(stage.source), factorWord(stage.destination)})},
        {"tcGen", wordFor(stage.tcGen, {"base", "environment", "vector"})},
        {"colour", list(stage.colour)},
        {"rgbGen", wordFor(stage.rgbGen, {"const", "vertex", "oneMinusVertex", "light"})},
        {"alphaGen", wordFor(stage.alphaGen, {"const", "vertex", "vertex", "oneMinusVertex", "portal", "specular"})},
        {"identityLighting", stage.identityLighting},
        {"depthWrite", stage.writesDepth}};
    if (stage.tcGen == shading::TcGen::Vector)
        entry["tcVectors"] = Json::array({list(stage.tcVectors[0]), list(stage.tcVectors[1])});
    for (const TcMod& mod : stage.tcMods)
        entry["tcMods"].push_back(tcModEntry(mod));
    if (stage.rgbWave)
        entry["rgbWave"] = waveEntry(*stage.rgbWave);
    if (stage.alphaWave)
        entry["alphaWave"] = waveEntry(*stage.alphaWave);
    if (stage.alphaGen == shading::AlphaGen::Portal)
        entry["portalRange"] = stage.portalRange;
    if (stage.alphaFunc != shading::AlphaFunc::None)
        entry["alphaFunc"] = wordFor(stage.alphaFunc, {"", "GT0", "LT128", "GE128"});
    if (stage.depthEqual)
        entry["depthEqual"] = true;
    if (!stage.frames.empty())
        entry["framesPerSecond"] = stage.framesPerSecond;
    return entry;
}

Json shaderEntry(const Scene& scene, const shading::ResolvedShader& shader, const SceneStages& stages,
                 const StageTexture& texture) {
    Json entry{{"version", kScriptVersion},
               {"sort", shader.sort},
               {"cull", wordFor(shader.cull, {"back", "front", "none"})},
               {"polygonOffset", shader.polygonOffset},
               {"cutOut", shader.cutOut},
               {"boundsFog", shader.boundsFog}};
    for (const Deform& deform : shader.deforms)
        entry["deforms"].push_back(deformEntry(deform));
    for (std::size_t i = 0; i < shader.stages.size(); ++i) {
        Json stage = stageEntry(shader.stages[i]);
        for (const int image : stages.images[i])
            stage["frames"].push_back({{"file", scene.images[image].path},
                                       {"texture", texture(image, shader.stages[i].clamp, shader.nearest)}});
        entry["stages"].push_back(std::move(stage));
    }
    return entry;
}

Json codeEntry(const StageCode& code) {
    return {{"head", code.head},
            {"vertex", code.vertex},
            {"fragment", code.fragment},
            {"factor", wordFor(code.blending.factor, {"one", "grey", "colour", "brighter", "zero"})},
            {"adds", code.blending.adds},
            {"moves", code.moves}};
}

} // namespace

Json scriptEntry(const Scene& scene, const SceneMaterial& material, const StageTexture& texture) {
    const SceneStages& stages = material.stages.value();
    Json entry = shaderEntry(scene, material.resolved, stages, texture);
    entry.update({{"styled", stages.styled}, {"fogged", !stages.fogs.empty()}});
    if (stages.needCode)
        entry["code"] = codeEntry(materialCode(scene, material));
    return entry;
}

Json skyScriptEntry(const Scene& scene, const StageTexture& texture) {
    const SceneSky& sky = scene.sky.value();
    const shading::ResolvedShader::Sky& dome = sky.resolved.sky.value();
    Json entry = shaderEntry(scene, sky.resolved, sky.clouds.value(), texture);
    entry.update({{"dome", dome.hasQuakeDome ? "quake" : "quake3"},
                  {"cloudHeight", dome.cloudHeight},
                  {"code", codeEntry(skyCode(scene))}});
    return entry;
}

} // namespace q3kiln
