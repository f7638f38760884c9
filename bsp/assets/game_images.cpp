#include "bsp/assets/game_images.h"

#include "bsp/assets/image_names.h"
#include "bsp/games/games.h"
#include "core/text.h"

#include <algorithm>

#include <fmt/core.h>

namespace q3kiln {
namespace {

using namespace image_part;

constexpr Rgba8 kBlack{0, 0, 0, 255};

/// The games' own places, then those of the importers for Bevy and Godot.
constexpr std::array<std::string_view, 4> kQuakePalettes{"gfx/palette.lmp", "palette.lmp",
                                                         "addons/func_godot/palette.lmp", "addons/qodot/palette.lmp"};
constexpr std::array<std::string_view, 4> kQuake2Palettes{"pics/colormap.pcx", "addons/func_godot/quake2_palette.lmp",
                                                          "gfx/palette.lmp", "palette.lmp"};

/// Empty for a whole image.
std::string_view partOf(std::string_view name) {
    for (const std::string_view part : {kLit, kGlow, kSkyBack, kSkyFront})
        if (name.ends_with(part))
            return part;
    return {};
}

/// The extensions of each round of the search. A round ends in the first game folder that has any of its files.
const std::vector<std::vector<std::string>>& searchRounds(Dialect dialect) {
    using enum ImageFamily;
    static const std::vector paletteLast{imageExtensions(Quake3), imageExtensions(Other), imageExtensions(Paletted)};
    static const std::vector paletteFirst{imageExtensions(Paletted), imageExtensions(Quake3), imageExtensions(Other)};
    // There a loose image is often a larger replacement, and the map's UVs count the texels of the original.
    const bool hasPalette = dialect == Dialect::Quake || dialect == Dialect::Quake2 || dialect == Dialect::HalfLife;
    return hasPalette ? paletteFirst : paletteLast;
}

bool hasExtension(const FoundFile& file, std::string_view extension) {
    return lowerCase(file.name).ends_with(extension);
}

bool holdsIndices(const FoundFile& file) {
    return std::ranges::any_of(imageExtensions(ImageFamily::Paletted),
                               [&](const std::string& extension) { return hasExtension(file, extension); });
}

bool isMarkedFullbright(const FoundFile& file) {
    return lowerCase(withoutImageExtension(file.name)).ends_with(kFullbrightMark);
}

/// Gives the clear texels the mean colour of the rest, so that filtering leaves no fringe around a hole.
void hideColourOfHoles(Image& image) {
    glm::dvec4 sum{0};
    for (const Rgba8& texel : image.pixels)
        if (texel.a != 0)
            sum += glm::dvec4(DVec3(texel), 1);
    for (Rgba8& texel : image.pixels)
        if (texel.a == 0)
            texel = Rgba8(DVec3(sum) / std::max(sum.w, 1.0), 0);
}

Image skyHalf(const Image& sky, bool front) {
    Image half(std::max(sky.width / 2, 1), sky.height);
    for (int y = 0; y < half.height; ++y) {
        for (int x = 0; x < half.width; ++x) {
            const Rgba8& texel = sky.at(front ? x : sky.width - half.width + x, y);
            half.at(x, y) = Rgba8(Rgb8(texel), !front ? 255 : texel == kBlack ? 0 : texel.a);
        }
    }
    hideColourOfHoles(half);
    return half;
}

} // namespace

GameImages::GameImages(const FileSystem& files, const AssetOptions& options)
    : files_(files), dialect_(options.dialect),
      triesEachExtensionEverywhere_(gameOf(options).engine.triesEachExtensionEverywhere) {}

std::optional<FoundFile> GameImages::findAny(const std::string& stem,
                                             const std::vector<std::string>& extensions) const {
    if (!triesEachExtensionEverywhere_)
        return files_.find(stem, extensions);
    for (const std::string& extension : extensions)
        if (std::optional<FoundFile> found = files_.find(stem, {extension}))
            return found;
    return std::nullopt;
}

std::optional<FoundFile> GameImages::find(std::string_view name) const {
    const std::string clean = cleanAssetName(name.substr(0, name.size() - partOf(name).size()));
    const std::string stem(withoutImageExtension(clean));
    const std::string written = lowerCase(clean.substr(stem.size()));
    std::vector<std::string> stems = fileStemsOf(stem);
    if (dialect_ == Dialect::Quake)
        for (const std::string& unmarked : fileStemsOf(stem))
            stems.push_back(unmarked + std::string(kFullbrightMark));
    for (std::vector<std::string> extensions : searchRounds(dialect_)) {
        // As in the engine, an extension that is written is tried first.
        if (const auto it = std::ranges::find(extensions, written); it != extensions.end())
            std::rotate(extensions.begin(), it, it + 1);
        for (const std::string& spelling : stems)
            if (std::optional<FoundFile> found = findAny(spelling, extensions))
                return found;
    }
    return files_.find("dds/" + stem, {".dds"});
}

bool GameImages::warnIfUnread(std::string_view name) const {
    const std::optional<FoundFile> found =
        files_.find(withoutImageExtension(name), imageExtensions(ImageFamily::Unread));
    if (found)
        files_.diagnostics().warn(
            "q3kiln cannot read this kind of image, so it is taken as missing, and as 64 x 64; put "
            "the PNG, TGA, JPEG, WebP or DDS that it was made from beside it",
            {found->where()});
    return found.has_value();
}

std::optional<FoundFile> GameImages::alphaOf(const FoundFile& file) const {
    if (!hasExtension(file, ".jpg"))
        return std::nullopt;
    return files_.find(withoutImageExtension(file.name), {"_alpha.jpg"});
}

template <class Decoder>
auto GameImages::decode(const std::optional<FoundFile>& file, const Decoder& decoder) const
    -> std::optional<decltype(decoder("", ""))> {
    try {
        if (const std::optional<std::string> bytes = file ? files_.read(*file) : std::nullopt)
            return decoder(*bytes, file->where());
    } catch (const Error& error) {
        files_.diagnostics().warn(error.what());
    }
    return std::nullopt;
}

void GameImages::addAlpha(Image& image, const FoundFile& file) const {
    const std::optional<FoundFile> twin = alphaOf(file);
    const std::optional<Image> alpha = decode(twin, decodeImage);
    if (!alpha)
        return;
    if (alpha->width != image.width || alpha->height != image.height)
        return files_.diagnostics().warn(
            fmt::format("this image must be {} x {} to give {} its alpha", image.width, image.height, file.name),
            {twin->where()});
    for (std::size_t i = 0; i < image.pixels.size(); ++i)
        image.pixels[i].a = alpha->pixels[i].b;
}

Palette GameImages::gamePalette(bool ofQuake2) const {
    for (const std::string_view name : ofQuake2 ? kQuake2Palettes : kQuakePalettes)
        if (const std::optional<Palette> palette = decode(files_.find(name), decodePalette))
            return *palette;
    if (ofQuake2)
        files_.diagnostics().warn("WAL textures need the game's palette, pics/colormap.pcx, which is in none of the "
                                  "asset folders; they take Quake's, so their colours are wrong. Name the game's "
                                  "folder with --assets");
    return quakePalette();
}

GameImages::Picture GameImages::coloured(const PalettedImage& paletted, const FoundFile& file) const {
    const std::string leaf = file.name.substr(file.name.rfind('/') + 1);
    const bool isWal = hasExtension(file, kWalExtension);
    const bool hasHoles = isWal || leaf.starts_with('{');
    const bool glows = paletted.palette ? matchesPattern(leaf, "~*") || matchesPattern(leaf, "+?~*") : !isWal;
    const Palette palette = paletted.palette ? *paletted.palette : gamePalette(isWal);
    Picture result{Image(paletted.indices.width, paletted.indices.height)};
    for (std::size_t i = 0; i < result.image.pixels.size(); ++i) {
        const int index = paletted.indices.pixels[i];
        const bool isHole = hasHoles && index == kClearIndex;
        result.image.pixels[i] = Rgba8(palette[index], isHole ? 0 : 255);
        if (glows)
            result.fullbright.push_back(index >= kFirstFullbright && !isHole);
    }
    hideColourOfHoles(result.image);
    return result;
}

std::optional<GameImages::Picture> GameImages::picture(const std::optional<FoundFile>& file) const {
    return decode(file, [&](std::string_view bytes, const std::string& where) {
        if (hasExtension(*file, kWalExtension))
            return coloured(decodeWal(bytes, where).image, *file);
        if (holdsIndices(*file))
            return coloured(decodeMipTexture(bytes, hasExtension(*file, kHalfLifeMipExtension), where), *file);
        Picture result{decodeImage(bytes, where)};
        addAlpha(result.image, *file);
        if (dialect_ != Dialect::Quake || !isMarkedFullbright(*file))
            return result;
        const Palette palette = gamePalette(false);
        for (const Rgba8& texel : result.image.pixels)
            result.fullbright.push_back(texel.a != 0 && std::find(palette.begin() + kFirstFullbright, palette.end(),
                                                                  Rgb8(texel)) != palette.end());
        return result;
    });
}

std::optional<Image> GameImages::image(std::string_view name) const {
    std::optional<Picture> whole = picture(find(name));
    if (!whole)
        return std::nullopt;
    const std::string_view part = partOf(name);
    if (part == kSkyBack || part == kSkyFront)
        return skyHalf(whole->image, part == kSkyFront);
    whole->fullbright.resize(whole->image.pixels.size());
    for (std::size_t i = 0; !part.empty() && i < whole->fullbright.size(); ++i)
        if (whole->fullbright[i] != (part == kGlow))
            whole->image.pixels[i] = Rgba8(0, 0, 0, part == kGlow ? 255 : whole->image.pixels[i].a);
    return std::move(whole->image);
}

std::optional<AssetFile> GameImages::file(std::string_view name) const {
    const std::optional<FoundFile> found = find(name);
    if (!found)
        return std::nullopt;
    if (holdsIndices(*found) || !partOf(name).empty() || hasExtension(*found, ".dds") || alphaOf(*found)) {
        const std::optional<Image> decoded = image(name);
        return decoded ? std::optional(AssetFile{found->name, encodePng(*decoded)}) : std::nullopt;
    }
    std::optional<std::string> bytes = files_.read(*found);
    return bytes ? std::optional(AssetFile{found->name, std::move(*bytes)}) : std::nullopt;
}

std::optional<IVec2> GameImages::size(std::string_view name) const {
    const std::optional<FoundFile> found = find(name);
    if (!found || (!holdsIndices(*found) && partOf(name).empty()))
        return decode(found, decodeImageSize);
    const std::optional<Image> decoded = image(name);
    return decoded ? std::optional(IVec2(decoded->width, decoded->height)) : std::nullopt;
}

bool GameImages::isPaletted(std::string_view name) const {
    const std::optional<FoundFile> found = find(name);
    return found && holdsIndices(*found);
}

bool GameImages::hasFullbrights(std::string_view name) const {
    const std::optional<FoundFile> found = find(name);
    if (!found || (!holdsIndices(*found) && !isMarkedFullbright(*found)))
        return false;
    const std::optional<Picture> whole = picture(found);
    return whole && std::ranges::find(whole->fullbright, true) != whole->fullbright.end();
}

std::optional<Wal> GameImages::wal(std::string_view name) const {
    return decode(files_.find(withoutImageExtension(name), {std::string(kWalExtension)}), decodeWal);
}

std::optional<WalFlags> walFlagsOf(std::string_view name, const Assets& assets) {
    const std::optional<Wal> wal = GameImages(assets).wal(name);
    return wal ? std::optional(wal->flags) : std::nullopt;
}

} // namespace q3kiln
