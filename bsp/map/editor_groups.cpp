#include "bsp/map/editor_groups.h"

#include "bsp/map/map_lexer.h"
#include "bsp/map/map_limits.h"
#include "core/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <unordered_map>

namespace q3kiln {
namespace {

/// The default editor layer, which worldspawn stands for, is no group.
constexpr int kNoGroup = -1;
constexpr int kOmitted = -2;
constexpr int kUnresolved = -3;

bool hasType(const Entity& keys, std::string_view type) {
    return keys.is("func_group") && equalsIgnoringCase(keys.text({"_tb_type"}), type);
}

/// Gives each entity its group. A parent may come later in the file, so it is resolved on demand.
class GroupResolver {
public:
    GroupResolver(Map& map, Diagnostics& diagnostics)
        : map_(map), diagnostics_(diagnostics), groupOf_(map.entities.size(), kUnresolved),
          depthOf_(map.entities.size(), 0) {
        for (std::size_t i = 0; i < map.entities.size(); ++i) {
            const Entity& keys = map.entities[i].keys;
            if (hasType(keys, "_tb_layer"))
                editorLayers_.emplace(keys.text({"_tb_id"}), i);
            else if (hasType(keys, "_tb_group"))
                groups_.emplace(keys.text({"_tb_id"}), i);
        }
        editorLayers_.erase("");
        groups_.erase("");
    }

    /// An index into Map::groups, kNoGroup or kOmitted.
    int groupOf(std::size_t entity, std::size_t nesting = 0) {
        if (groupOf_[entity] != kUnresolved)
            return groupOf_[entity];
        const Entity& keys = map_.entities[entity].keys;
        if (entity == 0 || hasType(keys, "_tb_layer"))
            return groupOf_[entity] = resolveEditorLayer(entity);

        checkDepth(entity, nesting);
        const std::size_t parent = parentOf(keys);
        int group = groupOf(parent, nesting + 1);
        if (group != kOmitted && hasType(keys, "_tb_group")) {
            checkDepth(entity, depthOf_[entity] = depthOf_[parent] + 1);
            group = addGroup(keys, false, group);
        }
        return groupOf_[entity] = group;
    }

private:
    int resolveEditorLayer(std::size_t entity) {
        const MapEntity& editorLayer = map_.entities[entity];
        if (!editorLayer.keys.flag({"_tb_layer_omit_from_export"}))
            return entity == 0 ? kNoGroup : addGroup(editorLayer.keys, true, kNoGroup);
        const std::string name =
            entity == 0 ? "the default layer" : "layer " + excerpt(editorLayer.keys.text({"_tb_name"}));
        diagnostics_.note(name + " is marked omit-from-export, and is left out", map_.locate(editorLayer.place));
        return kOmitted;
    }

    /// As in the editor, what names a missing parent is in the default editor layer.
    std::size_t parentOf(const Entity& keys) const {
        if (const auto editorLayer = editorLayers_.find(keys.text({"_tb_layer"})); editorLayer != editorLayers_.end())
            return editorLayer->second;
        const auto group = groups_.find(keys.text({"_tb_group"}));
        return group != groups_.end() ? group->second : 0;
    }

    int addGroup(const Entity& keys, bool isEditorLayer, int parent) {
        map_.groups.push_back({std::string(keys.text({"_tb_name"})), isEditorLayer, parent});
        return static_cast<int>(map_.groups.size()) - 1;
    }

    void checkDepth(std::size_t entity, std::size_t depth) const {
        if (depth > kMaxGroupDepth)
            throw Error(fmt::format("this group is inside itself, or more than {} others; correct its _tb_group key",
                                    kMaxGroupDepth),
                        map_.locate(map_.entities[entity].place));
    }

    Map& map_;
    Diagnostics& diagnostics_;
    std::vector<int> groupOf_;
    std::vector<std::size_t> depthOf_;
    std::unordered_map<std::string_view, std::size_t> editorLayers_;
    std::unordered_map<std::string_view, std::size_t> groups_;
};

} // namespace

void resolveGroups(Map& map, Diagnostics& diagnostics) {
    GroupResolver resolver(map, diagnostics);
    for (std::size_t i = 0; i < map.entities.size(); ++i)
        map.entities[i].place.group = resolver.groupOf(i);

    MapEntity& world = map.entities.front();
    if (world.place.group == kOmitted) {
        world.brushes.clear();
        world.patches.clear();
        world.place.group = kNoGroup;
    }
    std::erase_if(map.entities, [](const MapEntity& entity) { return entity.place.group == kOmitted; });
    const auto isEditors = [](const auto& pair) { return startsWithIgnoringCase(pair.first, "_tb_"); };
    std::ranges::copy_if(map.entities.front().keys.pairs, std::back_inserter(map.editorKeys.pairs), isEditors);
    for (MapEntity& entity : map.entities) {
        std::erase_if(entity.keys.pairs, isEditors);
        for (MapBrush& brush : entity.brushes)
            brush.place.group = entity.place.group;
        for (MapPatch& patch : entity.patches)
            patch.place.group = entity.place.group;
    }
}

} // namespace q3kiln
