#pragma once

#include "export/godot/probes.h"
#include "export/scene/scene.h"

namespace q3kiln::godot {

/// From glTF's axes to those of the level's scene. func_godot's lie a quarter turn from glTF's, and a project's scripts
/// count on them. Turning the root would not do: positions below it would keep glTF's axes, and Godot turns the light
/// of probes wrongly.
class Axes {
public:
    explicit Axes(bool ofFuncGodot = false) : turned_(ofFuncGodot) {}

    bool turned() const { return turned_; }

    Vec3 point(const Vec3& point) const { return turned_ ? Vec3(0 - point.z, point.y, point.x) : point; }
    Vec4 rotation(const Vec4& rotation = kNoRotation) const;
    Probes probes(Probes probes) const;

    /// The transform of a node that holds things in glTF's axes, below a node that lies at `pivot` in them.
    std::string holding(const Vec3& pivot = Vec3(0)) const;

private:
    bool turned_;
};

} // namespace q3kiln::godot
