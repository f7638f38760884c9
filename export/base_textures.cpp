#include "q3kiln/export/base_textures.h"

#include "q3kiln/core/parallel.h"
#include "q3kiln/core/text.h"
#include "q3kiln/export/names.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

namespace q3kiln {
namespace {

using Blend = Appearance::Blend;

constexpr std::string_view kPngSignature = "\x89PNG\r\n\x1a\n";
constexpr std::string_view kJpegSignature = "\xff\xd8\xff";

/// glTF ignores colour profiles, pixel shapes and animation, as the game does, and its validator warns of them.
/// Empty if the file is cut short.
std::string withoutIgnoredChunks(std::string_view png) {
    constexpr std::array<std::string_view, 7> kIgnored{"gAMA", "cHRM", "iCCP", "pHYs", "acTL", "fcTL", "fdAT"};
    constexpr std::size_t kFrame = 12; // length, type and checksum
    std::string kept(kPngSignature);
    png.remove_prefix(kPngSignature.size());
    while (png.size() >= kFrame) {
        std::size_t length = 0;
        for (const char byte : png.substr(0, 4))
            length = length * 256 + static_cast<unsigned char>(byte);
        if (length > png.size() - kFrame)
            break;
        const std::string_view type = png.substr(4, 4);
        if (std::ranges::find(kIgnored, type) == kIgnored.end())
            kept += png.substr(0, length + kFrame);
        if (type == "IEND")
            return kept;
        png.remove_prefix(length + kFrame);
    }
    return {};
}

/// Gives a pixel c the colour s and alpha a for which ordinary blending comes closest to adding or multiplying:
/// a s = c adds exactly over black, and 1 - a (1 - s) = c multiplies exactly over white.
Rgba8 asAlphaBlended(const Rgba8& pixel, Blend blend) {
    const IVec3 neutral(blend == Blend::Add ? 0 : 255);
    const IVec3 change = IVec3(pixel) - neutral;
    const int alpha = largest(glm::abs(change));
    return {neutral + change * 255 / std::max(alpha, 1), alpha};
}

struct Texture {
    std::string image;
    Blend conversion = Blend::Opaque; ///< Add, Multiply, or Opaque for none
    std::string bytes;                ///< empty if the image is missing or damaged
};

/// Throws Error if the file is damaged.
std::string encodeForGltf(AssetFile file, Blend conversion) {
    if (conversion == Blend::Opaque) {
        decodeImageSize(file.bytes, file.path);
        if (file.bytes.starts_with(kJpegSignature))
            return std::move(file.bytes);
        if (file.bytes.starts_with(kPngSignature)) {
            if (std::string png = withoutIgnoredChunks(file.bytes); !png.empty())
                return png;
        }
    }
    Image image = decodeImage(file.bytes, file.path);
    if (conversion != Blend::Opaque) {
        for (Rgba8& pixel : image.pixels)
            pixel = asAlphaBlended(pixel, conversion);
    }
    return encodePng(image);
}

void load(Texture& texture, const Assets& assets, Diagnostics& diagnostics) {
    try {
        if (std::optional<AssetFile> file = assets.imageFile(texture.image))
            texture.bytes = encodeForGltf(std::move(*file), texture.conversion);
    } catch (const Error& error) {
        diagnostics.warn(error.what());
    }
}

/// Scripts spell one image in many ways, and often with the wrong extension.
std::string imageKey(std::string_view image) {
    std::string key = lowerCase(editorName(image));
    for (const std::string_view extension : {".tga", ".jpg", ".jpeg", ".png"}) {
        if (key.ends_with(extension))
            return key.substr(0, key.size() - extension.size());
    }
    return key;
}

std::string fileStem(const Texture& texture) {
    std::string name = imageKey(texture.image);
    if (texture.conversion != Blend::Opaque)
        name += texture.conversion == Blend::Add ? "_add" : "_multiply";
    return textureFileStem(name);
}

} // namespace

BaseTextures gatherBaseTextures(const std::vector<Appearance>& appearances, const std::string& folder,
                                const Assets& assets, Diagnostics& diagnostics) {
    std::vector<Texture> textures;
    std::vector<std::size_t> textureOf;
    std::map<std::pair<std::string, Blend>, std::size_t> known;
    for (const Appearance& look : appearances) {
        const Blend conversion = look.blend == Blend::Add || look.blend == Blend::Multiply ? look.blend : Blend::Opaque;
        const auto [entry, isNew] = known.try_emplace({imageKey(look.image), conversion}, textures.size());
        if (isNew)
            textures.push_back({.image = look.image, .conversion = conversion});
        textureOf.push_back(entry->second);
    }

    Progress progress(diagnostics, "Textures", textures.size());
    parallelFor(textures.size(), [&](std::size_t i) {
        if (!textures[i].image.empty())
            load(textures[i], assets, diagnostics);
        progress.advance();
    });

    BaseTextures result;
    UniqueNames stems;
    std::vector<int> imageOfTexture;
    for (Texture& texture : textures) {
        imageOfTexture.push_back(texture.bytes.empty() ? -1 : static_cast<int>(result.images.size()));
        if (texture.bytes.empty())
            continue;
        std::string path = fmt::format("{}/{}.{}", folder, stems.take(fileStem(texture)),
                                       texture.bytes.starts_with(kJpegSignature) ? "jpg" : "png");
        result.images.push_back({std::move(path), std::move(texture.bytes)});
    }
    for (const std::size_t texture : textureOf)
        result.imageOf.push_back(imageOfTexture[texture]);
    return result;
}

} // namespace q3kiln
