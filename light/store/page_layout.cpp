#include "core/parallel.h"
#include "light/store/pages.h"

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

/// What a rectangle needs of its box, with the padding.
Mask maskOf(const PageMaker::Rectangle& rectangle, const Chart& chart, const std::vector<FlatTriangle>& borrowed,
            int padding) {
    const bool single = rectangle.size == IVec2{1};
    Mask mask(rectangle.size.x + 2 * padding, rectangle.size.y + 2 * padding, single ? 1 : 0);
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

/// Rectangles that are placed as one: a chart's layer alone, or a layer of a block.
struct Bundle {
    std::vector<int> rectangles;
    IVec2 min{std::numeric_limits<int>::max()};
    IVec2 end{std::numeric_limits<int>::lowest()};
};

std::vector<Bundle> bundlesOf(const std::vector<PageMaker::Rectangle>& rectangles, const Layout& layout) {
    std::vector<Bundle> bundles;
    std::map<std::pair<int, int>, std::size_t> ofBlocks;
    for (int index = 0; index < std::ssize(rectangles); ++index) {
        const Chart& chart = layout.charts[rectangles[index].chart];
        const int block = layout.sheets[chart.sheet].block;
        const std::size_t number =
            block < 0 ? bundles.size()
                      : ofBlocks.try_emplace({block, rectangles[index].layer}, bundles.size()).first->second;
        Bundle& bundle = number == bundles.size() ? bundles.emplace_back() : bundles[number];
        bundle.rectangles.push_back(index);
        bundle.min = glm::min(bundle.min, chart.box.min);
        bundle.end = glm::max(bundle.end, chart.box.min + rectangles[index].size);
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

void PageMaker::pack(const Layout& layout, const LightOptions& options) {
    const int padding = options.chartPadding;
    std::vector<std::vector<FlatTriangle>> borrowed(layout.charts.size());
    for (const BorrowedTriangle& triangle : layout.borrowed)
        borrowed[triangle.chart].push_back(triangle.flat.uv);
    // Styles are summed by the boxes of triangles, and a chart's layers must differ by a shift alone.
    const bool styled = std::ranges::any_of(rectangles_, [](const Rectangle& other) { return other.layer != 0; });

    const std::vector<Bundle> bundles = bundlesOf(rectangles_, layout);
    std::vector<Footprint> footprints(bundles.size());
    std::vector<Mask> masks(rectangles_.size());
    std::vector<std::size_t> covered(rectangles_.size());
    const auto offsetIn = [&](const Bundle& bundle, int index) {
        return layout.charts[rectangles_[index].chart].box.min - bundle.min;
    };
    parallelFor(bundles.size(), [&](std::size_t number) {
        const Bundle& bundle = bundles[number];
        const IVec2 size = bundle.end - bundle.min + 2 * padding;
        Footprint& footprint = footprints[number] = {{size.x, size.y, 0}};
        for (const int index : bundle.rectangles) {
            const Chart& chart = layout.charts[rectangles_[index].chart];
            const Sheet& sheet = layout.sheets[chart.sheet];
            masks[index] = maskOf(rectangles_[index], chart, borrowed[rectangles_[index].chart], padding);
            covered[index] = std::ranges::count(masks[index].pixels, 1);
            // An engine cuts a patch into other triangles than ours.
            if (styled || !sheet.controlUv.empty())
                std::ranges::fill(masks[index].pixels, 1);
            footprint.mayTurn = !styled && sheet.block < 0;
            const IVec2 offset = offsetIn(bundle, index);
            forEachMarked(masks[index],
                          [&](const IVec2& at) { footprint.texels.at(offset.x + at.x, offset.y + at.y) = 1; });
        }
    });
    coveredTexels_ = std::reduce(covered.begin(), covered.end());

    const std::vector<Placement> places = packFootprints(footprints, options.pageSize);
    placements_.resize(rectangles_.size());
    for (std::size_t number = 0; number < bundles.size(); ++number) {
        for (const int index : bundles[number].rectangles) {
            placements_[index] = places[number];
            placements_[index].corner = places[number].at(offsetIn(bundles[number], index) + padding);
        }
    }
    pages_.clear();
    for (int index = 0; index < std::ssize(placements_); ++index) {
        pages_.resize(std::max<std::size_t>(pages_.size(), placements_[index].page + 1));
        pages_[placements_[index].page].rectangles.push_back(index);
    }
    parallelFor(pages_.size(), [&](std::size_t number) {
        Page& page = pages_[number];
        page.texels = {options.pageSize, options.pageSize, -1};
        page.owners = page.texels;
        int first = 0;
        for (const int index : page.rectangles) {
            const IVec2 size = rectangles_[index].size;
            forEachMarked(masks[index], [&](const IVec2& padded) {
                const IVec2 pixel = placements_[index].at(padded - padding);
                const IVec2 texel = glm::clamp(padded - padding, IVec2{0}, size - 1);
                page.texels.at(pixel.x, pixel.y) = first + texel.y * size.x + texel.x;
                page.owners.at(pixel.x, pixel.y) = rectangles_[index].chart;
            });
            first += size.x * size.y;
        }
        fillFromNearest(page.texels.pixels, options.pageSize);
    });
}

void PageMaker::paintCharts(Pages& pages) const {
    for (std::size_t page = 0; page < pages_.size(); ++page) {
        const BasicImage<int>& owners = pages_[page].owners;
        for (int y = 0; y < owners.height; ++y) {
            for (int x = 0; x < owners.width; ++x) {
                // Steps of the golden ratio keep the hues of near numbers apart. 64 shows a texture unchanged.
                const auto hue = static_cast<float>(glm::fract(owners.at(x, y) * std::numbers::phi));
                const Vec3 colour =
                    glm::clamp(glm::abs(glm::fract(hue + Vec3{1, 2, 3} / 3.0F) * 6.0F - 3.0F) - 1.0F, 0.15F, 1.0F);
                const float level = owners.at(x, y) < 0 ? 0 : (x + y) % 2 == 0 ? 64 : 44;
                pages.unclamped[page].at(x, y) = glm::floor(colour * level);
                pages.lightmaps[page].at(x, y) = Rgba8(pages.unclamped[page].at(x, y), 255);
            }
        }
    }
}

} // namespace q3kiln
