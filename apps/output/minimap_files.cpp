#include "apps/output/minimap_files.h"

#include "apps/input/level_input.h"
#include "bsp/file/bytes.h"

#include <fmt/core.h>

#include <algorithm>

namespace q3kiln {
namespace {

using Colour = MinimapRequest::Colour;

/// Not run-length coded, and with the bottom row first, which every engine reads. Grey has one byte a pixel.
std::string plainTga(const Image& image, bool grey) {
    bsp_file::Writer out;
    out.bytes = {0, 0, static_cast<char>(grey ? 3 : 2)};
    out.unused(9);
    out(glm::vec<2, std::uint16_t>(image.width, image.height), glm::vec<2, std::uint8_t>(grey ? 8 : 32, grey ? 0 : 8));
    for (int y = image.height - 1; y >= 0; --y)
        for (int x = 0; x < image.width; ++x)
            out.bytes.append(reinterpret_cast<const char*>(&image.at(x, y)), grey ? 1 : sizeof(Rgba8));
    return std::move(out.bytes);
}

std::string description(const Bounds& box, std::string name) {
    std::ranges::replace(name, '"', '_');
    return fmt::format("{{\n\tbackgroundColor 0.0 0.0 0.0 0.333\n\tzone {{\n\t\tbounds 0 0 0 0 0 0\n"
                       "\t\timage \"minimaps/{}\" {:f} {:f} {:f} {:f}\n\t}}\n}}\n",
                       printable(name), box.min.x, box.min.y, box.max.x, box.max.y);
}

} // namespace

Outputs minimapFiles(const Minimap& minimap, const std::string& name, const std::filesystem::path& image,
                     const MinimapRequest& request) {
    const Colour colour = request.colour;
    Image picture(minimap.thickness.width, minimap.thickness.height);
    std::ranges::transform(minimap.thickness.pixels, picture.pixels.begin(), [&](std::uint8_t value) {
        return colour == Colour::Grey ? Rgba8(Rgb8(value), 255) : Rgba8(Rgb8(colour == Colour::White ? 255 : 0), value);
    });
    Outputs outputs;
    outputs.add("picture",
                {image, hasExtension(image, ".png") ? encodePng(picture) : plainTga(picture, colour == Colour::Grey)});
    if (request.described)
        outputs.add("config",
                    {std::filesystem::path(image).replace_extension(".minimap"), description(minimap.box, name)});
    return outputs;
}

} // namespace q3kiln
