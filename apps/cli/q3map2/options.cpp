#include "apps/cli/q3map2/options.h"

#include "q3kiln/bsp/file/bsp_file.h"
#include "q3kiln/core/files.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace q3kiln::q3map2 {
namespace {

using S = Settings&;
using V = const Values&;

constexpr Option accepted(std::string_view names, std::string_view values = "") {
    return {names, values};
}

constexpr Option unsupported(std::string_view names, std::string_view values = "") {
    return {names, values, nullptr, true};
}

void multiply(V values, std::initializer_list<float*> scales) {
    const float factor = values.number(kScaleRange);
    for (float* scale : scales)
        *scale *= factor;
}

void supersample(LightOptions& light, int side) {
    light.supersampling = std::clamp(side, light.supersampling.value_or(1), static_cast<int>(kSupersamplingRange.max));
}

void setSrgb(LightOptions& light, bool srgb) {
    light.tone.srgb = light.sources.srgbTextures = light.sources.srgbColours = srgb;
}

void setBacksplash(S s, V v) {
    constexpr double kKeepDistanceBelow = -900;
    s.light.sources.backsplashScale = v.number(kScaleRange);
    if (!v.below(kKeepDistanceBelow, 1))
        s.light.sources.backsplashDistance = v.number({kKeepDistanceBelow, kDistanceRange.max}, 1);
}

void setLightmapSize(S s, V v) {
    s.storage.pageSize = v.pageSize();
    s.storage.external |= s.storage.pageSize != lightmapPageSide(s.compile.format);
}

// One row a line reads best.
// clang-format off
constexpr Option kCommon[] = {
    {"-fs_basepath", "t", [](S s, V v) { s.paths.basePaths.push_back(v.path()); }},
    {"-fs_game", "t", [](S s, V v) { s.paths.mods.push_back(v.text()); }},
    {"-fs_basegame", "t", [](S s, V v) { s.paths.baseFolder = v.text(); }},
    {"-fs_homepath", "t", [](S s, V v) { s.paths.homePath = v.path(); }},
    {"-fs_home", "t", [](S s, V v) { s.paths.home = v.path(); }},
    {"-fs_homebase", "t", [](S s, V v) { s.paths.homeFolder = v.text(); }},
    {"-fs_pakpath", "t", [](S s, V v) { s.paths.pakPaths.push_back(v.path()); }},
    {"-threads --threads", "n", [](S s, V v) { s.common.threads = v.below(0) ? 0 : v.whole(kThreadsRange); }},
    {"-force --force", "", [](S s, V) { s.force = true; }},
    {"-custinfoparms --custom-surfaceparms", "", [](S s, V) { s.common.assets.customInfoParms = true; }},
    {"-subdivisions", "n", [](S s, V v) { s.compile.options.patchStep = v.number(kPatchStepRange); }},
    {"--assets", "t", [](S s, V v) { s.common.assets.folders.push_back(v.path()); }},
    {"--fix-aas", "", [](S s, V) { s.common.fixBotFile = true; }},
    {"--quiet", "", [](S s, V) { s.common.quiet = true; }},
    {"--json", "", [](S s, V) { s.common.json = true; }},
    accepted("-game", "t"), // read before the others, since it sets their defaults
    accepted("-v"),
    accepted("-connect", "t"),
    accepted("-maxmapdrawsurfs", "n"),
    unsupported("-fs_forbiddenpath", "t"),
};

constexpr Option kBsp[] = {
    {"-meta", "", [](S s, V) { s.compile.options.mergeSurfaces = true; }},
    {"-samplesize", "n", [](S s, V v) { s.compile.options.sampleSize = v.number(kSampleSizeRange); }},
    {"-minsamplesize", "n", [](S s, V v) { s.compile.options.minSampleSize = v.number(kSampleSizeRange); }},
    {"-keeplights", "", [](S s, V) { s.compile.options.keepLights = true; }},
    {"-notjunc", "", [](S s, V) { s.compile.options.repairTJunctions = false; }},
    {"-nosubdivide", "", [](S s, V) { s.compile.options.subdivide = false; }},
    {"-np", "n", [](S s, V v) { s.compile.options.shadeAngle = v.number(kAngleRange); }},
    {"-leaktest", "", [](S s, V) { s.compile.leakTest = true; }},
    {"-onlyents", "", [](S s, V) { s.compile.onlyEntities = true; }},
    {"-patchmeta", "", [](S s, V) { s.compile.options.patchesAsTriangles = true; }},
    {"-flares", "", [](S s, V) { s.compile.options.flares = true; }},
    {"-noflares", "", [](S s, V) { s.compile.options.flares = false; }},
    {"-keepmodels", "", [](S s, V) { s.compile.options.keepModels = true; }},
    {"-skyfix", "", [](S s, V) { s.compile.options.skyImageSurfaces = true; }},
    {"-nodetail", "", [](S s, V) { s.compile.options.detail = CompileOptions::Detail::Drop; }},
    {"-fulldetail", "", [](S s, V) { s.compile.options.detail = CompileOptions::Detail::Structural; }},
    {"-nowater", "", [](S s, V) { s.compile.options.liquids = false; }},
    {"-nofog", "", [](S s, V) { s.compile.options.fog = false; }},
    {"-nocurves", "", [](S s, V) { s.compile.options.patches = false; }},
    {"-nohint", "", [](S s, V) { s.compile.options.hints = false; }},
    {"-mv", "n", [](S s, V v) { s.compile.options.mostVertices = v.whole(kSurfaceVerticesRange); }},
    {"-mi", "n", [](S s, V v) { s.compile.options.indexLimit = v.whole(kSurfaceIndicesRange); }},
    {"-clipdepth", "n", [](S s, V v) { s.compile.options.clipDepth = v.number(kClipDepthRange); }},
    accepted("-verboseentities -nobrushsnap -altsplit -deep -maxarea"),
    accepted("-srgbtex -nosrgbtex -srgbcolor -nosrgbcolor -nosrgb"),
    accepted("-ne -de -metaadequatescore -metagoodscore", "n"),
    unsupported("-flat -noob -rename -autocaulk -fakemap"),
    unsupported("-debugsurfaces -debuginset -debugportals -debugclip"),
    unsupported("-snap", "n"),
    unsupported("-celshader -globalflag -tempname", "t"),
};

constexpr Option kVis[] = {
    {"-fast", "", [](S s, V) { s.vis.fast = true; }},
    {"-saveprt", "", [](S s, V) { s.savePortalFile = true; }},
    accepted("-merge -mergeportals -hint -nopassage -passageonly -nosort -tmpin -tmpout"),
};

constexpr Option kLight[] = {
    {"-fast", "", [](S s, V) { s.light.dropFaintDirect = s.light.dropFaintBounce = s.light.dropFaintInGrid = true; }},
    {"-fastbounce", "", [](S s, V) { s.light.dropFaintBounce = true; }},
    {"-fastgrid", "", [](S s, V) { s.light.dropFaintInGrid = true; }},
    {"-patchshadows", "", [](S s, V) { s.light.patchShadows = true; }},
    {"-notrace", "", [](S s, V) { s.light.shadows = false; }},
    {"-filter", "", [](S s, V) { s.light.filter = true; }},
    // Each level of -samples after the first halves the samples' spacing.
    {"-samples", "n", [](S s, V v) { supersample(s.light, 1 << std::clamp(v.whole(kScaleRange) - 1, 0, 3)); }},
    {"-super -supersample", "n", [](S s, V v) { supersample(s.light, v.whole(kScaleRange)); }},
    {"-samplescale", "n", [](S s, V v) { s.light.sampleScale = v.number(kSampleScaleRange); }},
    {"-shadeangle", "n", [](S s, V v) { s.light.shadeAngle = v.number(kAngleRange); }},

    {"-bounce", "n", [](S s, V v) { s.light.bounces = v.whole(kBouncesRange); }},
    {"-bouncegrid", "", [](S s, V) { s.light.grid.bounce = true; }},
    {"-bouncescale", "n", [](S s, V v) { multiply(v, {&s.light.bounceScale}); }},
    {"-bouncecolorratio", "n", [](S s, V v) { s.light.bounceColourRatio = v.number(kFractionRange); }},
    {"-bounceonly", "", [](S s, V) { s.light.bounceOnly = true; }},
    {"-floodlight", "", [](S s, V) { s.light.floodLight = true; }},
    {"-dirty", "", [](S s, V) { s.light.dirt.emplace(); }},
    {"-dirtdebug -debugdirt", "", [](S s, V) { s.light.debug = DebugLight::Occlusion; }},
    {"-dirtdepth", "n", [](S s, V v) { s.dirt.depth = v.number(kDirtDepthRange); }},
    {"-dirtscale", "n", [](S s, V v) { s.dirt.scale = v.number(kScaleRange); }},
    {"-dirtgain", "n", [](S s, V v) { s.dirt.gain = v.number(kDivisorRange); }},

    {"-gamma", "n", [](S s, V v) { s.light.tone.gamma = v.number(kDivisorRange); }},
    {"-compensate", "n", [](S s, V v) { s.light.tone.compensate = v.number(kDivisorRange); }},
    {"-exposure", "n", [](S s, V v) { s.light.tone.exposure = v.number(kScaleRange); }},
    {"-brightness", "n", [](S s, V v) { s.light.tone.brightness = v.number(kScaleRange); }},
    {"-contrast", "n", [](S s, V v) { s.light.tone.contrast = v.number(kContrastRange); }},
    {"-saturation", "n", [](S s, V v) { s.light.tone.saturation = v.number(kSaturationRange); }},
    {"-srgb", "", [](S s, V) { setSrgb(s.light, true); }},
    {"-nosrgb", "", [](S s, V) { setSrgb(s.light, false); }},
    {"-srgblight", "", [](S s, V) { s.light.tone.srgb = true; }},
    {"-nosrgblight", "", [](S s, V) { s.light.tone.srgb = false; }},
    {"-srgbtex", "", [](S s, V) { s.light.sources.srgbTextures = true; }},
    {"-nosrgbtex", "", [](S s, V) { s.light.sources.srgbTextures = false; }},
    {"-srgbcolor", "", [](S s, V) { s.light.sources.srgbColours = true; }},
    {"-nosrgbcolor", "", [](S s, V) { s.light.sources.srgbColours = false; }},

    {"-scale", "n", [](S s, V v) {
         SourceOptions& o = s.light.sources;
         multiply(v, {&o.pointScale, &o.linearScale, &o.spotScale, &o.areaScale, &o.skyScale});
     }},
    {"-point -pointscale", "n", [](S s, V v) {
         multiply(v, {&s.light.sources.pointScale, &s.light.sources.linearScale, &s.light.sources.spotScale});
     }},
    {"-spherical -sphericalscale", "n", [](S s, V v) {
         multiply(v, {&s.light.sources.pointScale, &s.light.sources.linearScale});
     }},
    {"-spot -spotscale", "n", [](S s, V v) { multiply(v, {&s.light.sources.spotScale}); }},
    {"-area -areascale", "n", [](S s, V v) { multiply(v, {&s.light.sources.areaScale}); }},
    {"-sky -skyscale", "n", [](S s, V v) { multiply(v, {&s.light.sources.skyScale}); }},
    {"-backsplash", "nn", setBacksplash},
    {"-extradist", "n", [](S s, V v) { s.light.sources.extraDistance = v.number(kDistanceRange); }},
    {"-lightanglehl", "n", [](S s, V v) { s.light.sources.halfLambert = v.whole(kFractionRange) != 0; }},
    {"-wolf", "", [](S s, V) { s.light.sources.linearByDefault = true; }},
    {"-q3", "", [](S s, V) { s.light.sources.linearByDefault = false; }},
    {"-sunonly", "", [](S s, V) { s.light.sources.sunOnly = true; }},
    {"-onesky", "", [](S s, V) { s.light.sources.oneSky = true; }},
    {"-style -styles", "", [](S s, V) { s.light.sources.styles = true; }},
    {"-nostyle -nostyles", "", [](S s, V) { s.light.sources.styles = false; }},

    {"-nogrid", "", [](S s, V) { s.light.grid.enabled = false; }},
    {"-gridscale", "n", [](S s, V v) { multiply(v, {&s.light.grid.scale}); }},
    {"-gridambientscale", "n", [](S s, V v) { multiply(v, {&s.light.grid.ambientScale}); }},
    {"-griddirectionality", "n", [](S s, V v) { s.light.grid.directionality = v.number(kFractionRange); }},
    {"-gridambientdirectionality", "n", [](S s, V v) {
         s.light.grid.ambientDirectionality = v.number(kAmbientDirectionalityRange);
     }},
    {"-nolm", "", [](S s, V) { s.light.lightmaps = false; }},
    {"-approx", "n", [](S s, V v) { s.light.vertexTolerance = v.number(kLevelsRange); }},
    {"-vertexscale", "n", [](S s, V v) { multiply(v, {&s.light.vertexScale}); }},
    {"-deluxe -deluxemap", "", [](S s, V) { s.light.deluxe = Deluxe::WorldSpace; }},
    {"-nodeluxe -nodeluxemap", "", [](S s, V) { s.light.deluxe = Deluxe::Off; }},
    {"-deluxemode", "n", [](S s, V v) { s.tangentDeluxe = v.whole(kFractionRange) == 1; }},

    {"-stitch", "", [](S s, V) { s.light.stitch = true; }},
    {"-nostitch", "", [](S s, V) { s.light.stitch = false; }},
    {"-fillpink", "", [](S s, V) { if (s.light.debug == DebugLight::Off) s.light.debug = DebugLight::Unused; }},
    {"-external", "", [](S s, V) { s.storage.external = true; }},
    {"-lightmapsize", "no", setLightmapSize},
    {"-lightmapdir", "t", [](S s, V v) { s.storage.folder = v.path(); s.storage.external = true; }},
    {"-extlmhacksize", "no", [](S s, V v) { s.storage.pageSize = v.pageSize(); s.storage.scripted = true; }},
    {"-export", "", [](S s, V) { s.storage.copies = true; }},

    accepted("-faster -nofastpoint -randomsamples -nobouncestore -dark -shade -lowquality -cheap -cheapgrid"),
    accepted("-nocollapse -nolightmapsearch -slowallocate -fastallocate -fill -trianglecheck -extravisnudge -lomem"),
    accepted("-samplesize -minsamplesize -samplessearchboxsize -dirtmode -thresh -rawlightmapsizelimit", "n"),
    accepted("-lightmapsearchblocksize -lightmapsearchpower", "n"),
    unsupported("-cpma -trisoup -nosurf -border -dump -normalmap"),
    unsupported("-debug -debugaxis -debugcluster -debugorigin -debugnormals -debugsurfaces -debugsurface"),
    unsupported("-debugdeluxe -debugsamplesize"),
    unsupported("-novertex", "o"),
};
// clang-format on

} // namespace

std::filesystem::path Values::path() const {
    return pathFromText(text());
}

float Values::number(Range range, std::size_t index) const {
    const double given = numberValue(texts_[index]);
    const double used = std::clamp(given, range.min, range.max);
    if (used != given)
        warnings_.push_back(fmt::format("{} {} is out of range; using {}", option_, texts_[index], used));
    return static_cast<float>(used);
}

int Values::pageSize() const {
    const float width = number(kPageSizeRange);
    const float height = number(kPageSizeRange, texts_.size() - 1);
    const auto side = static_cast<int>(std::bit_floor(static_cast<unsigned>(std::max(width, height))));
    if (width != height || width != static_cast<float>(side))
        warnings_.push_back(fmt::format("{}: pages are squares whose side is a power of two; using {}", option_, side));
    return side;
}

std::span<const Option> commonOptions() {
    return kCommon;
}

std::span<const Option> bspOptions() {
    return kBsp;
}

std::span<const Option> visOptions() {
    return kVis;
}

std::span<const Option> lightOptions() {
    return kLight;
}

} // namespace q3kiln::q3map2
