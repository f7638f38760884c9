#include "export/shaders/glsl.h"

#include <fmt/core.h>

#include <array>

namespace q3kiln::glsl {

const char* const kNoiseFunction = R"(float q3Noise(float x) {
    vec2 n = mod(floor(x) + vec2(0.0, 1.0), 289.0);
    vec2 ends = mod((34.0 * n + 1.0) * n + 0.5, 289.0) - 0.5;
    return mix(ends.x, ends.y, fract(x)) / 144.0 - 1.0;
}
)";

const char* const kRotateFunction = R"(vec2 q3Rotate(vec2 st, float turns) {
    float angle = -6.2831853 * fract(turns);
    vec2 arm = st - 0.5;
    return 0.5 + arm * cos(angle) + vec2(-arm.y, arm.x) * sin(angle);
}
)";

std::string literal(double value) {
    // Godot reads no exponent after a bare point, and turns no whole number into a float.
    std::string text = fmt::format("{:.9f}", value);
    text.erase(std::max(text.find_last_not_of('0'), text.find('.') + 1) + 1);
    return text;
}

std::string valueOf(const Wave& wave, const std::string& shift) {
    constexpr std::array kShapes{"sin(6.2831853 * fract({}))",
                                 "(abs(4.0 * fract({} - 0.25) - 2.0) - 1.0)",
                                 "(1.0 - 2.0 * step(0.5, fract({})))",
                                 "fract({})",
                                 "(1.0 - fract({}))",
                                 "q3Noise({})"};
    const std::string phase = shift == "0.0" ? literal(wave.phase) : literal(wave.phase) + " + " + shift;
    const std::string argument = wave.shape == Wave::Shape::Noise
                                     ? fmt::format("(q3Time + {}) * {}", phase, literal(wave.frequency))
                                     : fmt::format("{} + {} * q3Time", phase, literal(wave.frequency));
    return fmt::format("({} + {} * {})", literal(wave.base), literal(wave.amplitude),
                       fmt::format(fmt::runtime(kShapes[static_cast<std::size_t>(wave.shape)]), argument));
}

std::string modified(const TcMod& mod) {
    const auto ripple = [&](const char* across) {
        return fmt::format("st + {} * sin(6.2831853 * fract({} + {} + {} * q3Time))", literal(mod.wave.amplitude),
                           across, literal(mod.wave.phase), literal(mod.wave.frequency));
    };
    switch (mod.kind) {
    case TcMod::Kind::Transform:
        break;
    case TcMod::Kind::Scroll:
        return fmt::format("st + fract({} * q3Time)", literal(mod.velocity));
    case TcMod::Kind::Rotate:
        return fmt::format("q3Rotate(st, {} * q3Time)", literal(mod.degreesPerSecond / 360));
    case TcMod::Kind::Stretch:
        return "0.5 + (st - 0.5) / " + valueOf(mod.wave);
    case TcMod::Kind::Turbulence:
        return ripple("vec2(place.x + place.z, place.y) / 1024.0");
    case TcMod::Kind::Warp:
        return ripple("st.yx / 2.0");
    }
    return fmt::format("vec2(dot({}, vec3(st, 1.0)), dot({}, vec3(st, 1.0)))", literal(mod.rows[0]),
                       literal(mod.rows[1]));
}

} // namespace q3kiln::glsl
