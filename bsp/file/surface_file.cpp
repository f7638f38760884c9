#include "bsp/file/surface_file.h"

#include "bsp/assets/script_tokens.h"
#include "core/text.h"

#include <algorithm>

namespace q3kiln {
namespace {

class SurfaceFileParser {
public:
    SurfaceFileParser(std::string_view text, const std::string& file) : tokens_(text), file_(file) {}

    SurfaceFile parse() {
        SurfaceFile result;
        while (tokens_.peek()) {
            const ScriptToken name = next();
            const bool isDefault = equalsIgnoringCase(name.text, "default");
            if (!next().is('{') ||
                (!isDefault && parseNumber(name.text) != static_cast<double>(result.surfaces.size())))
                fail("the next surface's number and {");
            if (isDefault)
                result.defaults = entry(result.defaults);
            else
                result.surfaces.push_back(entry(result.defaults));
        }
        if (result.defaults.sampleSize <= 0)
            fail("a default sample size above 0");
        return result;
    }

private:
    [[noreturn]] void fail(const std::string& wanted) const {
        throw Error("expected " + wanted + "; compile the map again, or remove this file", {file_, line_});
    }

    ScriptToken next() {
        const std::optional<ScriptToken> token = tokens_.next();
        if (!token)
            fail("more text");
        line_ = token->line;
        return *token;
    }

    float number() {
        const std::optional<double> value = parseNumber(next().text);
        if (!value)
            fail("a number");
        return static_cast<float>(std::clamp(*value, -1e9, 1e9));
    }

    SurfaceFile::Entry entry(SurfaceFile::Entry result) {
        result.ambient.reset();
        for (ScriptToken token = next(); !token.is('}'); token = next()) {
            const std::string key = lowerCase(token.text);
            if (key == "shader") {
                result.shader = next().text;
            } else if (key == "entity") {
                result.entity = std::max(static_cast<int>(number()), 0);
            } else if (key == "castshadows") {
                result.castShadows = static_cast<int>(number());
            } else if (key == "receiveshadows") {
                result.receiveShadows = static_cast<int>(number());
            } else if (key == "samplesize") {
                result.sampleSize = number();
            } else if (key == "ambientcolor" && next().text == "(") {
                result.ambient = Vec3{number(), number(), number()};
            }
        }
        return result;
    }

    ScriptTokens tokens_;
    const std::string& file_;
    int line_ = 1;
};

/// Most names must agree, but not all: q3map_remapShader changes a surface's.
bool describes(const SurfaceFile& surfaceFile, const Level& level) {
    if (surfaceFile.surfaces.size() != level.surfaces.size())
        return false;
    std::size_t agreeing = 0;
    for (std::size_t i = 0; i < level.surfaces.size(); ++i)
        if (equalsIgnoringCase(surfaceFile.surfaces[i].shader, level.shaders[level.surfaces[i].shader].name))
            ++agreeing;
    return agreeing * 2 > level.surfaces.size();
}

} // namespace

SurfaceFile parseSurfaceFile(std::string_view text, const std::string& file) {
    return SurfaceFileParser(text, file).parse();
}

bool applySurfaceFile(const SurfaceFile& surfaceFile, const Assets& assets, Level& level) {
    if (!describes(surfaceFile, level))
        return false;
    for (std::size_t i = 0; i < level.surfaces.size(); ++i) {
        const SurfaceFile::Entry& entry = surfaceFile.surfaces[i];
        Surface& surface = level.surfaces[i];
        surface.place.entity = entry.entity;
        surface.bake.castShadows = entry.castShadows;
        surface.bake.receiveShadows = entry.receiveShadows;
        if (entry.entity != 0)
            surface.bake.ambient = entry.ambient;
        const std::optional<float> own = assets.shader(level.shaders[surface.shader].name).light.sampleSize;
        const float base = own > 0.0F ? *own : surfaceFile.defaults.sampleSize;
        // The product of size and scale is rounded down, so it must not fall just short.
        constexpr float kMargin = 0.01F;
        if (entry.sampleSize > 0 && entry.sampleSize != base)
            surface.bake.sampleScale = (entry.sampleSize + kMargin) / base;
    }
    return true;
}

} // namespace q3kiln
