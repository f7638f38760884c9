#include "bsp/project/face_flags.h"

#include "bsp/assets/shader_variants.h"
#include "bsp/assets/wal_flags.h"

#include <map>

namespace q3kiln {
namespace {

constexpr std::uint32_t kLight = 0x1;
constexpr std::uint32_t kSky = 0x4;
constexpr std::uint32_t kWarp = 0x8;
constexpr std::uint32_t kThird = 0x10;
constexpr std::uint32_t kTwoThirds = 0x20;
constexpr std::uint32_t kNoDraw = 0x80;
constexpr std::uint32_t kVisibleContents = 0x7F;

/// It applies to a face that has any of these bits.
struct Meaning {
    std::uint32_t contents;
    std::uint32_t flags;
    std::string_view text;

    bool appliesTo(const FaceFlags& face) const { return ((face.contents & contents) | (face.flags & flags)) != 0; }
};

/// The first that applies takes the place of the texture.
constexpr Meaning kTools[] = {
    {1U << 24, 0, "textures/common/origin"},
    {0, 0x100, "textures/common/hint"},
    {0, 0x200, "textures/common/hintskip"},
    {1U << 15, 0, "textures/common/nodraw"}, // an area portal, which its entity opens
};

constexpr Meaning kTraits[] = {
    {0, kSky, "sky"},
    {0, kWarp | kThird | kTwoThirds, "unlit"},
    {0, kWarp, "warp"},
    {0, kThird, "alpha=0.33"},
    {0, kTwoThirds, "alpha=0.66"},
    {0, 1U << 25, "fence"},
    {0, 0x40, "flowing"},
    {0, 0x2, "slick"},
    {1U << 3, 0, "lava"},
    {1U << 4, 0, "slime"},
    {1U << 5, 0, "water"},
    {1U << 16, 0, "playerclip"},
    {1U << 17, 0, "monsterclip"},
    {1U << 29, 0, "ladder"},
};

std::string shaderFor(std::string name, const FaceFlags& face) {
    for (const Meaning& tool : kTools)
        if (tool.appliesTo(face))
            return std::string(tool.text);
    const bool glows = (face.flags & kLight) != 0 && face.value > 0;
    if (glows)
        name = withTrait(name, "light", face.value);
    for (const Meaning& trait : kTraits)
        if (trait.appliesTo(face))
            name = withTrait(name, trait.text);
    constexpr std::uint32_t kWindow = 1U << 1;
    constexpr std::uint32_t kMist = 1U << 2 | 1U << 6;
    constexpr std::uint32_t kClips = 3U << 16;
    const bool onlyClips = (face.contents & kClips) != 0 && (face.contents & kVisibleContents) == 0;
    const bool undrawn = onlyClips || (face.flags & (kNoDraw | kSky)) == kNoDraw;
    const bool clear = undrawn || (face.flags & (kThird | kTwoThirds)) != 0;
    if ((face.contents & kMist) != 0)
        name = withTrait(name, clear ? "nonsolid" : "mist");
    else if ((face.contents & kWindow) != 0)
        name = withTrait(name, clear ? "clear" : "window");
    // A face that is not drawn still gives its light, and needs a surface for that.
    return undrawn ? withTrait(name, glows ? "unseen" : "nodraw") : name;
}

} // namespace

void applyFaceFlags(Map& map, const Assets& assets) {
    std::map<std::string, FaceFlags> ofTextures;
    const auto flagsOf = [&](const MapFace& face) {
        if (face.flags)
            return *face.flags;
        const auto [known, isNew] = ofTextures.try_emplace(face.shader);
        if (const std::optional<WalFlags> wal = isNew ? walFlagsOf(face.shader, assets) : std::nullopt)
            known->second = {wal->contents, wal->flags, wal->value};
        return known->second;
    };
    for (MapEntity& entity : map.entities) {
        for (MapBrush& brush : entity.brushes) {
            for (MapFace& face : brush.faces) {
                const FaceFlags flags = flagsOf(face);
                face.detail = (flags.contents & contents::kDetail) != 0;
                face.shader = shaderFor(std::move(face.shader), flags);
            }
        }
    }
}

} // namespace q3kiln
