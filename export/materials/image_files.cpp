#include "export/materials/image_files.h"

#include <algorithm>
#include <array>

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

} // namespace

std::string passedOn(AssetFile file) {
    decodeImageSize(file.bytes, file.path);
    if (file.bytes.starts_with(kJpegSignature))
        return std::move(file.bytes);
    if (file.bytes.starts_with(kPngSignature)) {
        if (std::string png = withoutIgnoredChunks(file.bytes); !png.empty())
            return png;
    }
    return encodePng(decodeImage(file.bytes, file.path));
}

std::string encodeBlended(Image image, Blend blend) {
    if (blend == Blend::Add || blend == Blend::Multiply) {
        for (Rgba8& pixel : image.pixels)
            pixel = asAlphaBlended(pixel, blend);
    }
    return encodePng(image);
}

SceneFile imageFile(const std::string& pathWithoutExtension, std::string bytes) {
    return {pathWithoutExtension + (bytes.starts_with(kJpegSignature) ? ".jpg" : ".png"), std::move(bytes)};
}

} // namespace q3kiln
