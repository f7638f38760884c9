#include "bsp/tools/model_text.h"

#include "bsp/assets/game_images.h"
#include "bsp/level/level_queries.h"

#include <fmt/format.h>

#include <algorithm>

namespace q3kiln {
namespace {

/// A name from a BSP may hold anything, and must stay one value on one line.
std::string inert(std::string name) {
    std::ranges::replace_if(name, [](char c) { return c == '"' || static_cast<unsigned char>(c) < ' '; }, '_');
    return name;
}

template <class... Values>
void line(std::string& text, fmt::format_string<Values...> form, Values&&... values) {
    fmt::format_to(std::back_inserter(text), form, std::forward<Values>(values)...);
    text += '\n';
}

void addAseList(std::string& text, std::string_view heading, std::size_t count, const auto& addRow) {
    line(text, "\t\t*{} {{", heading);
    for (std::size_t row = 0; row < count; ++row)
        addRow(row);
    line(text, "\t\t}}");
}

void addAseMesh(std::string& text, const Mesh& mesh) {
    const std::size_t faces = mesh.indices.size() / 3;
    const auto corner = [&](std::size_t face, int which) { return mesh.indices[3 * face + which]; };
    line(text, "\t\t*TIMEVALUE 0\n\t\t*MESH_NUMVERTEX {}\n\t\t*MESH_NUMFACES {}", mesh.vertices.size(), faces);
    addAseList(text, "MESH_VERTEX_LIST", mesh.vertices.size(), [&](std::size_t i) {
        const Vec3& at = mesh.vertices[i].position;
        line(text, "\t\t\t*MESH_VERTEX {} {:f} {:f} {:f}", i, at.x, at.y, at.z);
    });
    addAseList(text, "MESH_FACE_LIST", faces, [&](std::size_t i) {
        line(text, "\t\t\t*MESH_FACE {}: A: {} B: {} C: {} AB: 1 BC: 1 CA: 1 *MESH_SMOOTHING 0 *MESH_MTLID 0", i,
             corner(i, 0), corner(i, 1), corner(i, 2));
    });
    line(text, "\t\t*MESH_NUMTVERTEX {}", mesh.vertices.size());
    addAseList(text, "MESH_TVERTLIST", mesh.vertices.size(), [&](std::size_t i) {
        line(text, "\t\t\t*MESH_TVERT {} {:f} {:f} 0", i, mesh.vertices[i].st.x, 1 - mesh.vertices[i].st.y);
    });
    line(text, "\t\t*MESH_NUMTVFACES {}", faces);
    addAseList(text, "MESH_TFACELIST", faces, [&](std::size_t i) {
        line(text, "\t\t\t*MESH_TFACE {} {} {} {}", i, corner(i, 0), corner(i, 1), corner(i, 2));
    });
    addAseList(text, "MESH_NORMALS", faces, [&](std::size_t i) {
        const auto vertex = [&](int which) -> const Vertex& { return mesh.vertices[corner(i, which)]; };
        const Vec3 across =
            unitOr(glm::cross(vertex(1).position - vertex(0).position, vertex(2).position - vertex(0).position),
                   vertex(0).normal);
        line(text, "\t\t\t*MESH_FACENORMAL {} {:f} {:f} {:f}", i, across.x, across.y, across.z);
        for (int which = 0; which < 3; ++which) {
            const Vec3& normal = vertex(which).normal;
            line(text, "\t\t\t\t*MESH_VERTEXNORMAL {} {:f} {:f} {:f}", corner(i, which), normal.x, normal.y, normal.z);
        }
    });
}

} // namespace

void appendMesh(Mesh& whole, const Mesh& part, const Vec3& offset) {
    for (const int index : part.indices)
        whole.indices.push_back(index + static_cast<int>(whole.vertices.size()));
    for (const Vertex& vertex : part.vertices)
        whole.vertices.emplace_back(vertex).position += offset;
}

MeshesByShader drawnMeshes(const Level& level, float patchError) {
    MeshesByShader meshes;
    const std::vector<Vec3> offsets = surfaceOffsets(level);
    for (std::size_t i = 0; i < level.surfaces.size(); ++i) {
        const LevelShader& shader = level.shaders[level.surfaces[i].shader];
        const Mesh mesh = surfaceMesh(level.surfaces[i], patchError);
        if (!mesh.indices.empty() && (shader.surfaceFlags & surface_flags::kNoDraw) == 0)
            appendMesh(meshes[shader.name], mesh, offsets[i]);
    }
    return meshes;
}

BitmapOf editorImages(const Assets& assets) {
    return [&assets](const std::string& name) {
        const Shader& shader = assets.shader(name);
        for (const std::string& image : {shader.editorImage, name, appearanceOf(shader, assets).image})
            if (const std::optional<FoundFile> file = GameImages(assets).find(image))
                return "../" + file->name;
        return name;
    };
}

std::string objText(const MeshesByShader& meshes, const std::string& library) {
    std::string text;
    line(text, "mtllib {}", inert(library));
    int first = 1;
    for (const auto& [shader, mesh] : meshes) {
        line(text, "o {0}\nusemtl {0}", inert(shader));
        for (const Vertex& vertex : mesh.vertices) {
            const Vec3& at = vertex.position;
            const Vec3& normal = vertex.normal;
            line(text, "v {} {} {}\nvt {} {}\nvn {} {} {}", at.x, at.z, 0 - at.y, vertex.st.x, 1 - vertex.st.y,
                 normal.x, normal.z, 0 - normal.y);
        }
        for (std::size_t i = 0; i < mesh.indices.size(); i += 3)
            line(text, "f {0}/{0}/{0} {1}/{1}/{1} {2}/{2}/{2}", first + mesh.indices[i], first + mesh.indices[i + 1],
                 first + mesh.indices[i + 2]);
        first += static_cast<int>(mesh.vertices.size());
    }
    return text;
}

std::string mtlText(const MeshesByShader& meshes, const BitmapOf& bitmapOf) {
    std::string text;
    for (const auto& [shader, mesh] : meshes)
        line(text, "newmtl {}\nKd 1 1 1\nmap_Kd {}", inert(shader), inert(bitmapOf(shader)));
    return text;
}

std::string aseText(const MeshesByShader& meshes, const BitmapOf& bitmapOf) {
    std::string text;
    line(text, "*3DSMAX_ASCIIEXPORT 200\n*MATERIAL_LIST {{\n\t*MATERIAL_COUNT {}", meshes.size());
    int number = 0;
    for (const auto& [shader, mesh] : meshes)
        line(text,
             "\t*MATERIAL {0} {{\n\t\t*MATERIAL_NAME \"{1}\"\n\t\t*MATERIAL_CLASS \"Standard\"\n\t\t*MATERIAL_DIFFUSE "
             "1 1 1\n"
             "\t\t*MAP_DIFFUSE {{\n\t\t\t*MAP_NAME \"{1}\"\n\t\t\t*MAP_CLASS \"Bitmap\"\n\t\t\t*BITMAP "
             "\"{2}\"\n\t\t}}\n\t}}",
             number++, inert(shader), inert(bitmapOf(shader)));
    line(text, "}}");
    number = 0;
    for (const auto& [shader, mesh] : meshes) {
        line(text,
             "*GEOMOBJECT {{\n\t*NODE_NAME \"mesh{0}\"\n\t*NODE_TM {{\n\t\t*NODE_NAME \"mesh{0}\"\n\t\t*TM_ROW0 1 0 0\n"
             "\t\t*TM_ROW1 0 1 0\n\t\t*TM_ROW2 0 0 1\n\t\t*TM_ROW3 0 0 0\n\t}}\n\t*MESH {{",
             number);
        addAseMesh(text, mesh);
        line(text, "\t}}\n\t*MATERIAL_REF {}\n}}", number++);
    }
    return text;
}

} // namespace q3kiln
