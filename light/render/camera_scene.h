#pragma once

#include "bsp/shading/fog.h"
#include "bsp/shading/loaded_shader.h"
#include "light/baker/rays/ray_scene.h"
#include "light/render/render.h"

namespace q3kiln {

/// How a ray's direction changes from one sample to the next, across and down the picture.
struct RayDifferential {
    Vec3 across;
    Vec3 down;
};

/// A level as one eye sees it at one moment. Only the faces that are drawn from there are kept.
class CameraScene {
public:
    CameraScene(const Level& level, const Assets& assets, const RenderOptions& options, const Camera& camera);

    /// The colours on the screen, from 0 to 1, of the first `count` rays from the eye.
    Lanes<Vec3> coloursAlong(const LaneVectors& directions, int count, const RayDifferential& differential) const;

private:
    struct Face {
        std::array<int, 3> corners;
        int surface;
    };

    std::vector<Triangle> gatherFaces(const Assets& assets);
    void addFaces(int surface, std::vector<Triangle>& triangles);
    void loadShaders(const Assets& assets);
    void loadLight();

    shading::Fragment fragmentAt(const HitPacket& hits, int lane, const Vec3& direction,
                                 const RayDifferential& differential) const;
    /// The rays in `pastSky` have gone through the sky, and meet nothing but scenery.
    Lanes<Vec3> shade(RayPacket& rays, LaneMask active, LaneMask pastSky, const RayDifferential& differential,
                      int depth) const;

    const Level& level_;
    RenderMode mode_;
    int lightShift_;
    float identity_;
    bool fullBright_;
    shading::Moment time_;
    Vec3 eye_;
    CameraAxes axes_;
    std::vector<Vec3> offsets_; ///< for each surface, as is the next
    std::vector<bool> scenery_;
    bool hasScenery_;
    std::vector<shading::ResolvedShader> resolved_; ///< one for each of the level's shaders
    std::vector<Vertex> vertices_;                  ///< deformed, in their models' spaces
    std::vector<Face> faces_;
    int voidSky_ = -1;                           ///< the shader of what no face hides; -1: none
    RayScene rays_;                              ///< around the eye; gatherFaces also fills the three members above
    std::vector<shading::LoadedShader> shaders_; ///< as `resolved_`
    std::vector<Image> lightmaps_;
    std::vector<shading::FogVolume> fogs_;
};

} // namespace q3kiln
