#include "export/godot/shaders.h"

#include "export/shaders/glsl.h"
#include "export/shaders/stage_code.h"

#include <fmt/core.h>

#include <algorithm>

namespace q3kiln::godot {
namespace {

using Factor = shading::Blending::Factor;

constexpr const char* kCommon = R"(
// Below 0, as in the editor, it is Godot's own time.
uniform float clock = -1.0;
#define q3Time (clock < 0.0 ? TIME : clock)

vec3 encode(vec3 x) {
    return mix(x * 12.92, 1.055 * pow(max(x, 0.0), vec3(1.0 / 2.4)) - 0.055, step(vec3(0.0031308), x));
}
vec3 decode(vec3 x) {
    return mix(x / 12.92, pow((max(x, 0.0) + 0.055) / 1.055, vec3(2.4)), step(vec3(0.04045), x));
}
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
// This renderer decodes a colour by a cubic, and encodes it with no straight foot, which together crush dark colours.
// Newton's method finds the colour that comes out as `x`.
vec3 uncrushed(vec3 x) {
    vec3 linear = pow((max(x, 0.0) + 0.055) / 1.055, vec3(2.4));
    vec3 c = x + 0.03;
    for (int i = 0; i < 2; i++) {
        c -= (c * (c * (c * 0.305306 + 0.682171) + 0.012523) - linear) / (c * (c * 0.915918 + 1.364342) + 0.012523);
    }
    return c;
}
#define in_buffer(colour) (colour)
#define seen(colour) (colour)
#define emitted(colour) uncrushed(colour)
#else
#define in_buffer(colour) decode(colour)
#define seen(colour) encode(colour)
#define emitted(colour) (colour)
#endif
)";

/// Quake blends encoded values, and by factors that Godot lacks. So the result is worked out from the picture of the
/// opaque things, and given as a grey factor and what to add. Other see-through surfaces behind it then still show.
constexpr const char* kBlended = R"(    vec3 behind = max(textureLod(opaque_things, SCREEN_UV, 0.0).rgb, 0.0);
    vec3 factor = (q3Over(q3Surface, vec3(0.125)) - pixel) * 8.0;
    vec3 wanted = in_buffer(q3Over(q3Surface, min(seen(behind), 1.0))) + max(behind - 1.0, 0.0) * in_buffer(factor);
    vec3 kept = min(in_buffer(clamp({}, 0.0, 1.0)), (wanted + 0.00001) / (behind + 0.00001));
    ALPHA = 1.0 - min(kept.r, min(kept.g, kept.b));
    EMISSION = emitted(max(wanted - (1.0 - ALPHA) * behind, 0.0));
    ALBEDO *= ALPHA;
)";

const char* filterOf(bool nearest) {
    return nearest ? "filter_nearest_mipmap_anisotropic" : "filter_linear_mipmap_anisotropic";
}

std::string imageUniforms(const shading::ResolvedShader& shader, const SceneStages& stages) {
    std::string text;
    for (std::size_t i = 0; i < shader.stages.size(); ++i)
        if (!stages.images[i].empty())
            text += fmt::format("uniform sampler2D q3Image{} : {}, repeat_{};\n", i, filterOf(shader.nearest),
                                shader.stages[i].clamp ? "disable" : "enable");
    return text;
}

/// Undoes the LightCurve.
std::string lightFunctions(const Scene& scene, bool styled) {
    std::string text = R"(uniform float usual_texel = 1.0;
uniform sampler2DArray baked_light : filter_linear, repeat_disable;
varying flat float tile;
#define texel_of(slices) textureLod(slices, vec3(UV2.x - tile, UV2.y, tile), 0.0).rgb
#define light_of(slices) (encode(texel_of(slices) * decode(vec3(usual_texel))) / usual_texel)
)";
    for (int slot = 1; styled && slot < kStyleSlots; ++slot)
        text +=
            fmt::format("uniform sampler2DArray slot{} : hint_default_black, filter_linear, repeat_disable;\n", slot);
    const double brightest = scene.options.range == LightRange::Hdr ? 65504 : scene.lightmaps.front().gain.display;
    return text + fmt::format("const float BRIGHTEST = {};\n", glsl::literal(brightest));
}

constexpr const char* kStyledLight =
    R"(    vec3 sum = q3Surface.lightmap + mat3(light_of(slot1), light_of(slot2), light_of(slot3)) * q3Surface.styleLevels;
    q3Surface.lightmap = sum / max(max(sum.r, max(sum.g, sum.b)) / BRIGHTEST, 1.0);
)";

struct FinishCode {
    std::string uniforms;
    std::string fragment = "    SPECULAR = 0.0;\n";
};

FinishCode finishCode(const SceneMaterial& material) {
    const SceneFinish& finish = material.finish;
    const std::string uv = "UV * " + glsl::literal(material.stScale);
    FinishCode code;
    if (finish.normalImage >= 0) {
        code.uniforms += fmt::format("uniform sampler2D normals : hint_normal, {};\n", filterOf(material.nearest));
        code.fragment += fmt::format("    NORMAL_MAP = texture(normals, {}).rgb;\n    NORMAL_MAP_DEPTH = {};\n", uv,
                                     glsl::literal(finish.normalScale));
    }
    if (finish.metallicRoughnessImage >= 0) {
        code.uniforms += fmt::format("uniform sampler2D roughness_and_metal : {};\n", filterOf(material.nearest));
        code.fragment += fmt::format("    vec2 finish = texture(roughness_and_metal, {}).gb * {};\n"
                                     "    SPECULAR = 0.5;\n    ROUGHNESS = finish.x;\n    METALLIC = finish.y;\n",
                                     uv, glsl::literal(Vec2(finish.roughness, finish.metallic)));
    }
    return code;
}

std::string renderModes(const shading::ResolvedShader& shader, bool opaque) {
    constexpr std::array kCulls{"cull_back", "cull_front", "cull_disabled"};
    const bool writesDepth = shader.cutOut && shader.stages.front().writesDepth;
    return fmt::format("ambient_light_disabled, {}{}", kCulls[static_cast<std::size_t>(shader.cull)],
                       opaque        ? ""
                       : writesDepth ? ", blend_premul_alpha, depth_draw_always, fog_disabled"
                                     : ", blend_premul_alpha, depth_draw_never, fog_disabled");
}

std::string vertexInputs(const SceneMaterial& material) {
    constexpr std::array<const char*, kStageAttributes> kNames{"q3Colour", "q3Sprite", "q3StylesAndFog"};
    std::string text = material.light == SceneMaterial::Light::Lightmap ? "    tile = floor(UV2.x);\n" : "";
    for (std::size_t i = 0; i < kStageAttributes; ++i)
        if (needsAttribute(material, static_cast<StageAttribute>(i)))
            text += fmt::format("    vec4 {} = CUSTOM{};\n", kNames[i], i);
    return text;
}

} // namespace

std::string surfaceShader(const Scene& scene, const SceneMaterial& material) {
    const shading::ResolvedShader& shader = material.resolved;
    const SceneStages& stages = material.stages.value();
    const StageCode code = materialCode(scene, material);
    const FinishCode finish = finishCode(material);
    const bool opaque = code.blending.factor == Factor::Zero;
    const bool lightmapped = material.light == SceneMaterial::Light::Lightmap;
    return fmt::format(
        R"(shader_type spatial;
render_mode {modes};
{common}uniform mat4 level_from_world = mat4(1.0);
{uniforms}
{head}
void vertex() {{
    vec3 q3Vertex = VERTEX;
    vec3 q3Normal = NORMAL;
    vec2 q3Uv = UV;
    mat4 q3ViewFromMesh = VIEW_MATRIX * MODEL_MATRIX;
    mat4 q3LevelFromMesh = level_from_world * MODEL_MATRIX;
{inputs}{vertex}    VERTEX = {position};
}}

void fragment() {{
{fragment}{light}    vec3 pixel = q3Over(q3Surface, vec3(0.0));
    EMISSION = emitted(in_buffer(pixel));
    Q3Surface dark = q3Surface;
    dark.lightmap = vec3(0.0);
    dark.vertexLight = vec3(0.0);
    Q3Surface dim = q3Surface;
    dim.lightmap = vec3(0.5);
    dim.vertexLight = vec3(0.5);
    ALBEDO = in_buffer(clamp(2.0 * (q3Over(dim, vec3(0.0)) - q3Over(dark, vec3(0.0))), 0.0, 1.0));
{finish}{blend}}}
)",
        fmt::arg("modes", renderModes(shader, opaque)), fmt::arg("common", kCommon),
        fmt::arg("uniforms",
                 imageUniforms(shader, stages) + (lightmapped ? lightFunctions(scene, stages.styled) : "") +
                     finish.uniforms +
                     (opaque ? "" : "uniform sampler2D opaque_things : hint_screen_texture, filter_nearest;\n")),
        fmt::arg("head", code.head), fmt::arg("inputs", vertexInputs(material)), fmt::arg("vertex", code.vertex),
        // Moving towards the eye leaves its outline alone, and puts it in front of a wall in its plane.
        fmt::arg("position", opaque && !shader.polygonOffset && !shader.cutOut
                                 ? "q3Vertex"
                                 : "mix(q3Vertex, inverse(q3ViewFromMesh)[3].xyz, 0.0005)"),
        fmt::arg("fragment", code.fragment),
        fmt::arg("light", std::string(lightmapped ? "    q3Surface.lightmap = light_of(baked_light);\n" : "") +
                              (stages.styled ? kStyledLight : "")),
        fmt::arg("finish", finish.fragment),
        fmt::arg("blend", opaque ? ""
                                 : fmt::format(fmt::runtime(kBlended),
                                               code.blending.factor == Factor::One ? "vec3(1.0)" : "factor")));
}

std::string skyShader(const Scene& scene, bool atInfinity) {
    const SceneSky& sky = scene.sky.value();
    const StageCode clouds = sky.clouds ? skyCode(scene) : StageCode{};
    // The engine draws no clouds on the floor of the box.
    const char* hasClouds =
        sky.boxPanorama >= 0 ? "-q3Direction.y < max(abs(q3Direction.x), abs(q3Direction.z))" : "true";
    return fmt::format(
        R"(shader_type spatial;
render_mode unshaded, fog_disabled;
{}uniform mat4 level_from_world = mat4(1.0);
uniform sampler2D panorama : hint_default_black, filter_linear, repeat_disable;
{}
{}
void vertex() {{
    POSITION = PROJECTION_MATRIX * VIEW_MATRIX * MODEL_MATRIX * vec4(VERTEX, 1.0);
{}}}

void fragment() {{
    vec3 q3Direction = normalize((level_from_world * INV_VIEW_MATRIX * vec4(VERTEX, 0.0)).xyz);
    vec2 on_panorama = vec2(0.5 + atan(q3Direction.z, q3Direction.x) / TAU, 0.5 - asin(clamp(q3Direction.y, -1.0, 1.0)) / PI);
    vec3 pixel = textureLod(panorama, on_panorama, 0.0).rgb;
{}    ALBEDO = emitted(in_buffer(pixel));
}}
)",
        kCommon, sky.clouds ? imageUniforms(sky.resolved, *sky.clouds) : "", clouds.head,
        atInfinity ? "    POSITION.z = mix(CLIP_SPACE_FAR, 1.0, 0.000001) * POSITION.w;\n" : "",
        sky.clouds ? fmt::format("{}    pixel = {} ? q3Over(q3Surface, pixel) : pixel;\n", clouds.fragment, hasClouds)
                   : "");
}

} // namespace q3kiln::godot
