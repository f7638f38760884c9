#include "apps/output/light_files.h"

#include "bsp/assets/image_names.h"
#include "bsp/assets/shader_scripts.h"
#include "bsp/file/scripted_light.h"
#include "bsp/games/games.h"
#include "bsp/level/light_styles.h"
#include "bsp/level/stage_record.h"
#include "core/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace q3kiln {
namespace {

using Path = std::filesystem::path;

/// In the ID field of a TGA, this tells our files from those that are not ours to remove.
constexpr std::string_view kSignature = "q3kiln";
constexpr std::size_t kTgaHeaderBytes = 18;

std::string signedTga(const Image& image) {
    std::string tga = encodeTga(image);
    tga[0] = static_cast<char>(kSignature.size());
    return tga.insert(kTgaHeaderBytes, kSignature);
}

bool isOurImage(const Path& file) {
    const std::string name = pathText(file.filename());
    if (!matchesPattern(name, "lm_????.tga") && !matchesPattern(name, "s*_????.tga"))
        return false;
    const std::string bytes = readFile(file);
    return bytes.size() > kTgaHeaderBytes && bytes.compare(kTgaHeaderBytes, kSignature.size(), kSignature) == 0;
}

void markOurImagesStale(const Path& folder, Outputs& outputs) {
    if (!std::filesystem::is_directory(folder))
        return;
    for (const auto& entry : std::filesystem::directory_iterator(folder))
        if (entry.is_regular_file() && isOurImage(entry.path()))
            outputs.removeStale(entry.path());
}

bool isInMapsFolder(const Path& bsp) {
    return equalsIgnoringCase(pathText(std::filesystem::absolute(bsp).lexically_normal().parent_path().filename()),
                              "maps");
}

bool needsScriptForPages(const LightmapStorage& storage, BspFormat format) {
    return storage.scripted ||
           (!storage.external && storage.pageSize.value_or(lightmapPageSide(format)) != lightmapPageSide(format));
}

/// The pages as files number them: each followed by its deluxemap, if there are any.
template <class AnyLevel>
auto interleavedPages(AnyLevel& level) {
    std::vector<decltype(level.lightmaps.data())> pages;
    for (std::size_t i = 0; i < level.lightmaps.size(); ++i) {
        pages.push_back(&level.lightmaps[i]);
        if (!level.deluxemaps.empty())
            pages.push_back(&level.deluxemaps[i]);
    }
    return pages;
}

Path pageCopyOf(const Path& bsp, std::size_t page) {
    return lightFolderOf(bsp) / fmt::format("lightmap_{:04}.tga", page);
}

/// Copies of pages have v = 0 in their bottom row, as q3map2's do.
Image upsideDown(Image image) {
    for (int y = 0; y < image.height / 2; ++y)
        std::swap_ranges(&image.at(0, y), &image.at(0, y) + image.width, &image.at(0, image.height - 1 - y));
    return image;
}

/// Dæmon takes every image in the folder for a page, in the order of their names.
void warnOfOtherImages(const Path& folder, Diagnostics& diagnostics) {
    std::error_code failed;
    for (std::filesystem::directory_iterator it(folder, failed), end; !failed && it != end; it.increment(failed)) {
        const std::string name = pathText(it->path().filename());
        if (withoutImageExtension(name) != name && !matchesPattern(name, "lm_????.tga"))
            diagnostics.warn("the engine will take this image for a lightmap; move it away", {pathText(it->path())});
    }
}

void addScriptedLight(Level& level, bool steadyToo, const OwnPageSizes& ownSizes, const Path& bsp, const Path& folder,
                      const Assets& game, Outputs& outputs, Diagnostics& diagnostics) {
    const AssetOptions& assets = game.options();
    if (steadyToo && !level.deluxemaps.empty())
        diagnostics.warn("lightmaps that a script draws can have no deluxemaps, so those are left out; for an engine "
                         "that loads lightmaps from files, add --external-lightmaps");
    const std::string engineFolder = "maps/" + pathText(bsp.stem());
    ScriptedLight light = moveLightToScript(level, steadyToo, engineFolder,
                                            ShaderScripts(game.files(), assets, diagnostics), diagnostics, ownSizes);
    if (light.script.empty())
        return;
    const Path script = lightScriptOf(bsp, assets);
    outputs.add("script", {script, std::move(light.script)});
    for (const LightImage& image : light.images)
        outputs.add("lightmap", {folder / image.name, signedTga(image.image)});
    if (!isInMapsFolder(bsp))
        diagnostics.note(fmt::format("the game needs this script in its {} folder, and the images of {} in {}",
                                     assets.scriptFolder, pathText(folder), engineFolder),
                         {pathText(script)});
}

} // namespace

Path lightFolderOf(const Path& bsp) {
    if (bsp.stem() == "..")
        throw Error("a folder of lightmaps cannot be named after this level; rename it", {pathText(bsp)});
    return bsp.parent_path() / bsp.stem();
}

Path lightScriptOf(const Path& bsp, const AssetOptions& assets) {
    const Path name = pathFromText("q3kiln_" + pathText(bsp.stem()) + ".shader");
    return isInMapsFolder(bsp) ? (bsp.parent_path() / ".." / assets.scriptFolder / name).lexically_normal()
                               : bsp.parent_path() / name;
}

LightOptions withPageLayout(LightOptions options, const LightmapStorage& storage, BspFormat format, bool animated) {
    // Summing them would lose the deluxemaps.
    const bool maySum = animated && options.deluxe == Deluxe::Off;
    options.sources.styles = options.sources.styles && (storage.scriptedStyles || holdsLightStyles(format) || maySum);
    // Engines and tools may mipmap a page that they load as an image.
    constexpr int kLeastPaddingInFiles = 2;
    options.pageSize = storage.pageSize.value_or(lightmapPageSide(format));
    if (storage.external || needsScriptForPages(storage, format))
        options.chartPadding = std::max(options.chartPadding, kLeastPaddingInFiles);
    return options;
}

LightOptions paddedForOtherEngines(LightOptions options) {
    options.chartPadding = std::max(options.chartPadding, 1);
    return options;
}

void addLitLevel(Level level, const Path& bsp, const LightOptions& options, const LightmapStorage& storage,
                 const Assets& assets, Outputs& outputs, Job& job) {
    const bool deluxe = !level.deluxemaps.empty() && !needsScriptForPages(storage, level.format);
    recordLight(level.entities[0], job.stageWords,
                {deluxe, deluxe && options.deluxe == Deluxe::TangentSpace, options.tone.srgb,
                 options.sources.srgbTextures, options.sources.srgbColours});
    const Path folder = storage.folder.empty() ? lightFolderOf(bsp) : storage.folder;
    markOurImagesStale(folder, outputs);
    outputs.removeStale(lightScriptOf(bsp, assets.options()));

    if (!storage.scriptedStyles && !holdsLightStyles(level.format) && hasStyledLight(level))
        level = withSteadyLightOnly(std::move(level));
    Outputs beside;
    if (storage.copies)
        addPageCopies(level, bsp, beside);
    const bool steadyToo = needsScriptForPages(storage, level.format);
    // Pages of a shader's own size need a script, which would cost the deluxemaps and a format's own styles.
    const bool takesOwnPages =
        storage.scriptedStyles && !storage.external && !deluxe && !holdsLightStyles(level.format);
    const OwnPageSizes ownSizes = takesOwnPages ? ownPageSizes(level, assets) : OwnPageSizes{};
    if (steadyToo || !ownSizes.empty() || (!holdsLightStyles(level.format) && hasStyledLight(level)))
        addScriptedLight(level, steadyToo, ownSizes, bsp, folder, assets, beside, job.diagnostics);
    if (storage.external) {
        if (gameOf(assets.options()).engine.loadsEveryPageImage)
            warnOfOtherImages(folder, job.diagnostics);
        int number = 0;
        for (const Image* page : interleavedPages(level))
            beside.add("lightmap", {folder / fmt::format("lm_{:04}.tga", number++), signedTga(*page)});
    }
    outputs.add("bsp", {bsp, encodeBsp(level, storage.external ? PagePlace::Files : PagePlace::Bsp)});
    outputs.add(std::move(beside));
}

void addPageCopies(const Level& level, const Path& bsp, Outputs& outputs) {
    std::size_t number = 0;
    for (const Image* page : interleavedPages(level))
        outputs.add("lightmap", {pageCopyOf(bsp, number++), encodeTga(upsideDown(*page))});
}

void readPageCopies(Level& level, const Path& bsp) {
    std::size_t number = 0;
    bool found = false;
    for (Image* page : interleavedPages(level)) {
        const Path file = pageCopyOf(bsp, number++);
        if (!std::filesystem::exists(file))
            continue;
        Image copy = upsideDown(decodeImage(readFile(file), pathText(file)));
        if (copy.width != page->width || copy.height != page->height)
            throw Error(fmt::format("the image is {} x {}, but the BSP's lightmaps are {} x {}", copy.width,
                                    copy.height, page->width, page->height),
                        {pathText(file)});
        *page = std::move(copy);
        found = true;
    }
    if (!found)
        throw Error("there is no such image to import; export the lightmaps first", {pathText(pageCopyOf(bsp, 0))});
}

} // namespace q3kiln
