#include "export/materials/finishes.h"

#include "bsp/assets/image_names.h"
#include "bsp/shading/texture.h"
#include "core/parallel.h"
#include "export/materials/image_files.h"
#include "export/scene/names.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace q3kiln {
namespace {

/// The files of one finish. Each is empty if it has no sound image.
struct FinishFiles {
    const shading::ResolvedShader* shader = nullptr;
    std::string normal;
    std::string packed;
    std::array<bool, 3> isPacked{}; ///< occlusion, roughness and metal
};

float valueOf(const Vec4& texel, int channel) {
    return channel == MaterialChannel::kGrey ? (texel.r + texel.g + texel.b) / 3 : texel[channel];
}

/// Occlusion goes into red, roughness into green and metal into blue, at the size of the largest.
void pack(FinishFiles& files, const Assets& assets) {
    const SurfaceFinish& finish = files.shader->finish;
    const std::array channels{finish.occlusion, finish.roughness, finish.metallic};
    std::map<std::string, std::optional<Image>> images;
    IVec2 size{0};
    for (const MaterialChannel& channel : channels) {
        const auto [entry, isNew] = images.try_emplace(channel.image);
        if (isNew)
            entry->second = assets.image(channel.image);
        if (entry->second)
            size = glm::max(size, IVec2(entry->second->width, entry->second->height));
    }
    if (size.x == 0)
        return;
    Image packed(size.x, size.y, Rgba8(255));
    for (int part = 0; part < 3; ++part) {
        const std::optional<Image>& image = images[channels[part].image];
        files.isPacked[part] = image.has_value();
        for (int y = 0; image && y < size.y; ++y) {
            for (int x = 0; x < size.x; ++x) {
                const Vec4 texel = shading::sampleBilinear(*image, (Vec2(x, y) + 0.5F) / Vec2(size), false);
                packed.at(x, y)[part] =
                    static_cast<std::uint8_t>(std::lround(255 * valueOf(texel, channels[part].channel)));
            }
        }
    }
    files.packed = encodePng(packed);
}

void load(FinishFiles& files, const Assets& assets, Diagnostics& diagnostics) {
    pack(files, assets);
    try {
        if (std::optional<AssetFile> file = assets.imageFile(files.shader->finish.normal))
            files.normal = passedOn(std::move(*file));
    } catch (const Error& error) {
        diagnostics.warn(error.what());
    }
}

} // namespace

void addFinishes(Scene& scene, const std::string& folder, const Assets& assets, Diagnostics& diagnostics) {
    std::vector<SceneMaterial>& materials = scene.materials;
    // A shader has a material for each tile, and they follow one another.
    std::vector<FinishFiles> finishes;
    std::vector<int> finishOf(materials.size(), -1);
    for (std::size_t i = 0; i < materials.size(); ++i) {
        const shading::ResolvedShader& shader = materials[i].resolved;
        if (shader.finish == SurfaceFinish{} || !shader.likeness.lit)
            continue;
        if (finishes.empty() || finishes.back().shader->finish != shader.finish)
            finishes.push_back({&shader});
        finishOf[i] = static_cast<int>(finishes.size()) - 1;
    }
    parallelFor(finishes.size(), [&](std::size_t i) { load(finishes[i], assets, diagnostics); });

    UniqueNames paths;
    for (const SceneFile& image : scene.images)
        paths.take(std::string(withoutImageExtension(image.path)));
    std::vector<SceneFinish> added;
    for (FinishFiles& files : finishes) {
        const auto add = [&](const char* suffix, std::string& bytes) {
            const std::string path = folder + '/' + textureFileStem(files.shader->name + suffix);
            return bytes.empty() ? -1 : appended(scene.images, imageFile(paths.take(path), std::move(bytes)));
        };
        const SurfaceFinish& finish = files.shader->finish;
        const int normal = add("_normal", files.normal);
        const int packed = add("_orm", files.packed);
        // A factor that was meant for a missing image must not make the whole surface metal.
        const bool lacksMetal = !finish.metallic.image.empty() && !files.isPacked[2];
        added.push_back({.normalImage = normal,
                         .normalScale = finish.normalScale,
                         .occlusionImage = files.isPacked[0] ? packed : -1,
                         .metallicRoughnessImage = files.isPacked[1] || files.isPacked[2] ? packed : -1,
                         .roughness = std::clamp(finish.roughness.factor, 0.F, 1.F),
                         .metallic = lacksMetal ? 0 : std::clamp(finish.metallic.factor, 0.F, 1.F)});
    }
    for (std::size_t i = 0; i < materials.size(); ++i)
        if (finishOf[i] >= 0)
            materials[i].finish = added[finishOf[i]];
}

} // namespace q3kiln
