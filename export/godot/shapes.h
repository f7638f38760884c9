#pragma once

#include "export/godot/axes.h"
#include "export/godot/text_resource.h"

#include <map>

namespace q3kiln::godot {

/// What a brush is to a game.
enum class Filling { Solid, PlayerClip, MonsterClip, Water, Slime, Lava };

/// The layers of collision, as docs/godot.md lists them. They are high ones, which a game seldom has a use for.
namespace layer {
constexpr std::uint32_t kWorld = 1;
constexpr std::uint32_t kPlayerClip = 1 << 16;
constexpr std::uint32_t kMonsterClip = 1 << 17;
constexpr std::uint32_t kTriggers = 1 << 18;
constexpr std::uint32_t kLiquids = 1 << 19;
/// What an area looks for: anything but the level itself.
constexpr std::uint32_t kVisitors = ~(kWorld | kPlayerClip | kMonsterClip | kTriggers | kLiquids);
} // namespace layer

/// For one CollisionShape3D, in its model's space.
struct Shape {
    std::vector<Vec3> points;
    bool convex = true; ///< or else triangles, clockwise
    TextProperties metadata;
};

/// The brushes and solid patches of a model. For a trigger, every brush counts as solid.
std::map<Filling, std::vector<Shape>> shapesOf(const Level& level, int model, bool trigger,
                                               const ExportOptions& options);

/// For a node that lies at `pivot`.
std::map<Filling, std::vector<Shape>> movedInto(std::map<Filling, std::vector<Shape>> shapes, const Axes& axes,
                                                const Vec3& pivot = Vec3(0));

/// The world's large triangles as an ArrayOccluder3D. `opaque` has one for each material. Empty if there are none.
std::string encodeOccluder(const Scene& scene, const std::vector<bool>& opaque);

} // namespace q3kiln::godot
