#include "export/godot/func_godot.h"

#include "bsp/project/folders.h"
#include "core/text.h"
#include "q3kiln/core/files.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace q3kiln::godot {
namespace {

using Path = std::filesystem::path;

constexpr std::size_t kHeadingBytes = 4096;
constexpr std::size_t kMaxDefinitionBytes = 4 << 20;

/// The definitions of a project, each under the path that refers to it: a file's, or "file::id" inside one.
class Definitions {
public:
    Definitions(Path root, Scripts& scripts) : root_(std::move(root)), scripts_(&scripts) {
        std::vector<Path> files = filesBelow(root_, {".tres"});
        std::ranges::stable_partition(
            files, [&](const Path& file) { return *file.lexically_relative(root_).begin() == "addons"; });
        for (const Path& file : files)
            if (const std::string heading = startOfFile(file, kHeadingBytes);
                heading.find("func_godot") != heading.npos || heading.find("FuncGodot") != heading.npos)
                add(file);
    }

    std::map<std::string, EntityClass> classes() {
        std::map<std::string, EntityClass> classes;
        for (const std::string& name : order_) {
            const Definition& definition = definitions_.at(name);
            const std::string classname = firstString(definition.value("classname"));
            if (!classname.empty() && definition.isPlaced())
                classes[lowerCase(classname)] = classOf(name);
        }
        return classes;
    }

private:
    struct Definition {
        std::string file;
        TextProperties properties;
        std::map<std::string, std::string> others; ///< the paths of its file's resources, by their ids

        std::string value(std::string_view name) const { return valueOf(properties, name); }

        /// Of the resources that a value refers to.
        std::vector<std::string> paths(std::string_view name) const {
            std::vector<std::string> found;
            const std::string text = value(name);
            constexpr std::string_view kCall = "Resource(\"";
            for (std::size_t at = text.find(kCall, 3); at != text.npos; at = text.find(kCall, at + 1)) {
                const std::string id = firstString(std::string_view(text).substr(at));
                if (text.compare(at - 3, 3, "Sub") == 0)
                    found.push_back(fmt::format("{}::{}", file, id));
                else if (others.contains(id))
                    found.push_back(others.at(id));
            }
            return found;
        }

        std::string path(std::string_view name) const {
            const std::vector<std::string> found = paths(name);
            return found.empty() ? "" : found.front();
        }

        bool isPlaced() const { return !matchesPattern(path("script"), "*_base_class.gd"); }
    };

    void add(const Path& file) {
        const std::string name = resourcePathOf(file.lexically_relative(root_));
        std::vector<Section> sections = readSections(startOfFile(file, kMaxDefinitionBytes));
        const std::map<std::string, std::string> others = otherPathsOf(sections);
        for (Section& section : sections) {
            if (section.kind == "resource" || section.kind == "sub_resource") {
                if (const std::string key = valueOf(section.properties, "entity_name_property"); !key.empty())
                    nameKey_ = firstString(key);
                order_.push_back(section.kind == "resource" ? name : fmt::format("{}::{}", name, section.field("id")));
                definitions_[order_.back()] = {name, std::move(section.properties), others};
            }
        }
    }

    /// A resource in a table means nothing in another file, so it becomes its path.
    static std::string withoutResources(std::string table, const Definition& definition) {
        for (const std::string_view call : {"ExtResource(", "SubResource("}) {
            for (std::size_t at = table.find(call); at != table.npos; at = table.find(call, at + 1)) {
                const std::size_t end = table.find(')', at);
                const auto known = definition.others.find(firstString(std::string_view(table).substr(at)));
                if (end != table.npos && table[at + call.size()] == '"')
                    table.replace(at, end + 1 - at,
                                  godot::quoted(known == definition.others.end() ? "" : known->second));
            }
        }
        return table;
    }

    /// A table of a class and of its bases, the farthest first.
    void addTables(const std::string& name, std::string_view property, std::set<std::string>& seen,
                   std::vector<std::string>& tables) const {
        const auto found = definitions_.find(name);
        if (found == definitions_.end() || !seen.insert(name).second)
            return;
        for (const std::string& base : found->second.paths("base_classes"))
            addTables(base, property, seen, tables);
        if (const std::string table = found->second.value(property); !table.empty())
            tables.push_back(withoutResources(table, found->second));
    }

    std::string tablesOf(const std::string& name, std::string_view property) const {
        std::set<std::string> seen;
        std::vector<std::string> tables;
        addTables(name, property, seen, tables);
        return listed("[", tables, "]");
    }

    EntityClass classOf(const std::string& name) {
        const Definition& definition = definitions_.at(name);
        EntityClass result{.scene = definition.path("scene_file"),
                           .script = definition.path("script_class"),
                           .nodeClass = firstString(definition.value("node_class")),
                           .groups = stringsIn(definition.value("node_groups"))};
        if (result.script.empty())
            result.script = scripts_->pathOf(result.nodeClass);
        result.nodeClass = scripts_->nativeClassOf(result.nodeClass);
        for (std::string* path : {&result.scene, &result.script})
            if (std::error_code ignored; !is_regular_file(fileOf(*path, root_), ignored))
                path->clear();
        const bool applies = definition.value("auto_apply_to_matching_node_properties") == "true";
        result.definition = {{"metadata/defaults", tablesOf(name, "class_properties")},
                             {"metadata/descriptions", tablesOf(name, "class_property_descriptions")},
                             {"metadata/auto_apply", applies ? "true" : "false"}};
        result.nameKeys = {firstString(definition.value("name_property")), nameKey_};
        result.scales = definition.value("apply_scale_on_map_build") != "false";
        result.turns = definition.value("apply_rotation_on_map_build") != "false";
        for (const char* property : {"collision_layer", "collision_mask"})
            if (const std::string value = definition.value(property); parseNumber(value))
                result.collision.emplace_back(property, value);
        return result;
    }

    Path root_;
    std::string nameKey_; ///< from the map settings
    std::vector<std::string> order_;
    std::map<std::string, Definition> definitions_;
    Scripts* scripts_;
};

} // namespace

std::map<std::string, EntityClass> readFuncGodotClasses(const Path& root, Scripts& scripts) {
    return Definitions(root, scripts).classes();
}

} // namespace q3kiln::godot
