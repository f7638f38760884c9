#pragma once

#include "bsp/shading/material.h"
#include "light/render/render.h"
#include "light/trace/ray_scene.h"

namespace q3kiln {

/// How a ray's direction changes from one sample to the next, across and down the picture.
struct RayDifferential {
    Vec3 across;
    Vec3 down;
};

/// A level as one eye sees it. Positions are relative to the eye, and only the faces turned to it are kept.
class CameraScene {
public:
    CameraScene(const Level& level, const Assets& assets, const RenderOptions& options, const Vec3& eye);

    /// The colours on the screen, from 0 to 1, of the first `count` rays from the eye.
    Lanes<Vec3> coloursAlong(const LaneVectors& directions, int count, const RayDifferential& differential) const;

private:
    struct Face {
        std::array<int, 3> corners;
        int surface;
    };
    struct FogVolume {
        Bounds bounds;
        const Shader* shader;
    };

    std::vector<shading::Material> makeMaterials(const Assets& assets) const;
    std::vector<Triangle> gatherFaces(const Vec3& eye);
    void addFaces(int surface, const Vec3& offset, std::vector<Triangle>& triangles);
    void loadTextures(const Assets& assets);
    void loadLight();
    void loadFog(const Assets& assets, const Vec3& eye);

    shading::Fragment fragmentAt(const HitPacket& hits, int lane, const Vec3& direction,
                                 const RayDifferential& differential) const;
    Vec3 fogged(const Vec3& colour, int fog, const Vec3& point) const;
    Vec3 opaqueColour(const Surface& surface, const shading::Fragment& fragment, const Vec3& point) const;
    Lanes<Vec3> shade(RayPacket& rays, LaneMask active, const RayDifferential& differential, int depth) const;

    const Level& level_;
    RenderMode mode_;
    int lightShift_;
    float identity_;
    bool fullBright_;
    std::vector<shading::Material> materials_; ///< one for each of the level's shaders
    std::vector<Vertex> vertices_;
    std::vector<Face> faces_;
    const shading::Material* voidSky_ = nullptr;
    RayScene rays_; ///< made by gatherFaces, which also fills the three members above
    std::map<std::string, std::optional<shading::Texture>> textures_;
    std::vector<Image> lightmaps_;
    std::vector<FogVolume> fogs_;
};

} // namespace q3kiln
