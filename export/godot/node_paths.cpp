#include "export/godot/node_paths.h"

#include "core/text.h"
#include "export/scene/names.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace q3kiln::godot {
namespace {

using Kind = SceneNode::Kind;

std::string nodeName(std::string_view text) {
    constexpr std::string_view kBanned = ".:@/\"%";
    std::string name = validUtf8(std::string(text));
    std::ranges::replace_if(
        name, [&](char c) { return static_cast<unsigned char>(c) < ' ' || kBanned.find(c) != kBanned.npos; }, '_');
    return name;
}

/// Entities that have the same one are told apart by numbers.
struct Stem {
    bool isClass = false; ///< or else the entity's own name
    std::string text;

    bool operator<(const Stem& other) const { return std::tie(isClass, text) < std::tie(other.isClass, other.text); }
};

Stem stemOf(const Entity& keys, const GameProject& project) {
    const EntityClass* known = project.classOf(keys.classname());
    if (const std::string_view name = known != nullptr ? known->nameOf(keys) : ""; !name.empty())
        return {false,
                name.starts_with('%') && name.size() > 1 ? nodeName(name.substr(1)) : "entity_" + nodeName(name)};
    const std::string_view name = keys.text({"targetname"});
    return {name.empty(), nodeName(name.empty() ? keys.classname() : name)};
}

/// The entities of one stem.
struct Namesakes {
    std::vector<std::pair<std::string, Vec3>> before;
    std::vector<std::pair<std::size_t, Vec3>> now; ///< into Scene::nodes
};

void addEarlier(const PlacedNode& node, const GameProject& project, std::map<Stem, Namesakes>& namesakes) {
    const std::vector<std::string> words = stringsIn(valueOf(node.properties, "metadata/keys"));
    Entity keys;
    for (std::size_t i = 0; i + 1 < words.size(); i += 2)
        keys.pairs.emplace_back(words[i], words[i + 1]);
    if (const std::optional<Vec3> place = translationOf(valueOf(node.properties, "transform")); place && !words.empty())
        namesakes[stemOf(keys, project)].before.emplace_back(node.name, *place);
}

/// Nearest pairs first. Pairs of a great many are taken only where nothing has moved.
void inheritNames(const Namesakes& namesakes, std::set<std::string>& taken, std::vector<std::string>& names) {
    constexpr std::size_t kMostPairs = 1 << 20;
    const bool few = namesakes.before.size() * namesakes.now.size() <= kMostPairs;
    std::vector<std::tuple<float, std::size_t, std::size_t>> pairs;
    for (std::size_t old = 0; old < namesakes.before.size(); ++old)
        for (const auto& [index, place] : namesakes.now)
            if (few || (place == namesakes.before[old].second && pairs.size() < kMostPairs))
                pairs.emplace_back(glm::distance(place, namesakes.before[old].second), index, old);
    // Among entities in one place, the shorter name has the lower number.
    std::ranges::sort(pairs, {}, [&](const auto& pair) {
        const auto& [distance, index, old] = pair;
        return std::tuple(distance, index, namesakes.before[old].first.size(), old);
    });
    for (const auto& [distance, index, old] : pairs)
        if (names[index].empty() && taken.insert(namesakes.before[old].first).second)
            names[index] = namesakes.before[old].first;
}

/// Goes on counting from `number`.
std::string takeName(const Stem& stem, int& number, std::set<std::string>& taken) {
    for (;;) {
        std::string name = ++number == 1 && !stem.isClass ? stem.text : fmt::format("{}_{}", stem.text, number);
        if (taken.insert(name).second)
            return name;
    }
}

} // namespace

Vec3 pivotOf(const SceneNode& entity) {
    return entity.bounds.empty() || !entity.keys.text({"origin"}).empty() ? Vec3(0) : entity.bounds.centre();
}

std::vector<NodePath> nodePaths(const Scene& scene, const Level& level, const GameProject& project,
                                const PlacedNodes& before, const PlacedNodes& own) {
    std::vector<std::string> names(scene.nodes.size());
    std::set<std::string> taken;
    std::map<Stem, Namesakes> namesakes;
    std::size_t groups = 0;
    for (std::size_t i = 1; i < names.size(); ++i) {
        const SceneNode& node = scene.nodes[i];
        if (node.kind == Kind::Point || node.kind == Kind::Brush || node.kind == Kind::Trigger) {
            namesakes[stemOf(node.keys, project)].now.emplace_back(
                i, project.axes().point(node.translation + pivotOf(node)));
        } else if (node.model == 0) {
            const std::string group = node.kind == Kind::World ? "" : level.source.value().groups.at(groups++).name;
            int number = 0;
            names[i] = takeName({false, group.empty() ? node.name : nodeName(group)}, number, taken);
        }
    }
    for (const auto& [path, node] : before)
        addEarlier(node, project, namesakes);
    for (const auto& [stem, entities] : namesakes)
        inheritNames(entities, taken, names);

    const auto nameTheRest = [&](bool ofClasses) {
        for (const auto& [stem, entities] : namesakes)
            for (int number = 0; const auto& [index, place] : entities.now)
                if (stem.isClass == ofClasses && names[index].empty())
                    names[index] = takeName(stem, number, taken);
    };
    nameTheRest(false);
    for (const PlacedNodes* nodes : {&before, &own})
        for (const auto& [path, node] : *nodes)
            taken.insert({node.name, node.parent.substr(node.parent.rfind('/') + 1)});
    nameTheRest(true);

    std::vector<NodePath> paths(names.size());
    for (std::size_t i = 1; i < paths.size(); ++i) {
        const SceneNode& node = scene.nodes[i];
        const std::string other = node.light && node.parent > 0 ? names[node.parent] + "_light" : node.name;
        (paths[i] = paths[node.parent]).push_back(names[i].empty() ? other : names[i]);
    }
    return paths;
}

} // namespace q3kiln::godot
