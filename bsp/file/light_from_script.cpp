#include "bsp/assets/shader_scripts.h"
#include "bsp/file/generated_shaders.h"
#include "bsp/file/pages.h"
#include "bsp/file/scripted_light.h"
#include "bsp/file/styles_lump.h"
#include "core/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace q3kiln {
namespace {

using namespace bsp_file;

/// q3map2 names a shader after its map and the MD5 of its text.
bool isNamedByQ3map2(std::string_view name) {
    constexpr std::size_t kDigits = 32;
    return name.size() > kDigits && name.find_last_not_of("0123456789abcdefABCDEF") == name.size() - kDigits - 1 &&
           name[name.size() - kDigits - 1] == '/';
}

bool isLightStage(const ShaderStage& stage) {
    return stage.image == "$lightmap" || stage.tcGen == "lightmap";
}

/// The images that it draws, its light aside.
std::vector<std::string> picturesOf(const Shader& shader) {
    if (!shader.scripted)
        return {lowerCase(shader.name)};
    std::vector<std::string> pictures;
    for (const ShaderStage& stage : shader.stages)
        if (!isLightStage(stage))
            pictures.push_back(lowerCase(shaderStem(stage.image)));
    return pictures;
}

/// The shader that q3map2 copied is still among the level's. Its copy differs only in the stages of light.
std::string originalOf(const LevelShader& copy, const Level& level, const Assets& assets) {
    const Shader& generated = assets.shader(copy.name);
    const std::vector<std::string> pictures = picturesOf(generated);
    for (const LevelShader& entry : level.shaders) {
        if (isNamedByQ3map2(entry.name) || entry.surfaceFlags != copy.surfaceFlags || entry.contents != copy.contents)
            continue;
        const Shader& shader = assets.shader(entry.name);
        if (picturesOf(shader) == pictures && shader.editorImage == generated.editorImage &&
            shader.lightImage == generated.lightImage && shader.light.surfaceLight == generated.light.surfaceLight &&
            shader.twoSided == generated.twoSided)
            return entry.name;
    }
    return copy.name;
}

void addQ3map2Shaders(const Level& level, const Assets& assets, GeneratedShaders& shaders, const std::string& file,
                      Diagnostics& diagnostics) {
    for (const LevelShader& entry : level.shaders) {
        if (!isNamedByQ3map2(entry.name))
            continue;
        const Shader& shader = assets.shader(entry.name);
        if (!shader.scripted) {
            diagnostics.warn(fmt::format("scripts/q3map2_{}.shader, which was made with this BSP, is in no asset "
                                         "folder, so some surfaces lack their texture and their light",
                                         entry.name.substr(0, entry.name.rfind('/'))),
                             {file});
            continue;
        }
        // As most players see them, with one overbright bit, q3map2's images are doubled where a lightmap is
        // quadrupled.
        GeneratedShader meaning{.original = originalOf(entry, level, assets), .shift = 1};
        const auto steady = std::find_if(shader.stages.begin(), shader.stages.end(), isLightStage);
        if (steady != shader.stages.end() && steady->image != "$lightmap")
            meaning.lightmap = steady->image;
        shaders.emplace(entry.name, std::move(meaning));
    }
}

Image asStored(Image image, int shift) {
    for (Rgba8& texel : image.pixels)
        texel = Rgba8(Vec3(texel) / static_cast<float>(1 << shift) + 0.5F, 255);
    return image;
}

/// Lays smaller pages side by side on pages of the largest size, since a Level's all have one size.
void equalisePages(Level& level) {
    IVec2 size{0};
    std::map<std::pair<int, int>, std::vector<int>> bySize;
    for (int page = 0; page < static_cast<int>(level.lightmaps.size()); ++page) {
        const Image& image = level.lightmaps[page];
        size = glm::max(size, IVec2{image.width, image.height});
        bySize[{image.width, image.height}].push_back(page);
    }
    if (bySize.size() <= 1)
        return;
    struct Place {
        int page;
        IVec2 corner;
    };
    const std::vector<Image> old = std::exchange(level.lightmaps, {});
    std::vector<Place> places(old.size());
    for (const auto& [sides, pages] : bySize) {
        const IVec2 own{sides.first, sides.second};
        const IVec2 cells = size / own;
        for (int i = 0; i < static_cast<int>(pages.size()); ++i) {
            const int cell = i % (cells.x * cells.y);
            if (cell == 0)
                level.lightmaps.emplace_back(size.x, size.y, Rgba8{0, 0, 0, 255});
            const IVec2 corner = own * IVec2{cell % cells.x, cell / cells.x};
            places[pages[i]] = {static_cast<int>(level.lightmaps.size()) - 1, corner};
            for (int y = 0; y < own.y; ++y)
                std::copy_n(&old[pages[i]].at(0, y), own.x, &level.lightmaps.back().at(corner.x, corner.y + y));
        }
    }
    for (Surface& surface : level.surfaces) {
        for (int slot = 0; slot < kStyleSlots; ++slot) {
            int& page = surface.lightmap[slot];
            if (page < 0)
                continue;
            const Vec2 own(old[page].width, old[page].height);
            for (Vertex& vertex : surface.vertices)
                vertex.lightmapUv[slot] = (vertex.lightmapUv[slot] * own + Vec2(places[page].corner)) / Vec2(size);
            page = places[page].page;
        }
    }
}

void addPages(Level& level, const GeneratedShaders& shaders, const LightImages& images, const std::string& file,
              Diagnostics& diagnostics) {
    std::set<std::string_view> named;
    for (const auto& entry : shaders)
        named.insert(entry.second.lightmap);
    // Pages are later made one size, so each counts as the largest.
    IVec2 size = level.lightmaps.empty() ? IVec2{0} : IVec2{level.lightmaps[0].width, level.lightmaps[0].height};
    std::map<std::string, int> pages;
    for (Surface& surface : level.surfaces) {
        const auto found = shaders.find(level.shaders[surface.shader].name);
        if (found == shaders.end() || found->second.lightmap.empty() || surface.type == SurfaceType::Flare)
            continue;
        const auto [page, isNew] = pages.try_emplace(found->second.lightmap, kNoLightmap);
        if (std::optional<Image> image = isNew ? images(page->first) : std::nullopt) {
            size = glm::max(size, IVec2{image->width, image->height});
            checkExternalTexels(named.size(), size, file);
            page->second = static_cast<int>(level.lightmaps.size());
            level.lightmaps.push_back(asStored(std::move(*image), found->second.shift));
            level.deluxemaps.clear();
        } else if (isNew) {
            diagnostics.warn(fmt::format("the lightmap {} is missing, so its surfaces are taken as vertex-lit; it "
                                         "belongs in a folder beside the BSP",
                                         page->first),
                             {file});
        }
        surface.lightmap[0] = page->second;
        if (surface.type == SurfaceType::Soup && page->second >= 0)
            surface.type = SurfaceType::Planar;
    }
    equalisePages(level);
}

/// Gives each use of a generated shader the original, and removes the generated ones.
void restoreShaders(Level& level, const GeneratedShaders& generated) {
    std::vector<LevelShader> kept;
    std::vector<int> numbers;
    for (LevelShader entry : level.shaders) {
        const auto found = generated.find(entry.name);
        if (found != generated.end())
            entry.name = found->second.original;
        const auto same = found != generated.end() ? std::find(kept.begin(), kept.end(), entry) : kept.end();
        const bool dropped = !kept.empty() && isPreloadShader(entry.name);
        numbers.push_back(dropped ? 0 : static_cast<int>(same - kept.begin()));
        if (same == kept.end() && !dropped)
            kept.push_back(std::move(entry));
    }
    level.shaders = std::move(kept);
    for (Surface& surface : level.surfaces)
        surface.shader = numbers[surface.shader];
    for (Brush& brush : level.brushes) {
        brush.shader = numbers[brush.shader];
        for (BrushSide& side : brush.sides)
            side.shader = numbers[side.shader];
    }
}

} // namespace

void takeLightFromScript(Level& level, const Assets& assets, const LightImages& images, const std::string& file,
                         Diagnostics& diagnostics) {
    GeneratedShaders shaders = takeGeneratedShaders(level, file);
    addQ3map2Shaders(level, assets, shaders, file, diagnostics);
    const std::string styles = takeStylesLump(level);
    if (!shaders.empty()) {
        removePreloadSurfaces(level);
        if (images)
            addPages(level, shaders, images, file, diagnostics);
        restoreShaders(level, shaders);
    }
    if (images)
        restoreStyles(styles, level, file);
}

} // namespace q3kiln
