#include "bsp/file/pages.h"

#include "bsp/file/bsp_limits.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

namespace q3kiln::bsp_file {
namespace {

void appendPage(std::string& lump, const Image& page, BspFormat format) {
    const int side = lightmapPageSide(format);
    if (page.width != side || page.height != side)
        throw Error(fmt::format("{} holds lightmaps of {} x {} only, and this level's are {} x {}", formatName(format),
                                side, side, page.width, page.height));
    const std::vector<Rgb8> texels(page.pixels.begin(), page.pixels.end());
    lump.append(reinterpret_cast<const char*>(texels.data()), texels.size() * sizeof(Rgb8));
}

/// Whether most texels of the odd pages are unit vectors, leaving aside unused ones, which are black or mid-grey.
/// This tells a deluxemap from a page of padding.
bool oddPagesHoldDirections(const std::vector<Image>& pages) {
    std::size_t used = 0;
    std::size_t units = 0;
    for (std::size_t i = 1; i < pages.size(); i += 2) {
        for (const Rgba8& texel : pages[i].pixels) {
            const float length = glm::length(Vec3(texel) / 127.5F - 1.0F);
            used += Rgb8(texel) != Rgb8{0} && length > 0.05F ? 1 : 0;
            units += std::abs(length - 1) < 0.1F ? 1 : 0;
        }
    }
    return units * 2 > used;
}

bool onlyEvenPagesAreNamed(const Level& level) {
    return std::none_of(level.surfaces.begin(), level.surfaces.end(), [](const Surface& surface) {
        return std::any_of(surface.lightmap.begin(), surface.lightmap.end(), [](int page) { return page % 2 == 1; });
    });
}

void separateDeluxemaps(Level& level) {
    std::vector<Image> pages = std::exchange(level.lightmaps, {});
    for (std::size_t i = 0; i < pages.size(); ++i)
        (i % 2 == 0 ? level.lightmaps : level.deluxemaps).push_back(std::move(pages[i]));
    for (Surface& surface : level.surfaces)
        for (int& page : surface.lightmap)
            page = page >= 0 ? page / 2 : page;
}

} // namespace

std::string encodePages(const Level& level) {
    std::string lump;
    for (std::size_t i = 0; i < level.lightmaps.size(); ++i) {
        appendPage(lump, level.lightmaps[i], level.format);
        if (!level.deluxemaps.empty())
            appendPage(lump, level.deluxemaps[i], level.format);
    }
    return lump;
}

std::vector<Image> decodePages(std::string_view lump, int side) {
    std::vector<Image> pages(lump.size() / (sizeof(Rgb8) * side * side), Image(side, side, Rgba8{255}));
    const char* next = lump.data();
    for (Image& page : pages) {
        for (Rgba8& texel : page.pixels) {
            std::memcpy(&texel.x, next, sizeof(Rgb8));
            next += sizeof(Rgb8);
        }
    }
    return pages;
}

void checkExternalTexels(std::size_t pages, const IVec2& size, const std::string& file) {
    if (pages * size.x * size.y > kMaxExternalTexels)
        throw Error(fmt::format("the BSP names {} lightmaps of {} x {}, and the limit is {} texels in all", pages,
                                size.x, size.y, kMaxExternalTexels),
                    {file});
}

std::vector<Image> loadExternalPages(const Level& level, const ExternalPages& externalPages, const std::string& file) {
    int last = kNoLightmap;
    for (const Surface& surface : level.surfaces)
        last = std::max(last, *std::max_element(surface.lightmap.begin(), surface.lightmap.end()));
    std::vector<Image> pages;
    for (int i = 0; last >= 0 && i - 1 <= last && i < kMaxExternalPages; ++i) {
        std::optional<Image> page = externalPages(i);
        if (!page)
            break;
        const bool fits = i == 0 || (page->width == pages[0].width && page->height == pages[0].height);
        if (!fits && i > last)
            break;
        if (!fits)
            throw Error(fmt::format("external lightmap {} is {} x {}, but the first is {} x {}; remove the stale one",
                                    i, page->width, page->height, pages[0].width, pages[0].height),
                        {file});
        checkExternalTexels(std::min(last, kMaxExternalPages - 1) + 1, {page->width, page->height}, file);
        for (Rgba8& texel : page->pixels)
            texel.a = 255;
        pages.push_back(std::move(*page));
    }
    return pages;
}

void sortPages(Level& level, std::optional<bool> hasDeluxemaps, const std::string& file, Diagnostics& diagnostics) {
    const int count = static_cast<int>(level.lightmaps.size());
    int missing = 0;
    for (Surface& surface : level.surfaces) {
        missing += surface.lightmap[0] >= count ? 1 : 0;
        for (int& page : surface.lightmap)
            page = page < count ? page : kNoLightmap;
    }
    if (missing > 0)
        diagnostics.warn(
            fmt::format("{} surfaces name a lightmap that the BSP does not hold, and are taken as "
                        "vertex-lit{}",
                        missing,
                        count == 0 ? "; it was never lit, or its lm_0000.tga is not in a folder of its name beside it"
                                   : ""),
            {file});
    if (count % 2 == 0 && onlyEvenPagesAreNamed(level) &&
        (hasDeluxemaps ? *hasDeluxemaps : oddPagesHoldDirections(level.lightmaps)))
        separateDeluxemaps(level);
}

} // namespace q3kiln::bsp_file
