#include "bsp/project/props.h"

#include "bsp/assets/file_system.h"
#include "bsp/level/camera.h"
#include "bsp/level/placement.h"
#include "bsp/settings/dialects.h"
#include "bsp/settings/entity_keys.h"
#include "bsp/settings/solid_keys.h"
#include "core/text.h"
#include "q3kiln/core/files.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace q3kiln {
namespace {

using Type = ExpressionValue::Type;

/// Patterns of paths that show an entity in the editor, and are no part of the level.
constexpr std::string_view kMarkers = "editor* */editor* *gizmo* *.spr *.sp2 *.png *.jpg *.jpeg *.tga *.svg *.bsp";
/// The formats whose own axes are the map's.
constexpr std::string_view kQuakeFormats = "*.mdl *.md2 *.md3 *.mdx *.dkm *.ase";

bool matchesAny(std::string_view text, std::string_view patterns) {
    while (!patterns.empty())
        if (matchesPattern(text, takeWord(patterns)))
            return true;
    return false;
}

std::string vectorText(const DVec3& v) {
    return fmt::format("{:.9g} {:.9g} {:.9g}", v.x, v.y, v.z);
}

std::vector<double> numbersOf(const ExpressionValue& value) {
    return value.type == Type::Number ? std::vector{value.number} : leadingNumbers(value.text);
}

/// One number or three. Of a list, the first item that is a scale.
std::optional<DVec3> scaleOf(const ExpressionValue& value) {
    for (const ExpressionValue& item : value.items)
        if (const std::optional<DVec3> scale = scaleOf(item))
            return scale;
    const std::vector<double> numbers = numbersOf(value);
    if (numbers.empty())
        return std::nullopt;
    return numbers.size() >= 3 ? DVec3(numbers[0], numbers[1], numbers[2]) : DVec3(numbers[0]);
}

/// Pitch down, yaw and roll.
DVec3 anglesOf(const Entity& keys, std::string_view path) {
    if (const std::optional<DVec3> mangle = keys.vector({"mangle"});
        mangle && startsWithIgnoringCase(keys.classname(), "light"))
        return {-mangle->y, mangle->x, mangle->z};
    if (const std::optional<DVec3> angles = keys.vector({"angles", "mangle"}))
        return *angles * DVec3(matchesPattern(path, "*.mdl") ? -1 : 1, 1, 1);
    const double angle = keys.number({"angle"}).value_or(0);
    return angle == -1 ? DVec3(-90, 0, 0) : angle == -2 ? DVec3(90, 0, 0) : DVec3(0, angle, 0);
}

/// The angles of a model that is given a quarter turn to the left before it is turned by `angles`.
DVec3 afterQuarterTurn(const DVec3& angles) {
    const glm::dmat3 turned = modelPose({{{"angles", vectorText(angles)}}}).axes;
    const DVec3 forward = turned[1];
    const DVec3 left = -turned[0];
    const double level = std::hypot(forward.x, forward.y);
    const bool upright = level < 1e-7;
    return DVec3(std::atan2(-forward.z, level),
                 upright ? std::atan2(-left.x, left.y) : std::atan2(forward.y, forward.x),
                 upright ? 0 : std::atan2(left.z, turned[2].z)) /
               kRadiansPerDegree +
           0.0;
}

class PropMaker {
public:
    PropMaker(const Map& map, const Definitions& definitions, const Project& project, const Assets& assets)
        : map_(map), definitions_(definitions), assets_(assets), isEngine_(factsOf(project.dialect).isEngine) {
        std::string mods(map.editorKeys.text({"_tb_mod"}));
        std::ranges::replace(mods, ';', ' ');
        for (std::string_view rest = mods; !rest.empty();)
            folders_.push_back(fmt::format("{}/", takeWord(rest)));
        folders_.insert(folders_.end(), {"", "assets/"});
        if (!project.root.empty())
            folders_.push_back(pathText(definitions.file.parent_path().lexically_relative(project.root)) + '/');
    }

    /// The keys of its misc_model, if it shows one.
    std::optional<Entity> propOf(const Entity& own) {
        const Known& known = classOf(own.classname());
        if (known.models.empty() || isPlayerStart(own) || equalsIgnoringCase(own.text({"_lightkind"}), "sun"))
            return std::nullopt;
        Entity keys = own;
        keys.pairs.insert(keys.pairs.end(), known.defaults.pairs.begin(), known.defaults.pairs.end());
        ExpressionValue model;
        for (const Expression* expression : known.models)
            if (model.type == Type::Undefined)
                model = evaluate(*expression, keys);
        const std::string path = pathOf(model.type == Type::Table ? model["path"].text : model.text);
        if (path.empty() || path.starts_with('*') || matchesAny(path, kMarkers))
            return std::nullopt;

        const bool isQuakes = matchesAny(path, kQuakeFormats);
        DVec3 scale = scaleOf(model["scale"]).value_or(defaultScale(keys, isQuakes));
        DVec3 angles = anglesOf(own, path);
        if (!isQuakes) { // The editor takes a file's (x, y, z) as (z, x, y), and a misc_model as (x, -z, y).
            std::swap(scale.x, scale.y);
            angles = afterQuarterTurn(angles);
        }
        // Quake's monsters and items are not there when the level is lit.
        const bool casts = !own.isLight() && own.number({"_shadow"}).value_or(isEngine_ || !isQuakes ? 1 : 0) > 0;
        Entity prop{{{"classname", "misc_model"},
                     {"model", path},
                     {"origin", vectorText(own.origin())},
                     {"angles", vectorText(angles)},
                     {"modelscale_vec", vectorText(scale)},
                     {"_castShadows", casts ? "1" : "0"},
                     {"_lightmapUVs", "unwrap"},
                     {"_lightmapscale", "0.5"}}};
        if (const std::vector<double> frame = numbersOf(model["frame"]); isQuakes && !frame.empty())
            prop.set("_frame", fmt::format("{}", frame[0]));
        for (const auto& pair : own.pairs)
            if (std::ranges::any_of(kSurfaceKeys, [&](const Key& key) { return key.isNamed(pair.first); }))
                prop.set(pair.first, pair.second);
        return prop;
    }

private:
    struct Known {
        std::vector<const Expression*> models; ///< the class's own first
        Entity defaults;
    };

    const Known& classOf(std::string_view classname) {
        const auto [known, isNew] = classes_.try_emplace(std::string(classname));
        if (!isNew)
            return known->second;
        const std::vector<const FgdClass*> lineage = definitions_.fgd.lineageOf(classname);
        for (const FgdClass* ancestor : lineage)
            if (ancestor->model && lineage[0]->kind == FgdClass::Kind::Point)
                known->second.models.push_back(&*ancestor->model);
        known->second.defaults = defaultsOf(lineage);
        return known->second;
    }

    /// The editor's paths start at its game path, which the map does not name.
    std::string pathOf(std::string_view written) const {
        for (const std::string_view prefix : {":", "res://"})
            written.remove_prefix(written.starts_with(prefix) ? prefix.size() : 0);
        if (written.empty())
            return {};
        for (const std::string& folder : folders_)
            if (const std::optional<FoundFile> file = assets_.files().find(folder + std::string(written)))
                return file->name;
        return std::string(written);
    }

    /// An importer's game configuration, which is seldom in the project, shows models in metres.
    DVec3 defaultScale(const Entity& keys, bool isQuakes) const {
        if (definitions_.modelScale)
            return scaleOf(evaluate(*definitions_.modelScale, keys)).value_or(DVec3{1});
        return DVec3(isEngine_ && !isQuakes ? unitsPerMetreOf(map_.entities[0].keys) : 1);
    }

    const Map& map_;
    const Definitions& definitions_;
    const Assets& assets_;
    bool isEngine_;
    std::vector<std::string> folders_;
    std::map<std::string, Known> classes_;
};

} // namespace

void placeProps(Map& map, const Definitions& definitions, const Project& project, const Assets& assets,
                Diagnostics& /*diagnostics*/) {
    PropMaker maker(map, definitions, project, assets);
    std::vector<MapEntity> props;
    for (MapEntity& entity : map.entities) {
        if (!entity.brushes.empty() || !entity.patches.empty() || entity.keys.is("misc_model") ||
            !entity.keys.vector({"origin"}))
            continue;
        std::optional<Entity> prop = maker.propOf(entity.keys);
        if (!prop)
            continue;
        if (!entity.keys.isLight()) {
            const std::string name = fmt::format("_prop{}", props.size());
            entity.keys.set(solidKey("_prop").name(), name);
            prop->set("_target", name);
        }
        props.push_back({.keys = std::move(*prop), .place = entity.place});
    }
    std::ranges::move(props, std::back_inserter(map.entities));
}

} // namespace q3kiln
