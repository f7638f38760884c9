#include "bsp/assets/shader_variants.h"

#include "core/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

namespace q3kiln {
namespace {

constexpr char kMark = '@';

/// In script syntax, where % stands for the trait's number.
struct Trait {
    std::string_view name;
    std::string_view directives;
    std::string_view inStage;
    bool lit = true;
};

constexpr Trait kTraits[] = {
    {"light", "q3map_surfacelight %"},
    {"alpha", "q3map_trans", "blendFunc blend\nalphaGen const %"},
    {"blend", "q3map_trans", "blendFunc blend"},
    {"fence", "q3map_trans q3map_alphashadow cull none", "alphaFunc GE128"},
    {"unseen", "", "blendFunc blend\nalphaGen const 0", false},
    {"sky", "q3map_sky q3map_noimpact q3map_nomarks", "", false},
    {"unlit", "", "", false},
    {"flowing", "", "tcMod scroll -1.6 0"},
    {"warp", "", "tcMod warp", false},
    {"twosided", "cull none"},
    {"nodraw", "q3map_nodraw"},
    {"window", "q3map_trans q3map_alphashadow"},
    {"clear", "q3map_trans"},
    {"nonsolid", "q3map_nonsolid q3map_trans"},
    {"mist", "q3map_nonsolid q3map_trans q3map_alphashadow"},
    {"water", "q3map_water cull none"},
    {"slime", "q3map_slime cull none"},
    {"lava", "q3map_lava cull none"},
    {"playerclip", "q3map_playerclip"},
    {"monsterclip", "q3map_monsterclip"},
    {"slick", "q3map_slick"},
    {"ladder", "q3map_ladder"},
};

struct Written {
    const Trait* trait;
    std::string_view number;

    std::string filled(std::string_view text) const {
        std::string result(text);
        if (const std::size_t at = result.find('%'); at != std::string::npos)
            result.replace(at, 1, number);
        return result + '\n';
    }
};

/// Takes the traits off the end of `name`.
std::vector<Written> takeTraits(std::string_view& name) {
    std::vector<Written> traits;
    for (std::size_t mark = name.rfind(kMark); mark != std::string_view::npos; mark = name.rfind(kMark)) {
        const std::string_view word = name.substr(mark + 1);
        const std::size_t equals = word.find('=');
        const std::string_view number = equals == std::string_view::npos ? "1" : word.substr(equals + 1);
        const Trait* trait = std::ranges::find(kTraits, word.substr(0, equals), &Trait::name);
        if (trait == std::end(kTraits) || !parseNumber(number) || mark == 0 || name[mark - 1] == '/')
            break;
        traits.push_back({trait, number});
        name = name.substr(0, mark);
    }
    return traits;
}

} // namespace

std::string withTrait(std::string_view name, std::string_view trait) {
    return fmt::format("{}{}{}", name, kMark, trait);
}

std::string withTrait(std::string_view name, std::string_view trait, float value) {
    return fmt::format("{}={}", withTrait(name, trait), value);
}

std::string_view withoutTraits(std::string_view name) {
    takeTraits(name);
    return name;
}

std::optional<std::string> variantBody(std::string_view name) {
    const std::vector<Written> traits = takeTraits(name);
    if (traits.empty())
        return std::nullopt;
    std::string directives;
    std::string inStage;
    bool lit = true;
    for (const Written& written : traits) {
        directives += written.filled(written.trait->directives);
        inStage += written.filled(written.trait->inStage);
        lit = lit && written.trait->lit;
    }
    return fmt::format("q3map_globaltexture\n{}{}{{\nmap \"{}\"\n{}{}}}", directives, lit ? "" : "q3map_nolightmap\n",
                       name, inStage, lit ? "rgbGen implicit\n" : "");
}

} // namespace q3kiln
