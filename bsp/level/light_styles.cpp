#include "bsp/level/light_styles.h"

#include "bsp/level/level_queries.h"
#include "bsp/level/mesh.h"

#include <algorithm>
#include <type_traits>

namespace q3kiln {
namespace {

/// Whether one texel holds all of a style slot's light. Compilers store a uniform slot so, whatever size the others
/// have.
bool isUniform(const Surface& surface, int slot) {
    return std::all_of(surface.vertices.begin(), surface.vertices.end(), [&](const Vertex& vertex) {
        return vertex.lightmapUv[slot] == surface.vertices[0].lightmapUv[slot];
    });
}

/// The first style slot of full size.
int frameOf(const Surface& surface) {
    for (int slot = 0; slot < styleCount(surface); ++slot)
        if (surface.lightmap[slot] >= 0 && !isUniform(surface, slot))
            return slot;
    return 0;
}

Rgba8 asBytes(const Vec3& sum, std::uint8_t alpha) {
    return {shiftLight(sum, 0) + 0.5F, alpha};
}

/// How much of each style slot goes into a sum.
using SlotWeights = std::array<float, kStyleSlots>;

SlotWeights weightsOf(const Surface& surface, const StyleLevels& levels) {
    return {1, levels[surface.styles[1]], levels[surface.styles[2]], levels[surface.styles[3]]};
}

StyleLevels allOn() {
    StyleLevels levels;
    levels.fill(1);
    return levels;
}

/// Sums each surface's lightmaps where its first style slot of full size lies. Surfaces may share texels there and
/// differ in their other slots; then the later one goes to a copy of the page.
template <class Pixel>
class PageSummer {
public:
    using Pages = std::vector<BasicImage<Pixel>>;

    /// The sums of `originals` are written over `blanks`.
    PageSummer(const Pages& originals, Pages blanks)
        : originals_(originals), size_(originals[0].width, originals[0].height), pages_(std::move(blanks)),
          taken_(pages_.size(), Mask(size_.x, size_.y)), copies_(pages_.size()) {}

    void keep(const Surface& surface) {
        for (const TexelBox& box : texelBoxes(surface, 0, size_))
            for (int y = box.min.y; y <= box.max.y; ++y)
                std::fill_n(&taken_[surface.lightmap[0]].at(box.min.x, y), box.max.x - box.min.x + 1, 1);
    }

    /// Gives the page that the sum went to: `wanted`, if that is set.
    int sum(const Surface& surface, const SlotWeights& weights, std::optional<int> wanted = {}) {
        const int frame = frameOf(surface);
        const std::vector<TexelBox> boxes = texelBoxes(surface, frame, size_);
        const std::vector<Texel> texels = sumsIn(boxes, surface, weights);
        const int page = wanted ? *wanted : pageFor(texels, surface.lightmap[frame]);
        for (const Texel& texel : texels) {
            pages_[page].at(texel.x, texel.y) = texel.light;
            taken_[page].at(texel.x, texel.y) = 1;
        }
        for (const TexelBox& box : boxes)
            summed_.emplace_back(page, box);
        return page;
    }

    /// Spreads the sums into the unused texels around them, which smaller mip levels mix in.
    Pages finish() {
        constexpr int kMargin = 4;
        for (const auto& [page, box] : summed_) {
            const IVec2 min = glm::max(box.min - kMargin, 0);
            const IVec2 max = glm::min(box.max + kMargin, size_ - 1);
            for (int y = min.y; y <= max.y; ++y)
                for (int x = min.x; x <= max.x; ++x)
                    if (taken_[page].at(x, y) == 0 && !nearerToOther(page, {x, y}, box))
                        pages_[page].at(x, y) = texelNear(pages_[page], glm::clamp(IVec2{x, y}, box.min, box.max));
        }
        return std::move(pages_);
    }

private:
    using Mask = BasicImage<std::uint8_t>;
    struct Texel {
        int x;
        int y;
        Pixel light;
    };

    /// Whether a used texel lies nearer to `position` than `box` does, so that it is another chart's padding.
    bool nearerToOther(int page, const IVec2& position, const TexelBox& box) const {
        const IVec2 away = glm::abs(position - glm::clamp(position, box.min, box.max));
        const int reach = std::max(away.x, away.y) - 1;
        const IVec2 min = glm::max(position - reach, 0);
        const IVec2 max = glm::min(position + reach, size_ - 1);
        for (int y = min.y; y <= max.y; ++y)
            for (int x = min.x; x <= max.x; ++x)
                if (taken_[page].at(x, y) != 0)
                    return true;
        return false;
    }

    std::vector<Texel> sumsIn(const std::vector<TexelBox>& boxes, const Surface& surface,
                              const SlotWeights& weights) const {
        std::vector<std::pair<int, bool>> slots;
        for (int slot = 0; slot < styleCount(surface); ++slot)
            if (surface.lightmap[slot] >= 0 && weights[slot] != 0)
                slots.emplace_back(slot, isUniform(surface, slot));
        const auto sumAt = [&](const IVec2& position, const TexelBox& box) {
            Vec3 sum{0};
            for (const auto& [slot, uniform] : slots) {
                const IVec2 source =
                    uniform ? IVec2(glm::clamp(surface.vertices[0].lightmapUv[slot], 0.0F, 1.0F) * Vec2(size_))
                            : position + box.shift[slot];
                sum += Vec3(texelNear(originals_[surface.lightmap[slot]], source)) * weights[slot];
            }
            if constexpr (std::is_same_v<Pixel, Rgba8>)
                return asBytes(sum, 255);
            else
                return sum;
        };
        std::vector<Texel> texels;
        for (const TexelBox& box : boxes)
            for (int y = box.min.y; y <= box.max.y; ++y)
                for (int x = box.min.x; x <= box.max.x; ++x)
                    texels.push_back({x, y, sumAt({x, y}, box)});
        return texels;
    }

    int pageFor(const std::vector<Texel>& texels, int original) {
        const auto fits = [&](int page) {
            return std::all_of(texels.begin(), texels.end(), [&](const Texel& texel) {
                return taken_[page].at(texel.x, texel.y) == 0 || pages_[page].at(texel.x, texel.y) == texel.light;
            });
        };
        if (fits(original))
            return original;
        std::vector<int>& copies = copies_[original];
        if (const auto copy = std::find_if(copies.begin(), copies.end(), fits); copy != copies.end())
            return *copy;
        copies.push_back(static_cast<int>(pages_.size()));
        pages_.push_back(originals_[original]);
        taken_.emplace_back(size_.x, size_.y);
        return copies.back();
    }

    const Pages& originals_;
    IVec2 size_;
    Pages pages_;
    std::vector<Mask> taken_; ///< for each of pages_, the texels that a surface reads
    std::vector<std::vector<int>> copies_;
    std::vector<std::pair<int, TexelBox>> summed_;
};

template <class Pixel>
void sumLightmaps(std::vector<Surface>& surfaces, std::vector<BasicImage<Pixel>>& pages, const StyleLevels& levels) {
    if (pages.empty())
        return;
    PageSummer<Pixel> summer(pages, pages);
    for (const Surface& surface : surfaces)
        if (surface.lightmap[0] >= 0 && styleCount(surface) == 1)
            summer.keep(surface);
    for (Surface& surface : surfaces) {
        if (surface.lightmap[0] < 0 || styleCount(surface) == 1)
            continue;
        const int frame = frameOf(surface);
        surface.lightmap[0] = summer.sum(surface, weightsOf(surface, levels));
        for (Vertex& vertex : surface.vertices)
            vertex.lightmapUv[0] = vertex.lightmapUv[frame];
    }
    pages = summer.finish();
}

/// Sums the vertices' style slots at full strength, and drops all but the first.
Level withOneStyleSlot(Level level) {
    level.deluxemaps.clear();
    for (Surface& surface : level.surfaces) {
        const int slots = styleCount(surface);
        for (Vertex& vertex : surface.vertices) {
            Vec3 sum{0};
            for (int slot = 0; slot < slots; ++slot)
                sum += Vec3(vertex.colour[slot]);
            vertex.colour = {asBytes(sum, vertex.colour[0].a), Rgba8{0}, Rgba8{0}, Rgba8{0}};
        }
        std::fill(surface.lightmap.begin() + 1, surface.lightmap.end(), kNoLightmap);
        surface.styles = kSteadyLightOnly;
    }
    return level;
}

} // namespace

std::vector<TexelBox> texelBoxes(const Surface& surface, int slot, const IVec2& pageSize) {
    constexpr float kPatchError = 1;
    constexpr float kSlack = 0.01F;
    const Mesh mesh = surfaceMesh(surface, kPatchError);
    const Vec2 size(pageSize);
    std::vector<TexelBox> boxes;
    for (std::size_t first = 0; first + 2 < mesh.indices.size(); first += 3) {
        Vec2 low{1};
        Vec2 high{0};
        for (std::size_t corner = first; corner < first + 3; ++corner) {
            const Vec2 uv = glm::clamp(mesh.vertices[mesh.indices[corner]].lightmapUv[slot], 0.0F, 1.0F);
            low = glm::min(low, uv);
            high = glm::max(high, uv);
        }
        // A bilinear lookup reads the texels whose centres surround it.
        TexelBox box{glm::max(IVec2(glm::floor(low * size - 0.5F + kSlack)), 0),
                     glm::min(IVec2(glm::ceil(high * size - 0.5F - kSlack)), pageSize - 1)};
        const auto& uv = mesh.vertices[mesh.indices[first]].lightmapUv;
        for (int other = 0; other < styleCount(surface); ++other)
            box.shift[other] = glm::round(glm::clamp(uv[other] - uv[slot], -1.0F, 1.0F) * size);
        boxes.push_back(box);
    }
    return boxes;
}

int styleCount(const Surface& surface) {
    return static_cast<int>(std::find(surface.styles.begin() + 1, surface.styles.end(), kNoStyle) -
                            surface.styles.begin());
}

bool hasStyledLight(const Level& level) {
    return std::any_of(level.surfaces.begin(), level.surfaces.end(),
                       [](const Surface& surface) { return styleCount(surface) > 1; });
}

Level withStylesAt(Level level, const StyleLevels& levels) {
    sumLightmaps(level.surfaces, level.lightmaps, levels);
    return withOneStyleSlot(std::move(level));
}

Level withStylesOn(Level level) {
    return withStylesAt(std::move(level), allOn());
}

Level withStylesOn(Level level, Lighting& lighting) {
    sumLightmaps(level.surfaces, lighting.lightmaps, allOn());
    level.lightmaps.clear();
    for (const FloatImage& page : lighting.lightmaps)
        std::ranges::transform(page.pixels, level.lightmaps.emplace_back(page.width, page.height).pixels.begin(),
                               [](const Vec3& sum) { return asBytes(sum, 255); });
    return withOneStyleSlot(std::move(level));
}

Level withSteadyLightOnly(Level level) {
    for (GridPoint& point : level.grid) {
        for (std::array<Rgb8, kStyleSlots>* slots : {&point.ambient, &point.directed}) {
            Vec3 sum{0};
            for (int slot = 0; slot < kStyleSlots && point.styles[slot] != kNoStyle; ++slot)
                sum += Vec3((*slots)[slot]);
            *slots = {Rgb8(asBytes(sum, 0))};
        }
        point.styles = kSteadyLightOnly;
    }
    return withStylesOn(std::move(level));
}

template <class Pixel>
std::vector<BasicImage<Pixel>> slotPages(const Level& level, const std::vector<BasicImage<Pixel>>& pages,
                                         const Level& summed, int slot) {
    std::vector<BasicImage<Pixel>> blanks = slot == 0 ? pages : std::vector<BasicImage<Pixel>>{};
    blanks.resize(summed.lightmaps.size(), BasicImage<Pixel>(pages[0].width, pages[0].height, Pixel(0)));
    PageSummer<Pixel> summer(pages, std::move(blanks));
    SlotWeights weights{};
    weights[slot] = 1;
    for (std::size_t i = 0; i < level.surfaces.size(); ++i) {
        const Surface& surface = level.surfaces[i];
        if (surface.lightmap[0] >= 0 && styleCount(surface) > 1)
            summer.sum(surface, weights, summed.surfaces[i].lightmap[0]);
        else if (surface.lightmap[0] >= 0)
            summer.keep(surface);
    }
    return summer.finish();
}
template std::vector<Image> slotPages(const Level&, const std::vector<Image>&, const Level&, int);
template std::vector<FloatImage> slotPages(const Level&, const std::vector<FloatImage>&, const Level&, int);

} // namespace q3kiln
