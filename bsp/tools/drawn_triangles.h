#pragma once

#include "bsp/tools/model_text.h"
#include "core/box_index.h"
#include "q3kiln/bsp/map/map.h"
#include "q3kiln/core/winding.h"

namespace q3kiln {

/// The triangles that one model of a level draws, for finding which faces of its brushes they came from.
class DrawnTriangles {
public:
    DrawnTriangles(const Level& level, const Model& model, const Assets& assets);

    /// The alignment of the triangle with that shader which covers most of a face, if any lies on it. It is in repeats,
    /// before the shader's q3map_tcMod.
    std::optional<TextureProjection> claim(const Winding& face, const Shader& shader);

    /// Those that no face has claimed, and that no compiler would make again from the rest: the baked models.
    MeshesByShader unclaimed(bool lightmapped, const Vec3& offset) const;

private:
    struct Triangle {
        const Surface* surface;
        const Shader* shader;
        std::array<const Vertex*, 3> corners;
        double area = 0;
        double claimed = 0;
    };

    static Winding faceUnder(const Triangle& triangle);
    static std::vector<DBounds> boxesOf(const std::vector<Triangle>& triangles);
    static std::vector<Triangle> trianglesOf(const Level& level, const Model& model, const Assets& assets);

    std::vector<Triangle> triangles_;
    BoxIndex index_;
};

/// The shaders that the compiler makes surfaces for unasked: those of copies, such as q3map_backShader's, and of the
/// fog hull. In lower case.
std::set<std::string> derivedShaders(const Level& level, const Assets& assets);

/// The texture coordinates that the shader's q3map_tcMod turns into `st`.
DVec2 undirectedSt(const Shader& shader, const DVec2& st);

} // namespace q3kiln
