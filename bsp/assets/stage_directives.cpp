#include "bsp/assets/stage_directives.h"

#include "core/words.h"

#include <algorithm>
#include <cmath>

namespace q3kiln {
namespace {

using Args = const DirectiveArguments&;

// docs/shaders.md lists these limits.
constexpr std::size_t kMaxFrames = 64;
constexpr std::size_t kMaxTcMods = 4;

constexpr float kTurn = 2 * std::numbers::pi_v<float>;

/// Its shape is word `first`. Its base, amplitude, phase and frequency follow.
Wave waveAt(Args args, std::size_t first) {
    using enum Wave::Shape;
    constexpr Word<Wave::Shape> kShapes[] = {{"triangle", Triangle},
                                             {"square", Square},
                                             {"sawtooth", Sawtooth},
                                             {"inversesawtooth", InverseSawtooth},
                                             {"noise", Noise}};
    const std::vector<float> n = args.looseNumbers(first + 1, 4);
    return {meaningOf(args.keyword(first), kShapes, Sine), n[0], n[1], n[2], n[3]};
}

/// The engine clamps a colour's wave to 0 to 1.
float meanOf(const Wave& wave) {
    const bool rises = wave.shape == Wave::Shape::Sawtooth || wave.shape == Wave::Shape::InverseSawtooth;
    const float low = rises ? wave.base : wave.base - wave.amplitude;
    return (std::clamp(low, 0.F, 1.F) + std::clamp(wave.base + wave.amplitude, 0.F, 1.F)) / 2;
}

template <std::size_t First, bool Clamp>
void image(ShaderStage& stage, Args args) {
    const std::string keyword = args.keyword(First);
    stage.image = keyword.starts_with('$') ? keyword : keyword == "*white" ? "$whiteimage" : args.name(First);
    stage.clamp = Clamp;
    stage.frames.clear();
}

template <bool Clamp>
void animMap(ShaderStage& stage, Args args) {
    image<1, Clamp>(stage, args);
    stage.framesPerSecond = args.looseNumbers(0, 1)[0];
    for (std::size_t word = 1; word < args.words.size() && word <= kMaxFrames; ++word)
        stage.frames.push_back(args.name(word));
}

void blendFunc(ShaderStage& stage, Args args) {
    using Factors = std::pair<std::string, std::string>;
    const std::string first = args.keyword(0);
    const Factors factors = first == "add"      ? Factors{"gl_one", "gl_one"}
                            : first == "filter" ? Factors{"gl_dst_color", "gl_zero"}
                            : first == "blend"  ? Factors{"gl_src_alpha", "gl_one_minus_src_alpha"}
                                                : Factors{first, args.keyword(1)};
    const bool blends = !factors.second.empty() && factors != Factors{"gl_one", "gl_zero"};
    stage.blendSource = blends ? factors.first : "";
    stage.blendDestination = blends ? factors.second : "";
}

std::optional<TcMod> readTcMod(Args args) {
    using enum TcMod::Kind;
    const std::string kind = args.keyword(0);
    const std::vector<float> n = args.looseNumbers(1, 6);
    // As in the engine, one that lacks a number does nothing.
    const auto is = [&](std::string_view name, std::size_t words) { return kind == name && args.words.size() > words; };
    if (is("scale", 2))
        return scaledBy({n[0], n[1]});
    if (is("transform", 6))
        return TcMod{.kind = Transform, .rows = {Vec3{n[0], n[2], n[4]}, Vec3{n[1], n[3], n[5]}}};
    if (is("scroll", 2))
        return TcMod{.kind = Scroll, .velocity = {n[0], n[1]}};
    if (is("rotate", 1))
        return TcMod{.kind = Rotate, .degreesPerSecond = n[0]};
    if (is("stretch", 5))
        return TcMod{.kind = Stretch, .wave = waveAt(args, 1)};
    if (is("turb", 4))
        return TcMod{.kind = Turbulence, .wave = {.amplitude = n[1], .phase = n[2], .frequency = n[3]}};
    // Our own word, for the built-in shaders of Quake's liquids: 8 texels of 64, at one radian a second.
    if (is("warp", 0))
        return TcMod{.kind = Warp, .wave = {.amplitude = 1.F / 8, .frequency = 1 / kTurn}};
    return std::nullopt;
}

void tcMod(ShaderStage& stage, Args args) {
    const std::optional<TcMod> mod = readTcMod(args);
    if (!mod || stage.tcMods.size() == kMaxTcMods)
        return;
    stage.tcMods.push_back(*mod);
    if (args.keyword(0) == "scale")
        stage.tcScale *= Vec2{mod->rows[0].x, mod->rows[1].y};
}

void tcGen(ShaderStage& stage, Args args) {
    stage.tcGen = args.keyword(0);
    const std::vector<float> n = args.looseNumbers(1, 6);
    stage.tcVectors = {Vec3{n[0], n[1], n[2]}, Vec3{n[3], n[4], n[5]}};
}

void rgbGen(ShaderStage& stage, Args args) {
    stage.rgbGen = args.keyword(0);
    Vec3 rgb{1};
    if (stage.rgbGen == "const") {
        const std::vector<float> n = args.numbers(3, 1);
        rgb = {n[0], n[1], n[2]};
    } else if (stage.rgbGen == "wave") {
        stage.rgbWave = waveAt(args, 1);
        rgb = Vec3(meanOf(stage.rgbWave));
    }
    stage.colour = Vec4(rgb, stage.colour.a);
}

void alphaGen(ShaderStage& stage, Args args) {
    stage.alphaGen = args.keyword(0);
    stage.colour.a = 1;
    if (stage.alphaGen == "const") {
        stage.colour.a = args.numbers(1, 1)[0];
    } else if (stage.alphaGen == "wave") {
        stage.alphaWave = waveAt(args, 1);
        stage.colour.a = meanOf(stage.alphaWave);
    } else if (const float range = args.looseNumbers(1, 1)[0]; stage.alphaGen == "portal" && range >= 1) {
        stage.portalRange = range;
    }
}

constexpr Word<Directive<ShaderStage>> kStageDirectives[] = {
    {"map", image<0, false>},
    {"mapcomp", image<0, false>},
    {"mapnocomp", image<0, false>},
    {"clampmap", image<0, true>},
    {"animmap", animMap<false>},
    {"clampanimmap", animMap<true>},
    {"blendfunc", blendFunc},
    {"blend", blendFunc},
    {"alphatest", [](ShaderStage& stage, Args args) { stage.alphaFunc = args.number() < 0.25F ? "gt0" : "ge128"; }},
    {"alphafunc", [](ShaderStage& stage, Args args) { stage.alphaFunc = args.keyword(0); }},
    {"rgbgen", rgbGen},
    {"alphagen", alphaGen},
    {"tcgen", tcGen},
    {"texgen", tcGen},
    {"tcmod", tcMod},
    {"depthwrite", [](ShaderStage& stage, Args) { stage.depthWrite = true; }},
    {"depthfunc", [](ShaderStage& stage, Args args) { stage.depthEqual = args.keyword(0) == "equal"; }},
};

} // namespace

Directive<ShaderStage> findStageDirective(std::string_view keyword) {
    return meaningOf(keyword, kStageDirectives, Directive<ShaderStage>{});
}

std::optional<Deform> readDeform(const DirectiveArguments& arguments) {
    using Kind = Deform::Kind;
    const std::string kind = arguments.keyword(0);
    const std::vector<float> n = arguments.looseNumbers(1, 3);
    if (kind == "wave") {
        constexpr float kLeastLength = 0.01F; // the engine's, for a length of 0
        const float length = std::abs(n[0]) < kLeastLength ? kLeastLength : n[0];
        const Wave wave = waveAt(arguments, 2);
        // A wave that stands still moves every vertex alike.
        return Deform{.kind = Kind::Wave, .wave = wave, .spread = wave.frequency == 0 ? 0 : 1 / length};
    }
    if (kind == "bulge")
        return Deform{
            .kind = Kind::Bulge, .wave = {.amplitude = n[1], .frequency = n[2] / kTurn}, .spread = n[0] / kTurn};
    if (kind == "move")
        return Deform{.kind = Kind::Move, .wave = waveAt(arguments, 4), .direction = {n[0], n[1], n[2]}};
    if (kind == "normal")
        return Deform{.kind = Kind::Normal,
                      .wave = {.shape = Wave::Shape::Noise, .amplitude = n[0], .frequency = n[1]}};
    if (kind == "autosprite" || kind == "autosprite2")
        return Deform{.kind = kind == "autosprite" ? Kind::Sprite : Kind::AxialSprite};
    return std::nullopt;
}

TcMod scaledBy(const Vec2& factors) {
    return {.rows = {Vec3{factors.x, 0, 0}, Vec3{0, factors.y, 0}}};
}

} // namespace q3kiln
