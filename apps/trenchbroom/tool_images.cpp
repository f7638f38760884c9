#include "apps/trenchbroom/tool_images.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <sstream>

namespace q3kiln {
namespace {

/// A to Z in 3 x 5 dots: an octal digit for each row, from the top.
constexpr int kLetters[] = {025755, 065656, 034443, 065556, 074647, 074644, 034553, 055755, 072227,
                            011152, 055655, 044447, 057755, 065555, 025552, 065644, 025563, 065655,
                            034216, 072222, 055557, 055552, 055775, 055255, 055222, 071247};
constexpr int kDot = 2;
constexpr int kLetterPitch = 4 * kDot;
constexpr int kLinePitch = 7 * kDot;

void drawLetter(char letter, const IVec2& corner, Image& image) {
    for (int y = 0; y < 5 * kDot; ++y)
        for (int x = 0; x < 3 * kDot; ++x)
            if ((kLetters[letter - 'A'] >> (14 - y / kDot * 3 - x / kDot) & 1) != 0)
                image.at(corner.x + x, corner.y + y) = Rgba8{255};
}

} // namespace

Image labelledTile(const std::string& label, const Rgb8& colour) {
    constexpr int kSide = 64;
    Image image(kSide, kSide, Rgba8(Rgb8(Vec3(colour) * 0.7F), 255));
    for (int y = 1; y < kSide - 1; ++y)
        std::fill_n(&image.at(1, y), kSide - 2, Rgba8(colour, 255));

    std::istringstream stream(label);
    const std::vector<std::string> lines{std::istream_iterator<std::string>(stream), {}};
    IVec2 corner{0, (kSide - static_cast<int>(lines.size()) * kLinePitch) / 2 + kDot};
    for (const std::string& line : lines) {
        corner.x = (kSide + kDot - static_cast<int>(line.size()) * kLetterPitch) / 2;
        for (const char letter : line) {
            drawLetter(letter, corner, image);
            corner.x += kLetterPitch;
        }
        corner.y += kLinePitch;
    }
    return image;
}

Image kilnIcon() {
    constexpr int kSide = 32;
    Image image(kSide, kSide);
    for (int y = 0; y < kSide; ++y) {
        for (int x = 0; x < kSide; ++x) {
            // How much of the pixel is inside an arch whose round top is centred on a row.
            const auto arch = [&](float row, float radius) {
                return std::clamp(radius - std::hypot(x - 15.5F, std::min(y - row, 0.F)), 0.F, 1.F);
            };
            const bool mortar = y % 5 == 1 || (x + (y + 3) / 5 * 4) % 8 == 0;
            const Vec3 brick = mortar ? Vec3{105, 55, 40} : Vec3{175, 85, 55};
            const Vec3 fire = glm::mix(Vec3{215, 60, 10}, Vec3{255, 235, 130}, std::max(y - 14.F, 0.F) / 17);
            const Vec3 colour = glm::mix(glm::mix(brick, Vec3{45, 25, 20}, arch(21, 9.5F)), fire, arch(21, 7.5F));
            image.at(x, y) = Rgba8(Vec4(colour, 255 * arch(16, 15.5F)));
        }
    }
    return image;
}

} // namespace q3kiln
