#include "light/baker/atlas/page_packing.h"

#include "core/filling.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace q3kiln {
namespace {

using Mask = BasicImage<std::uint8_t>;

/// Marks the texels that bilinear lookups on a triangle read, and `padding` more on every side. `uv` is counted from
/// the first texel inside the padding.
void markRead(const FlatTriangle& uv, int padding, Mask& mask) {
    const IVec2 lastSquare = IVec2{mask.width, mask.height} - 2 * padding - 2;
    const auto squares = [&](float low, float high, int axis) {
        const int first = std::clamp(static_cast<int>(std::floor(low + kLatticeEpsilon)), 0, lastSquare[axis]);
        return std::pair(first,
                         std::clamp(static_cast<int>(std::ceil(high - kLatticeEpsilon)) - 1, first, lastSquare[axis]));
    };
    const auto [low, high] = std::minmax({uv[0].y, uv[1].y, uv[2].y});
    const auto [top, bottom] = squares(low, high, 1);
    for (int y = top; y <= bottom; ++y) {
        const float from = y == top ? low : static_cast<float>(y);
        const float to = y == bottom ? high : static_cast<float>(y + 1);
        float left = std::numeric_limits<float>::max();
        float right = std::numeric_limits<float>::lowest();
        for (int edge = 0; edge < 3; ++edge) {
            const Vec2& a = uv[edge];
            const Vec2& b = uv[(edge + 1) % 3];
            if (std::max(a.y, b.y) < from || std::min(a.y, b.y) > to)
                continue;
            for (const float level : {from, to}) {
                const float x =
                    a.y == b.y ? a.x : glm::mix(a.x, b.x, glm::clamp((level - a.y) / (b.y - a.y), 0.0F, 1.0F));
                left = std::min(left, x);
                right = std::max(right, x);
            }
        }
        const auto [first, last] = squares(left, right, 0);
        for (int row = y; row < y + 2 + 2 * padding; ++row)
            std::fill_n(&mask.at(first, row), last - first + 2 + 2 * padding, 1);
    }
}

/// What an image needs of its box, with the padding.
Mask maskOf(const ChartImage& image, const Chart& chart, const std::vector<FlatTriangle>& borrowed, int padding) {
    const bool single = image.size == IVec2{1};
    Mask mask(image.size.x + 2 * padding, image.size.y + 2 * padding, single ? 1 : 0);
    const auto mark = [&](const FlatTriangle& uv) {
        const Vec2 first = chart.box.min;
        if (!single)
            markRead({uv[0] - first, uv[1] - first, uv[2] - first}, padding, mask);
    };
    for (const ChartTriangle& triangle : chart.triangles)
        mark(triangle.uv);
    std::ranges::for_each(borrowed, mark);
    return mask;
}

/// Images that are placed as one: one alone, or those of one style in a block.
struct Bundle {
    std::vector<int> images;
    IVec2 min{std::numeric_limits<int>::max()};
    IVec2 end{std::numeric_limits<int>::lowest()};
};

std::vector<Bundle> bundlesOf(const std::vector<ChartImage>& images, const Layout& layout) {
    std::vector<Bundle> bundles;
    std::map<std::pair<int, int>, std::size_t> ofBlocks;
    for (int index = 0; index < std::ssize(images); ++index) {
        const Chart& chart = layout.charts[images[index].chart];
        const int block = layout.sheets[chart.sheet].block;
        const std::size_t number =
            block < 0 ? bundles.size()
                      : ofBlocks.try_emplace({block, images[index].style}, bundles.size()).first->second;
        Bundle& bundle = number == bundles.size() ? bundles.emplace_back() : bundles[number];
        bundle.images.push_back(index);
        bundle.min = glm::min(bundle.min, chart.box.min);
        bundle.end = glm::max(bundle.end, chart.box.min + images[index].size);
    }
    return bundles;
}

template <class Visit>
void forEachMarked(const Mask& mask, const Visit& visit) {
    for (int y = 0; y < mask.height; ++y)
        for (int x = 0; x < mask.width; ++x)
            if (mask.at(x, y) != 0)
                visit(IVec2{x, y});
}

} // namespace

PagePacking packPages(const Layout& layout, std::vector<ChartImage> images, const PageFormat& format) {
    const int padding = format.padding;
    std::vector<std::vector<FlatTriangle>> borrowed(layout.charts.size());
    for (const BorrowedTriangle& triangle : layout.borrowed)
        borrowed[triangle.chart].push_back(triangle.flat.uv);
    // Styles are summed by the boxes of triangles, and a chart's images must differ by a shift alone.
    const bool styled = std::ranges::any_of(images, [](const ChartImage& other) { return other.style != 0; });

    const std::vector<Bundle> bundles = bundlesOf(images, layout);
    std::vector<Footprint> footprints(bundles.size());
    std::vector<Mask> masks(images.size());
    std::vector<std::size_t> covered(images.size());
    const auto offsetIn = [&](const Bundle& bundle, int index) {
        return layout.charts[images[index].chart].box.min - bundle.min;
    };
    parallelFor(bundles.size(), [&](std::size_t number) {
        const Bundle& bundle = bundles[number];
        const IVec2 size = bundle.end - bundle.min + 2 * padding;
        Footprint& footprint = footprints[number] = {{size.x, size.y, 0}};
        for (const int index : bundle.images) {
            const Chart& chart = layout.charts[images[index].chart];
            const Sheet& sheet = layout.sheets[chart.sheet];
            masks[index] = maskOf(images[index], chart, borrowed[images[index].chart], padding);
            covered[index] = std::ranges::count(masks[index].pixels, 1);
            // Whoever gave the lattice may draw it with other triangles than these.
            if (styled || sheet.fixed)
                std::ranges::fill(masks[index].pixels, 1);
            footprint.mayTurn = !styled && sheet.block < 0;
            const IVec2 offset = offsetIn(bundle, index);
            forEachMarked(masks[index],
                          [&](const IVec2& at) { footprint.texels.at(offset.x + at.x, offset.y + at.y) = 1; });
        }
    });
    PagePacking packing{.coveredTexels = std::reduce(covered.begin(), covered.end())};

    const std::vector<Placement> places = packFootprints(footprints, format.size);
    std::vector<Placement> placements(images.size());
    for (std::size_t number = 0; number < bundles.size(); ++number) {
        for (const int index : bundles[number].images) {
            placements[index] = places[number];
            placements[index].corner = places[number].at(offsetIn(bundles[number], index) + padding);
        }
    }
    packing.placements.resize(layout.charts.size());
    for (int index = 0; index < std::ssize(placements); ++index) {
        packing.pages.resize(std::max<std::size_t>(packing.pages.size(), placements[index].page + 1));
        packing.pages[placements[index].page].images.push_back(index);
        packing.placements[images[index].chart].push_back(placements[index]);
    }
    parallelFor(packing.pages.size(), [&](std::size_t number) {
        PagePacking::Page& page = packing.pages[number];
        page.texels = {format.size, format.size, -1};
        page.owners = page.texels;
        int first = 0;
        for (const int index : page.images) {
            const IVec2 size = images[index].size;
            forEachMarked(masks[index], [&](const IVec2& padded) {
                const IVec2 pixel = placements[index].at(padded - padding);
                const IVec2 texel = glm::clamp(padded - padding, IVec2{0}, size - 1);
                page.texels.at(pixel.x, pixel.y) = first + texel.y * size.x + texel.x;
                page.owners.at(pixel.x, pixel.y) = images[index].chart;
            });
            first += size.x * size.y;
        }
        fillFromNearest(page.texels.pixels, format.size);
    });
    packing.images = std::move(images);
    return packing;
}

} // namespace q3kiln
