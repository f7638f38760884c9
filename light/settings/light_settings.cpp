#include "light/settings/light_settings.h"

#include "bsp/lights/quake_lights.h"
#include "bsp/settings/compile_settings.h"

#include <algorithm>
#include <memory>

namespace q3kiln {
namespace {

using namespace field;

constexpr Range kFraction{0, 1};
constexpr Range kDivisor{0.01, 100};
constexpr Range kDistance{0, 1e6};
constexpr Range kReach{1, 1e6};
constexpr Range kBoost{0, 1e6};

Field dropFaint(LightOptions& o) {
    return {.get = [&o] { return o.dropFaintDirect; },
            .set = [&o](double value) { o.dropFaintDirect = o.dropFaintBounce = o.dropFaintInGrid = value != 0; }};
}

// A row is: name, field, help, q3map2's spelling, worldspawn's key.
// clang-format off

SettingGroup bakeSettings(LightOptions& o) {
    return {"Light", {
        {"quality", choice(o.quality, {{"draft", Quality::Draft}, {"normal", Quality::Normal},
                                       {"final", Quality::Final}, {"reference", Quality::Reference}}),
         "Changes noise, never brightness"},
        {"sample-scale", number(o.sampleScale, {0.01, 256}), "Multiplies every luxel's size", {"-samplescale"}},
        {"supersampling", number(o.supersampling, {1, 8}), "N x N samples at a shadow's edge [set by --quality]"},
        {"bounces", number(o.bounces, {0, 256}), "The most times that light bounces; 0 is none", {"-bounce"},
         {.names = "_bounces", .label = "Bounces", .type = KeyType::Limit, .range = {.min = 0}}},
        {"bounce-scale", number(o.bounceScale, kScaleRange), "Multiplies the light of each bounce",
         {.names = "-bouncescale", .multiplies = true},
         {.names = "_bouncescale", .label = "Bounce strength", .type = KeyType::Factor, .range = {0, 1000}}},
        {"bounce-colour", number(o.bounceColourRatio, kFraction), "How much a texture tints its bounce",
         {"-bouncecolorratio"}},
        {"diffuse-boost", number(o.diffuseBoost, kScaleRange), "Multiplies reflectance, up to 1", {},
         {.names = "_diffuseboost", .label = "Diffuse boost", .type = KeyType::Factor, .range = kBoost}},
        {"level-scale", number(o.levelScale, {0.25, 4}),
         "From 0.25 to 4; above 1, indirect light is coarser and quicker", {},
         {.names = "_levelscale", .label = "Indirect light scale", .type = KeyType::Factor, .range = {-1e9, 1e9},
          .ignored = Ignored::Zero}},
        {"bounce-only", on(o.bounceOnly), "Keep only indirect light", {"-bounceonly"}},
        {"vertex-tolerance", number(o.vertexTolerance, {0, 255}),
         "Use vertex light where it is within N levels of the lightmap; 0 is never", {"-approx"}},
        {"no-lightmaps", off(o.lightmaps), "Use vertex light everywhere", {"-nolm"}},
        {"filter", on(o.filter), "Blur direct light over neighbouring luxels", {"-filter"}},
        {"shade-angle", number(o.shadeAngle, kAngleRange), "Smooth edges that bend by under N degrees",
         {"-shadeangle"}},
        {"no-shadows", off(o.shadows), "Let light pass through everything", {"-notrace"}},
        {"no-patch-shadows", off(o.patchShadows), "Let light pass through patches", {.opposites = "-patchshadows"}},
        {"drop-faint", dropFaint(o), "Drop faint light of surfaces and bounce: the darker look of q3map2's -fast",
         {"-fast -faster"}},
        {"drop-faint-bounce", on(o.dropFaintBounce), "As -fast, only for bounce",
         {.names = "-fastbounce", .only = true}},
        {"drop-faint-grid", on(o.dropFaintInGrid), "As -fast, only for the lightgrid",
         {.names = "-fastgrid", .only = true}},
        {"floodlight", on(o.floodLight), "Add fill light where the level is open", {"-floodlight"}},
        {"deluxe", choice(o.deluxe, {{"off", Deluxe::Off}, {"world", Deluxe::WorldSpace},
                                     {"tangent", Deluxe::TangentSpace}}),
         "Store the light's direction too"},
        {"debug", choice(o.debug, {{"off", DebugLight::Off}, {"albedo", DebugLight::Albedo},
                                   {"occlusion", DebugLight::Occlusion}, {"density", DebugLight::Density},
                                   {"errors", DebugLight::Errors}, {"charts", DebugLight::Charts},
                                   {"unused", DebugLight::Unused}}),
         "Show this in place of light"},
    }};
}

SettingGroup pageSettings(LightOptions& o) {
    return {"Lightmap pages", {
        {"chart-padding", number(o.chartPadding, {0, 8}),
         "Texels around each chart; at least 1 for another engine, and 2 in images"},
        {"coarsen-large-faces", on(o.coarsenLargeFaces), "Fit a face to one page, in place of cutting it"},
        {"no-stitch", off(o.stitch), "Leave the seams between charts", {"-nostitch", "-stitch"}},
    }};
}

SettingGroup dirtSettings(std::optional<DirtOptions>& dirt) {
    // The numbers wait here while it is off, since q3map2's -dirty may follow them.
    const auto waiting = std::make_shared<DirtOptions>(dirt.value_or(DirtOptions{}));
    const Field enabled{
        .get = [&dirt] { return dirt.has_value(); },
        .set = [&dirt, waiting](double on) { dirt = on != 0 ? std::optional(*waiting) : std::nullopt; }};
    const auto part = [&](float DirtOptions::* member, Range range) {
        Field field = number((*waiting).*member, range);
        field.set = [&dirt, waiting, member](double value) {
            (*waiting).*member = static_cast<float>(value);
            if (dirt)
                dirt = *waiting;
        };
        return field;
    };
    return {"Ambient occlusion (each of these turns it on)", {
        {"dirt", enabled, "Darken corners", {"-dirty"}, {"_dirt", "Ambient occlusion", KeyType::Tristate}},
        {"dirt-depth", part(&DirtOptions::depth, kReach), "Things farther than this do not close a point in",
         {"-dirtdepth"}, {"_dirtdepth", "Occlusion distance"}},
        {"dirt-scale", part(&DirtOptions::scale, kScaleRange), "Multiplies the occlusion",
         {"-dirtscale"}, {"_dirtscale", "Occlusion strength"}},
        {"dirt-gain", part(&DirtOptions::gain, kDivisor), "An exponent: above 1, occlusion keeps closer to corners",
         {"-dirtgain"}, {"_dirtgain", "Occlusion exponent"}},
        {"dirt-full", part(&DirtOptions::full, {0.01, 1}), "How closed in a point must be to count as wholly so",
         {}, {"_dirtfull", "Fully occluded fraction"}},
        {"dirt-direct", part(&DirtOptions::onDirect, kFraction),
         "How much occlusion darkens lights, suns, glow and sky light",
         {}, {"_dirtdirect", "Occlusion on direct light"}},
        {"dirt-indirect", part(&DirtOptions::onIndirect, kFraction),
         "How much occlusion darkens bounce, ambient light and floodlight",
         {}, {"_dirtindirect", "Occlusion on indirect light"}},
        {"dirt-grid", part(&DirtOptions::onGrid, kFraction), "How much occlusion darkens the lightgrid",
         {}, {"_dirtgrid", "Occlusion in the grid"}},
    }, true};
}

SettingGroup sourceSettings(SourceOptions& o) {
    return {"Light sources", {
        {"point-scale", number(o.pointScale, kScaleRange), "Multiplies point lights",
         {.names = "-scale -point -pointscale -spherical -sphericalscale", .multiplies = true}},
        {"spot-scale", number(o.spotScale, kScaleRange), "Multiplies spot lights",
         {.names = "-scale -point -pointscale -spot -spotscale", .multiplies = true}},
        {"linear-scale", number(o.linearScale, kScaleRange), "Multiplies linear lights",
         {.names = "-scale -point -pointscale -spherical -sphericalscale", .multiplies = true}},
        {"area-scale", number(o.areaScale, kScaleRange), "Multiplies the light of glowing surfaces",
         {.names = "-scale -area -areascale", .multiplies = true},
         {.names = "_lightboost _surflightscale", .label = "Glow boost", .type = KeyType::Factor, .range = kBoost}},
        {"sky-scale", number(o.skyScale, kScaleRange), "Multiplies suns and sky light",
         {.names = "-scale -sky -skyscale", .multiplies = true}},
        {"backsplash-scale", number(o.backsplashScale, kScaleRange), "Multiplies a glowing surface's light on itself"},
        {"backsplash-distance", number(o.backsplashDistance, kDistance), "Where that light stands"},
        {"extra-distance", number(o.extraDistance, kDistance), "Softens hot spots near lights", {"-extradist"}},
        {"half-lambert", on(o.halfLambert), "Let light fall off less with angle"},
        {"linear-lights", on(o.linearByDefault), "Make linear falloff the default, as in the Wolfenstein games",
         {"-wolf", "-q3"}},
        {"sun-only", on(o.sunOnly), "Use suns alone", {"-sunonly"}},
        {"one-sky", on(o.oneSky), "Let every sun through any sky face", {"-onesky"}},
        {"no-styles", off(o.styles), "Bake styled lights as steady ones", {"-nostyle -nostyles", "-style -styles"}},
        {"no-default-light", off(o.defaultLight), "Leave a map dark if nothing in it gives light"},
        {"srgb-colours", on(o.srgbColours), "Read light colours as sRGB", {"-srgb -srgbcolor", "-nosrgb -nosrgbcolor"}},
        {"srgb-textures", on(o.srgbTextures), "Read textures as sRGB", {"-srgb -srgbtex", "-nosrgb -nosrgbtex"}},
    }};
}

SettingGroup gridSettings(GridOptions& o) {
    return {"Lightgrid", {
        {"no-grid", off(o.enabled), "Bake no lightgrid", {"-nogrid"}},
        {"no-grid-bounce", off(o.bounce), "Keep indirect light out of it", {.opposites = "-bouncegrid"}},
        {"grid-scale", number(o.scale, kScaleRange), "Multiplies it", {.names = "-gridscale", .multiplies = true}},
        {"grid-ambient-scale", number(o.ambientScale, kScaleRange), "Multiplies its ambient part",
         {.names = "-gridambientscale", .multiplies = true}},
        {"grid-directionality", number(o.directionality, kFraction),
         "Share of light from the main direction that is directed", {"-griddirectionality"}},
        {"grid-ambient-directionality", number(o.ambientDirectionality, {-1, 1}), "The same for light from the side",
         {"-gridambientdirectionality"}},
    }};
}

SettingGroup toneSettings(LightOptions& light) {
    ToneOptions& o = light.tone;
    return {"Tone, in the order in which it is applied", {
        {"contrast", number(o.contrast, {-255, 255}), "Above 0 pushes dim and bright light apart", {"-contrast"}},
        {"gamma", number(o.gamma, kDivisor), "Above 1 brightens dim light", {"-gamma"}},
        {"exposure", number(o.exposure, kScaleRange), "Rolls bright light off; 0 is off", {"-exposure"}},
        {"saturation", number(o.saturation, {-100, 100}), "0 is grey", {"-saturation"}},
        {"compensate", number(o.compensate, kDivisor), "Divides all light", {"-compensate"}},
        {"brightness", number(o.brightness, kScaleRange), "Multiplies lightmaps", {"-brightness"}},
        {"vertex-scale", number(light.vertexScale, kScaleRange), "Multiplies vertex light",
         {.names = "-vertexscale", .multiplies = true}},
        {"srgb-light", on(o.srgb), "Store light as sRGB", {"-srgb -srgblight", "-nosrgb -nosrgblight"}},
    }};
}

SettingGroup layerSettings(LayerOptions& o) {
    return {"Separate layers and probes, for the export and the viewer", {
        {"light-layers", text("LIST", [&o](const std::string& list) { enableLayers(list, o); }),
         "More lightmaps: any of direct,indirect,occlusion,direction; or all",
         {}, {"_lightlayers", "Separate layers", KeyType::List}},
        {"occlusion-distance", number(o.occlusionDistance, kReach), "Walls nearer than this darken the occlusion layer",
         {}, {"_occlusiondistance", "Occlusion layer's reach"}},
        {"direction-strength", number(o.directionStrength, {0, 16}),
         "The direction layer has the normal at 0, and the light's direction at 1",
         {}, {"_directionstrength", "Direction layer's strength"}},
        {"shadow-map", text("NAME", [&o](const std::string& list) { addShadowMaps(list, o); }),
         "Distances to the shadows of the light with this targetname, or of sun; repeatable"},
        {"probes", on(o.probes), "Spherical-harmonic probes for characters, on the grid and above floors",
         {}, {"_probes", "Light probes", KeyType::Switch}},
        {"probe-spacing", number(o.probeSpacing, {8, 4096}), "World units between the probes above floors",
         {}, {"_probespacing", "Probe spacing"}},
    }};
}

// clang-format on

} // namespace

LightSettings lightSettings(LightOptions& options) {
    const Setting sampleSize{"samplesize", number(options.sampleSize, kSampleSizeRange),
                             "World units for each luxel [as compiled, or 16]"};
    return {{"Options", {sampleSize}},  bakeSettings(options),           pageSettings(options),
            dirtSettings(options.dirt), sourceSettings(options.sources), gridSettings(options.grid),
            toneSettings(options),      layerSettings(options.layers)};
}

LightOptions withWorldKeys(LightOptions options, const Entity& worldspawn) {
    const QuakeBakeKeys quake = quakeBakeKeys(worldspawn);
    options.bounces = quake.bounces.value_or(options.bounces);
    options.bounceColourRatio = quake.bounceColour.value_or(options.bounceColourRatio);
    if (quake.dirt && !options.dirt)
        options.dirt.emplace();
    const std::vector<SettingGroup> groups = lightSettings(options).all();
    applyKeys(groups, worldspawn);
    // The bake needs these in range, which neither a product nor a program's own options need be.
    for (const char* name : {"level-scale", "occlusion-distance", "direction-strength", "probe-spacing"}) {
        const Field& field = settingNamed(groups, name).field;
        field.set(std::clamp(*field.get(), field.range.min, field.range.max));
    }
    return options;
}

std::vector<Key> lightSettingKeys() {
    LightOptions options;
    return keysOf(lightSettings(options).all());
}

} // namespace q3kiln
