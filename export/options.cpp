#include "q3kiln/export/options.h"

#include "export/light/udim.h"
#include "export/scene/conventions.h"
#include "export/scene/names.h"
#include "q3kiln/core/diagnostics.h"
#include "q3kiln/core/image.h"

#include <fmt/core.h>

#include <bit>

namespace q3kiln {
namespace {

constexpr int kMinAtlasSize = 16;
constexpr int kMaxOverbrightBits = 7;

void checkRanges(const ExportOptions& options) {
    if (!(options.metresPerUnit >= 1e-6 && options.metresPerUnit <= 1e6))
        throw Error(
            fmt::format("the scale is {}: it must be from 0.000001 to 1000000 metres a unit", options.metresPerUnit));
    for (const int size : {options.maxAtlasSize, options.atlasSize.value_or(kMinAtlasSize)})
        if (size < kMinAtlasSize || size > kMaxImageSide || !std::has_single_bit(static_cast<unsigned>(size)))
            throw Error(fmt::format("the atlas size is {}: it must be a power of two from {} to {}", size,
                                    kMinAtlasSize, kMaxImageSide));
    if (options.overbrightBits < 0 || options.overbrightBits > kMaxOverbrightBits)
        throw Error(fmt::format("the overbright bits are {}: they must be from 0 to {}", options.overbrightBits,
                                kMaxOverbrightBits));
    if (!(options.patchError >= 0.01F))
        throw Error(fmt::format("the patch error is {}: it must be at least 0.01 units", options.patchError));
    udimSetOf("", options);
    materialName(materialPatternOf(options), "");
}

} // namespace

void checkExportOptions(const ExportOptions& options, bool glb) {
    checkRanges(options);
    const bool scripted = options.engine != Engine::None;
    const bool inColour = options.lightmapUvs == LightmapUvs::Colour;
    if (scripted && (options.preview || inColour))
        throw Error("an engine's script needs the lightmap on a second UV set: leave out --engine, or else --preview "
                    "and --lightmap-uvs");
    if (options.preview && inColour)
        throw Error("a preview has no lightmap UVs: leave out --preview or --lightmap-uvs");
    if (options.preview && options.range == LightRange::Hdr)
        throw Error("a preview cannot hold --range hdr: use overbright, which reaches twice the texture");
    if (!options.udim && options.udimTile)
        throw Error("--udim chooses a tile, and --no-udim asks for none: leave one out");
    if (!options.udim && options.engine == Engine::Unreal)
        throw Error("Unreal's script finds the lightmap by its tile number: leave out --no-udim");
    if (glb && scripted && options.engine != Engine::Three)
        throw Error(fmt::format("the script of --engine {} reads the images as files: export a .gltf, not a .glb",
                                engineName(options.engine)));
}

} // namespace q3kiln
