#include "bsp/assets/built_in_shaders.h"

#include "bsp/assets/shader_variants.h"
#include "core/text.h"

#include <fmt/core.h>

#include <array>
#include <span>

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
constexpr std::string_view kLava = "q3map_lava q3map_nolightmap cull none { map @ tcMod warp }";
constexpr std::string_view kSlime = "q3map_slime q3map_nolightmap cull none { map @ tcMod warp }";
constexpr std::string_view kWater = "q3map_water q3map_nolightmap cull none { map @ tcMod warp }";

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
    {"terrain", "q3map_terrain"},
    {"terrain2", "q3map_terrain"},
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
    {"#lava*", kLava, "lava"},
    {"#slime*", kSlime, "slime"},
    {"#*", kWater, "water"},
    {"{trigger", kInvisible, "an invisible trigger"},
    {"{*", "q3map_alphashadow q3map_trans implicitMask -", "a fence with holes"},
};

constexpr Convention kSky{"", "q3map_sky q3map_nolightmap q3map_noimpact q3map_nomarks { map @ }", "sky"};

/// Invisible, in any folder, in every dialect but Quake 3.
constexpr Convention kOtherTools[] = {{"null", ""}, {"bevel", ""}, {"aaatrigger", ""}};

// A dialect's own names, whose patterns match all that follows textures/.

constexpr Convention kQuakeOwn[] = {{"sky*", kSky.body}};

/// For faces that have no flags and no WAL.
constexpr Convention kQuake2Own[] = {{"*/sky", kSky.body}, {"*/sky?", kSky.body}};

constexpr std::string_view kInvisibleClip = "q3map_nodraw q3map_nolightmap q3map_playerclip q3map_nonsolid q3map_trans";

constexpr Convention kHalfLifeOwn[] = {
    {"sky*", kSky.body},
    {"!lava*", kLava},
    {"!slime*", kSlime},
    {"!*", kWater},
    {"contentwater", "q3map_water q3map_nodraw"},
    {"clipbevel*", kInvisibleClip},
    {"cliphull?", kInvisibleClip},
    {"solidhint", kInvisible},
    {"bevelhint", kInvisible},
};

constexpr Convention kEngineOwn[] = {
    {"skyboxes/*", kSky.body}, {"skybox/*", kSky.body},    {"skies/*", kSky.body},
    {"sky/*", kSky.body},      {"special/sky", kSky.body}, {"system/area", kInvisibleClip},
};

constexpr Convention kBevyOwn[] = {{"__tb_empty", kInvisible}};

using Table = std::span<const Convention>;

std::array<Table, 2> ownNamesOf(Dialect dialect) {
    switch (dialect) {
    case Dialect::Quake:
        return {kQuakeOwn};
    case Dialect::Quake2:
        return {kQuake2Own};
    case Dialect::HalfLife:
        return {kHalfLifeOwn};
    case Dialect::Bevy:
        return {kEngineOwn, kBevyOwn};
    default:
        return {kEngineOwn};
    }
}

const Convention* findIn(Table table, std::string_view leaf) {
    for (const Convention& convention : table)
        if (matchesPattern(leaf, convention.pattern))
            return &convention;
    return nullptr;
}

/// sky, sky4 and sky_star, but not skylight or skyscraper.
bool namesSky(std::string_view leaf) {
    return leaf.starts_with("sky") && (leaf.size() == 3 || leaf[3] < 'a' || leaf[3] > 'z');
}

std::string bodyFor(const Convention& convention, std::string_view name) {
    std::string body(convention.body);
    if (const std::size_t at = body.find('@'); at != std::string::npos)
        body.replace(at, 1, fmt::format("\"{}\"", name));
    return body;
}

std::optional<BuiltInShader> inEveryDialect(std::string_view name) {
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
    return BuiltInShader{bodyFor(*quake, name), noteOf(*quake)};
}

} // namespace

std::optional<BuiltInShader> builtInShader(std::string_view name, Dialect dialect) {
    constexpr std::string_view kRoot = "textures/";
    const bool isTexture = startsWithIgnoringCase(name, kRoot);
    if (dialect == Dialect::Quake3 && isTexture)
        return inEveryDialect(name);
    if (std::optional<std::string> body = variantBody(name))
        return BuiltInShader{std::move(*body)};
    if (!isTexture)
        return std::nullopt;
    for (const Table table : ownNamesOf(dialect))
        if (const Convention* own = findIn(table, name.substr(kRoot.size())))
            return BuiltInShader{bodyFor(*own, name)};
    if (findIn(kOtherTools, name.substr(name.rfind('/') + 1)) != nullptr)
        return BuiltInShader{std::string(kInvisible)};
    const std::optional<BuiltInShader> usual = inEveryDialect(name);
    return usual ? std::optional(BuiltInShader{usual->body}) : std::nullopt;
}

} // namespace q3kiln
