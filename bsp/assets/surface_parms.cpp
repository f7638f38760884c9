#include "bsp/assets/surface_parms.h"

#include "bsp/assets/script_tokens.h"
#include "bsp/games/jedi_flags.h"
#include "core/text.h"
#include "core/words.h"

#include <algorithm>
#include <charconv>

namespace q3kiln {
namespace {

const SurfaceParm* findIn(const FlagFamily& family, std::string_view name) {
    const auto& [first, second, third] = family.surfaceParms;
    for (const std::span<const SurfaceParm> parms : {first, second, third, commonSurfaceParms()})
        if (const auto found = std::ranges::find(parms, name, &SurfaceParm::name); found != parms.end())
            return &*found;
    return nullptr;
}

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
    if (const SurfaceParm* parm = findIn(family_, name)) {
        shader.contents |= parm->contents;
        shader.surfaceFlags |= parm->surfaceFlags;
        if ((parm->effects & SurfaceParm::kClearsSolid) != 0)
            shader.contents &= ~contents::kSolid;
        shader.translucent |= (parm->effects & SurfaceParm::kSeeThrough) != 0;
        if (parm->sets != nullptr)
            shader.*parm->sets = true;
        return true;
    }
    const auto custom = custom_.find(name);
    if (custom == custom_.end())
        return false;
    shader.contents |= custom->second.contents;
    shader.surfaceFlags |= custom->second.surfaceFlags;
    return true;
}

void SurfaceParms::setMaterial(const std::string& name, Shader& shader) const {
    std::uint32_t number = 0;
    for (std::string_view names = family_.materials; !names.empty(); ++number) {
        if (takeWord(names) == name) {
            shader.surfaceFlags = (shader.surfaceFlags & ~jedi::kMaterial) | number << jedi::kMaterialShift;
            return;
        }
    }
    throw Error(number == 0 ? "is only for the Jedi games" : "names no material that the game has");
}

void SurfaceParms::addDefaults(Shader& shader) const {
    if (family_.startsOpaque && (shader.contents & jedi::kNotOpaque) == 0)
        shader.contents |= jedi::kOpaque;
    if (noOverbounce_ && !shader.keepsOverbounce)
        apply("noob", shader);
}

} // namespace q3kiln
