#include "bsp/assets/shader_directives.h"

#include "bsp/assets/stage_directives.h"
#include "core/text.h"
#include "core/words.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace q3kiln {
namespace {

using Args = const DirectiveArguments&;

/// Far beyond any sensible value, and small enough to become an int.
constexpr double kMaxNumber = 1e9;

Vec3 vectorAt(const std::vector<float>& numbers, std::size_t first = 0) {
    return {numbers[first], numbers[first + 1], numbers[first + 2]};
}

// A directive's field may be in the shader or in one of its parts.
template <class T>
T& field(Shader& shader, T Shader::* member) {
    return shader.*member;
}
template <class T>
T& field(Shader& shader, T ShaderLight::* member) {
    return shader.light.*member;
}
template <class T>
T& field(Shader& shader, T ShaderGeometry::* member) {
    return shader.geometry.*member;
}

template <auto Member>
void flag(Shader& shader, Args) {
    field(shader, Member) = true;
}
template <auto Member>
void number(Shader& shader, Args args) {
    field(shader, Member) = args.number();
}
template <auto Member>
void vector(Shader& shader, Args args) {
    field(shader, Member) = vectorAt(args.numbers(3));
}
template <auto Member>
void name(Shader& shader, Args args) {
    field(shader, Member) = args.name();
}
template <class Target>
void noEffect(Target&, Args) {}

void unsupported(Shader&, Args) {
    throw Error("is not supported");
}

void addSun(Shader& shader, const std::vector<float>& n, float deviance, float samples) {
    shader.light.suns.push_back({vectorAt(n), n[3], n[4], n[5], deviance, std::max(1, static_cast<int>(samples))});
    shader.surfaceFlags |= surface_flags::kSky;
}

void sun(Shader& shader, Args args) {
    addSun(shader, args.numbers(6), 0, 1);
}

void softSun(Shader& shader, Args args) {
    std::vector<float> n = args.numbers(6);
    n.resize(8);
    addSun(shader, n, n[6], n[7]);
}

void skyLight(Shader& shader, Args args) {
    const std::vector<float> n = args.numbers(2);
    ShaderSkyLight sky{std::max(0.F, n[0]), std::max(2, static_cast<int>(n[1]))};
    if (n.size() > 2)
        sky.minElevation = std::clamp(n[2], -90.F, 90.F);
    if (n.size() > 3)
        sky.maxElevation = std::clamp(n[3], sky.minElevation, 90.F);
    if (n.size() > 4)
        sky.sampleColour = n[4] != 0;
    shader.light.skyLights.push_back(sky);
    shader.surfaceFlags |= surface_flags::kSky;
}

void backsplash(Shader& shader, Args args) {
    const std::vector<float> n = args.numbers(1);
    shader.light.backsplashPercent = n[0];
    if (n.size() > 1)
        shader.light.backsplashDistance = n[1];
}

void floodLight(Shader& shader, Args args) {
    const std::vector<float> n = args.numbers(6);
    shader.light.floodLight = FloodLight{vectorAt(n), n[3], n[4], n[5]};
}

void lightmapAxis(Shader& shader, Args args) {
    const std::string axis = args.keyword(0);
    if (axis != "x" && axis != "y" && axis != "z")
        throw Error("needs x, y or z");
    shader.light.lightmapAxis = axis[0] - 'x';
}

void sampleSize(Shader& shader, Args args) {
    if (args.number() > 0)
        shader.light.sampleSize = args.number();
}

void brightness(Shader& shader, Args args) {
    shader.light.brightness = args.number() > 0 ? args.number() : 1;
}

void filterRadius(Shader& shader, Args args) {
    const std::vector<float> n = args.numbers(2);
    shader.light.receiveFilterRadius = n[0];
    shader.light.emitFilterRadius = n[1];
}

void offset(Shader& shader, Args args) {
    constexpr float kFarthest = 65536;
    shader.geometry.offset = std::clamp(args.number(), -kFarthest, kFarthest);
}

float notNegative(Args args) {
    const float value = args.number();
    if (value < 0)
        throw Error("needs a number of 0 or more");
    return value;
}

template <auto Member>
void amount(Shader& shader, Args args) {
    field(shader, Member) = notNegative(args);
}

template <float IndirectLight::* Member>
void indirect(Shader& shader, Args args) {
    shader.light.indirect.*Member = notNegative(args);
}

void lightPattern(Shader& shader, Args args) {
    constexpr float kDefaultSize = 16;
    const std::vector<float> size = args.numbers(0);
    shader.light.patternSize = !size.empty() && size[0] > 0 ? size[0] : kDefaultSize;
}

void textureSize(Shader& shader, Args args) {
    const std::vector<float> n = args.numbers(2);
    if (n[0] < 1 || n[1] < 1)
        throw Error("needs a width and a height of at least 1");
    shader.textureSize = IVec2(n[0], n[1]);
}

void stVectors(Shader& shader, Args args) {
    const std::string kind = args.keyword(0);
    if (kind != "vector" && kind != "ivector")
        throw Error("needs vector or ivector");
    std::vector<float> n = args.numbers(6, 1);
    if (kind == "ivector")
        for (float& value : n)
            value = std::abs(value) < 1 / kMaxNumber ? 0 : 1 / value;
    shader.geometry.stVectors = {vectorAt(n), vectorAt(n, 3)};
}

/// They combine as in q3map2, whose maps were aligned by eye. With st' = A st + b, only translate changes b, scale
/// multiplies only A's diagonal, and rotate acts before all that came earlier.
void stTransform(Shader& shader, Args args) {
    auto [s, t] = shader.geometry.stTransform.value_or(std::array{Vec3{1, 0, 0}, Vec3{0, 1, 0}});
    const std::string kind = args.keyword(0);
    if (kind == "translate" || kind == "shift" || kind == "offset") {
        const std::vector<float> by = args.numbers(2, 1);
        shader.geometry.stTransform = {s + Vec3{0, 0, by[0]}, t + Vec3{0, 0, by[1]}};
    } else if (kind == "scale") {
        const std::vector<float> by = args.numbers(2, 1);
        shader.geometry.stTransform = {s * Vec3{by[0], 1, 1}, t * Vec3{1, by[1], 1}};
    } else if (kind == "rotate") {
        const auto angle = static_cast<float>(args.numbers(1, 1)[0] * kRadiansPerDegree);
        const auto turned = [cos = std::cos(angle), sin = std::sin(angle)](const Vec3& row) {
            return Vec3{row.x * cos + row.y * sin, row.y * cos - row.x * sin, row.z};
        };
        shader.geometry.stTransform = {turned(s), turned(t)};
    } else {
        throw Error("needs translate, scale or rotate");
    }
}

template <bool Alpha>
void colourMod(Shader& shader, Args args) {
    using Kind = ColourMod::Kind;
    const std::string kind = args.keyword(0);
    ColourMod mod{Kind::Volume, Alpha};
    if (kind == "set" || kind == "const" || kind == "scale") {
        mod.kind = kind == "scale" ? Kind::Scale : Kind::Set;
        mod.value = Alpha ? Vec3(args.numbers(1, 1)[0]) : vectorAt(args.numbers(3, 1));
    } else if (kind.starts_with("dotproduct")) {
        const bool ranged = kind.ends_with("scale");
        const std::vector<float> n = args.numbers(ranged ? 5 : 3, 1);
        mod.kind = kind.starts_with("dotproduct2") ? Kind::DotProductSquared : Kind::DotProduct;
        mod.value = vectorAt(n);
        if (ranged) {
            mod.low = n[3];
            mod.high = n[4];
        }
    } else if (kind != "volume") {
        throw Error("needs set, scale, dotProduct or volume");
    }
    shader.geometry.colourMods.push_back(mod);
}

void cull(Shader& shader, Args args) {
    const std::string side = args.keyword(0);
    shader.twoSided = side == "none" || side == "disable" || side == "twosided";
    shader.backSided = side.starts_with("back");
}

void sort(Shader& shader, Args args) {
    constexpr Word<float> kSorts[] = {{"portal", 1},     {"sky", 2},        {"opaque", 3},
                                      {"decal", 4},      {"seethrough", 5}, {"banner", 6},
                                      {"underwater", 8}, {"additive", 10},  {"nearest", 16}};
    shader.sort = meaningOf(args.keyword(0), kSorts, args.looseNumbers(0, 1)[0]);
}

void deformVertexes(Shader& shader, Args args) {
    constexpr std::size_t kMaxDeforms = 3;
    if (const std::optional<Deform> deform = readDeform(args); deform && shader.deforms.size() < kMaxDeforms)
        shader.deforms.push_back(*deform);
    if (args.keyword(0).starts_with("autosprite")) {
        shader.autosprite = true;
        shader.geometry.noClip = true;
    } else if (args.keyword(0) == "move") {
        // move x y z, then a wave: its shape, base, amplitude, phase and frequency.
        const Vec3 direction = vectorAt(args.numbers(3, 1));
        const std::vector<float> wave = args.numbers(2, 5);
        const Vec3 swing = glm::abs(direction * wave[1]);
        shader.geometry.movement.min += direction * wave[0] - swing;
        shader.geometry.movement.max += direction * wave[0] + swing;
    }
}

void skyParms(Shader& shader, Args args) {
    if (const std::string box = args.keyword(0); !box.empty() && box != "-" && box != "full")
        shader.skyBox = args.name();
    if (const std::vector<float> height = args.numbers(0, 1); !height.empty() && height[0] > 0)
        shader.cloudHeight = height[0];
}

void fogParms(Shader& shader, Args args) {
    shader.hasFogParms = true;
    if (const std::vector<float> n = args.numbers(0); n.size() >= 4) {
        shader.fogColour = vectorAt(n);
        shader.fogDepth = n[3];
    }
}

/// Enemy Territory's shorthand for a lit image; "-" stands for the shader's own name.
void implicitMap(Shader& shader, Args args) {
    const bool own = args.words.empty() || args.words[0] == "-";
    shader.stages.push_back({.image = own ? shader.name : args.name(), .rgbGen = "implicit"});
}

void implicitMask(Shader& shader, Args args) {
    implicitMap(shader, args);
    shader.stages.back().alphaFunc = "ge128";
    shader.twoSided = true;
}

void implicitBlend(Shader& shader, Args args) {
    implicitMap(shader, args);
    shader.stages.back().blendSource = "gl_src_alpha";
    shader.stages.back().blendDestination = "gl_one_minus_src_alpha";
    shader.twoSided = true;
}

void terrain(Shader& shader, Args) {
    shader.geometry.terrain = shader.geometry.indexed = true;
    shader.geometry.noClip = shader.geometry.noTJunctions = true;
    shader.nonPlanar = true;
    shader.geometry.forceMeta = true;
    shader.shadeAngle = 179.F;
}

void pageSize(Shader& shader, Args args) {
    const std::vector<float> n = args.numbers(2);
    const auto isSide = [](float side) {
        return side >= 1 && side <= 8192 && std::has_single_bit(static_cast<unsigned>(side));
    };
    if (!isSide(n[0]) || !isSide(n[1]))
        throw Error("needs two powers of two, up to 8192");
    shader.light.pageSize = IVec2(n[0], n[1]);
}

void fur(Shader& shader, Args args) {
    constexpr float kMostLayers = 64;
    constexpr float kFarthestLayer = 1024;
    const std::vector<float> n = args.numbers(3);
    if (n[0] > kMostLayers)
        throw Error("has more than 64 layers");
    shader.geometry.fur = {static_cast<int>(n[0]), std::clamp(n[1], -kFarthestLayer, kFarthestLayer), n[2]};
}

void addScatter(Shader& shader, const ShaderScatter& scatter) {
    if (scatter.spacing < 1)
        throw Error("needs a spacing of at least 1");
    shader.geometry.scatters.push_back(scatter);
}

void surfaceModel(Shader& shader, Args args) {
    const std::vector<float> n = args.numbers(7, 1);
    addScatter(shader, {args.name(), n[0], n[1], {n[2], n[3]}, {n[4], n[5]}, n[6] == 1});
}

void foliage(Shader& shader, Args args) {
    using enum ShaderScatter::Density;
    const std::vector<float> n = args.numbers(4, 1);
    addScatter(shader, {.model = args.name(),
                        .spacing = n[1],
                        .odds = n[2],
                        .scales = Vec2(n[0]),
                        .foliage = true,
                        .density = n[3] == 1   ? InverseAlpha
                                   : n[3] == 2 ? Even
                                               : Alpha});
}

constexpr Word<Directive<Shader>> kShaderDirectives[] = {
    {"q3map_surfacelight", number<&ShaderLight::surfaceLight>},
    {"q3map_lightimage", name<&Shader::lightImage>},
    {"q3map_lightrgb", vector<&ShaderLight::rgb>},
    {"q3map_lightsubdivide", number<&ShaderLight::subdivide>},
    {"q3map_backsplash", backsplash},
    {"q3map_lightstyle", [](Shader& s, Args args) { s.light.style = static_cast<int>(args.number()); }},
    {"q3map_stylemarker", [](Shader& s, Args) { s.light.styleMarker = 1; }},
    {"q3map_stylemarker2", [](Shader& s, Args) { s.light.styleMarker = 2; }},
    {"q3map_nofast", flag<&ShaderLight::noFast>},
    {"q3map_lightpattern", lightPattern},
    {"q3map_lightboost", amount<&ShaderLight::boost>},
    {"q3map_lightreach", amount<&ShaderLight::reach>},
    {"q3map_lightfalloff", amount<&ShaderLight::falloff>},
    {"q3map_diffuseboost", amount<&ShaderLight::diffuseBoost>},
    {"q3map_indirectscale", indirect<&IndirectLight::scale>},
    {"q3map_indirectsaturation", indirect<&IndirectLight::saturation>},
    {"q3map_sourceangle", amount<&ShaderLight::sourceAngle>},
    {"q3map_shadowexponent", amount<&ShaderLight::shadowExponent>},
    {"q3map_sun", sun},
    {"sun", sun},
    {"q3map_sunext", softSun},
    {"q3map_skylight", skyLight},
    {"q3map_bouncescale", number<&ShaderLight::bounceScale>},
    {"q3map_bounce", number<&ShaderLight::bounceScale>},
    {"q3map_floodlight", floodLight},
    {"q3map_nodirty", flag<&ShaderLight::noDirty>},
    {"q3map_lightmapmergable", flag<&ShaderLight::lightmapMergable>},
    {"q3map_lightmapaxis", lightmapAxis},
    {"q3map_lightmapsize", pageSize},
    {"q3map_lightmapsamplesize", sampleSize},
    {"q3map_lightmapsampleoffset", number<&ShaderLight::sampleOffset>},
    {"q3map_lightmapbrightness", brightness},
    {"q3map_lightmapgamma", brightness},
    {"q3map_lightmapfilterradius", filterRadius},
    {"q3map_vertexscale", number<&ShaderLight::vertexScale>},
    {"q3map_novertexlight", flag<&ShaderLight::noVertexLight>},
    {"q3map_onlyvertexlighting", [](Shader& s, Args) { s.surfaceFlags |= surface_flags::kNoLightmap; }},
    {"q3map_forcesunlight", flag<&ShaderLight::forceSunlight>},

    {"q3map_shadeangle", number<&Shader::shadeAngle>},
    {"q3map_nonplanar", flag<&Shader::nonPlanar>},
    {"q3map_forcemeta", flag<&ShaderGeometry::forceMeta>},
    {"q3map_globaltexture", flag<&Shader::globalTexture>},
    {"q3map_texturesize", textureSize},
    {"q3map_tcgen", stVectors},
    {"q3map_tcmod", stTransform},
    {"q3map_alphamod", colourMod<true>},
    {"q3map_alphagen", colourMod<true>},
    {"q3map_colormod", colourMod<false>},
    {"q3map_colorgen", colourMod<false>},
    {"q3map_rgbmod", colourMod<false>},
    {"q3map_rgbgen", colourMod<false>},
    {"q3map_notjunc", flag<&ShaderGeometry::noTJunctions>},
    {"q3map_noclip", flag<&ShaderGeometry::noClip>},
    {"q3map_nofog", flag<&ShaderGeometry::noFog>},
    {"q3map_tesssize", number<&ShaderGeometry::tessSize>},
    {"tesssize", number<&ShaderGeometry::tessSize>},
    {"q3map_invert", flag<&ShaderGeometry::invert>},
    {"q3map_offset", offset},
    {"q3map_backshader", name<&ShaderGeometry::backShader>},
    {"q3map_cloneshader", name<&ShaderGeometry::cloneShader>},
    {"q3map_remapshader", name<&ShaderGeometry::remapShader>},
    {"q3map_terrain", terrain},
    {"q3map_indexed", flag<&ShaderGeometry::indexed>},
    {"q3map_fur", fur},
    {"q3map_surfacemodel", surfaceModel},
    {"q3map_foliage", foliage},
    {"q3map_clipmodel", flag<&ShaderGeometry::clipModel>},
    {"q3map_fogdir", vector<&ShaderGeometry::fogDirection>},
    {"q3map_flare", name<&ShaderGeometry::flareShader>},
    {"q3map_flareshader", name<&ShaderGeometry::flareShader>},
    {"light", [](Shader& s, Args) { s.geometry.flareShader = "flareshader"; }},

    {"qer_editorimage", name<&Shader::editorImage>},
    {"cull", cull},
    {"twosided", flag<&Shader::twoSided>},
    {"sort", sort},
    {"deformvertexes", deformVertexes},
    {"skyparms", skyParms},
    {"polygonoffset", flag<&Shader::polygonOffset>},
    {"fogparms", fogParms},
    {"implicitmap", implicitMap},
    {"implicitmask", implicitMask},
    {"implicitblend", implicitBlend},

    {"q3map_splotchfix", noEffect},
    {"q3map_patchshadows", noEffect},
    {"q3map_vertexshadows", noEffect},
    {"q3map_novertexshadows", noEffect},
    {"q3map_tracelight", noEffect},
    {"q3map_normalimage", unsupported},
    {"damageshader", unsupported},
};

} // namespace

std::string DirectiveArguments::keyword(std::size_t index) const {
    return index < words.size() ? lowerCase(words[index]) : std::string();
}

std::vector<float> DirectiveArguments::numbers(std::size_t least, std::size_t first) const {
    std::string text;
    for (std::size_t i = first; i < words.size(); ++i)
        text += words[i] + " ";
    std::replace_if(text.begin(), text.end(), [](char c) { return c == '(' || c == ')'; }, ' ');
    if (const std::size_t comma = text.find(','); comma != std::string::npos && comma > 0 &&
                                                  parseNumber(text.substr(comma - 1, 1)) &&
                                                  parseNumber(text.substr(comma + 1, 1)))
        throw Error("has a comma in a number, where a decimal point or a space belongs");
    std::vector<float> result;
    for (const double value : leadingNumbers(text))
        result.push_back(static_cast<float>(std::clamp(value, -kMaxNumber, kMaxNumber)));
    if (result.size() < least)
        throw Error(least == 1 ? "needs a number" : "needs " + std::to_string(least) + " numbers");
    return result;
}

std::vector<float> DirectiveArguments::looseNumbers(std::size_t first, std::size_t count) const {
    std::vector<float> result;
    for (std::size_t i = first; i < words.size(); ++i) {
        std::string word = words[i];
        std::erase_if(word, [](char c) { return c == '(' || c == ')'; });
        if (word.empty())
            continue;
        const std::vector<double> number = leadingNumbers(word);
        result.push_back(number.empty() ? 0 : static_cast<float>(std::clamp(number[0], -kMaxNumber, kMaxNumber)));
    }
    result.resize(count);
    return result;
}

std::string DirectiveArguments::name(std::size_t index) const {
    if (index >= words.size())
        throw Error("needs a name");
    std::string result = words[index];
    std::replace(result.begin(), result.end(), '\\', '/');
    return result;
}

Directive<Shader> findShaderDirective(std::string_view keyword) {
    return meaningOf(keyword, kShaderDirectives, Directive<Shader>{});
}

} // namespace q3kiln
