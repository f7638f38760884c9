#include "bsp/assets/pixel_art.h"

#include "bsp/assets/game_images.h"

namespace q3kiln {

bool isPixelArt(std::string_view image, const Assets& assets) {
    constexpr int kSmallSide = 128;
    const GameImages images(assets);
    if (images.isPaletted(image))
        return true;
    if (assets.options().dialect == Dialect::Quake3)
        return false;
    const std::optional<AssetFile> settings = assets.read("project.godot");
    if (settings && settings->bytes.find("default_texture_filter=0") != std::string::npos)
        return true;
    const std::optional<IVec2> size = images.size(image);
    return size && std::min(size->x, size->y) <= kSmallSide;
}

} // namespace q3kiln
