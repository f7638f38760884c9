#pragma once

#include "bsp/shading/loaded_shader.h"
#include "light/baker/rays/ray_scene.h"
#include "light/render/render.h"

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
        shading::ResolvedShader::Fog fog;
    };

    std::vector<Triangle> gatherFaces(const Assets& assets, const Vec3& eye);
    void addFaces(int surface, const Vec3& offset, std::vector<Triangle>& triangles);
    void loadShaders(const Assets& assets);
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
    std::vector<shading::ResolvedShader> resolved_; ///< one for each of the level's shaders
    std::vector<Vertex> vertices_;
    std::vector<Face> faces_;
    int voidSky_ = -1;                           ///< the shader of what no face hides; -1: none
    RayScene rays_;                              ///< made by gatherFaces, which also fills the three members above
    std::vector<shading::LoadedShader> shaders_; ///< as `resolved_`
    std::vector<Image> lightmaps_;
    std::vector<FogVolume> fogs_;
};

} // namespace q3kiln
