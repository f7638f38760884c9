#include "bsp/shading/material.h"

#include "bsp/shading/sky_box.h"

#include <algorithm>
#include <cmath>

namespace q3kiln::shading {
namespace {

/// Stands in for a missing image.
const Texture& checkerboard() {
    static const Texture texture = [] {
        constexpr int kSide = 64;
        Image image(kSide, kSide);
        for (int y = 0; y < kSide; ++y)
            for (int x = 0; x < kSide; ++x)
                image.at(x, y) = Rgba8(Rgb8((x < kSide / 2) == (y < kSide / 2) ? 200 : 170), 255);
        return Texture(image);
    }();
    return texture;
}

template <class T>
T lookUp(std::string_view word, std::initializer_list<std::pair<std::string_view, T>> table, T otherwise) {
    for (const auto& [name, value] : table)
        if (name == word)
            return value;
    return otherwise;
}

Vec2 environmentSt(const Fragment& fragment) {
    const Vec3 reflected = glm::reflect(fragment.view, fragment.normal);
    return {0.5F + reflected.y / 2, 0.5F - reflected.z / 2};
}

/// The engine hangs clouds on a sphere round a world of radius 4096, and maps them by the angles from X and Y.
Vec2 cloudSt(const Vec3& direction, float height) {
    constexpr float kRadius = 4096;
    const float rise = kRadius * direction.z;
    const float distance = std::sqrt(rise * rise + height * (2 * kRadius + height)) - rise;
    const Vec3 unit = glm::clamp((direction * distance + Vec3{0, 0, kRadius}) / (kRadius + height), -1.F, 1.F);
    return {std::acos(unit.x), std::acos(unit.y)};
}

} // namespace

Vec3 backdrop(const Vec3& direction) {
    const Vec3 horizon{0.55F, 0.6F, 0.66F};
    const Vec3 pole = direction.z > 0 ? Vec3{0.25F, 0.4F, 0.65F} : Vec3{0.16F, 0.17F, 0.2F};
    return glm::mix(horizon, pole, std::sqrt(std::abs(direction.z)));
}

Material::Material(const Shader& shader, const Assets& assets, float identity) : shader_(&shader), identity_(identity) {
    if (shader.isSky() && !shader.skyBox.empty() && assets.hasImage(shader.skyBox + "_up"))
        for (const BoxSide& side : kBoxSides)
            skyBox_.push_back({.image = shader.skyBox + side.suffix});
    for (const ShaderStage& written : shader.stages) {
        const Stage stage = prepare(written);
        // A missing image shows as a checkerboard, unless it is only an effect.
        if (stage.image.empty() || assets.hasImage(stage.image) ||
            (!shader.isSky() && (stage.replaces() || stage.source == Factor::Destination)))
            stages_.push_back(stage);
    }
    if (!shader.stages.empty() || !skyBox_.empty() || shader.hasFogParms)
        return;
    const std::string image = appearanceOf(shader, assets).image;
    if (!shader.isSky() || !image.empty())
        stages_.push_back(prepare({.image = image.empty() ? shader.name : image, .rgbGen = "implicit"}));
}

Material::Stage Material::prepare(const ShaderStage& written) const {
    const auto factor = [](const std::string& word, Factor otherwise) {
        return lookUp<Factor>(word,
                              {{"gl_zero", Factor::Zero},
                               {"gl_one", Factor::One},
                               {"gl_src_color", Factor::Source},
                               {"gl_dst_color", Factor::Destination},
                               {"gl_src_alpha", Factor::Alpha},
                               {"gl_dst_alpha", Factor::One},
                               {"gl_one_minus_src_color", Factor::NotSource},
                               {"gl_one_minus_dst_color", Factor::NotDestination},
                               {"gl_one_minus_src_alpha", Factor::NotAlpha},
                               {"gl_one_minus_dst_alpha", Factor::Zero}},
                              otherwise);
    };
    const auto tint = [](const std::string& word) {
        return lookUp<Tint>(word,
                            {{"vertex", Tint::Vertex},
                             {"exactvertex", Tint::Vertex},
                             {"oneminusvertex", Tint::NotVertex},
                             {"lightingdiffuse", Tint::Light},
                             {"implicit", Tint::Light}},
                            Tint::Constant);
    };
    Stage stage{.image = written.image.starts_with('$') ? "" : written.image,
                .lightmap = written.image == "$lightmap" || written.tcGen == "lightmap",
                .environment = written.tcGen == "environment",
                .clamp = written.clamp,
                .scale = written.tcScale,
                .colour = written.colour,
                .tint = tint(written.rgbGen),
                .alphaTint = tint(written.alphaGen.empty() && written.rgbGen == "vertex" ? "vertex" : written.alphaGen),
                .test = lookUp<AlphaTest>(
                    written.alphaFunc,
                    {{"gt0", AlphaTest::AboveZero}, {"lt128", AlphaTest::BelowHalf}, {"ge128", AlphaTest::FromHalf}},
                    AlphaTest::None),
                .source = factor(written.blendSource, Factor::One),
                .destination = factor(written.blendDestination, Factor::Zero)};
    if (stage.lightmap)
        stage.image.clear();
    // A still picture has no use for a highlight that follows the player.
    if (written.alphaGen == "lightingspecular")
        stage.colour.a = 0;
    // These are the colours that the engine dims to make room for overbright light.
    const bool dimmed = written.rgbGen.empty() ? stage.source == Factor::One || stage.source == Factor::Alpha
                                               : written.rgbGen == "identitylighting" || written.rgbGen == "wave" ||
                                                     written.rgbGen == "vertex" || written.rgbGen == "oneminusvertex";
    if (dimmed)
        stage.colour *= Vec4(Vec3(identity_), 1);
    return stage;
}

std::vector<std::string> Material::imageNames() const {
    std::vector<std::string> names;
    for (const auto* stages : {&stages_, &skyBox_})
        for (const Stage& stage : *stages)
            if (!stage.image.empty())
                names.push_back(stage.image);
    return names;
}

void Material::bind(const std::map<std::string, std::optional<Texture>>& textures) {
    for (auto* stages : {&stages_, &skyBox_}) {
        for (Stage& stage : *stages) {
            reflects_ |= stage.environment;
            if (stage.image.empty())
                continue;
            const std::optional<Texture>& texture = textures.at(stage.image);
            stage.texture = texture ? &*texture : &checkerboard();
        }
    }
}

bool Material::isOpaque() const {
    return shader_->isSky() || std::any_of(stages_.begin(), stages_.end(), [](const Stage& stage) {
               return stage.replaces() && stage.test == AlphaTest::None;
           });
}

bool Material::covers(const Fragment& fragment) const {
    return std::any_of(stages_.begin(), stages_.end(), [&](const Stage& stage) {
        return stage.replaces() && (stage.test == AlphaTest::None || colourOf(stage, fragment));
    });
}

std::optional<Vec4> Material::colourOf(const Stage& stage, const Fragment& fragment) {
    Vec4 colour = stage.colour;
    if (stage.texture != nullptr) {
        const Footprint at = stage.environment ? Footprint{environmentSt(fragment)} : fragment.st;
        colour *= stage.texture->sample(at.scaled(stage.scale), stage.clamp);
    } else if (stage.lightmap) {
        colour *= Vec4(fragment.lightmap.value_or(Vec3{1}), 1);
    }
    if (stage.tint != Tint::Constant) {
        const Vec3 vertex(fragment.vertex);
        const Vec3 light = stage.tint == Tint::Light ? fragment.lightmap.value_or(vertex) : vertex;
        colour *= Vec4(stage.tint == Tint::NotVertex ? 1.F - vertex : light, 1);
    }
    if (stage.alphaTint != Tint::Constant)
        colour.a *= stage.alphaTint == Tint::NotVertex ? 1 - fragment.vertex.a : fragment.vertex.a;
    const bool passes = stage.test == AlphaTest::None || (stage.test == AlphaTest::AboveZero && colour.a > 0) ||
                        (stage.test == AlphaTest::BelowHalf && colour.a < 0.5F) ||
                        (stage.test == AlphaTest::FromHalf && colour.a >= 0.5F);
    return passes ? std::optional(colour) : std::nullopt;
}

Vec3 Material::weight(Factor factor, const Vec4& source, const Vec3& destination) {
    switch (factor) {
    case Factor::Zero:
        return Vec3{0};
    case Factor::One:
        break;
    case Factor::Source:
        return source;
    case Factor::Destination:
        return destination;
    case Factor::Alpha:
        return Vec3{source.a};
    case Factor::NotSource:
        return 1.F - Vec3(source);
    case Factor::NotDestination:
        return 1.F - destination;
    case Factor::NotAlpha:
        return Vec3{1 - source.a};
    }
    return Vec3{1};
}

Vec3 Material::shade(const Fragment& fragment, Vec3 behind) const {
    for (const Stage& stage : stages_) {
        const std::optional<Vec4> colour = colourOf(stage, fragment);
        // The stages after a cut-out one are drawn only where it was.
        if (!colour && &stage == stages_.data() && !isOpaque())
            break;
        if (colour)
            behind = glm::clamp(Vec3(*colour) * weight(stage.source, *colour, behind) +
                                    behind * weight(stage.destination, *colour, behind),
                                0.F, 1.F);
    }
    return behind;
}

Vec3 Material::sky(const Vec3& direction) const {
    Vec3 colour = stages_.empty() ? backdrop(direction) : Vec3{0};
    if (!skyBox_.empty()) {
        const int axis = dominantAxis(direction);
        const int side = 2 * axis + (direction[axis] < 0 ? 1 : 0);
        const Vec3 onBox = direction / std::abs(direction[axis]);
        const Vec2 st{1 + glm::dot(onBox, kBoxSides[side].right), 1 - glm::dot(onBox, kBoxSides[side].up)};
        colour = skyBox_[side].texture->sample({st / 2.F}, true);
    }
    const Fragment clouds{.st = {cloudSt(direction, shader_->cloudHeight)}, .vertex = Vec4(Vec3(identity_), 1)};
    return shade(clouds, colour * identity_);
}

} // namespace q3kiln::shading
