#include "bsp/assets/image_names.h"

#include "core/text.h"

namespace q3kiln {
namespace {

using enum ImageFamily;

constexpr std::pair<std::string_view, ImageFamily> kExtensions[] = {
    {".tga", Quake3},          {".png", Quake3}, {".jpg", Quake3},          {".jpeg", Quake3},
    {".bmp", Other},           {".webp", Other}, {kMipExtension, Paletted}, {kHalfLifeMipExtension, Paletted},
    {kWalExtension, Paletted}, {".pcx", Unread}, {".dds", Other},           {".ktx", Unread},
    {".crn", Unread},
};

/// What stands for the first letter of a name.
constexpr std::pair<char, std::string_view> kStandIns[] = {
    {'*', "#"}, {'*', "star_"}, {'*', ""}, {'+', "plus_"}, {'-', "minu_"},
};

} // namespace

std::vector<std::string> imageExtensions(ImageFamily family) {
    std::vector<std::string> extensions;
    for (const auto& [extension, itsFamily] : kExtensions)
        if (itsFamily == family)
            extensions.emplace_back(extension);
    return extensions;
}

std::string_view withoutImageExtension(std::string_view name, bool onlyRead) {
    const std::size_t dot = name.rfind('.');
    for (const auto& [extension, family] : kExtensions)
        if (dot != name.npos && equalsIgnoringCase(name.substr(dot), extension) && (family != Unread || !onlyRead))
            return name.substr(0, dot);
    return name;
}

std::vector<std::string> fileStemsOf(const std::string& texture) {
    std::vector<std::string> stems{texture};
    for (const auto& [letter, standIn] : kStandIns)
        if (const std::size_t slash = texture.find(std::string{'/', letter}); slash != std::string::npos)
            stems.push_back(std::string(texture).replace(slash + 1, 1, standIn));
    return stems;
}

} // namespace q3kiln
