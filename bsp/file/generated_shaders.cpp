#include "bsp/file/generated_shaders.h"

#include "bsp/file/bytes.h"
#include "core/text.h"
#include "q3kiln/bsp/flags.h"

#include <fmt/core.h>

#include <algorithm>

namespace q3kiln::bsp_file {
namespace {

constexpr std::string_view kLumpName = "Q3KILN_SHADERS";

/// `numbers` gives each surface's new number, and then the new count. A surface is gone if the next has its number.
void renumberSurfaces(const std::vector<int>& numbers, Level& level) {
    for (Model& model : level.models) {
        const int end = numbers[model.firstSurface + model.surfaceCount];
        model.firstSurface = numbers[model.firstSurface];
        model.surfaceCount = end - model.firstSurface;
    }
    for (Leaf& leaf : level.leaves) {
        std::erase_if(leaf.surfaces, [&](int surface) { return numbers[surface] == numbers[surface + 1]; });
        for (int& surface : leaf.surfaces)
            surface = numbers[surface];
    }
}

} // namespace

void storeGeneratedShaders(const GeneratedShaders& shaders, Level& level) {
    Writer out;
    for (const auto& [name, shader] : shaders) {
        for (const std::string& text : {name, shader.original, shader.lightmap}) {
            out(static_cast<std::uint32_t>(text.size()));
            out.bytes += text;
        }
    }
    level.extraLumps.push_back({std::string(kLumpName), std::move(out.bytes)});
}

GeneratedShaders takeGeneratedShaders(Level& level, const std::string& file) {
    const Error damaged(fmt::format("the BSP's {} lump is damaged; compile its map again", kLumpName), {file});
    GeneratedShaders shaders;
    for (const ExtraLump& extra : level.extraLumps) {
        Reader in(extra.bytes, damaged);
        const auto text = [&in] { return std::string(in.take(in.next<std::uint32_t>())); };
        while (extra.name == kLumpName && !in.atEnd()) {
            const std::string name = text();
            shaders[name] = {text(), text()};
        }
    }
    std::erase_if(level.extraLumps, [](const ExtraLump& extra) { return extra.name == kLumpName; });
    return shaders;
}

std::string preloadShaderName(const std::string& imageFolder, std::size_t number) {
    return fmt::format("{}/nomipmaps_{}", imageFolder, number);
}

bool isPreloadShader(std::string_view name) {
    return matchesPattern(name, "maps/*/nomipmaps*");
}

void addPreloadSurfaces(const std::vector<std::string>& shaderNames, Level& level) {
    std::vector<int> numbers(level.surfaces.size() + 1);
    for (std::size_t i = 0; i < numbers.size(); ++i)
        numbers[i] = static_cast<int>(i + shaderNames.size());
    renumberSurfaces(numbers, level);
    Model& world = level.models[0];
    world.surfaceCount += world.firstSurface;
    world.firstSurface = 0;
    for (const std::string& name : shaderNames) {
        level.surfaces.insert(level.surfaces.begin(), {.shader = static_cast<int>(level.shaders.size()),
                                                       .vertices = std::vector(3, Vertex{world.bounds.min}),
                                                       .indices = {0, 1, 2}});
        level.shaders.push_back({name, surface_flags::kNoDraw | surface_flags::kNonSolid | surface_flags::kNoLightmap});
    }
}

void removePreloadSurfaces(Level& level) {
    const auto preloads = [&](const Surface& surface) { return isPreloadShader(level.shaders[surface.shader].name); };
    std::vector<int> numbers{0};
    for (const Surface& surface : level.surfaces)
        numbers.push_back(numbers.back() + (preloads(surface) ? 0 : 1));
    renumberSurfaces(numbers, level);
    std::erase_if(level.surfaces, preloads);
}

} // namespace q3kiln::bsp_file
