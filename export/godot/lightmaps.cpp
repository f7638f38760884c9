#include "export/godot/lightmaps.h"

#include "core/parallel.h"
#include "export/light/encoding.h"
#include "export/light/exr.h"

#include <fmt/core.h>

#include <algorithm>

namespace q3kiln::godot {
namespace {

/// As Godot needs it.
FloatImage tileOf(const Scene& scene, const LightmapLayer& layer, const LightmapTile& tile, const LightCurve& curve) {
    if (layer.linear) {
        FloatImage light = decodeExr(scene.attachments[tile.file].bytes);
        std::ranges::transform(light.pixels, light.pixels.begin(),
                               [&](const Vec3& texel) { return curve.linear(encoded(texel)); });
        return light;
    }
    std::array<float, 256> ofByte{};
    for (std::size_t byte = 0; byte < ofByte.size(); ++byte)
        ofByte[byte] = curve.linear(Vec3(static_cast<float>(layer.gain.display * byte / 255))).x;
    const Image bytes = decodeImage(scene.images[tile.file].bytes, scene.images[tile.file].path);
    FloatImage light(bytes.width, bytes.height);
    std::ranges::transform(bytes.pixels, light.pixels.begin(),
                           [&](const Rgba8& texel) { return Vec3(ofByte[texel.r], ofByte[texel.g], ofByte[texel.b]); });
    return light;
}

/// Godot keeps a UID and the user's choices in this file, so only the number of slices is ours to change.
std::string importSettings(std::string old, const IVec2& slices) {
    if (old.empty())
        old = "[remap]\n\nimporter=\"2d_array_texture\"\ntype=\"CompressedTexture2DArray\"\n\n[params]\n\n"
              "compress/mode=0\nmipmaps/generate=false\nslices/horizontal=1\nslices/vertical=1\n";
    for (const auto& [key, count] :
         {std::pair<std::string_view, int>("slices/horizontal=", slices.x), {"slices/vertical=", slices.y}})
        if (const std::size_t at = old.find(key); at != old.npos)
            old.replace(at, old.find_first_of("\r\n", at) - at, fmt::format("{}{}", key, count));
    return old;
}

void addLayer(const Scene& scene, const LightmapLayer& layer, const LightCurve& curve, Folder& folder) {
    const IVec2 size = sliceSizeOf(scene);
    const auto count = static_cast<int>(layer.tiles.size());
    const int columns = (count - 1) / (kMaxImageSide / size.y) + 1;
    const IVec2 slices(columns, (count + columns - 1) / columns);
    if (slices.x * size.x > kMaxImageSide)
        throw Error(fmt::format("the light needs more than the {0} x {0} texels that an image can have in Godot; raise "
                                "--samplesize",
                                kMaxImageSide));
    FloatImage sheet(slices.x * size.x, slices.y * size.y, Vec3(0));
    parallelFor(layer.tiles.size(), [&](std::size_t i) {
        const FloatImage tile = tileOf(scene, layer, layer.tiles[i], curve);
        const IVec2 corner = size * IVec2(i % slices.x, i / slices.x);
        for (int y = 0; y < tile.height; ++y)
            std::copy_n(&tile.at(0, y), tile.width, &sheet.at(corner.x, corner.y + y));
    });
    const std::string path = lightmapPath(layer.name);
    folder.replace(path, encodeExr(sheet));
    const std::string old = folder.read(path + ".import");
    if (std::string settings = importSettings(old, slices); settings != old)
        folder.replace(path + ".import", std::move(settings));
}

} // namespace

IVec2 sliceSizeOf(const Scene& scene) {
    IVec2 size{1};
    for (const LightmapLayer& layer : scene.lightmaps)
        for (const LightmapTile& tile : layer.tiles)
            size = glm::max(size, tile.size);
    return size;
}

std::string lightmapPath(const std::string& layer) {
    return layer + ".exr";
}

void addLightmapFiles(const Scene& scene, const LightCurve& curve, Folder& folder) {
    for (const LightmapLayer& layer : scene.lightmaps) {
        bool isSlot = false;
        for (int slot = 0; slot < kStyleSlots; ++slot)
            isSlot |= layer.name == slotLayerName(slot);
        if (isSlot || layer.name == "light")
            addLayer(scene, layer, curve, folder);
    }
}

} // namespace q3kiln::godot
