#include "bsp/file/entity_lump.h"

#include "bsp/map/map_lexer.h"
#include "bsp/map/map_limits.h"
#include "core/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace q3kiln {
namespace {

std::string safeToken(std::string_view text) {
    std::string token;
    for (const char c : text.substr(0, kEngineTokenBytes)) {
        if (c == '\n')
            token += "\\n";
        else if (c != '\r' && c != '\0')
            token += c == '"' ? '\'' : c;
    }
    // The game looks for the end of an entity without asking whether the brace was in quotes.
    if (token.starts_with('}'))
        token.front() = ')';
    token.resize(std::min(token.size(), kEngineTokenBytes));
    return token;
}

bool isEssential(std::string_view key) {
    constexpr std::string_view kKeys[] = {"classname", "model",      "origin",     "angle",   "angles",
                                          "target",    "targetname", "spawnflags", "gridsize"};
    return std::any_of(std::begin(kKeys), std::end(kKeys), [&](auto name) { return equalsIgnoringCase(key, name); });
}

std::string_view token(MapLexer& in, std::string_view what) {
    if (in.peek() == '"')
        return in.quoted(false);
    const std::string_view word = in.word();
    if (word.empty())
        in.unexpected(what);
    return word;
}

} // namespace

Entity engineSafe(const Entity& entity) {
    std::vector<std::optional<std::pair<std::string, std::string>>> kept(entity.pairs.size());
    std::size_t keys = 0;
    std::size_t bytes = 0;
    for (const bool essential : {true, false}) {
        for (std::size_t i = 0; i < kept.size() && keys < kEngineEntityKeys; ++i) {
            if (isEssential(entity.pairs[i].first) != essential)
                continue;
            std::pair pair(safeToken(entity.pairs[i].first), safeToken(entity.pairs[i].second));
            const std::size_t size = pair.first.size() + pair.second.size() + 2;
            if (bytes + size > kEngineEntityBytes)
                continue;
            bytes += size;
            ++keys;
            kept[i] = std::move(pair);
        }
    }
    Entity safe;
    for (auto& pair : kept)
        if (pair)
            safe.pairs.push_back(std::move(*pair));
    return safe;
}

std::string encodeEntities(const std::vector<Entity>& entities) {
    std::string text;
    for (const Entity& entity : entities) {
        text += "{\n";
        for (const auto& [key, value] : entity.pairs)
            text += fmt::format("\"{}\" \"{}\"\n", key, value);
        text += "}\n";
    }
    return text + '\0';
}

std::vector<Entity> decodeEntities(std::string_view text, const std::string& file) {
    MapLexer in(text.substr(0, text.find('\0')), file + " (entity lump)");
    std::vector<Entity> entities;
    while (!in.atEnd()) {
        in.where.entity = static_cast<int>(entities.size());
        in.expect('{', "to start an entity");
        Entity& entity = entities.emplace_back();
        in.checkCount(entities.size(), kMaxMapEntities, "entities");
        while (!in.accept('}')) {
            const std::string_view key = token(in, "a key, or } to end the entity");
            entity.pairs.emplace_back(key, token(in, "a value"));
            in.checkCount(entity.pairs.size(), kMaxEntityKeys, "keys in the entity");
        }
    }
    if (entities.empty() || !entities.front().is("worldspawn"))
        throw Error("the BSP's entities do not start with worldspawn; compile its map again", {file});
    return entities;
}

} // namespace q3kiln
