#pragma once

#include "bsp/shading/loaded_shader.h"
#include "light/baker/rays/ray_scene.h"
#include "q3kiln/bsp/assets/assets.h"
#include "q3kiln/bsp/map/map.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace q3kiln {

/// A surface that a ray has met, and where it came from.
struct Pick {
    std::string shader;
    std::string classname;
    std::string model; ///< the file of a misc_model, if the map is at hand
    bool lightmapped = false;
    Vec3 point{0};
    std::vector<Triangle> triangles; ///< the whole surface, placed in the world
    Location where;                  ///< empty in another compiler's BSP
    /// False if `where` is only one of the brushes that may have been merged into the surface.
    bool exactBrush = false;
    std::vector<Group> groups; ///< its layer, then the groups that it is in, the outermost first
};

/// Finds the surface that a ray meets first, among those that the game draws. Safe to share between threads.
class Picker {
public:
    /// With the `map` that the level was compiled from, a pick names the very brush and face.
    Picker(Level level, std::optional<Map> map, const Assets& assets, float patchError);

    /// A view of light alone does not draw what can be seen through.
    enum class Drawn { All, Opaque };
    std::optional<Pick> pick(const Vec3& origin, const Vec3& direction, Drawn drawn = Drawn::All) const;

private:
    /// A surface as one entity shows it.
    struct Part {
        int entity = 0;
        int model = 0;
        int surface = 0;
        bool twoSided = false;
        int firstTriangle = 0;
        int endTriangle = 0;
    };

    const std::vector<Triangle>& gatherParts(const Assets& assets, float patchError);
    void addParts(int entity, int model, const Assets& assets, float patchError);
    void loadSeeThroughShaders(const Assets& assets);
    bool shows(const Part& part, const Hit& hit, const Vec3& eye, Drawn drawn) const;
    Pick describe(const Part& part, const Vec3& point, const Vec3& normal) const;

    Level level_;
    std::optional<Map> map_;
    std::vector<Part> parts_;
    std::vector<Triangle> triangles_;
    std::vector<std::array<shading::Corner, 3>> corners_; ///< of each triangle
    RayScene rays_;                                   ///< made from gatherParts, which fills the three members above
    std::map<int, shading::LoadedShader> seeThrough_; ///< by the number of the level's shader
};

} // namespace q3kiln
