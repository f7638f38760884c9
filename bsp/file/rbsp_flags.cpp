#include "bsp/file/rbsp_flags.h"

#include "bsp/file/records.h"
#include "bsp/games/jedi_flags.h"
#include "q3kiln/bsp/flags.h"

#include <algorithm>
#include <span>

namespace q3kiln::bsp_file {
namespace {

struct Bit {
    std::uint32_t quake3;
    std::uint32_t rbsp;
};

constexpr Bit kContents[] = {
    {contents::kSolid, 0x1},     {contents::kLava, 0x2},         {contents::kWater, 0x4},
    {contents::kFog, 0x8},       {contents::kPlayerClip, 0x10},  {contents::kMonsterClip, 0x20},
    {contents::kBotClip, 0x40},  {contents::kTrigger, 0x400},    {contents::kNoDrop, 0x800},
    {contents::kSlime, 0x20000}, {contents::kDetail, 0x8000000}, {contents::kTranslucent, 0x80000000},
};
constexpr std::uint32_t kOpaque = 0x8000;

constexpr Bit kSurfaceFlags[] = {
    {surface_flags::kSky, 0x2000},
    {surface_flags::kSlick, 0x4000},
    {surface_flags::kMetalSteps, 0x8000},
    {surface_flags::kNoDamage, 0x40000},
    {surface_flags::kNoImpact, 0x80000},
    {surface_flags::kNoMarks, 0x100000},
    {surface_flags::kNoDraw, 0x200000},
    {surface_flags::kNoSteps, 0x400000},
    {surface_flags::kNoDynamicLight, 0x800000},
};

/// These are written, and come back only in the lump that is kept.
constexpr Bit kJediContents[] = {
    {jedi::kShotClip, 0x80},  {jedi::kTerrain, 0x1000},  {jedi::kLadder, 0x2000},     {jedi::kAbseil, 0x4000},
    {jedi::kOpaque, kOpaque}, {jedi::kOutside, 0x10000}, {jedi::kInside, 0x10000000},
};
constexpr Bit kJediSurfaceFlags[] = {
    {jedi::kForceField, 0x10000}, {jedi::kNoMiscEntities, 0x1000000}, {jedi::kForceSight, 0x2000000}};

std::uint32_t translated(std::uint32_t flags, std::span<const Bit> bits, std::uint32_t Bit::* from = &Bit::quake3,
                         std::uint32_t Bit::* to = &Bit::rbsp) {
    std::uint32_t result = 0;
    for (const Bit& bit : bits)
        result |= (flags & bit.*from) != 0 ? bit.*to : 0;
    return result;
}

LevelShader toRbsp(const LevelShader& shader) {
    const auto& [name, flags, held] = shader;
    const bool isPlainlyOpaque =
        (held & (contents::kSolid | contents::kTranslucent | jedi::kNotOpaque)) == contents::kSolid;
    return {name,
            translated(flags, kSurfaceFlags) | translated(flags, kJediSurfaceFlags) |
                (flags & jedi::kMaterial) >> jedi::kMaterialShift,
            translated(held, kContents) | translated(held, kJediContents) | (isPlainlyOpaque ? kOpaque : 0)};
}

} // namespace

LevelShader fromRbsp(LevelShader shader) {
    shader.contents = translated(shader.contents, kContents, &Bit::rbsp, &Bit::quake3);
    shader.surfaceFlags = translated(shader.surfaceFlags, kSurfaceFlags, &Bit::rbsp, &Bit::quake3);
    return shader;
}

std::vector<LevelShader> rbspShaders(const Level& level) {
    const auto kept = std::find_if(level.extraLumps.begin(), level.extraLumps.end(),
                                   [](const ExtraLump& extra) { return extra.name == kRbspShadersName; });
    const Error damaged("the shaders that were kept from an RBSP are damaged");
    Reader in(kept == level.extraLumps.end() ? std::string_view{} : kept->bytes, damaged);
    std::vector<LevelShader> shaders;
    for (const LevelShader& shader : level.shaders) {
        LevelShader original = toRbsp(shader);
        if (!in.atEnd())
            layout(in, dialectOf(BspFormat::Rbsp), original);
        original.name = shader.name;
        shaders.push_back(fromRbsp(original) == shader ? original : toRbsp(shader));
    }
    return shaders;
}

} // namespace q3kiln::bsp_file
