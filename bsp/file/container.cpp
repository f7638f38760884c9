#include "bsp/file/container.h"

#include "bsp/file/bsp_limits.h"
#include "bsp/file/bytes.h"
#include "q3kiln/bsp/file/bsp_file.h"

#include <fmt/core.h>

#include <algorithm>

namespace q3kiln::bsp_file {
namespace {

constexpr std::array<Dialect, 4> kDialects{{
    {BspFormat::Ibsp46, "IBSP", 46, 17, 1, 128},
    {BspFormat::Ibsp47, "IBSP", 47, 18, 1, 128},
    {BspFormat::Rbsp, "RBSP", 1, 18, kStyleSlots, 128},
    {BspFormat::Fbsp, "FBSP", 1, 18, kStyleSlots, 512},
}};

constexpr std::size_t kExtraNameBytes = 24;

/// An entry of a directory.
struct Extent {
    std::uint32_t offset;
    std::uint32_t length;

    std::uint64_t end() const { return std::uint64_t{offset} + length; }
};

std::size_t aligned(std::size_t offset) {
    return (offset + 3) / 4 * 4;
}

std::string describeOtherFile(std::string_view bytes, int version) {
    using namespace std::string_view_literals;
    const std::string_view magic = bytes.substr(0, 4);
    if (magic == "VBSP")
        return fmt::format("a Source engine BSP (VBSP {})", version);
    if ((magic == "IBSP" && version == 38) || magic == "QBSP")
        return fmt::format("a Quake 2 BSP ({} {})", magic, version);
    if (magic == "\x1D\0\0\0"sv || magic == "BSP2" || magic == "2PSB")
        return "a Quake 1 BSP";
    if (magic == "\x1E\0\0\0"sv)
        return "a Half-Life BSP";
    if (magic == "IBSP" || magic == "RBSP" || magic == "FBSP")
        return fmt::format("another game's BSP ({} {})", magic, version);
    if (magic == "PK\3\4")
        return "a zip or pk3 archive";
    if (magic.starts_with('{') || magic.starts_with("//"))
        return "text, perhaps a .map that is still to be compiled";
    return "not a BSP file";
}

const Dialect& readDialect(Reader& header, std::string_view bytes, const std::string& file) {
    const std::string_view magic = header.take(4);
    const int version = header.next<int>();
    for (const Dialect& dialect : kDialects)
        if (dialect.magic == magic && dialect.version == version)
            return dialect;
    throw Error(fmt::format("this is {}; q3kiln reads Quake 3's BSPs: IBSP 46 and 47, RBSP and FBSP",
                            describeOtherFile(bytes, version)),
                {file});
}

std::string_view slice(std::string_view bytes, const Extent& extent, std::string_view name, const std::string& file) {
    if (extent.length == 0)
        return {};
    if (extent.end() > bytes.size())
        throw Error(fmt::format("the BSP is cut short: it has {} bytes, but its {} lump ends at {}", bytes.size(), name,
                                extent.end()),
                    {file});
    return bytes.substr(extent.offset, extent.length);
}

/// Wolfenstein's IBSP 47 has 17 lumps, so there the 18th entry is the start of a banner or of another lump.
bool isAdvertisements(const Extent& extent, std::size_t firstOffset, std::size_t fileSize) {
    constexpr std::size_t kHeaderBytes = 8 + 8 * kLumpCount;
    return firstOffset >= kHeaderBytes && extent.length % 128 == 0 && extent.end() <= fileSize;
}

std::vector<ExtraLump> readExtras(std::string_view bytes, std::size_t start, const std::string& file) {
    if (start > bytes.size() || !bytes.substr(start).starts_with("BSPX"))
        return {};
    const Error damaged("the BSP is cut short or damaged in its BSPX directory", {file});
    Reader directory(bytes.substr(start + 4), damaged);
    const auto count = directory.next<std::uint32_t>();
    directory.need(count * (kExtraNameBytes + sizeof(Extent)));
    std::vector<ExtraLump> extras(count);
    std::size_t total = 0;
    for (ExtraLump& extra : extras) {
        directory.name(extra.name, kExtraNameBytes);
        extra.bytes = slice(bytes, directory.next<Extent>(), "BSPX", file);
        total += extra.bytes.size();
        if (total > bytes.size())
            throw Error(damaged);
    }
    return extras;
}

/// Appends a lump, and fills in its entry at `entry`.
void place(std::string& file, std::size_t entry, std::string_view lump) {
    if (file.size() + lump.size() > kMaxBspBytes)
        throw Error(fmt::format("the BSP would pass the limit of {} bytes; raise the sample size", kMaxBspBytes));
    const Extent extent{static_cast<std::uint32_t>(file.size()), static_cast<std::uint32_t>(lump.size())};
    std::memcpy(&file[entry], &extent, sizeof extent);
    file += lump;
    file.resize(aligned(file.size()));
}

void writeExtras(Writer& out, const std::vector<ExtraLump>& extras) {
    out.bytes += "BSPX";
    out(static_cast<std::uint32_t>(extras.size()));
    std::size_t entry = out.bytes.size();
    for (const ExtraLump& extra : extras) {
        out.name(extra.name, kExtraNameBytes);
        out.unused(sizeof(Extent));
    }
    for (const ExtraLump& extra : extras) {
        place(out.bytes, entry + kExtraNameBytes, extra.bytes);
        entry += kExtraNameBytes + sizeof(Extent);
    }
}

} // namespace

const Dialect& dialectOf(BspFormat format) {
    return kDialects[static_cast<std::size_t>(format)];
}

std::string_view lumpName(Lump lump) {
    constexpr std::array<std::string_view, kLumpCount> kNames{
        "entity",     "shader",  "plane",    "node",       "leaf",       "leaf surface",
        "leaf brush", "model",   "brush",    "brush side", "vertex",     "meshvert",
        "fog",        "surface", "lightmap", "lightgrid",  "visibility", "lightgrid index"};
    return kNames[lump];
}

Container<std::string_view> splitLumps(std::string_view bytes, const std::string& file) {
    if (bytes.size() > kMaxBspBytes)
        throw Error(fmt::format("the BSP has {} bytes, and the limit is {}", bytes.size(), kMaxBspBytes), {file});
    const Error tooShort(fmt::format("the BSP is cut short: {} bytes do not hold its header", bytes.size()), {file});
    Reader header(bytes, tooShort);
    const Dialect& dialect = readDialect(header, bytes, file);
    Container<std::string_view> container{dialect.format};
    std::size_t firstOffset = bytes.size();
    std::size_t end = 0;
    for (int i = 0; i < dialect.lumpCount; ++i) {
        const auto extent = header.next<Extent>();
        if (extent.length == 0)
            continue;
        if (dialect.format == BspFormat::Ibsp47 && i == kAdvertisements &&
            !isAdvertisements(extent, firstOffset, bytes.size()))
            break;
        container.lumps[i] = slice(bytes, extent, lumpName(static_cast<Lump>(i)), file);
        firstOffset = std::min<std::size_t>(firstOffset, extent.offset);
        end = std::max<std::size_t>(end, extent.end());
    }
    container.extras = readExtras(bytes, aligned(end), file);
    return container;
}

std::string joinLumps(const Container<std::string>& container) {
    const Dialect& dialect = dialectOf(container.format);
    Writer out;
    out.bytes = dialect.magic;
    out(dialect.version);
    // q3map2 reads an 18th entry whatever the version, so there is always room for one.
    out.unused(kLumpCount * sizeof(Extent));
    const auto add = [&](int lump) { place(out.bytes, 8 + lump * sizeof(Extent), container.lumps[lump]); };

    // Given one page, ioquake3 loads two. A second page would be taken for a deluxemap, so the lightmaps go first
    // and the rest of the file, padded if it must be, is what the engine reads in its place.
    add(kLightmaps);
    const std::size_t pageBytes = std::size_t{3} * dialect.pageSide * dialect.pageSide;
    const std::size_t leastSize = container.lumps[kLightmaps].size() == pageBytes ? out.bytes.size() + pageBytes : 0;
    for (int lump = 0; lump < dialect.lumpCount; ++lump)
        if (lump != kLightmaps)
            add(lump);
    if (!container.extras.empty())
        writeExtras(out, container.extras);
    out.bytes.resize(std::max(out.bytes.size(), leastSize));
    return std::move(out.bytes);
}

} // namespace q3kiln::bsp_file

namespace q3kiln {

int lightmapPageSide(BspFormat format) {
    return bsp_file::dialectOf(format).pageSide;
}

bool holdsLightStyles(BspFormat format) {
    return bsp_file::dialectOf(format).holdsStyles();
}

std::string formatName(BspFormat format) {
    const bsp_file::Dialect& dialect = bsp_file::dialectOf(format);
    return fmt::format("{} {}", dialect.magic, dialect.version);
}

} // namespace q3kiln
