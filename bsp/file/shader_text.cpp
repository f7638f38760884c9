#include "bsp/file/shader_text.h"

#include "core/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace q3kiln::bsp_file {
namespace {

constexpr std::size_t kEngineStages = 8;
constexpr std::size_t kEnginePathBytes = 63;

/// The words of `value`, with one space between them, if they have one of the `forms`. There, # is a number and ~ the
/// name of a wave.
std::optional<std::string> inForm(std::string_view value, std::initializer_list<std::string_view> forms) {
    std::string spaced;
    for (const char c : lowerCase(value))
        spaced += c == '(' || c == ')' ? std::string{' ', c, ' '} : std::string{c};
    constexpr std::string_view kWaves[] = {"sin", "square", "triangle", "sawtooth", "inversesawtooth", "noise"};
    std::string words;
    std::string form;
    ScriptTokens tokens(spaced);
    while (const std::optional<ScriptToken> token = tokens.next()) {
        if (token->text.find_first_of("#~ ") != std::string_view::npos)
            return std::nullopt;
        const bool isWave = std::count(std::begin(kWaves), std::end(kWaves), token->text) > 0;
        form += fmt::format(" {}", parseNumber(token->text) ? "#" : isWave ? "~" : token->text);
        words += fmt::format(" {}", token->text);
    }
    if (form.empty() || std::find(forms.begin(), forms.end(), form.substr(1)) == forms.end())
        return std::nullopt;
    return words.substr(1);
}

} // namespace

std::string scriptWord(std::string_view name) {
    const auto isControl = [](char c) { return static_cast<unsigned char>(c) < ' '; };
    if (name.size() > kEnginePathBytes || name.find('"') != std::string_view::npos ||
        std::any_of(name.begin(), name.end(), isControl))
        throw Error(fmt::format("a shader script cannot name {}: a name there has at most {} bytes, and no quote or "
                                "line break; rename it",
                                name, kEnginePathBytes));
    const bool plain =
        name.find_first_of(" {}*") == std::string_view::npos && name.find("//") == std::string_view::npos &&
        std::none_of(name.begin(), name.end(), [](char c) { return static_cast<unsigned char>(c) > '~'; });
    return plain ? std::string(name) : fmt::format("\"{}\"", name);
}

std::string styleAnimation(const Entity& worldspawn, int style, Diagnostics& diagnostics) {
    const auto function = [&](const char* suffix, std::initializer_list<std::string_view> forms) {
        const std::string key = fmt::format("_style{}{}", style, suffix);
        const std::string_view value = worldspawn.text({key});
        std::optional<std::string> words = inForm(value, forms);
        if (!words && !value.empty())
            diagnostics.warn(fmt::format("{} is \"{}\", which is no function such as \"wave sin 0.5 0.5 0 1\"; it is "
                                         "ignored",
                                         key, value),
                             {.entity = 0});
        return words;
    };
    const auto rgb = function("rgbgen", {"wave ~ # # # #", "const ( # # # )", "identity", "identitylighting", "vertex",
                                         "exactvertex", "oneminusvertex", "entity", "oneminusentity"});
    const auto alpha = function("alphagen", {"wave ~ # # # #", "const #", "portal #", "identity", "lightingspecular",
                                             "vertex", "oneminusvertex", "entity", "oneminusentity"});
    return "rgbGen " + rgb.value_or(std::string(kDefaultFlicker)) + (alpha ? "\n\t\talphaGen " + *alpha : "");
}

std::vector<ShaderText::Word>::iterator ShaderText::Part::find(std::string_view word) {
    return std::find_if(words.begin(), words.end(),
                        [&](const Word& own) { return equalsIgnoringCase(own.text, word); });
}

bool ShaderText::Part::has(std::string_view word) const {
    return std::any_of(words.begin(), words.end(), [&](const Word& own) { return equalsIgnoringCase(own.text, word); });
}

ShaderText::ShaderText(ScriptTokens tokens) {
    bool inStage = false;
    int line = 0;
    for (auto token = tokens.next(); token && (inStage || !token->is('}')); token = tokens.next()) {
        if (token->isBrace()) {
            inStage = token->is('{');
            if (inStage)
                parts_.push_back({.isStage = true});
            line = 0;
            continue;
        }
        const bool startsLine = token->line != line;
        line = token->line;
        if (startsLine && !inStage)
            parts_.emplace_back();
        const bool quote = token->quoted && !equalsIgnoringCase(token->text, "$lightmap");
        parts_.back().words.push_back(
            {quote ? fmt::format("\"{}\"", token->text) : std::string(token->text), startsLine});
    }
}

ShaderText ShaderText::plainTexture(const std::string& name) {
    // The first engines load no image that is named without an extension.
    const std::string image = name.size() + 4 <= kEnginePathBytes ? name + ".tga" : name;
    return ShaderText(ScriptTokens(
        fmt::format("{{\nmap $lightmap\nrgbGen identity\n}}\n{{\nmap {}\nblendFunc filter\nrgbGen identity\n}}",
                    scriptWord(image))));
}

bool ShaderText::usesLightmap() const {
    return std::any_of(parts_.begin(), parts_.end(),
                       [](const Part& part) { return part.isStage && part.has("$lightmap"); });
}

std::vector<std::size_t> ShaderText::stages() const {
    std::vector<std::size_t> found;
    for (std::size_t i = 0; i < parts_.size(); ++i)
        if (parts_[i].isStage)
            found.push_back(i);
    return found;
}

/// An opaque texture times the lightmap is the lightmap times the texture.
bool ShaderText::moveLightmapFirst() {
    const std::vector<std::size_t> order = stages();
    if (order.size() < 2)
        return false;
    Part& texture = parts_[order[0]];
    Part& light = parts_[order[1]];
    const bool multiplies = light.has("filter") || (light.has("gl_dst_color") && light.has("gl_zero")) ||
                            (light.has("gl_zero") && light.has("gl_src_color"));
    if (texture.has("blendFunc") || texture.has("alphaFunc") || !light.has("$lightmap") || !multiplies)
        return false;
    std::erase_if(light.words, [](const Word& word) {
        const std::string text = lowerCase(word.text);
        return text == "blendfunc" || text == "filter" || text.starts_with("gl_") || text == "depthfunc" ||
               text == "equal";
    });
    // The engine's default for rgbGen depends on the blend.
    if (!light.has("rgbGen"))
        light.words.insert(light.words.end(), {{"rgbGen", true}, {"identity"}});
    if (!texture.has("rgbGen"))
        texture.addLine("rgbGen identityLighting");
    texture.addLine("blendFunc filter");
    std::swap(texture, light);
    return true;
}

void ShaderText::findStylePlace() {
    for (std::size_t i = 0; i < parts_.size(); ++i) {
        if (parts_[i].has("q3map_styleMarker") || parts_[i].has("q3map_styleMarker2")) {
            stylePlace_ = i;
            stylesAtEqualDepth_ = parts_[i].has("q3map_styleMarker2");
            return;
        }
    }
    const std::vector<std::size_t> order = stages();
    if (!order.empty() &&
        ((parts_[order[0]].has("$lightmap") && !parts_[order[0]].has("blendFunc")) || moveLightmapFirst()))
        stylePlace_ = order[0] + 1;
}

bool ShaderText::addStyle(const std::string& image, const std::string& animation) {
    if (!stylePlace_)
        findStylePlace();
    if (!stylePlace_ || stages().size() >= kEngineStages)
        return false;
    Part stage{.isStage = true};
    stage.addLine("map " + scriptWord(image));
    stage.addLine("tcGen lightmap");
    stage.addLine("blendFunc GL_SRC_ALPHA GL_ONE");
    stage.addLine(animation);
    if (stylesAtEqualDepth_)
        stage.addLine("depthFunc equal");
    parts_.insert(parts_.begin() + static_cast<std::ptrdiff_t>((*stylePlace_)++), std::move(stage));
    return true;
}

void ShaderText::replaceLightmap(const std::string& image) {
    for (Part& stage : parts_) {
        if (!stage.isStage || !stage.has("$lightmap"))
            continue;
        stage.find("$lightmap")->text = scriptWord(image);
        if (!stage.has("tcGen") && !stage.has("texGen"))
            stage.addLine("tcGen lightmap");
        // identityLighting undoes whatever the display's ramp will multiply by.
        const auto colour = stage.find("rgbGen");
        if (colour == stage.words.end())
            stage.addLine("rgbGen identityLighting");
        else if (colour + 1 != stage.words.end() && equalsIgnoringCase(colour[1].text, "identity"))
            colour[1].text = "identityLighting";
    }
}

std::string ShaderText::text() const {
    std::string result = "{";
    for (const Part& part : parts_) {
        result += part.isStage ? "\n\t{" : "";
        for (const Word& word : part.words)
            result += (!word.startsLine ? " " : part.isStage ? "\n\t\t" : "\n\t") + word.text;
        result += part.isStage ? "\n\t}" : "";
    }
    return result + "\n}\n";
}

} // namespace q3kiln::bsp_file
