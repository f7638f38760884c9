#include "bsp/level/stage_record.h"

#include "core/text.h"
#include "core/words.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace q3kiln {
namespace {

constexpr std::string_view kKey = kKeysOfBakedLight[0];
constexpr std::string_view kDeluxeKey = kKeysOfBakedLight[1];

using Stage = std::vector<std::string>;

/// Those that are recorded, but for any run of `mode`.
std::vector<Stage> stagesBesides(std::string_view mode, const Entity& worldspawn) {
    std::vector<Stage> stages(1);
    for (std::string_view rest = worldspawn.text({kKey}); !rest.empty();) {
        const std::string_view word = takeWord(rest);
        stages.back().emplace_back(word.substr(0, word.find(';')));
        if (word.ends_with(';'))
            stages.emplace_back();
    }
    std::erase_if(stages, [&](const Stage& stage) { return stage.empty() || stage.front() == mode; });
    return stages;
}

void store(const std::vector<Stage>& stages, Entity& worldspawn) {
    std::vector<std::string> texts;
    for (const Stage& stage : stages)
        std::erase_if(texts.emplace_back(fmt::format("{}", fmt::join(stage, " "))),
                      [](char c) { return c == '\\' || c == '"' || c == ';' || static_cast<unsigned char>(c) < ' '; });
    if (texts.empty())
        worldspawn.erase(kKey);
    else
        worldspawn.set(kKey, fmt::format("{}", fmt::join(texts, "; ")));
}

} // namespace

void recordStage(Entity& worldspawn, std::span<const std::string> words) {
    if (words.empty())
        return;
    std::vector<Stage> stages = stagesBesides(words.front(), worldspawn);
    stages.emplace_back(words.begin(), words.end());
    store(stages, worldspawn);
}

void recordLight(Entity& worldspawn, std::span<const std::string> words, const StoredLight& encoding) {
    Stage truths;
    for (const auto& [holds, word] : {std::pair{encoding.deluxe, "-deluxe"},
                                      {encoding.srgbColours, "-sRGBcolor"},
                                      {encoding.srgbTextures, "-sRGBtex"},
                                      {encoding.srgbLight, "-sRGBlight"}})
        if (holds)
            truths.emplace_back(word);
    std::vector<Stage> stages = stagesBesides("-light", worldspawn);
    if (!words.empty() || !truths.empty())
        stages.push_back(words.empty() ? Stage{"-light"} : Stage(words.begin(), words.end()));
    // Dæmon looks for these texts in every stage, and minds their case.
    const auto misleads = [&](const std::string& word) {
        return (matchesPattern(word, "-*srgb*") || (matchesPattern(word, "-deluxe*") && !encoding.deluxe)) &&
               std::ranges::count(truths, word) == 0;
    };
    for (Stage& stage : stages)
        std::erase_if(stage, misleads);
    for (const std::string& word : truths)
        if (std::ranges::count(stages.back(), word) == 0)
            stages.back().push_back(word);
    store(stages, worldspawn);
    // Unless it is told, DarkPlaces takes deluxemaps to be in world space.
    if (encoding.tangentSpace)
        worldspawn.set(kDeluxeKey, "2");
    else if (worldspawn.text({kDeluxeKey}) == "2")
        worldspawn.erase(kDeluxeKey);
}

} // namespace q3kiln
