#include "light/level/store/tone.h"

#include "q3kiln/core/image.h"

#include <cmath>

namespace q3kiln {

Vec3 encodedSum(const Vec3& light, float gamma) {
    constexpr float kWhite = 64;
    if (gamma == 1)
        return light;
    const auto encode = [&](float sum) { return sum > 0 ? kWhite * std::pow(sum / kWhite, 1 / gamma) : 0; };
    return {encode(light.r), encode(light.g), encode(light.b)};
}

Vec3 applyTone(Vec3 light, const ToneOptions& tone) {
    if (tone.contrast != 0) {
        const float contrast = glm::clamp(tone.contrast, -255.0F, 255.0F);
        light = 259 * (contrast + 255) / (255 * (259 - contrast)) * (light - 128.0F) + 128.0F;
    }
    for (int channel = 0; channel < 3; ++channel) {
        // Written so that a sum that overflowed, or is not a number, still gives a number.
        light[channel] = light[channel] > 0 ? std::min(light[channel], 1e12F) : 0;
        if (tone.gamma != 1)
            light[channel] = std::min(255 * std::pow(light[channel] / 255, 1 / tone.gamma), 1e12F);
    }
    if (const float peak = largest(light); tone.exposure > 0 && peak > 0)
        light *= 255 * (1 - std::exp(-peak / tone.exposure)) / peak;
    if (tone.saturation != 1)
        light =
            glm::max(glm::mix(Vec3(glm::dot(light, Vec3{0.3086F, 0.6094F, 0.0820F})), light, tone.saturation), 0.0F);
    return light / tone.compensate;
}

Vec3 storedLevels(const Vec3& toned, float maxLight, const ToneOptions& tone) {
    const float peak = largest(toned);
    const Vec3 light = peak > maxLight ? toned * (maxLight / peak) : toned;
    if (!tone.srgb)
        return light;
    return 255.0F * Vec3(linearToSrgb(light.r / 255), linearToSrgb(light.g / 255), linearToSrgb(light.b / 255));
}

Rgb8 toBytes(const Vec3& levels, const ToneOptions& tone) {
    // A sum that should be a whole number may fall short of it by a rounding error.
    return glm::clamp(levels + (tone.srgb ? 0.5F : 0.01F), 0.0F, 255.0F);
}

} // namespace q3kiln
