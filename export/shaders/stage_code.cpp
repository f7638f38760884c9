#include "export/shaders/stage_code.h"

#include "bsp/shading/deform.h"
#include "bsp/shading/sky_box.h"
#include "export/light/encoding.h"
#include "export/shaders/glsl.h"
#include "export/shaders/over_function.h"

#include <fmt/core.h>

#include <algorithm>

// Inside the code, `place`, `facing` and `eye` are in the map's axes and units. Each stage's coordinates, brightness
// and alpha are worked out at the vertices, as the engine does, into the varying q3StageN.

namespace q3kiln {
namespace {

using namespace shading;
using glsl::literal;

constexpr const char* kMapAxes = R"(vec3 q3MapAxes(vec3 v) {
    return vec3(v.x, -v.z, v.y);
}
)";

std::string deformed(const Deform& deform) {
    const auto spread = [&](const char* along) { return fmt::format("{} * {}", literal(deform.spread), along); };
    switch (deform.kind) {
    case Deform::Kind::Wave:
        return fmt::format("place += facing * {};\n", glsl::valueOf(deform.wave, spread("dot(place, vec3(1.0))")));
    case Deform::Kind::Bulge:
        return fmt::format("place += facing * {};\n", glsl::valueOf(deform.wave, spread("base.x")));
    case Deform::Kind::Move:
        return fmt::format("place += {} * {};\n", literal(deform.direction), glsl::valueOf(deform.wave));
    case Deform::Kind::Normal: {
        const auto shake = [&](const char* shift) {
            return glsl::valueOf(deform.wave, fmt::format("dot(place, vec3(1.0)) + {}", shift));
        };
        return fmt::format("facing = normalize(facing + vec3({}, {}, {}));\n", shake("0.0"), shake("100.0"),
                           shake("200.0"));
    }
    case Deform::Kind::Sprite:
        return R"(if (length(q3Sprite.xyz) > 0.0) {
    base = vec2(step(abs(q3Sprite.w - 1.5), 1.0), step(q3Sprite.w, 1.5));
    vec2 side = (2.0 * base - 1.0) * length(q3Sprite.xyz) * 0.70710678;
    place += q3Sprite.xyz + normalize(q3MapAxes(fromView[0].xyz)) * side.x - normalize(q3MapAxes(fromView[1].xyz)) * side.y;
    facing = normalize(q3MapAxes(fromView[2].xyz));
}
)";
    case Deform::Kind::AxialSprite:
        break;
    }
    return R"(if (length(q3Sprite.xyz) > 0.0) {
    vec3 across = cross(q3MapAxes(fromView[2].xyz), cross(facing, q3Sprite.xyz));
    place += q3Sprite.xyz + across * (length(q3Sprite.xyz) / max(length(across), 0.000001));
}
)";
}

std::string generatedSt(const Stage& stage) {
    if (stage.tcGen == TcGen::Vector)
        return fmt::format("vec2(dot(place, {}), dot(place, {}))", literal(stage.tcVectors[0]),
                           literal(stage.tcVectors[1]));
    return stage.tcGen == TcGen::Base ? "base" : "0.5 + reflect(normalize(place - eye), facing).yz * vec2(0.5, -0.5)";
}

std::string alphaOf(const Stage& stage) {
    switch (stage.alphaGen) {
    case AlphaGen::Constant:
        break;
    case AlphaGen::Vertex:
    case AlphaGen::ImpliedVertex:
        return "q3Colour.a";
    case AlphaGen::OneMinusVertex:
        return "1.0 - q3Colour.a";
    case AlphaGen::Portal:
        return fmt::format("distance(place, eye) / {}", literal(stage.portalRange));
    case AlphaGen::Specular:
        return fmt::format("pow(max(dot(reflect(normalize(place - {}), facing), normalize(eye - place)), 0.0001), 4.0)",
                           literal(kSpecularLight));
    }
    return stage.alphaWave ? glsl::valueOf(*stage.alphaWave) : literal(stage.colour.a);
}

/// Writes the parts of the code that a surface and a sky share.
class StageWriter {
public:
    StageWriter(const ResolvedShader& shader, const SceneStages& stages, float identity) {
        for (std::size_t i = 0; i < shader.stages.size(); ++i)
            add(i, shader.stages[i], !stages.images[i].empty(), identity);
        if (shader.cutOut)
            perPixel += fmt::format("if (!({})) {{\n    discard;\n}}\n",
                                    alphaTest(shader.stages[0].alphaFunc, "q3Surface.stage0.a"));
    }

    std::string names;     ///< a line for each varying, with its type
    std::string perVertex; ///< sets them
    std::string perPixel;  ///< sets the stages of q3Surface

private:
    void add(std::size_t number, const Stage& stage, bool hasImage, float identity) {
        const float dimming = stage.identityLighting ? identity : 1;
        const Vec3 tint = stage.rgbWave ? Vec3(1) : glm::clamp(Vec3(stage.colour) * dimming, 0.F, 1.F);
        if (!hasImage && !stage.rgbWave && !stage.alphaWave && stage.alphaGen == AlphaGen::Constant) {
            perPixel += fmt::format("q3Surface.stage{} = {};\n", number,
                                    literal(Vec4(tint, std::clamp(stage.colour.a, 0.F, 1.F))));
            return;
        }
        const std::string name = fmt::format("q3Stage{}", number);
        names += "vec4 " + name + ";\n";
        std::string warps;
        perVertex += "st = " + generatedSt(stage) + ";\n";
        for (const TcMod& mod : stage.tcMods)
            (mod.kind == TcMod::Kind::Warp ? warps : perVertex) += "st = " + glsl::modified(mod) + ";\n";
        perVertex += fmt::format("{} = vec4(st, clamp(vec2({}, {}), 0.0, 1.0));\n", name,
                                 stage.rgbWave ? glsl::valueOf(*stage.rgbWave) + " * " + literal(dimming) : "1.0",
                                 alphaOf(stage));
        perPixel +=
            fmt::format("st = {0}.xy;\n{1}q3Surface.stage{2} = {3}vec4({4} * {0}.z, {0}.w);\n", name, warps, number,
                        hasImage ? fmt::format("texture(q3Image{}, st) * ", number) : "", literal(tint));
    }
};

/// As fogCoordinates gives them, in the level's space.
std::string fogAtVertex(const Scene& scene, const std::set<int>& fogs) {
    std::string code = "vec4 plane = vec4(0.0);\nvec4 haze = vec4(0.0);\n";
    for (const int number : fogs) {
        const FogVolume& fog = scene.fogs[number];
        code += fmt::format("if (abs(q3StylesAndFog.w - {}) < 0.5) {{\n    plane = {};\n    haze = {};\n}}\n",
                            literal(number + 1),
                            literal(fog.surface ? Vec4(fog.surface->normal, fog.surface->dist) : Vec4(0, 0, 0, 1)),
                            literal(Vec4(fog.colour, fog.depth > 0 ? 1 / fog.depth : 0)));
    }
    return code + R"(vec3 levelPlace = q3MapAxes((q3LevelFromMesh * vec4(q3Vertex, 1.0)).xyz) * units;
mat4 levelFromView = q3LevelFromMesh * fromView;
vec3 levelEye = q3MapAxes(levelFromView[3].xyz) * units;
float below = plane.w - dot(plane.xyz, levelPlace);
float eyeAbove = dot(plane.xyz, levelEye) - plane.w;
float share = eyeAbove > 0.0 ? step(1.0, below) * below / max(below + eyeAbove, 1.0) : step(-0.5, below);
q3FogWay = vec2(dot(levelEye - levelPlace, normalize(q3MapAxes(levelFromView[2].xyz))) * haze.w, share);
q3FogColour = haze.rgb;
)";
}

std::string eachLine(const std::string& prefix, std::string_view lines) {
    std::string result;
    for (std::size_t start = 0, end = 0; start < lines.size(); start = end) {
        end = lines.find('\n', start) + 1;
        result.append(prefix).append(lines.substr(start, end - start));
    }
    return result;
}

/// Keeps its names to itself.
std::string block(const std::string& statements) {
    return "{\n" + eachLine("    ", statements) + "}\n";
}

constexpr const char* kNewSurface = R"(Q3Surface q3Surface;
q3Surface.lightmap = vec3(1.0);
q3Surface.vertexLight = vec3(1.0);
q3Surface.styleLevels = vec3(0.0);
q3Surface.fog = vec4(0.0);
)";

/// Adds the functions that the statements call, and says whether they move.
StageCode finished(StageCode code, const ResolvedShader& shader, const SceneStages& stages) {
    const auto uses = [&](const char* name) { return (code.vertex + code.fragment).find(name) != std::string::npos; };
    code.head += kMapAxes;
    code.head += uses("q3Noise") ? glsl::kNoiseFunction : "";
    code.head += uses("q3Rotate") ? glsl::kRotateFunction : "";
    code.moves = uses("q3Time") || stages.styled ||
                 std::ranges::any_of(stages.images, [](const auto& frames) { return frames.size() > 1; });
    code.blending = shader.blending();
    if (shader.boundsFog && !stages.fogs.empty())
        code.blending = {std::max(code.blending.factor, Blending::Factor::Grey), true};
    return code;
}

bool readsVertex(const Stage& stage) {
    return stage.rgbGen == RgbGen::Vertex || stage.rgbGen == RgbGen::OneMinusVertex ||
           stage.alphaGen == AlphaGen::Vertex || stage.alphaGen == AlphaGen::ImpliedVertex ||
           stage.alphaGen == AlphaGen::OneMinusVertex;
}

bool hasLightmap(const SceneMaterial& material) {
    return material.light != SceneMaterial::Light::Vertex;
}

} // namespace

bool needsAttribute(const SceneMaterial& material, StageAttribute attribute) {
    if (!material.stages || !material.stages->needCode)
        return false;
    if (attribute == StageAttribute::Sprite)
        return hasSprites(material.resolved.deforms);
    if (attribute == StageAttribute::StylesAndFog)
        return material.stages->styled || !material.stages->fogs.empty();
    return !hasLightmap(material) || std::ranges::any_of(material.resolved.stages, readsVertex);
}

StageCode materialCode(const Scene& scene, const SceneMaterial& material) {
    const ResolvedShader& shader = material.resolved;
    const SceneStages& stages = material.stages.value();
    const StageWriter writer(shader, stages, identityOf(scene.options));
    std::string head;
    std::string varyings = writer.names;
    std::string vertex = fmt::format(R"(float units = {};
mat4 fromView = inverse(q3ViewFromMesh);
vec3 eye = q3MapAxes(fromView[3].xyz) * units;
vec3 place = q3MapAxes(q3Vertex) * units;
vec3 facing = q3MapAxes(q3Normal);
vec2 base = q3Uv;
vec2 st = base;
)",
                                     literal(1 / scene.options.metresPerUnit));
    std::string fragment = "vec2 st = vec2(0.0);\n" + writer.perPixel;
    for (const Deform& deform : shader.deforms)
        vertex += deformed(deform);
    if (!shader.deforms.empty())
        vertex += "q3Vertex = vec3(place.x, place.z, -place.y) / units;\n";
    vertex += writer.perVertex;
    if (needsAttribute(material, StageAttribute::Colour)) {
        varyings += "vec3 q3VertexLight;\n";
        vertex += "q3VertexLight = q3Colour.rgb;\n";
        fragment += "q3Surface.vertexLight = q3VertexLight;\n";
    }
    if (stages.styled) {
        head += fmt::format("uniform float q3Styles[{}];\n", scene.styles.size() + 1);
        varyings += "vec3 q3StyleLevels;\n";
        vertex += "ivec3 slots = ivec3(q3StylesAndFog.xyz + 0.5);\n"
                  "q3StyleLevels = vec3(q3Styles[slots.x], q3Styles[slots.y], q3Styles[slots.z]);\n";
        fragment += "q3Surface.styleLevels = q3StyleLevels;\n";
    }
    if (!stages.fogs.empty()) {
        varyings += "vec2 q3FogWay;\nvec3 q3FogColour;\n";
        vertex += fogAtVertex(scene, stages.fogs);
        fragment += "q3Surface.fog = vec4(q3FogColour, sqrt(clamp(q3FogWay.x * q3FogWay.y, 0.0, 1.0)));\n";
    }
    head += eachLine("varying ", varyings) +
            overFunction(shader, scene.options, {.lightmap = hasLightmap(material), .fog = !stages.fogs.empty()});
    return finished({head, block(vertex), kNewSurface + block(fragment)}, shader, stages);
}

StageCode skyCode(const Scene& scene) {
    const SceneSky& sky = scene.sky.value();
    const ResolvedShader::Sky& dome = sky.resolved.sky.value();
    const SceneStages& stages = sky.clouds.value();
    const StageWriter writer(sky.resolved, stages, identityOf(scene.options));
    // As LoadedShader::sky has them.
    const std::string base = dome.hasQuakeDome
                                 ? "vec2 base = normalize(towards * vec3(1.0, 1.0, 3.0)).xy * (378.0 / 128.0);\n"
                                 : fmt::format(R"(float height = {};
float rise = 4096.0 * towards.z;
float far = sqrt(rise * rise + height * (8192.0 + height)) - rise;
vec2 base = acos(clamp(towards.xy * far / (4096.0 + height), -1.0, 1.0));
)",
                                               literal(dome.cloudHeight));
    const std::string fragment = fmt::format(R"(vec3 towards = normalize(q3MapAxes(q3Direction));
vec3 eye = vec3(0.0);
vec3 place = towards * {};
vec3 facing = vec3(0.0, 0.0, 1.0);
vec4 q3Colour = vec4(1.0);
{}vec2 st = base;
)",
                                             literal(kSkyDistance), base) +
                                 writer.names + writer.perVertex + writer.perPixel;
    return finished({overFunction(sky.resolved, scene.options, {}), "", kNewSurface + block(fragment)}, sky.resolved,
                    stages);
}

} // namespace q3kiln
