#include "export/light/atlas.h"

#define STBRP_STATIC
#define STB_RECT_PACK_IMPLEMENTATION
#include <stb_rect_pack.h>

#include <algorithm>
#include <bit>

#include "core/filling.h"

namespace q3kiln {
namespace {

constexpr int kCell = Atlas::kCell;

/// A UV this little past the outer texel's centre, in texels, is rounding noise, and is moved in without a gutter.
constexpr float kSlack = 1.0F / 64;

int roundUpToCell(int texels) {
    return (texels + kCell - 1) / kCell * kCell;
}

/// Along one axis, the texels to copy for UVs from `low` to `high`: the first, and how many.
///
/// The engine clamps a page at its edge. Only a side where UVs pass the outer texel's centre needs a gutter to do the
/// same, so the pages of most levels pack with no gap. Where a gutter would not fit, the UVs are moved in instead.
std::pair<int, int> texelSpan(float low, float high, int pageSide, int maxSide) {
    const auto side = static_cast<float>(pageSide);
    const float first = std::clamp(low, 0.0F, 1.0F) * side - 0.5F;
    const float last = std::clamp(high, 0.0F, 1.0F) * side - 0.5F;
    // A cell of margin keeps the padding that the baker put around its charts.
    const int begin = std::max(static_cast<int>(first) / kCell * kCell - kCell, 0);
    const int end = roundUpToCell(std::min(static_cast<int>(last) + 2 + kCell, pageSide));
    const int paddedBegin = first < -kSlack ? -kCell : begin;
    const int paddedEnd = last > static_cast<float>(end - 1) + kSlack ? end + kCell : end;
    if (paddedEnd - paddedBegin > maxSide)
        return {begin, end - begin};
    return {paddedBegin, paddedEnd - paddedBegin};
}

AtlasPlace usedPart(const Image& page, const UvBounds& used, int maxSide) {
    AtlasPlace place{.pageSize = {page.width, page.height}};
    for (int axis = 0; axis < 2; ++axis)
        std::tie(place.source[axis], place.size[axis]) =
            texelSpan(used.min[axis], used.max[axis], place.pageSize[axis], maxSide);
    return place;
}

/// Places what fits in `cells`, and returns whether everything did.
bool pack(std::vector<stbrp_rect>& rects, const IVec2& cells) {
    std::vector<stbrp_node> nodes(cells.x);
    stbrp_context context;
    stbrp_init_target(&context, cells.x, cells.y, nodes.data(), cells.x);
    return stbrp_pack_rects(&context, rects.data(), static_cast<int>(rects.size())) != 0;
}

/// Doubles a tile's shorter side until everything fits or it may grow no more. Returns its size in cells.
IVec2 packSmallest(std::vector<stbrp_rect>& rects, int maxCells) {
    IVec2 cells{1};
    for (const stbrp_rect& rect : rects)
        cells = glm::max(cells, IVec2(std::bit_ceil<unsigned>(rect.w), std::bit_ceil<unsigned>(rect.h)));
    while (!pack(rects, cells) && std::min(cells.x, cells.y) < maxCells)
        cells[cells.x <= cells.y ? 0 : 1] *= 2;
    return cells;
}

} // namespace

Vec2 Atlas::tileUv(int page, const Vec2& uv) const {
    const AtlasPlace& place = places[page];
    const Vec2 inside = glm::clamp(uv * Vec2(place.pageSize) - Vec2(place.source), Vec2(0.5F), Vec2(place.size) - 0.5F);
    return (inside + Vec2(place.target)) / Vec2(tileSizes[place.tile]);
}

std::vector<std::pair<IVec2, IVec2>> Atlas::emptyCells(int tile) const {
    const IVec2 size = tileSizes[tile] / kCell;
    std::vector<int> nearest(static_cast<std::size_t>(size.x) * size.y, -1);
    for (const AtlasPlace& place : places) {
        const IVec2 end = (place.target + place.size) / kCell;
        for (int y = place.target.y / kCell; place.tile == tile && y < end.y; ++y)
            for (int x = place.target.x / kCell; x < end.x; ++x)
                nearest[y * size.x + x] = y * size.x + x;
    }
    fillFromNearest(nearest, size.x);
    const auto cornerOf = [&](int cell) { return IVec2(cell % size.x, cell / size.x) * kCell; };
    std::vector<std::pair<IVec2, IVec2>> cells;
    for (int cell = 0; cell < std::ssize(nearest); ++cell)
        if (nearest[cell] != cell && nearest[cell] >= 0)
            cells.emplace_back(cornerOf(cell), cornerOf(nearest[cell]));
    return cells;
}

Atlas packAtlas(const std::vector<Image>& pages, const std::vector<UvBounds>& used, int maxSide) {
    Atlas atlas{.places = std::vector<AtlasPlace>(pages.size())};
    std::vector<stbrp_rect> waiting;
    for (std::size_t page = 0; page < pages.size(); ++page) {
        if (used[page].empty())
            continue;
        atlas.places[page] = usedPart(pages[page], used[page], maxSide);
        const IVec2 cells = atlas.places[page].size / kCell;
        waiting.push_back({.id = static_cast<int>(page),
                           .w = static_cast<stbrp_coord>(cells.x),
                           .h = static_cast<stbrp_coord>(cells.y)});
    }

    while (!waiting.empty()) {
        const IVec2 size = packSmallest(waiting, maxSide / kCell) * kCell;
        for (const stbrp_rect& rect : waiting) {
            if (rect.was_packed != 0) {
                atlas.places[rect.id].tile = static_cast<int>(atlas.tileSizes.size());
                atlas.places[rect.id].target = IVec2(rect.x, rect.y) * kCell;
            }
        }
        std::erase_if(waiting, [](const stbrp_rect& rect) { return rect.was_packed != 0; });
        atlas.tileSizes.push_back(size);
    }
    return atlas;
}

} // namespace q3kiln
