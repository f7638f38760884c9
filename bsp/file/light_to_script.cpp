#include "bsp/assets/shader_scripts.h"
#include "bsp/file/generated_shaders.h"
#include "bsp/file/scripted_light.h"
#include "bsp/file/shader_text.h"
#include "bsp/file/styles_lump.h"
#include "bsp/level/level_queries.h"
#include "bsp/level/light_styles.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>
#include <utility>

namespace q3kiln {
namespace {

using namespace bsp_file;

/// The styles of a surface's lightmaps after the first.
std::vector<int> stylesOf(const Surface& surface) {
    std::vector<int> styles;
    for (int slot = 1; slot < kStyleSlots && surface.lightmap[0] >= 0 && surface.lightmap[slot] >= 0; ++slot)
        styles.push_back(surface.styles[slot]);
    return styles;
}

Image asOnScreen(Image page) {
    for (Rgba8& texel : page.pixels)
        texel = Rgba8(shiftLight(Vec3(texel), kScreenShift) + 0.5F, 255);
    return page;
}

/// Copies a style slot's texels, and `margin` more around them, to where the steady light has its own. A vertex of IBSP
/// has one lightmap coordinate, which then serves both.
void copyStyleSlot(const Surface& surface, int slot, const Image& from, int margin, Image& to) {
    const IVec2 size{to.width, to.height};
    for (const TexelBox& box : texelBoxes(surface, 0, size)) {
        const IVec2 min = glm::max(box.min - margin, 0);
        const IVec2 max = glm::min(box.max + margin, size - 1);
        for (int y = min.y; y <= max.y; ++y)
            for (int x = min.x; x <= max.x; ++x)
                to.at(x, y) = texelNear(from, IVec2{x, y} + box.shift[slot]);
    }
}

StylePages stylePages(const Level& level) {
    constexpr int kMargin = 2;
    StylePages pages;
    // One chart's margin may cover its neighbour, so the margins go first.
    for (const int margin : {kMargin, 0}) {
        for (const Surface& surface : level.surfaces) {
            int slot = 0;
            for (const int style : stylesOf(surface)) {
                const Image& from = level.lightmaps[surface.lightmap[++slot]];
                const auto page = pages.try_emplace({surface.lightmap[0], style}, from.width, from.height, Rgba8{0});
                copyStyleSlot(surface, slot, from, margin, page.first->second);
            }
        }
    }
    return pages;
}

void dropUnusedPages(Level& level) {
    std::map<int, int> numbers;
    for (const Surface& surface : level.surfaces)
        if (surface.lightmap[0] >= 0)
            numbers[surface.lightmap[0]];
    std::vector<Image> lightmaps;
    std::vector<Image> deluxemaps;
    for (auto& [page, number] : numbers) {
        number = static_cast<int>(lightmaps.size());
        lightmaps.push_back(std::move(level.lightmaps[page]));
        if (!level.deluxemaps.empty())
            deluxemaps.push_back(std::move(level.deluxemaps[page]));
    }
    for (Surface& surface : level.surfaces)
        if (surface.lightmap[0] >= 0)
            surface.lightmap[0] = numbers[surface.lightmap[0]];
    level.lightmaps = std::move(lightmaps);
    level.deluxemaps = std::move(deluxemaps);
}

class ScriptWriter {
public:
    ScriptWriter(Level& level, bool steadyToo, const std::string& imageFolder, const ShaderScripts& scripts,
                 Diagnostics& diagnostics)
        : level_(level), steadyToo_(steadyToo), folder_(imageFolder), scripts_(scripts), diagnostics_(diagnostics),
          stylePages_(stylePages(level)) {}

    ScriptedLight write(const OwnPageSizes& ownSizes) {
        OwnPages own = moveToOwnPages(level_, ownSizes);
        storeStyles(stylePages_, level_);
        // They are numbered after the others, and dropped with those that no surface names.
        const auto firstOwn = static_cast<int>(level_.lightmaps.size());
        std::ranges::move(own.pages, std::back_inserter(level_.lightmaps));
        for (std::size_t number = 0; number < level_.surfaces.size(); ++number) {
            Surface& surface = level_.surfaces[number];
            const bool hasOwnPage = own.pageOf[number] >= 0;
            const bool steady = steadyToo_ || hasOwnPage;
            const int page = hasOwnPage ? firstOwn + own.pageOf[number] : surface.lightmap[0];
            const std::vector<int> styles = stylesOf(surface);
            if (page >= 0 && (steady || !styles.empty())) {
                const auto [entry, isNew] = shaders_.try_emplace({surface.shader, page, styles});
                if (isNew)
                    entry->second = generate(surface.shader, page, styles, steady);
                surface.shader = entry->second;
            }
            surface.lightmap = {steady ? kNoLightmap : page, kNoLightmap, kNoLightmap, kNoLightmap};
            surface.styles = kSteadyLightOnly;
        }
        dropUnusedPages(level_);
        if (generated_.empty())
            return {};
        addPreloading();
        storeGeneratedShaders(generated_, level_);
        return std::move(result_);
    }

private:
    /// The path of an image, which is added the first time that it is asked for.
    std::string image(const std::string& name, const Image& page) {
        const auto isIt = [&](const LightImage& other) { return other.name == name; };
        if (std::none_of(result_.images.begin(), result_.images.end(), isIt))
            result_.images.push_back({name, asOnScreen(page)});
        return folder_ + '/' + name;
    }

    /// The number of a new shader that is `shader` with this light, or of `shader` itself if it shows no lightmap.
    int generate(int shader, int page, const std::vector<int>& styles, bool steady) {
        LevelShader entry = level_.shaders[shader];
        const std::optional<ScriptTokens> body = scripts_.engineBody(entry.name);
        ShaderText text = body ? ShaderText(*body) : ShaderText::plainTexture(entry.name);
        if (!text.usesLightmap())
            return shader;
        bool complete = true;
        for (const int style : styles)
            complete &= text.addStyle(image(fmt::format("s{}_{:04}.tga", style, page), stylePages_[{page, style}]),
                                      styleAnimation(level_.entities[0], style, diagnostics_));
        if (!complete)
            diagnostics_.warn(fmt::format("styled lights do not show on {}; put q3map_styleMarker after its lightmap "
                                          "stage, and leave room for a stage for each style among the engine's 8",
                                          entry.name));
        GeneratedShader meaning{entry.name};
        if (steady) {
            meaning.lightmap = image(fmt::format("lm_{:04}.tga", page), level_.lightmaps[page]);
            text.replaceLightmap(meaning.lightmap);
        }
        entry.name = fmt::format("{}/lit_{}", folder_, generated_.size());
        result_.script += fmt::format("\n{}\n{}", scriptWord(entry.name), text.text());
        generated_[entry.name] = std::move(meaning);
        level_.shaders.push_back(std::move(entry));
        return static_cast<int>(level_.shaders.size()) - 1;
    }

    void addPreloading() {
        constexpr std::size_t kFramesInAStage = 8;
        std::vector<std::string> names;
        for (std::size_t first = 0; first < result_.images.size(); first += kFramesInAStage) {
            std::string frames;
            for (std::size_t i = first; i < std::min(first + kFramesInAStage, result_.images.size()); ++i)
                frames += ' ' + scriptWord(folder_ + '/' + result_.images[i].name);
            names.push_back(preloadShaderName(folder_, names.size()));
            result_.script += fmt::format("\n{}\n{{\n\tnomipmaps\n\t{{\n\t\tanimMap 1{}\n\t}}\n}}\n",
                                          scriptWord(names.back()), frames);
        }
        addPreloadSurfaces(names, level_);
    }

    Level& level_;
    bool steadyToo_;
    const std::string& folder_;
    const ShaderScripts& scripts_;
    Diagnostics& diagnostics_;
    StylePages stylePages_;
    std::map<std::tuple<int, int, std::vector<int>>, int> shaders_; ///< by the original, its page and its styles
    GeneratedShaders generated_;
    ScriptedLight result_{.script = "// Written by q3kiln, which replaces it whenever the level is lit.\n"};
};

} // namespace

ScriptedLight moveLightToScript(Level& level, bool steadyToo, const std::string& imageFolder,
                                const ShaderScripts& scripts, Diagnostics& diagnostics, const OwnPageSizes& ownSizes) {
    return ScriptWriter(level, steadyToo, imageFolder, scripts, diagnostics).write(ownSizes);
}

} // namespace q3kiln
