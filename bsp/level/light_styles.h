#pragma once

#include "q3kiln/bsp/level.h"
#include "q3kiln/bsp/lighting.h"

#include <vector>

namespace q3kiln {

/// The texels that bilinear lookups in one triangle read.
struct TexelBox {
    IVec2 min{0};
    IVec2 max{0}; ///< inclusive
    /// For each style slot, what to add to a texel's position to find it in that slot.
    std::array<IVec2, kStyleSlots> shift{};
};

/// A box for each triangle of `surface`, on the page of its `slot`.
std::vector<TexelBox> texelBoxes(const Surface& surface, int slot, const IVec2& pageSize);

/// The nearest texel to `position` that the page has.
template <class Pixel>
Pixel texelNear(const BasicImage<Pixel>& page, const IVec2& position) {
    return page.at(glm::clamp(position.x, 0, page.width - 1), glm::clamp(position.y, 0, page.height - 1));
}

/// How many style slots a surface uses, the steady one included.
int styleCount(const Surface& surface);

/// Whether any surface has light outside its steady style slot.
bool hasStyledLight(const Level& level);

/// By the number of a style, how bright its light is: 1 is as it was baked.
using StyleLevels = std::array<float, kNoStyle + 1>;

/// `level` with the styled light of its surfaces added to their steady light. It has no deluxemaps.
Level withStylesAt(Level level, const StyleLevels& levels);
/// The same at full strength.
Level withStylesOn(Level level);

/// The same for `lighting`, whose sums are not clamped. The level's pages become those sums, rounded.
Level withStylesOn(Level level, Lighting& lighting);

/// withStylesOn, for a file that holds no styles: those of the grid are summed too.
Level withSteadyLightOnly(Level level);

/// The light of one style slot alone, on pages like those of `summed`, which withStylesOn made of `level`. `pages` are
/// those of `level`, as bytes or as floats.
template <class Pixel>
std::vector<BasicImage<Pixel>> slotPages(const Level& level, const std::vector<BasicImage<Pixel>>& pages,
                                         const Level& summed, int slot);

} // namespace q3kiln
