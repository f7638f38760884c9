#include "bsp/shading/motion.h"

#include <glm/trigonometric.hpp>

#include <algorithm>
#include <cmath>

namespace q3kiln::shading {
namespace {

constexpr float kTurn = 2 * std::numbers::pi_v<float>;

/// The engine draws its noise by lot when it starts. Ours is a permutation polynomial, which 32-bit floats hold
/// exactly, so that a GPU gives the same.
float noiseAt(float x) {
    const auto value = [](float whole) {
        const float n = glm::mod(whole, float{kNoisePeriod});
        return glm::mod((34 * n + 1) * n, float{kNoisePeriod}) / 144 - 1;
    };
    return glm::mix(value(std::floor(x)), value(std::floor(x) + 1), glm::fract(x));
}

Vec2 generated(const Stage& stage, const Corner& corner, const Vec3& eye) {
    if (stage.tcGen == TcGen::Vector)
        return {glm::dot(corner.position, stage.tcVectors[0]), glm::dot(corner.position, stage.tcVectors[1])};
    if (stage.tcGen == TcGen::Base)
        return corner.st;
    const Vec3 reflected = glm::reflect(unitOr(corner.position - eye, Vec3{1, 0, 0}), corner.normal);
    return {0.5F + reflected.y / 2, 0.5F - reflected.z / 2};
}

Vec2 moved(const Vec2& st, const TcMod& mod, const Vec3& position, float time) {
    switch (mod.kind) {
    case TcMod::Kind::Scroll:
        return st + glm::fract(mod.velocity * time);
    case TcMod::Kind::Rotate: {
        const float angle = -kTurn * glm::fract(mod.degreesPerSecond / 360 * time);
        const Vec2 arm = st - 0.5F;
        return 0.5F + arm * std::cos(angle) + Vec2(-arm.y, arm.x) * std::sin(angle);
    }
    case TcMod::Kind::Stretch:
        return 0.5F + (st - 0.5F) / valueAt(mod.wave, time);
    case TcMod::Kind::Turbulence: {
        const Vec2 place = Vec2(position.x + position.z, position.y) / 1024.F;
        return st + mod.wave.amplitude * glm::sin(kTurn * (place + mod.wave.phase + mod.wave.frequency * time));
    }
    case TcMod::Kind::Transform:
    case TcMod::Kind::Warp:
        break;
    }
    return st;
}

} // namespace

float valueAt(const Wave& wave, float time) {
    const float part = glm::fract(wave.phase + wave.frequency * time);
    const auto shape = [&] {
        switch (wave.shape) {
        case Wave::Shape::Sine:
            break;
        case Wave::Shape::Triangle:
            return std::abs(4 * glm::fract(part - 0.25F) - 2) - 1;
        case Wave::Shape::Square:
            return part < 0.5F ? 1.F : -1.F;
        case Wave::Shape::Sawtooth:
            return part;
        case Wave::Shape::InverseSawtooth:
            return 1 - part;
        case Wave::Shape::Noise:
            return noiseAt((time + wave.phase) * wave.frequency);
        }
        return std::sin(kTurn * part);
    };
    return wave.base + wave.amplitude * shape();
}

const std::string& imageAt(const Stage& stage, Moment time) {
    if (stage.frames.empty())
        return stage.image;
    const double frame = std::max(0.0, std::floor(double{time.value_or(0)} * stage.framesPerSecond));
    return stage.frames[static_cast<std::size_t>(std::fmod(frame, static_cast<double>(stage.frames.size())))];
}

Vec2 stAt(const Stage& stage, const Corner& corner, const Vec3& eye, Moment time) {
    Vec2 st = generated(stage, corner, eye);
    for (const TcMod& mod : stage.tcMods) {
        if (mod.kind == TcMod::Kind::Transform)
            st = {glm::dot(mod.rows[0], Vec3(st, 1)), glm::dot(mod.rows[1], Vec3(st, 1))};
        else if (time)
            st = moved(st, mod, corner.position, *time);
    }
    return st;
}

Vec2 warped(const Stage& stage, Vec2 st, Moment time) {
    for (const TcMod& mod : stage.tcMods)
        if (mod.kind == TcMod::Kind::Warp && time)
            st += mod.wave.amplitude * glm::sin(kTurn * (Vec2(st.y, st.x) / 2.F + mod.wave.frequency * *time));
    return st;
}

float viewAlphaAt(const Stage& stage, const Corner& corner, const Vec3& eye) {
    if (stage.alphaGen == AlphaGen::Portal)
        return std::min(glm::distance(corner.position, eye) / stage.portalRange, 1.F);
    if (stage.alphaGen != AlphaGen::Specular)
        return 1;
    const Vec3 reflected = glm::reflect(unitOr(corner.position - kSpecularLight, Vec3{0}), corner.normal);
    const float cosine = std::clamp(glm::dot(reflected, unitOr(eye - corner.position, Vec3{0})), 0.F, 1.F);
    return cosine * cosine * cosine * cosine;
}

} // namespace q3kiln::shading
