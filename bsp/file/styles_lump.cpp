#include "bsp/file/styles_lump.h"

#include "bsp/file/bytes.h"
#include "bsp/file/pages.h"
#include "bsp/level/light_styles.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace q3kiln::bsp_file {
namespace {

constexpr std::string_view kLumpName = "Q3KILN_STYLES";
constexpr std::uint32_t kNoPage = 0xFFFFFFFF;

void putNumber(std::size_t number, Writer& out) {
    out(static_cast<std::uint32_t>(number));
}

void putColour(const Rgba8& colour, Writer& out) {
    for (int channel = 0; channel < 3; ++channel)
        out.bytes += static_cast<char>(colour[channel]);
}

Rgba8 nextColour(Reader& in) {
    const std::string_view bytes = in.take(3);
    const auto channel = [&](int which) { return static_cast<std::uint8_t>(bytes[which]); };
    return {channel(0), channel(1), channel(2), 255};
}

/// Each run of texels that are not black: its start, its length and its colours.
std::string runsOf(const Image& page) {
    const auto isLit = [](const Rgba8& texel) { return Rgb8(texel) != Rgb8(0); };
    const std::vector<Rgba8>& texels = page.pixels;
    Writer out;
    for (auto at = std::find_if(texels.begin(), texels.end(), isLit); at != texels.end();
         at = std::find_if(at, texels.end(), isLit)) {
        const auto end = std::find_if_not(at, texels.end(), isLit);
        putNumber(at - texels.begin(), out);
        putNumber(end - at, out);
        for (; at != end; ++at)
            putColour(*at, out);
    }
    return std::move(out.bytes);
}

struct StoredPage {
    std::uint32_t width;
    std::uint32_t height;
    std::string_view runs;
    int number = kNoLightmap; ///< in the level, once a surface has used it
};

/// The number of the level's page that holds `stored`. None if the steady light is not on a page of its size.
int restorePage(StoredPage& stored, int steady, Level& level, const Error& damaged) {
    if (steady < 0 || std::cmp_not_equal(stored.width, level.lightmaps[steady].width) ||
        std::cmp_not_equal(stored.height, level.lightmaps[steady].height))
        return kNoLightmap;
    if (stored.number >= 0)
        return stored.number;
    Image page(level.lightmaps[steady].width, level.lightmaps[steady].height, Rgba8{0, 0, 0, 255});
    for (Reader in(stored.runs, damaged); !in.atEnd();) {
        const std::uint64_t start = in.next<std::uint32_t>();
        const std::uint64_t end = start + in.next<std::uint32_t>();
        if (end > page.pixels.size())
            throw Error(damaged);
        for (std::uint64_t texel = start; texel < end; ++texel)
            page.pixels[texel] = nextColour(in);
    }
    stored.number = static_cast<int>(level.lightmaps.size());
    level.lightmaps.push_back(std::move(page));
    level.deluxemaps.clear();
    return stored.number;
}

} // namespace

void storeStyles(const StylePages& pages, Level& level) {
    if (!hasStyledLight(level))
        return;
    Writer out;
    std::map<std::pair<int, int>, std::size_t> numbers;
    putNumber(pages.size(), out);
    for (const auto& [key, page] : pages) {
        numbers.emplace(key, numbers.size());
        const std::string runs = runsOf(page);
        putNumber(page.width, out);
        putNumber(page.height, out);
        putNumber(runs.size(), out);
        out.bytes += runs;
    }
    for (std::size_t number = 0; number < level.surfaces.size(); ++number) {
        const Surface& surface = level.surfaces[number];
        for (int slot = 1; slot < styleCount(surface); ++slot) {
            const auto page = numbers.find({surface.lightmap[0], surface.styles[slot]});
            putNumber(number, out);
            putNumber(surface.styles[slot], out);
            putNumber(page == numbers.end() ? kNoPage : page->second, out);
            putNumber(surface.vertices.size(), out);
            for (const Vertex& vertex : surface.vertices)
                putColour(vertex.colour[slot], out);
        }
    }
    level.extraLumps.push_back({std::string(kLumpName), std::move(out.bytes)});
}

std::string takeStylesLump(Level& level) {
    const auto isIt = [](const ExtraLump& extra) { return extra.name == kLumpName; };
    const auto found = std::find_if(level.extraLumps.begin(), level.extraLumps.end(), isIt);
    std::string bytes = found == level.extraLumps.end() ? "" : std::move(found->bytes);
    std::erase_if(level.extraLumps, isIt);
    return bytes;
}

void restoreStyles(std::string_view lump, Level& level, const std::string& file) {
    if (lump.empty())
        return;
    const Error damaged(fmt::format("the BSP's {} lump is damaged; light it again", kLumpName), {file});
    Reader in(lump, damaged);
    const auto next = [&in] { return in.next<std::uint32_t>(); };
    std::vector<StoredPage> pages;
    for (std::uint32_t left = next(); left > 0; --left)
        pages.push_back({next(), next(), in.take(next())});
    if (!level.lightmaps.empty())
        checkExternalTexels(pages.size(), {level.lightmaps[0].width, level.lightmaps[0].height}, file);
    while (!in.atEnd()) {
        const auto [number, style, page, vertices] = std::array{next(), next(), next(), next()};
        if (number >= level.surfaces.size() || style >= kNoStyle || (page != kNoPage && page >= pages.size()))
            throw Error(damaged);
        Surface& surface = level.surfaces[number];
        const int slot = styleCount(surface);
        if (slot == kStyleSlots || vertices != surface.vertices.size())
            throw Error(damaged);
        surface.styles[slot] = static_cast<std::uint8_t>(style);
        if (page != kNoPage)
            surface.lightmap[slot] = restorePage(pages[page], surface.lightmap[0], level, damaged);
        for (Vertex& vertex : surface.vertices) {
            vertex.lightmapUv[slot] = vertex.lightmapUv[0];
            vertex.colour[slot] = nextColour(in);
        }
    }
}

} // namespace q3kiln::bsp_file
