#include "bsp/project/external_maps.h"

#include "bsp/level/placement.h"
#include "core/text.h"
#include "q3kiln/core/files.h"

#include <fmt/core.h>
#include <glm/matrix.hpp>

#include <algorithm>
#include <map>

namespace q3kiln {
namespace {

bool isExternal(const MapEntity& entity) {
    return entity.keys.is("misc_external_map");
}

/// It stands as a misc_model would.
Pose poseOf(const Entity& keys) {
    const std::string scale(keys.text({"_external_map_scale"}));
    const bool turned = keys.vector({"_external_map_angles"}).value_or(DVec3{0}) != DVec3{0};
    return modelPose({{{"origin", std::string(keys.text({"origin"}))},
                       {"angles", turned ? std::string(keys.text({"_external_map_angles"})) : ""},
                       {"angle", std::string(keys.text({"_external_map_angle"}))},
                       {"modelscale_vec", scale},
                       {"modelscale", scale}}});
}

/// The texture moves with the face.
void move(MapFace& face, const Pose& pose, const glm::dmat3& forNormals) {
    const DVec3 normal = forNormals * face.plane.normal;
    const double length = glm::length(normal);
    face.plane = {normal / length, (face.plane.dist + glm::dot(normal, pose.origin)) / length};
    TextureProjection& projection = face.projection;
    projection.u = forNormals * projection.u;
    projection.v = forNormals * projection.v;
    projection.offset -= DVec2(glm::dot(projection.u, pose.origin), glm::dot(projection.v, pose.origin));
}

/// Reads each file once.
class Prefabs {
public:
    Prefabs(const Map& map, const std::filesystem::path& root, Diagnostics& diagnostics)
        : map_(map), folders_{pathFromText(map.file).parent_path(), root}, diagnostics_(diagnostics) {}

    const std::vector<MapBrush>& brushesFor(const MapEntity& entity) {
        std::string name(entity.keys.text({"_external_map"}));
        std::ranges::replace(name, '\\', '/');
        const auto [file, isNew] = files_.try_emplace(name);
        try {
            if (isNew)
                file->second = read(name);
        } catch (const Error& error) {
            diagnostics_.warn(
                fmt::format("the _external_map \"{}\" is left out wherever it is used: {}", name, error.what()),
                map_.locate(entity.place));
        }
        return file->second;
    }

private:
    std::vector<MapBrush> read(const std::string& name) {
        for (const std::filesystem::path& folder : folders_) {
            const std::filesystem::path file = folder / pathFromText(name);
            if (std::error_code ignored; !std::filesystem::is_regular_file(file, ignored))
                continue;
            const std::string text = readFile(file, bytesLeft_);
            bytesLeft_ -= text.size();
            std::vector<MapBrush> brushes;
            for (MapEntity& entity : parseMap(text, pathText(file), diagnostics_).entities)
                std::ranges::move(entity.brushes, std::back_inserter(brushes));
            if (brushes.empty())
                throw Error("it has no brushes");
            return brushes;
        }
        throw Error("there is no such file in the map's folder or the project's");
    }

    const Map& map_;
    std::array<std::filesystem::path, 2> folders_;
    Diagnostics& diagnostics_;
    std::map<std::string, std::vector<MapBrush>> files_;
    std::size_t bytesLeft_ = kMaxExternalMapBytes;
};

void place(const std::vector<MapBrush>& brushes, MapEntity& entity) {
    const Pose pose = poseOf(entity.keys);
    const glm::dmat3 forNormals = glm::transpose(glm::inverse(pose.axes));
    entity.brushes = brushes;
    for (int number = 0; MapBrush & brush : entity.brushes) {
        brush.place = entity.place;
        brush.place.brush = number++;
        for (MapFace& face : brush.faces)
            move(face, pose, forNormals);
    }
    const std::string_view classname = entity.keys.text({"_external_map_classname"});
    entity.keys.set("classname", std::string(classname.empty() ? "func_group" : classname));
    std::erase_if(entity.keys.pairs, [](const auto& pair) {
        return startsWithIgnoringCase(pair.first, "_external_map") || equalsIgnoringCase(pair.first, "origin");
    });
}

} // namespace

void takeInExternalMaps(Map& map, const std::filesystem::path& root, Diagnostics& diagnostics) {
    Prefabs prefabs(map, root, diagnostics);
    std::erase_if(map.entities,
                  [&](const MapEntity& entity) { return isExternal(entity) && prefabs.brushesFor(entity).empty(); });
    std::size_t faces = 0;
    for (const MapEntity& entity : map.entities) {
        if (!isExternal(entity))
            continue;
        for (const MapBrush& brush : prefabs.brushesFor(entity))
            faces += brush.faces.size();
        if (faces > kMaxExternalFaces)
            throw Error(fmt::format("with this one, the misc_external_maps have over {} faces, which is the limit; "
                                    "use fewer or simpler ones",
                                    kMaxExternalFaces),
                        map.locate(entity.place));
    }
    for (MapEntity& entity : map.entities)
        if (isExternal(entity))
            place(prefabs.brushesFor(entity), entity);
}

} // namespace q3kiln
