#include "bsp/assets/surface_parms.h"

#include "bsp/assets/script_tokens.h"
#include "core/text.h"

#include <charconv>

namespace q3kiln {
namespace {

using namespace contents;
using namespace surface_flags;

constexpr unsigned kClearsSolid = 1;
constexpr unsigned kSeeThrough = 2;
constexpr unsigned kVolume = kClearsSolid | kSeeThrough;

struct SurfaceParm {
    std::string_view name;
    std::uint32_t contents = 0;
    std::uint32_t surfaceFlags = 0;
    unsigned effects = 0;
    bool Shader::* sets = nullptr;
};

constexpr SurfaceParm kSurfaceParms[] = {
    {"water", kWater, 0, kVolume},
    {"slime", kSlime, 0, kVolume},
    {"lava", kLava, 0, kVolume},
    {"fog", kFog, 0, kClearsSolid},
    {"playerclip", kPlayerClip, 0, kVolume},
    {"monsterclip", kMonsterClip, 0, kVolume},
    {"botclip", kBotClip, 0, kVolume},
    {"donotenter", kDoNotEnter, 0, kVolume},
    {"clusterportal", kClusterPortal, 0, kVolume},
    {"nodrop", kNoDrop, 0, kVolume},
    {"trigger", kTrigger, 0, kVolume},
    {"areaportal", kAreaPortal, 0, kVolume},
    {"origin", kOrigin, 0, kVolume},
    {"detail", kDetail},
    {"structural", kStructural},
    {"trans", kTranslucent, 0, kSeeThrough},
    {"nonsolid", 0, kNonSolid, kClearsSolid},
    {"nodraw", 0, kNoDraw},
    {"sky", 0, kSky},
    {"hint", 0, kHint},
    {"skip", 0, 0, 0, &Shader::skip},
    {"antiportal", 0, 0, 0, &Shader::antiportal},
    {"lightgrid", 0, 0, 0, &Shader::lightGrid},
    {"nolightmap", 0, kNoLightmap | kPointLight},
    {"pointlight", 0, kNoLightmap | kPointLight},
    {"alphashadow", 0, kAlphaShadow, kSeeThrough},
    {"lightfilter", 0, kLightFilter, kSeeThrough},
    {"nomarks", 0, kNoMarks},
    {"nodamage", 0, kNoDamage},
    {"slick", 0, kSlick},
    {"ladder", 0, kLadder},
    {"noimpact", 0, kNoImpact},
    {"flesh", 0, kFlesh},
    {"metalsteps", 0, kMetalSteps},
    {"nosteps", 0, kNoSteps},
    {"nodlight", 0, kNoDynamicLight},
    {"dust", 0, kDust},
    {"noob", 0, kNoOverbounce},
    {"ob"},
    // Quake Live
    {"snowsteps", 0, 0x80000},
    {"woodsteps", 0, 0x100000},
    {"dmgthrough", 0, 0x200000},
    // Tremulous and Unvanquished
    {"noalienbuild", 0x1000},
    {"nohumanbuild", 0x2000},
    {"nobuild", 0x4000},
    {"noalienbuildsurface", 0, 0x80000},
    {"nohumanbuildsurface", 0, 0x100000},
    {"nobuildsurface", 0, 0x200000},
};

std::optional<std::uint32_t> parseBits(std::string_view text) {
    if (startsWithIgnoringCase(text, "0x"))
        text.remove_prefix(2);
    std::uint32_t bits = 0;
    const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), bits, 16);
    return failure == std::errc{} && end == text.data() + text.size() ? std::optional(bits) : std::nullopt;
}

} // namespace

void SurfaceParms::addCustom(std::string_view text, const std::string& file, Diagnostics& diagnostics) {
    ScriptTokens tokens(text);
    int block = 0;
    while (const auto name = tokens.next()) {
        block += name->is('{') ? 1 : 0;
        if (name->isBrace())
            continue;
        const auto value = tokens.next();
        const auto bits = value ? parseBits(value->text) : std::nullopt;
        if (!bits || block < 1 || block > 2) {
            diagnostics.warn(
                "expected two blocks of names, each name followed by hexadecimal bits; the rest is ignored",
                {file, name->line});
            return;
        }
        Bits& parm = custom_[lowerCase(name->text)];
        (block == 1 ? parm.contents : parm.surfaceFlags) |= *bits;
    }
}

bool SurfaceParms::apply(const std::string& name, Shader& shader) const {
    for (const SurfaceParm& parm : kSurfaceParms) {
        if (parm.name != name)
            continue;
        shader.contents |= parm.contents;
        shader.surfaceFlags |= parm.surfaceFlags;
        if ((parm.effects & kClearsSolid) != 0)
            shader.contents &= ~kSolid;
        shader.translucent |= (parm.effects & kSeeThrough) != 0;
        if (parm.sets != nullptr)
            shader.*parm.sets = true;
        return true;
    }
    const auto custom = custom_.find(name);
    if (custom == custom_.end())
        return false;
    shader.contents |= custom->second.contents;
    shader.surfaceFlags |= custom->second.surfaceFlags;
    return true;
}

} // namespace q3kiln
