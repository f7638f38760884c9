#pragma once

#include "bsp/look/material.h"
#include "light/render.h"
#include "light/trace/ray_scene.h"

namespace q3kiln::preview {

/// A ray from the eye, with the steps to its neighbours across and down the picture.
struct EyeRay {
    Vec3 direction;
    Vec3 across;
    Vec3 down;
};

/// A level as one eye sees it. Positions are relative to the eye, and only the faces turned to it are kept.
class View {
public:
    View(const Level& level, const Assets& assets, const RenderOptions& options, const Vec3& eye);

    const RayScene& rays() const { return rays_; }
    /// The colour on the screen, from 0 to 1, of a ray whose first hit is known.
    Vec3 colourOf(const EyeRay& ray, const std::optional<Hit>& hit) const;

private:
    struct Face {
        std::array<int, 3> corners;
        int surface;
    };
    struct FogVolume {
        Bounds bounds;
        const Shader* shader;
    };

    std::vector<Material> makeMaterials(const Assets& assets) const;
    std::vector<Triangle> gatherFaces(const Vec3& eye);
    void addFaces(int surface, const Vec3& offset, std::vector<Triangle>& triangles);
    void loadTextures(const Assets& assets);
    void loadLight();
    void loadFog(const Assets& assets, const Vec3& eye);

    Fragment fragmentAt(const EyeRay& ray, const Hit& hit) const;
    Vec3 fogged(const Vec3& colour, int fog, const Vec3& point) const;
    Vec3 shade(const EyeRay& ray, const std::optional<Hit>& hit, int layersLeft) const;

    const Level& level_;
    RenderMode mode_;
    int lightShift_;
    float identity_;
    bool fullBright_;
    std::vector<Material> materials_; ///< one for each of the level's shaders
    std::vector<Vertex> vertices_;
    std::vector<Face> faces_;
    const Material* voidSky_ = nullptr;
    RayScene rays_; ///< made by gatherFaces, which also fills the three members above
    std::map<std::string, std::optional<Texture>> textures_;
    std::vector<Image> lightmaps_;
    std::vector<FogVolume> fogs_;
};

} // namespace q3kiln::preview
