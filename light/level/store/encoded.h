#pragma once

#include "light/baker/atlas/chart_lookups.h"
#include "light/baker/solve/surface_light.h"
#include "light/level/scene/level_scene.h"

namespace q3kiln {

/// The light of a level's surfaces, and all that says where it goes.
struct StoreJob {
    const Level& level;
    const LevelScene& described;
    const Layout& layout;
    const ChartLookups& lookups;
    const Solution& solution;
    const LevelLights& lights;
    const LightOptions& options;

    const BakeMesh& mesh(int surface) const { return described.scene.meshes()[surface]; }
    const BakeMesh& meshOfReceiver(std::size_t receiver) const { return mesh(layout.receivers[receiver].mesh); }
    const BakeMesh& meshOfChart(int chart) const;
    Vec3 ambientOn(const BakeMesh& mesh) const { return mesh.settings.ambient.value_or(lights.ambient); }
    /// See ChartLookups::filled.
    const std::vector<int>& filled(int chart) const { return lookups.filled[chart]; }
};

/// A solution in the levels that a lightmap stores, ready to be rounded to bytes. The job must outlive it.
/// A style is an index into Solution::styles.
class Encoded {
public:
    explicit Encoded(const StoreJob& job);

    /// The styles that fill a chart's slots: the steady one, then the brightest.
    const std::vector<int>& stylesIn(int chart) const { return styles_[chart]; }
    /// The same for any receivers; -1 among them is passed over.
    std::vector<int> stylesAmong(const std::vector<int>& receivers) const;
    LightStyles slotsOf(const std::vector<int>& styles) const;

    /// What the lightmap stores for a luxel, before rounding.
    const Vec3& level(int style, int receiver) const { return levels_[style][receiver]; }
    /// The same for other light of that style at each receiver.
    std::vector<Vec3> levelsOf(int style, const std::vector<Vec3>& light) const;
    /// A luxel's level or, where that was clamped, what its light would have given.
    Vec3 unclamped(int style, int receiver, const Vec3& light, const Vec3& level) const;

    /// What it would store for this light on that mesh, if nothing were clamped.
    Vec3 toned(int style, const Vec3& light, const BakeMesh& mesh) const;
    Vec3 stored(const Vec3& toned) const;
    Rgb8 vertexColour(int style, const Vec3& light, int surface) const;

    /// The unencoded light at a point of a chart.
    Vec3 lightAt(int style, int chart, const Vec2& uv) const;

private:
    const StoreJob& job_;
    std::vector<std::vector<Vec3>> levels_;
    std::vector<std::vector<int>> styles_;
};

} // namespace q3kiln
