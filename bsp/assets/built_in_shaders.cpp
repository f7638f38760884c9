#include "bsp/assets/built_in_shaders.h"

#include "core/text.h"

#include <fmt/core.h>

namespace q3kiln {
namespace {

struct Convention {
    std::string_view pattern;
    std::string_view body; ///< q3map_x is short for surfaceparm x
    std::string_view meaning;
};

constexpr std::string_view kInvisible = "q3map_nodraw q3map_nolightmap q3map_nomarks ";
constexpr std::string_view kClip = "q3map_playerclip q3map_nonsolid q3map_trans q3map_noimpact";
constexpr std::string_view kHint = "q3map_hint q3map_nonsolid q3map_structural q3map_trans q3map_noimpact";
constexpr std::string_view kHintSkip = "q3map_skip q3map_nonsolid q3map_structural q3map_trans q3map_noimpact";
constexpr std::string_view kNoDraw = "q3map_nonsolid q3map_trans";

/// Invisible, in textures/common.
constexpr Convention kCommonTools[] = {
    {"skip", kHintSkip},
    {"full_clip", "q3map_playerclip"},
    {"fullclip", "q3map_playerclip"},
    {"metalclip", "q3map_playerclip q3map_metalsteps q3map_trans"},
    {"missileclip", "q3map_playerclip q3map_nodamage q3map_trans"},
    {"weapclip", "q3map_trans"},
    {"botclip", "q3map_botclip q3map_nonsolid q3map_trans"},
    {"donotenter", "q3map_donotenter q3map_nonsolid q3map_trans"},
    {"clusterportal", "q3map_clusterportal q3map_nonsolid q3map_trans"},
    {"nodrop", "q3map_nodrop q3map_nonsolid q3map_trans"},
    {"antiportal", "q3map_antiportal q3map_nonsolid q3map_structural q3map_trans"},
    {"lightgrid", "q3map_lightgrid q3map_nonsolid q3map_detail q3map_trans"},
    {"slick", "q3map_slick q3map_trans"},
    {"cushion", "q3map_nodamage q3map_trans"},
    {"ladder", "q3map_ladder q3map_playerclip q3map_nonsolid q3map_trans"},
    {"nodrawnonsolid", "q3map_nonsolid"},
    {"caulkwater", "q3map_water"},
    {"watercaulk", "q3map_water"},
    {"slimecaulk", "q3map_slime"},
    {"lavacaulk", "q3map_lava"},
};

/// Invisible, in any folder.
constexpr Convention kTools[] = {
    {"caulk", "", "an invisible solid face"},
    {"skip", "", "an invisible solid face"},
    {"nodraw", kNoDraw, "an invisible face that is not solid"},
    {"clip", kClip, "an invisible wall for players"},
    {"playerclip", kClip, "an invisible wall for players"},
    {"monsterclip", "q3map_monsterclip q3map_nonsolid q3map_trans", "an invisible wall for monsters"},
    {"trigger", "", "an invisible trigger"},
    {"origin", "q3map_origin q3map_nonsolid", "the origin of its entity"},
    {"hint", kHint, "a hint to the compiler"},
    {"hintskip", kHintSkip, "the unused side of a hint"},
    {"areaportal", "q3map_areaportal q3map_nonsolid q3map_structural q3map_trans", "an area portal"},
};

/// Quake's own, in no folder. In these, # stands for the * that starts a liquid's name, and @ for the whole name.
constexpr Convention kQuakeNames[] = {
    {"#waterskip", "q3map_water q3map_nodraw", "invisible water"},
    {"#slimeskip", "q3map_slime q3map_nodraw", "invisible slime"},
    {"#lavaskip", "q3map_lava q3map_nodraw", "invisible lava"},
    {"#lava*", "q3map_lava q3map_nolightmap cull none { map @ }", "lava"},
    {"#slime*", "q3map_slime q3map_nolightmap cull none { map @ }", "slime"},
    {"#*", "q3map_water q3map_nolightmap cull none { map @ }", "water"},
    {"{trigger", kInvisible, "an invisible trigger"},
    {"{*", "q3map_alphashadow q3map_trans implicitMask -", "a fence with holes"},
};

constexpr Convention kSky{"", "q3map_sky q3map_nolightmap q3map_noimpact q3map_nomarks { map @ }", "sky"};

template <class Table>
const Convention* findIn(const Table& table, std::string_view leaf) {
    for (const Convention& convention : table)
        if (matchesPattern(leaf, convention.pattern))
            return &convention;
    return nullptr;
}

/// sky, sky4 and sky_star, but not skylight or skyscraper.
bool namesSky(std::string_view leaf) {
    return leaf.starts_with("sky") && (leaf.size() == 3 || leaf[3] < 'a' || leaf[3] > 'z');
}

} // namespace

std::optional<BuiltInShader> builtInShader(std::string_view name) {
    const std::string lower = lowerCase(name);
    const std::size_t leafStart = lower.rfind('/') + 1;
    const std::string folder = lower.substr(0, leafStart);
    std::string leaf = lower.substr(leafStart);
    if (!folder.starts_with("textures/"))
        return std::nullopt;
    const auto noteOf = [&](const Convention& convention) {
        return fmt::format("no script defines {}, so it is taken as {}", name, convention.meaning);
    };

    const bool common = folder == "textures/common/";
    const Convention* tool = common ? findIn(kCommonTools, leaf) : nullptr;
    if (tool == nullptr)
        tool = findIn(kTools, leaf);
    if (tool != nullptr)
        return BuiltInShader{std::string(kInvisible).append(tool->body),
                             common ? "tool textures in textures/common that no script defines have their usual meaning"
                                    : noteOf(*tool)};
    if (folder != "textures/")
        return std::nullopt;

    if (leaf.starts_with('*'))
        leaf[0] = '#';
    const Convention* quake = namesSky(leaf) ? &kSky : findIn(kQuakeNames, leaf);
    if (quake == nullptr)
        return std::nullopt;
    std::string body(quake->body);
    if (const std::size_t at = body.find('@'); at != std::string::npos)
        body.replace(at, 1, fmt::format("\"{}\"", name));
    return BuiltInShader{body, noteOf(*quake)};
}

} // namespace q3kiln
