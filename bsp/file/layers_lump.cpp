#include "bsp/file/layers_lump.h"

#include "bsp/file/bytes.h"
#include "q3kiln/core/team.h"

#include <fmt/core.h>
#include <glm/gtc/packing.hpp>

#include <algorithm>
#include <cmath>
#include <set>

namespace q3kiln {
namespace {

using bsp_file::Reader;
using bsp_file::Writer;
using Halves = glm::vec<3, std::uint16_t>;

constexpr std::string_view kLumpName = "Q3KILN_LAYERS";
constexpr std::uint32_t kVersion = 1;
constexpr float kLargestHalf = 65504;
constexpr float kLargestNumber = 1e9F;
constexpr std::size_t kLongestName = 80;
constexpr std::uint32_t kMostLayers = 64;

std::size_t channelsOf(LayerKind kind) {
    return kind == LayerKind::Light || kind == LayerKind::Direction ? 3 : 1;
}

/// Of the surfaces' steady lightmap coordinates, which every way of storing the pages keeps.
std::uint64_t checksumOf(const Level& level) {
    Checksum sum;
    for (const Surface& surface : level.surfaces)
        for (const Vertex& vertex : surface.vertices)
            sum.add(std::bit_cast<std::uint64_t>(vertex.lightmapUv[0]));
    return sum.value();
}

void putCount(std::size_t count, Writer& out) {
    out(static_cast<std::uint32_t>(count));
}

void putName(const std::string& name, Writer& out) {
    putCount(name.size(), out);
    out.bytes += name;
}

void putHalves(std::span<const Vec3> vectors, Writer& out) {
    for (const Vec3& vector : vectors)
        out(glm::packHalf(glm::clamp(vector, -kLargestHalf, kLargestHalf)));
}

void putLayer(const PageLayer& layer, Writer& out) {
    putName(layer.name, out);
    out(layer.kind, layer.range, layer.source);
    for (const Image& page : layer.pages)
        for (const Rgba8& texel : page.pixels)
            out.bytes.append(reinterpret_cast<const char*>(&texel), channelsOf(layer.kind));
}

void putProbes(const ProbeSet& set, Writer& out) {
    putName(set.name, out);
    out(set.reach, set.weight);
    putCount(set.probes.size(), out);
    for (const LightProbe& probe : set.probes) {
        out(probe.position);
        putHalves(probe.light, out);
        putHalves(probe.walls, out);
    }
}

/// Lists grow as they are read, so a false count allocates nothing.
class LumpReader {
public:
    explicit LumpReader(std::string_view bytes) : in_(bytes, damaged_) {}

    template <class T = std::uint32_t>
    T next() {
        return in_.next<T>();
    }

    /// After the version, the checksum and the count of surfaces.
    BakedLayers read(const Level& level) {
        const IVec2 size = next<IVec2>();
        const std::uint32_t pageCount = next();
        check(std::min(size.x, size.y) > 0 && std::max(size.x, size.y) <= kMaxImageSide);
        // A script's pages come back in another order, and summing styles may copy a page.
        std::vector<int> stored(level.lightmaps.size(), kNoLightmap);
        for (const Surface& surface : level.surfaces) {
            const int page = next<int>();
            check(page == kNoLightmap || static_cast<std::uint32_t>(page) < pageCount);
            if (surface.lightmap[0] >= 0)
                stored[surface.lightmap[0]] = page;
        }
        BakedLayers baked;
        const std::uint32_t layerCount = next();
        check(layerCount <= kMostLayers && (layerCount == 0 || pageCount > 0));
        for (std::uint32_t left = layerCount; left > 0; --left)
            baked.layers.push_back(layer(size, pageCount, stored));
        for (std::uint32_t left = next(); left > 0; --left)
            baked.probeSets.push_back(probeSet());
        check(in_.atEnd());
        return baked;
    }

private:
    void check(bool holds) const {
        if (!holds)
            throw Error(damaged_);
    }

    float checked(float number) const {
        check(std::abs(number) <= kLargestNumber);
        return number;
    }

    Vec3 checked(const Vec3& vector) const { return {checked(vector.x), checked(vector.y), checked(vector.z)}; }

    std::string name() {
        const std::string_view text = in_.take(next());
        check(!text.empty() && text.size() <= kLongestName && names_.insert(text).second &&
              text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string_view::npos);
        return std::string(text);
    }

    PageLayer layer(const IVec2& size, std::size_t pageCount, const std::vector<int>& stored) {
        PageLayer layer{name(), next<LayerKind>(), checked(next<float>()), checked(next<Vec3>())};
        check(layer.kind <= LayerKind::SunShadow && layer.range >= 0);
        const std::size_t channels = channelsOf(layer.kind);
        const std::size_t pageBytes = channels * size.x * size.y;
        const std::string_view bytes = in_.take(pageBytes * pageCount);
        for (const int page : stored) {
            Image& image = layer.pages.emplace_back(page < 0 ? 1 : size.x, page < 0 ? 1 : size.y, Rgba8{0, 0, 0, 255});
            for (std::size_t texel = 0; page >= 0 && texel < image.pixels.size(); ++texel)
                for (int channel = 0; channel < 3; ++channel)
                    image.pixels[texel][channel] = bytes[page * pageBytes + texel * channels + channel % channels];
        }
        return layer;
    }

    void readHalves(std::span<Vec3> vectors) {
        for (Vec3& vector : vectors)
            vector = checked(glm::unpackHalf(next<Halves>()));
    }

    ProbeSet probeSet() {
        ProbeSet set{name(), checked(next<Vec3>()), checked(next<float>())};
        check(largest(-set.reach) <= -1 && set.weight > 0);
        for (std::uint32_t left = next(); left > 0; --left) {
            LightProbe& probe = set.probes.emplace_back(LightProbe{checked(next<Vec3>())});
            readHalves(probe.light);
            readHalves(probe.walls);
        }
        return set;
    }

    Error damaged_{fmt::format("the BSP's {} lump is damaged; light it again", kLumpName)};
    Reader in_;
    /// The export has these for the whole light.
    std::set<std::string_view> names_{"light", "fallback"};
};

} // namespace

void storeLayers(const BakedLayers& baked, Level& level) {
    std::erase_if(level.extraLumps, [](const ExtraLump& extra) { return extra.name == kLumpName; });
    if (baked.layers.empty() && baked.probeSets.empty())
        return;
    Writer out;
    out(kVersion, checksumOf(level));
    putCount(level.surfaces.size(), out);
    out(level.lightmaps.empty() ? IVec2{1} : IVec2{level.lightmaps[0].width, level.lightmaps[0].height});
    putCount(level.lightmaps.size(), out);
    for (const Surface& surface : level.surfaces)
        out(surface.lightmap[0]);
    putCount(baked.layers.size(), out);
    for (const PageLayer& layer : baked.layers)
        putLayer(layer, out);
    putCount(baked.probeSets.size(), out);
    for (const ProbeSet& set : baked.probeSets)
        putProbes(set, out);
    level.extraLumps.push_back({std::string(kLumpName), std::move(out.bytes)});
}

BakedLayers readLayers(const Level& level, Diagnostics& diagnostics) {
    const auto lump = std::ranges::find(level.extraLumps, kLumpName, &ExtraLump::name);
    if (lump == level.extraLumps.end())
        return {};
    LumpReader in(lump->bytes);
    if (const std::uint32_t version = in.next(); version > kVersion) {
        diagnostics.warn(fmt::format("a later q3kiln lit this BSP (its {} lump is version {}, not {}), so its separate "
                                     "layers and probes are left out; update q3kiln or light it again",
                                     kLumpName, version, kVersion));
        return {};
    }
    if (in.next<std::uint64_t>() != checksumOf(level) || in.next() != level.surfaces.size()) {
        diagnostics.warn("another tool has changed this BSP's surfaces or lightmaps, so its separate layers and probes "
                         "are left out; light it again");
        return {};
    }
    return in.read(level);
}

} // namespace q3kiln
