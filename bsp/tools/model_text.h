#pragma once

#include "bsp/level/mesh.h"
#include "q3kiln/bsp/assets/assets.h"

#include <map>

namespace q3kiln {

/// Triangles in the world, by the names of their shaders.
using MeshesByShader = std::map<std::string, Mesh>;

void appendMesh(Mesh& whole, const Mesh& part, const Vec3& offset = Vec3{0});

/// All that the level draws, patches too.
MeshesByShader drawnMeshes(const Level& level, float patchError);

/// Gives the image of a shader's material.
using BitmapOf = std::function<std::string(const std::string& shader)>;

/// The image that an editor shows, by its path from the game's maps folder; or else the shader's name.
BitmapOf editorImages(const Assets& assets);

// Materials are named as their shaders are, so that the file serves as a misc_model.

/// Wavefront's, with Y up. `library` is the name of the file that mtlText gives.
std::string objText(const MeshesByShader& meshes, const std::string& library);
std::string mtlText(const MeshesByShader& meshes, const BitmapOf& bitmapOf);

/// 3ds Max's ASCII scene, with Z up.
std::string aseText(const MeshesByShader& meshes, const BitmapOf& bitmapOf);

} // namespace q3kiln
