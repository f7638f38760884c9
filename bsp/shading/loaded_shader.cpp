#include "bsp/shading/loaded_shader.h"

#include "bsp/shading/sky_box.h"
#include "core/parallel.h"

#include <algorithm>
#include <cmath>

namespace q3kiln::shading {
namespace {

/// A checkerboard stands in for an image that is not there.
std::shared_ptr<const Texture> textureOf(const std::string& name, const TextureSet& textures) {
    if (const auto found = textures.find(name); found != textures.end() && found->second)
        return found->second;
    static const auto checkerboard = [] {
        constexpr int kSide = 64;
        Image image(kSide, kSide);
        for (int y = 0; y < kSide; ++y)
            for (int x = 0; x < kSide; ++x)
                image.at(x, y) = Rgba8(Rgb8((x < kSide / 2) == (y < kSide / 2) ? 200 : 170), 255);
        return std::make_shared<const Texture>(image);
    }();
    return checkerboard;
}

std::vector<std::string> skyBoxImages(const ResolvedShader& shader) {
    std::vector<std::string> names;
    if (shader.sky && !shader.sky->box.empty())
        for (const BoxSide& side : kBoxSides)
            names.push_back(shader.sky->box + side.suffix);
    return names;
}

/// A value at the first corner, and its changes to the two others.
template <class AtCorner>
auto overCorners(const Fragment& fragment, const AtCorner& valueAt) {
    const auto first = valueAt(fragment.corners[0]);
    return std::array{first, valueAt(fragment.corners[1]) - first, valueAt(fragment.corners[2]) - first};
}

/// The engine hangs clouds on a sphere round a world of radius 4096, and maps them by the angles from X and Y.
Vec2 cloudSt(const Vec3& direction, float height) {
    constexpr float kRadius = 4096;
    const float rise = kRadius * direction.z;
    const float distance = std::sqrt(rise * rise + height * (2 * kRadius + height)) - rise;
    const Vec3 unit = glm::clamp((direction * distance + Vec3{0, 0, kRadius}) / (kRadius + height), -1.F, 1.F);
    return {std::acos(unit.x), std::acos(unit.y)};
}

/// Quake's dome is a third as high as it is wide, and its rim lies 378 texels of 128 from its top.
Vec2 quakeDomeSt(const Vec3& direction) {
    return Vec2(glm::normalize(direction * Vec3(1, 1, 3))) * (378.F / 128);
}

Vec3 weight(BlendFactor factor, const Vec4& source, const Vec3& destination) {
    switch (factor) {
    case BlendFactor::Zero:
        return Vec3{0};
    case BlendFactor::One:
        break;
    case BlendFactor::SourceColour:
        return source;
    case BlendFactor::DestinationColour:
        return destination;
    case BlendFactor::SourceAlpha:
        return Vec3{source.a};
    case BlendFactor::OneMinusSourceColour:
        return 1.F - Vec3(source);
    case BlendFactor::OneMinusDestinationColour:
        return 1.F - destination;
    case BlendFactor::OneMinusSourceAlpha:
        return Vec3{1 - source.a};
    }
    return Vec3{1};
}

bool passes(AlphaFunc test, float alpha) {
    return test == AlphaFunc::None || (test == AlphaFunc::AboveZero && alpha > 0) ||
           (test == AlphaFunc::BelowHalf && alpha < 0.5F) || (test == AlphaFunc::FromHalf && alpha >= 0.5F);
}

} // namespace

Vec3 backdrop(const Vec3& direction) {
    const Vec3 horizon{0.55F, 0.6F, 0.66F};
    const Vec3 pole = direction.z > 0 ? Vec3{0.25F, 0.4F, 0.65F} : Vec3{0.16F, 0.17F, 0.2F};
    return glm::mix(horizon, pole, std::sqrt(std::abs(direction.z)));
}

TextureSet loadTextures(const std::vector<const ResolvedShader*>& shaders, const Assets& assets, Moment time) {
    TextureSet textures;
    std::vector<TextureSet::iterator> slots;
    const auto add = [&](const std::string& name) {
        if (const auto [slot, isNew] = textures.try_emplace(name); isNew)
            slots.push_back(slot);
    };
    for (const ResolvedShader* shader : shaders) {
        for (const Stage& stage : shader->stages)
            if (stage.map == StageMap::Image)
                add(imageAt(stage, time));
        std::ranges::for_each(skyBoxImages(*shader), add);
    }
    parallelFor(slots.size(), [&](std::size_t i) {
        if (std::optional<Image> image = assets.image(slots[i]->first))
            slots[i]->second = std::make_shared<const Texture>(std::move(*image));
    });
    return textures;
}

LoadedShader::LoadedShader(const ResolvedShader& shader, const TextureSet& textures, float identity, Moment time)
    : identity_(identity), cloudHeight_(shader.sky ? shader.sky->cloudHeight : 0),
      hasQuakeDome_(shader.sky && shader.sky->hasQuakeDome), cutOut_(shader.cutOut),
      coveredByFog_(shader.isCoveredByFog()), time_(time) {
    for (const std::string& name : skyBoxImages(shader))
        skyBox_.push_back(textureOf(name, textures));
    for (const Stage& resolved : shader.stages) {
        LoadedStage& stage = stages_.emplace_back(LoadedStage{resolved, nullptr, shader.nearest});
        if (stage.map == StageMap::Image || stage.map == StageMap::MissingImage)
            stage.texture = textureOf(imageAt(stage, time), textures);
        if (time && stage.rgbWave)
            stage.colour = Vec4(Vec3(valueAt(*stage.rgbWave, *time)), stage.colour.a);
        if (time && stage.alphaWave)
            stage.colour.a = valueAt(*stage.alphaWave, *time);
        stage.colour = glm::clamp(stage.colour * Vec4(Vec3(stage.identityLighting ? identity : 1), 1), 0.F, 1.F);
    }
}

bool LoadedShader::covers(const Fragment& fragment) const {
    const auto hides = [&](const LoadedStage& stage) {
        return stage.isOpaque() || (!stage.blends() && !stage.depthEqual && colourOf(stage, fragment));
    };
    return cutOut_ ? !stages_.empty() && hides(stages_.front()) : std::ranges::any_of(stages_, hides);
}

std::optional<Vec4> LoadedShader::colourOf(const LoadedStage& stage, const Fragment& fragment) const {
    Vec4 colour = stage.colour;
    if (stage.texture) {
        const auto st = overCorners(fragment, [&](const Corner& at) { return stAt(stage, at, fragment.eye, time_); });
        const auto change = [&](const Vec2& by) { return st[1] * by.x + st[2] * by.y; };
        const Footprint& weights = fragment.weights;
        const Footprint at{warped(stage, st[0] + change(weights.st), time_), change(weights.across),
                           change(weights.down)};
        colour *= stage.texture->sample(at, stage.clamp, stage.nearest);
    } else if (stage.map == StageMap::Lightmap) {
        colour *= Vec4(fragment.lightmap.value_or(Vec3{1}), 1);
    }
    if (stage.rgbGen != RgbGen::Constant) {
        const Vec3 vertex(fragment.vertex);
        const Vec3 light = stage.rgbGen == RgbGen::BakedLight ? fragment.lightmap.value_or(vertex) : vertex;
        colour *= Vec4(stage.rgbGen == RgbGen::OneMinusVertex ? 1.F - vertex : light, 1);
    }
    if (stage.alphaGen == AlphaGen::Vertex || stage.alphaGen == AlphaGen::ImpliedVertex)
        colour.a *= fragment.vertex.a;
    else if (stage.alphaGen == AlphaGen::OneMinusVertex)
        colour.a *= 1 - fragment.vertex.a;
    const auto alpha = overCorners(fragment, [&](const Corner& at) { return viewAlphaAt(stage, at, fragment.eye); });
    colour.a *= alpha[0] + alpha[1] * fragment.weights.st.x + alpha[2] * fragment.weights.st.y;
    return passes(stage.alphaFunc, colour.a) ? std::optional(colour) : std::nullopt;
}

Vec3 LoadedShader::shade(const Fragment& fragment, Vec3 behind) const {
    bool depthWritten = false;
    for (const LoadedStage& stage : stages_) {
        std::optional<Vec4> colour = stage.depthEqual && !depthWritten ? std::nullopt : colourOf(stage, fragment);
        if (!colour && &stage == stages_.data() && cutOut_)
            return behind;
        if (!colour)
            continue;
        depthWritten |= stage.writesDepth;
        if (const FogFade fade = fogFadeOf(stage); !coveredByFog_)
            *colour *= 1.F - fragment.fog.a * Vec4(Vec3(fade.colour ? 1 : 0), fade.alpha ? 1 : 0);
        behind = glm::clamp(Vec3(*colour) * weight(stage.source, *colour, behind) +
                                behind * weight(stage.destination, *colour, behind),
                            0.F, 1.F);
    }
    return coveredByFog_ ? glm::mix(behind, Vec3(fragment.fog) * identity_, fragment.fog.a) : behind;
}

Vec3 LoadedShader::sky(const Vec3& direction) const {
    Vec3 colour = stages_.empty() ? backdrop(direction) : Vec3{0};
    if (!skyBox_.empty()) {
        const int axis = dominantAxis(direction);
        const int side = 2 * axis + (direction[axis] < 0 ? 1 : 0);
        const Vec3 onBox = direction / std::abs(direction[axis]);
        const Vec2 st{1 + glm::dot(onBox, kBoxSides[side].right), 1 - glm::dot(onBox, kBoxSides[side].up)};
        colour = skyBox_[side]->sample({st / 2.F}, true);
        // The engine draws no clouds on the floor of the box.
        if (axis == 2 && direction.z < 0)
            return colour * identity_;
    }
    const Corner cloud{.position = direction * kSkyDistance,
                       .st = hasQuakeDome_ ? quakeDomeSt(direction) : cloudSt(direction, cloudHeight_)};
    const Fragment clouds{.corners = {cloud, cloud, cloud}, .eye = Vec3{0}, .vertex = Vec4(Vec3(identity_), 1)};
    return shade(clouds, colour * identity_);
}

} // namespace q3kiln::shading
