#include "bsp/project/definitions.h"

#include "bsp/fgd/fgd_limits.h"
#include "bsp/project/ericw_keys.h"
#include "bsp/project/folders.h"
#include "bsp/settings/dialects.h"
#include "core/text.h"
#include "q3kiln/core/files.h"

#include <algorithm>

namespace q3kiln {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostCandidates = 16;
/// With these, an entity stays within what a BSP can hold.
constexpr std::size_t kMostKeys = 48;
constexpr std::size_t kLongestDefault = 128;

bool isFile(const fs::path& path) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored);
}

fs::path withSlashes(std::string name) {
    std::ranges::replace(name, '\\', '/');
    return pathFromText(name);
}

bool isSameName(const fs::path& a, const fs::path& b) {
    return equalsIgnoringCase(pathText(a.filename()), pathText(b.filename()));
}

FgdSource sourceOf(const fs::path& file) {
    return {pathText(file.lexically_normal()), readFile(file, kMaxFgdBytes)};
}

/// An include is beside the file that names it, or else it is the project's FGD of that name.
Fgd readFgd(const fs::path& file, const std::vector<fs::path>& inProject, Diagnostics& diagnostics) {
    const auto include = [&](const std::string& name, const std::string& from) -> std::optional<FgdSource> {
        const fs::path beside = pathFromText(from).parent_path() / withSlashes(name);
        if (isFile(beside))
            return sourceOf(beside);
        const auto other = std::ranges::find_if(inProject, [&](const fs::path& p) { return isSameName(p, beside); });
        return other == inProject.end() ? std::nullopt : std::optional(sourceOf(*other));
    };
    try {
        return parseFgd(sourceOf(file), include, diagnostics);
    } catch (const Error& error) {
        diagnostics.warn(error.text() + "; the FGD is ignored, so there are no props or defaults", error.where());
        return {};
    }
}

std::vector<fs::path> candidatesFor(const Map& map, const Project& project, const fs::path& mapFolder,
                                    const std::vector<fs::path>& inProject) {
    const std::string_view written = map.editorKeys.text({"_tb_def"});
    const fs::path named = withSlashes(std::string(written.substr(written.find(':') + 1)));
    if (startsWithIgnoringCase(written, "external:"))
        for (const fs::path& folder : {mapFolder, project.root})
            if (isFile(folder / named))
                return {folder / named};
    std::vector<fs::path> found;
    std::ranges::copy_if(inProject, std::back_inserter(found), [&](const fs::path& p) { return isSameName(p, named); });
    // A game of Quake's may well have been edited with the editor's own FGD, which no other stands in for.
    if (found.empty() && (written.empty() || factsOf(project.dialect).isEngine))
        found = inProject;
    std::ranges::stable_partition(found, [&](const fs::path& p) {
        return equalsIgnoringCase(pathText(p.stem()), map.game) || isSameName(p.parent_path(), pathFromText(map.game));
    });
    found.resize(std::min(found.size(), kMostCandidates));
    return found;
}

fs::path bestOf(const std::vector<fs::path>& candidates, const Map& map, const std::vector<fs::path>& inProject) {
    std::set<std::string> used;
    for (const MapEntity& entity : map.entities)
        used.insert(lowerCase(entity.keys.classname()));
    fs::path best = candidates.front();
    std::ptrdiff_t most = 0;
    for (const fs::path& file : candidates.size() > 1 ? candidates : std::vector<fs::path>{}) {
        Diagnostics unsaid;
        const Fgd fgd = readFgd(file, inProject, unsaid);
        if (const auto known =
                std::ranges::count_if(used, [&](const auto& name) { return fgd.classes.contains(name); });
            known > most) {
            most = known;
            best = file;
        }
    }
    return best;
}

const Expression* itemOf(const Expression* table, std::string_view name) {
    if (table == nullptr)
        return nullptr;
    const std::vector<std::string>& names = table->value.names;
    const auto found = std::ranges::find(names, name);
    return found == names.end() ? nullptr : &table->operands[found - names.begin()];
}

std::optional<Expression> modelScaleBeside(const fs::path& fgd, Diagnostics& diagnostics) {
    const fs::path file = fgd.parent_path() / "GameConfig.cfg";
    if (!isFile(file))
        return std::nullopt;
    try {
        const FgdSource source = sourceOf(file);
        FgdScanner in(source.text, source.file);
        const Expression config = parseExpression(in);
        const Expression* scale = itemOf(itemOf(&config, "entities"), "scale");
        return scale != nullptr ? *scale : Expression{};
    } catch (const Error& error) {
        diagnostics.warn(error.text() + "; its scale for models is ignored", error.where());
        return std::nullopt;
    }
}

bool isAnyOf(std::string_view key, KeyNames names) {
    return std::ranges::any_of(names, [&](std::string_view name) { return equalsIgnoringCase(key, name); });
}

/// Some keys act by being there at all: mangle makes a spot, and _phong_angle smooths.
bool takesDefault(const Entity& keys, std::string_view key, std::string_view value, bool isEngine) {
    if (!isEngine)
        return keys.isLight() && isAnyOf(key, {"light", "_light", "_color", "wait", "delay"}) &&
               !(isAnyOf(key, {"light", "_light"}) && !keys.text({"light", "_light"}).empty()) &&
               std::ranges::any_of(leadingNumbers(value), [](double number) { return number != 0; });
    if (isAnyOf(key, {"angles", "mangle", "angle"}))
        return keys.text({"angles", "mangle", "angle"}).empty() && !(keys.isLight() && !isAnyOf(key, {"angles"})) &&
               std::ranges::any_of(leadingNumbers(value), [](double number) { return number != 0; });
    return !isAnyOf(key, {"classname", "origin", "target", "targetname"}) &&
           (!key.starts_with('_') || isAnyOf(key, {"_color"}));
}

} // namespace

Definitions loadDefinitions(const Map& map, const Project& project, Diagnostics& diagnostics) {
    if (project.dialect == Dialect::Quake3)
        return {};
    std::error_code ignored;
    const fs::path mapFolder = fs::absolute(pathFromText(map.file), ignored).parent_path();
    std::vector<fs::path> inProject;
    if (!project.root.empty())
        inProject = filesBelow(project.root, {".fgd"});
    else
        for (fs::directory_iterator entry(mapFolder, ignored); !ignored && entry != end(entry);
             entry.increment(ignored))
            if (equalsIgnoringCase(pathText(entry->path().extension()), ".fgd"))
                inProject.push_back(entry->path());
    std::ranges::sort(inProject);
    const std::vector<fs::path> candidates = candidatesFor(map, project, mapFolder, inProject);
    if (candidates.empty())
        return {};
    const fs::path file = bestOf(candidates, map, inProject);
    return {readFgd(file, inProject, diagnostics), file, modelScaleBeside(file, diagnostics)};
}

Entity defaultsOf(const std::vector<const FgdClass*>& lineage) {
    Entity defaults;
    std::set<std::string> seen;
    for (const FgdClass* ancestor : lineage)
        for (const FgdKey& key : ancestor->keys)
            if (seen.insert(lowerCase(key.name)).second && !key.byDefault.empty() &&
                key.byDefault.size() <= kLongestDefault && defaults.pairs.size() < kMaxFgdClassKeys)
                defaults.pairs.emplace_back(key.name, key.byDefault);
    return defaults;
}

void applyDefinitions(Map& map, const Definitions& definitions) {
    const bool isEngine = factsOf(dialectOf(map.entities[0].keys)).isEngine;
    std::map<std::string, Entity> byClass;
    for (MapEntity& entity : map.entities) {
        Entity& keys = entity.keys;
        if (staysInWorld(keys))
            continue;
        const auto [defaults, isNew] = byClass.try_emplace(std::string(keys.classname()));
        if (isNew)
            defaults->second = defaultsOf(definitions.fgd.lineageOf(keys.classname()));
        for (const auto& [key, value] : defaults->second.pairs)
            if (keys.pairs.size() < kMostKeys && keys.text({key}).empty() && takesDefault(keys, key, value, isEngine))
                keys.set(key, value);
    }
}

} // namespace q3kiln
