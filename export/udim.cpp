#include "q3kiln/export/udim.h"

#include "q3kiln/export/names.h"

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

std::string UdimSet::fileName(int index) const {
    return fmt::format("{}_{}.png", baseName, firstTile + index);
}

Vec2 UdimSet::offset(int index) const {
    const int place = firstTile + index - kFirstUdimTile;
    return IVec2(place % kColumns, -(place / kColumns));
}

UdimSet udimSetOf(const std::string& levelName, std::optional<int> tile) {
    if (tile && !isTile(*tile))
        throw Error(
            fmt::format("{} is not a UDIM tile: choose one from {} to {}", *tile, kFirstUdimTile, kLastUdimTile));
    const std::optional<int> named = tileNamedBy(levelName);
    return {.baseName = named ? "T_bsplightmap" : fileNamePart(levelName) + "_lightmap",
            .firstTile = tile.value_or(named.value_or(kFirstUdimTile)),
            .shared = named || tile};
}

void reportTileCount(const UdimSet& set, int count, Diagnostics& diagnostics) {
    if (count <= 1)
        return;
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
