#include "export/light/udim.h"

#include "core/text.h"
#include "export/scene/names.h"

#include <fmt/core.h>

#include <charconv>

namespace q3kiln {
namespace {

constexpr int kColumns = 10;

bool isTile(int number) {
    return number >= kFirstUdimTile && number <= kLastUdimTile;
}

/// "1002_cool" names a tile; "1024x768" and "10020_cool" do not.
std::optional<int> tileNamedBy(std::string_view name) {
    const std::string_view word = name.substr(0, name.find_first_of("_-. "));
    int number = 0;
    std::from_chars(word.data(), word.data() + word.size(), number);
    return word.size() == 4 && isTile(number) ? std::optional(number) : std::nullopt;
}

} // namespace

std::string UdimSet::fileStem(int index) const {
    if (numbered)
        return fmt::format("{}_{}", baseName, firstTile + index);
    return index == 0 ? baseName : fmt::format("{}-{}", baseName, index + 1);
}

IVec2 UdimSet::offset(int index) const {
    const int place = numbered ? firstTile + index - kFirstUdimTile : 0;
    return {place % kColumns, -(place / kColumns)};
}

UdimSet udimSetOf(const std::string& levelName, const ExportOptions& options) {
    const std::optional<int> tile = options.udimTile;
    if (tile && !isTile(*tile))
        throw Error(
            fmt::format("{} is not a UDIM tile: choose one from {} to {}", *tile, kFirstUdimTile, kLastUdimTile));
    if (const auto& name = options.atlasName; name && (name->empty() || fileNamePart(*name) != *name))
        throw Error(fmt::format("the atlas's name \"{}\" must be a file's name, with no folder", *name));
    if (const auto& name = options.atlasName;
        name && (matchesPattern(*name, "*.png") || matchesPattern(*name, "*.exr")))
        throw Error(fmt::format("the atlas's name \"{}\" must have no extension", *name));
    const std::optional<int> named = options.udim ? tileNamedBy(levelName) : std::nullopt;
    return {.baseName = options.atlasName.value_or(named ? "T_bsplightmap" : fileNamePart(levelName) + "_lightmap"),
            .firstTile = tile.value_or(named.value_or(kFirstUdimTile)),
            .shared = named || tile,
            .numbered = options.udim};
}

void reportTileCount(const UdimSet& set, int count, Diagnostics& diagnostics) {
    if (count <= 1)
        return;
    if (!set.numbered)
        return diagnostics.note(fmt::format("the light outgrows one atlas and takes {}", count));
    const int last = set.firstTile + count - 1;
    const std::string text =
        fmt::format("the light outgrows one atlas and takes UDIM tiles {} to {}", set.firstTile, last);
    if (last > kLastUdimTile)
        throw Error(fmt::format("{}, but the last tile is {}: allow a larger atlas or start at an earlier tile", text,
                                kLastUdimTile));
    if (set.shared)
        diagnostics.warn(text + ", which may collide with another level's: keep those tiles free, allow a larger "
                                "atlas or light with a larger sample size");
    else
        diagnostics.note(text);
}

} // namespace q3kiln
