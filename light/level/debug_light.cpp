#include "light/level/debug_light.h"

#include "light/baker/work/distribution.h"
#include "light/survey/false_colour.h"

namespace q3kiln {
namespace {

void showAlbedo(const Layout& layout, const BakeJob& job, std::vector<Vec3>& colours) {
    for (std::size_t index = 0; index < colours.size(); ++index) {
        const Receiver& receiver = layout.receivers[index];
        colours[index] = kShownAsWhite * reflectance(job.scene.meshes()[receiver.mesh], receiver.st, job);
    }
}

void showOcclusion(const Layout& layout, const BakeJob& job, std::vector<Vec3>& colours) {
    const LuxelCells cells(layout);
    const Tiling tiling(layout.receivers, cells.slots(), job.scene);
    const std::vector<float> closedIn =
        cells.combine(gather(tiling, layout.receivers, cells.slots().size(), nullptr, job).dirt);
    for (std::size_t index = 0; index < colours.size(); ++index) {
        const bool dirty = job.scene.meshes()[layout.receivers[index].mesh].settings.dirty;
        colours[index] = Vec3{kShownAsWhite * (dirty ? dirtFactor(closedIn[index], *job.options.dirt) : 1)};
    }
}

} // namespace

LightOptions withDebugSettings(LightOptions options) {
    if (!options.replacesLight())
        return options;
    // Textures are read only if light bounces. Bounce and dirt also decide which surfaces may share a chart.
    if (options.debug != DebugLight::Charts) {
        options.bounces = options.debug == DebugLight::Albedo ? 1 : 0;
        options.dirt = options.dirt.value_or(DirtOptions{});
    }
    options.stitch = options.stitch && options.debug == DebugLight::Occlusion;
    options.vertexTolerance = 0;
    options.deluxe = Deluxe::Off;
    options.layers = {};
    options.grid.enabled = false;
    options.tone = {.brightness = options.tone.brightness};
    return options;
}

Solution debugSolution(DebugLight kind, const Layout& layout, const BakeJob& job) {
    agreeOnScene(layout, job);
    Solution solution;
    LightField& field = solution.styles.emplace_back().received;
    field = LightField(layout.receivers.size(), false);
    if (kind == DebugLight::Albedo)
        showAlbedo(layout, job, field.colour);
    else if (kind == DebugLight::Occlusion)
        showOcclusion(layout, job, field.colour);
    else if (kind == DebugLight::Charts)
        field.colour.assign(field.colour.size(), Vec3{kShownAsWhite});
    return solution;
}

} // namespace q3kiln
