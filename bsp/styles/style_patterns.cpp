#include "bsp/styles/style_patterns.h"

#include "bsp/assets/stage_directives.h"
#include "bsp/file/shader_text.h"
#include "bsp/lights/level_lights.h"
#include "bsp/settings/dialects.h"
#include "bsp/shading/motion.h"
#include "q3kiln/bsp/file/bsp_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <sstream>

namespace q3kiln {
namespace {

/// Styles from this one on are a game's to switch, and do not flicker.
constexpr int kFirstSwitched = 32;

/// Styles 0 to 11, which the Quake family's games share.
constexpr std::string_view kUsualLetters[] = {
    "m",
    "mmnmmommommnonmmonqnmmo",
    "abcdefghijklmnopqrstuvwxyzyxwvutsrqponmlkjihgfedcba",
    "mmmmmaaaaammmmmaaaaaabcdefgabcdefg",
    "mamamamamama",
    "jklmnopqrstuvwxyzyxwvutsrqponmlkj",
    "nmonqnmomnmomomno",
    "mmmaaaabcdefgmmmmaaaammmaamm",
    "mmmaaammmaaammmabcdefaaaammmmabcdefmmmaaaa",
    "aaaaaaaazzzzzzzz",
    "mmamammmmammamamaaamammma",
    "abcdefghijklmnopqrrqponmlkjihgfedcba",
};

/// In Quake's notation, a is 0 and m is 1.
void setLetters(StylePattern& pattern, std::string_view letters) {
    pattern.levels.clear();
    for (const char letter : letters)
        pattern.levels.push_back(static_cast<float>(letter - 'a') / ('m' - 'a'));
}

/// Samples one period, so that no engine's script needs to know the shapes of waves.
void setWave(StylePattern& pattern, std::string_view rgbGen) {
    constexpr int kSamples = 64;
    DirectiveArguments arguments;
    std::istringstream words{std::string(rgbGen)};
    for (std::string word; words >> word;)
        arguments.words.push_back(word);
    if (arguments.keyword(0) != "wave")
        return;
    ShaderStage stage;
    findStageDirective("rgbgen")(stage, arguments);
    const Wave& wave = stage.rgbWave;
    const bool isNoise = wave.shape == Wave::Shape::Noise;
    pattern.levels.resize(wave.frequency == 0 ? 1 : isNoise ? shading::kNoisePeriod : kSamples);
    pattern.levelsPerSecond = wave.frequency == 0 ? 1 : std::abs(wave.frequency) * (isNoise ? 1 : kSamples);
    pattern.smooth = wave.shape != Wave::Shape::Square;
    for (std::size_t i = 0; i < pattern.levels.size(); ++i)
        pattern.levels[i] = std::clamp(shading::valueAt(wave, i / pattern.levelsPerSecond), 0.F, 1.F);
}

StylePattern patternOf(int style, const Level& level) {
    const Entity& worldspawn = level.entities[0];
    StylePattern pattern{.style = style};
    if (const std::string_view key = worldspawn.text({fmt::format("_style{}rgbgen", style)}); !key.empty())
        setWave(pattern, key);
    else if (style < kFirstSwitched && dialectOf(worldspawn) == Dialect::Quake3 && !holdsLightStyles(level.format))
        setWave(pattern, bsp_file::kDefaultFlicker);
    else if (style < std::ssize(kUsualLetters))
        setLetters(pattern, kUsualLetters[style]);
    return pattern;
}

void addLight(StylePattern& pattern, const LightSource& light, const Entity& keys, Dialect dialect) {
    if (light.name.empty())
        return;
    if (std::ranges::count(pattern.names, light.name) == 0)
        pattern.names.push_back(light.name);
    // In Quake 3 this flag means something else.
    pattern.startsOn = dialect == Dialect::Quake3 || (keys.spawnflags() & 1) == 0;
    const std::string_view letters = keys.text({"pattern"}); // Half-Life's
    if (!letters.empty() && std::ranges::all_of(letters, [](char c) { return c >= 'a' && c <= 'z'; }))
        setLetters(pattern, letters);
}

} // namespace

std::vector<StylePattern> stylePatterns(const Level& level, const Assets& assets) {
    std::map<int, StylePattern> patterns;
    for (const Surface& surface : level.surfaces)
        for (int slot = 1; slot < styleCount(surface); ++slot)
            if (const int style = surface.styles[slot]; surface.lightmap[slot] >= 0 && !patterns.contains(style))
                patterns[style] = patternOf(style, level);
    if (patterns.empty())
        return {};
    Diagnostics saidByTheBake;
    const std::vector<SourceEntity> entities = lightEntities(level);
    for (const LightSource& light : readLights(level, assets, {}, {}, saidByTheBake).sources)
        if (light.entity >= 0 && patterns.contains(light.style))
            addLight(patterns[light.style], light, entities[light.entity].keys, dialectOf(level.entities[0]));
    std::vector<StylePattern> list;
    list.reserve(patterns.size());
    for (auto& [style, pattern] : patterns)
        list.push_back(std::move(pattern));
    return list;
}

StyleLevels styleLevelsAt(const std::vector<StylePattern>& patterns, float time) {
    StyleLevels levels;
    levels.fill(1);
    for (const StylePattern& pattern : patterns) {
        const std::size_t count = pattern.levels.size();
        const double place =
            std::fmod(double{std::max(time, 0.F)} * pattern.levelsPerSecond, static_cast<double>(count));
        const auto step = static_cast<std::size_t>(place);
        const float level = glm::mix(pattern.levels[step], pattern.levels[(step + 1) % count],
                                     pattern.smooth ? static_cast<float>(glm::fract(place)) : 0);
        levels[pattern.style] = pattern.startsOn ? level : 0;
    }
    return levels;
}

} // namespace q3kiln
