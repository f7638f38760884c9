#include "bsp/settings/compile_settings.h"

namespace q3kiln {

using namespace field;

// clang-format off
SettingGroup compileSettings(CompileOptions& options) {
    CompileOptions& o = options;
    return {"Geometry", {
        {"samplesize", number(o.sampleSize, kSampleSizeRange), "World units for each luxel", {"-samplesize"}},
        {"min-samplesize", number(o.minSampleSize, kSampleSizeRange), "The finest that a map may ask for",
         {"-minsamplesize"}},
        {"keep-lights", on(o.keepLights), "Leave the lights among the game's entities", {"-keeplights"},
         {"_keepLights", "Keep lights", KeyType::Switch}},
        {"keep-models", on(o.keepModels), "Leave the misc_models among the game's entities", {"-keepmodels"},
         {"_keepModels", "Keep models", KeyType::Switch}},
        {"flares", on(o.flares), "Add the flares that shaders and lights ask for", {"-flares", "-noflares"}},
        {"patch-triangles", on(o.patchesAsTriangles), "Draw patches as fixed triangles", {"-patchmeta"}},
        {"patch-step", number(o.patchStep, {0.1, 1024}), "Those triangles stray at most N/4 units from the curve",
         {.names = "-subdivisions", .anyMode = true}},
        {"clip-depth", number(o.clipDepth, {0.125, 1024}), "Thickness of solid models' brushes", {"-clipdepth"}},
        {"smooth-angle", number(o.shadeAngle, kAngleRange), "Store smooth normals where edges bend by under N degrees",
         {"-np"}},
        {"no-tjunction-repair", off(o.repairTJunctions), "Leave T-junctions", {"-notjunc"}},
        {"no-subdivide", off(o.subdivide), "Ignore shaders' tessSize", {"-nosubdivide"}},
        {"no-merge", off(o.mergeSurfaces), "Keep each face a surface of its own", {.opposites = "-meta"}},
        {"cel-shader", text("NAME", [&o](const std::string& name) { o.celShader = name; }),
         "Copy every solid surface with this shader, which draws its outline", {"-celshader"}},
        {"most-vertices", number(o.mostVertices, {4, 1e8}), "The most vertices in a lightmapped surface",
         {.names = "-mv -maxlightmapvertices", .only = true}},
        {"index-limit", number(o.indexLimit, {12, 1e8}), "Every surface has fewer indexes than N",
         {.names = "-mi -maxsurfaceindexes", .only = true}},
        {"sky-image-surfaces", on(o.skyImageSurfaces), "Add an empty surface for each image of a sky box",
         {.names = "-skyfix", .only = true}},
        {"no-liquids", off(o.liquids), "Leave out liquids", {.names = "-nowater", .only = true}},
        {"no-fog", off(o.fog), "Leave out fog", {.names = "-nofog", .only = true}},
        {"no-patches", off(o.patches), "Leave out patches", {.names = "-nocurves", .only = true}},
        {"no-hints", off(o.hints), "Leave out hint brushes", {.names = "-nohint", .only = true}},
    }};
}
// clang-format on

CompileOptions withWorldKeys(CompileOptions options, const Entity& worldspawn) {
    const SettingGroup settings = compileSettings(options);
    applyKeys({&settings, 1}, worldspawn);
    return options;
}

} // namespace q3kiln
