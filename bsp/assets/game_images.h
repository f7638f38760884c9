#pragma once

#include "bsp/assets/file_system.h"
#include "bsp/assets/paletted_image.h"

namespace q3kiln {

/// One of these after an image's name names a part of it, which is then found and decoded like any image.
namespace image_part {
constexpr std::string_view kLit = "|lit";   ///< with its fullbright texels black
constexpr std::string_view kGlow = "|glow"; ///< with all the others black
/// The halves of a Quake sky: the right one, and the left one with its black clear.
constexpr std::string_view kSkyBack = "|back";
constexpr std::string_view kSkyFront = "|front";
} // namespace image_part

/// Finds and decodes the images among a game's files. It keeps nothing, and is valid as long as they are.
/// An image that is damaged counts as missing, with a warning.
class GameImages {
public:
    GameImages(const FileSystem& files, Dialect dialect) : files_(files), dialect_(dialect) {}
    GameImages(const FileSystem& files, const AssetOptions& options);
    explicit GameImages(const Assets& assets) : GameImages(assets.files(), assets.options()) {}

    std::optional<FoundFile> find(std::string_view name) const;
    /// Bytes that decodeImage takes: the file as it is, or a PNG for a paletted image, a part, a DDS, or a JPEG
    /// with an alpha image.
    std::optional<AssetFile> file(std::string_view name) const;
    std::optional<Image> image(std::string_view name) const;
    std::optional<IVec2> size(std::string_view name) const;

    /// Says so, and returns true, if the image is there in a format that cannot be read.
    bool warnIfUnread(std::string_view name) const;
    /// NAME_alpha.jpg, if the file is a JPEG and has that beside it. Its blue is the alpha.
    std::optional<FoundFile> alphaOf(const FoundFile& file) const;

    bool isPaletted(std::string_view name) const;
    bool hasFullbrights(std::string_view name) const;
    std::optional<Wal> wal(std::string_view name) const;

private:
    struct Picture {
        Image image;
        std::vector<bool> fullbright; ///< for each texel; empty if the format has none
    };

    std::optional<Picture> picture(const std::optional<FoundFile>& file) const;
    std::optional<FoundFile> findAny(const std::string& stem, const std::vector<std::string>& extensions) const;
    void addAlpha(Image& image, const FoundFile& file) const;
    Picture coloured(const PalettedImage& paletted, const FoundFile& file) const;
    Palette gamePalette(bool ofQuake2) const;
    /// Gives `decoder` the file's bytes and its name.
    template <class Decoder>
    auto decode(const std::optional<FoundFile>& file, const Decoder& decoder) const
        -> std::optional<decltype(decoder("", ""))>;

    const FileSystem& files_;
    Dialect dialect_;
    bool triesEachExtensionEverywhere_ = false;
};

} // namespace q3kiln
