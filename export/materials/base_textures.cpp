#include "export/materials/base_textures.h"

#include "bsp/assets/image_names.h"
#include "core/parallel.h"
#include "core/text.h"
#include "export/materials/flatten.h"
#include "export/materials/image_files.h"
#include "export/materials/sky.h"
#include "export/scene/names.h"

#include <fmt/core.h>

#include <map>
#include <set>

namespace q3kiln {
namespace {

using Blend = Appearance::Blend;

/// One of the game's images, or the stages of one shader.
struct Texture {
    std::string name;
    Blend conversion = Blend::Opaque; ///< Add, Multiply, or Opaque for none
    const shading::ResolvedShader* flattened = nullptr;
    std::string bytes; ///< empty if the image is missing or damaged
    std::string glowBytes;
    int image = -1;
    int glowImage = -1;
};

void load(Texture& texture, const Assets& assets, Diagnostics& diagnostics) {
    if (texture.flattened != nullptr) {
        if (std::optional<FlatStages> flat = flattenStages(*texture.flattened, assets)) {
            texture.bytes = encodeBlended(std::move(flat->base), texture.conversion);
            texture.glowBytes = flat->glow ? encodePng(*flat->glow) : "";
        }
        return;
    }
    try {
        if (std::optional<AssetFile> file = assets.imageFile(texture.name))
            texture.bytes = texture.conversion == Blend::Opaque
                                ? passedOn(std::move(*file))
                                : encodeBlended(decodeImage(file->bytes, file->path), texture.conversion);
    } catch (const Error& error) {
        diagnostics.warn(error.what());
    }
}

/// Scripts spell one image in many ways, and often with the wrong extension.
std::string imageKey(std::string_view image) {
    return lowerCase(withoutImageExtension(editorName(image), true));
}

std::string suffixOf(const Texture& texture) {
    std::string suffix = texture.flattened != nullptr ? "_stages" : "";
    if (texture.conversion == Blend::Opaque)
        return suffix;
    return suffix + (texture.conversion == Blend::Add ? "_add" : "_multiply");
}

class Textures {
public:
    std::vector<Texture> list;

    int indexOf(Texture texture) {
        const auto [entry, isNew] = known_.try_emplace({imageKey(texture.name), suffixOf(texture)});
        if (isNew)
            entry->second = appended(list, std::move(texture));
        return entry->second;
    }

    /// For each stage, the indices of its images as they are.
    std::vector<std::vector<int>> framesOf(const shading::ResolvedShader& shader) {
        std::vector<std::vector<int>> all;
        for (const shading::Stage& stage : shader.stages) {
            std::vector<int>& frames = all.emplace_back();
            if (stage.map == shading::StageMap::Image)
                for (const std::string& image : stage.frames.empty() ? std::vector{stage.image} : stage.frames)
                    frames.push_back(indexOf({image}));
        }
        return all;
    }

private:
    std::map<std::pair<std::string, std::string>, int> known_;
};

void addFiles(std::vector<Texture>& textures, const std::string& folder, std::vector<SceneFile>& images) {
    UniqueNames stems;
    for (const std::string& stem : skyFileStems())
        stems.take(stem);
    for (Texture& texture : textures) {
        const auto add = [&](const std::string& suffix, std::string& bytes) {
            if (bytes.empty())
                return -1;
            const std::string stem = stems.take(textureFileStem(imageKey(texture.name) + suffix));
            return appended(images, imageFile(fmt::format("{}/{}", folder, stem), std::move(bytes)));
        };
        texture.image = add(suffixOf(texture), texture.bytes);
        texture.glowImage = add("_stages_glow", texture.glowBytes);
    }
}

void reportMissingTextures(const std::vector<SceneMaterial>& materials, Diagnostics& diagnostics) {
    constexpr int kListed = 5;
    std::set<std::string> missing;
    for (const SceneMaterial& material : materials) {
        if (material.baseImage < 0 && !material.fog)
            missing.insert(editorName(material.shader));
    }
    // After compiling, in the same run, the user knows of most of them already.
    for (const Message& message : diagnostics.messages())
        std::erase_if(missing, [&](const std::string& name) {
            return message.text.find("image for textures/" + name + ' ') != std::string::npos ||
                   message.text.find("no texture (" + name + ')') != std::string::npos;
        });
    if (missing.empty())
        return;
    std::string list;
    for (int listed = 0; !missing.empty() && listed < kListed; ++listed)
        list += (listed == 0 ? "" : ", ") + missing.extract(missing.begin()).value();
    if (!missing.empty())
        list += fmt::format(" and {} more", missing.size());
    diagnostics.warn(
        fmt::format("exported in white for want of an image: {}; name the game's folder with --assets", list));
}

} // namespace

void addBaseTextures(Scene& scene, const std::string& folder, const Assets& assets, Diagnostics& diagnostics) {
    std::vector<SceneMaterial>& materials = scene.materials;
    Textures textures;
    std::vector<int> baseOf(materials.size(), -1);
    std::vector<int> glowOf(materials.size(), -1);
    for (std::size_t i = 0; i < materials.size(); ++i) {
        const shading::ResolvedShader& shader = materials[i].resolved;
        const shading::Likeness& look = shader.likeness;
        const Blend conversion = look.blend == Blend::Add || look.blend == Blend::Multiply ? look.blend : Blend::Opaque;
        if (look.needsFlattening) {
            baseOf[i] = textures.indexOf({shader.name, conversion, &shader});
        } else if (!look.image.empty()) {
            baseOf[i] = textures.indexOf({look.image, conversion});
            glowOf[i] = look.lit && !look.glowImage.empty() ? textures.indexOf({look.glowImage}) : -1;
        }
    }
    std::vector<SceneStages*> withStages;
    const auto askForFrames = [&](std::optional<SceneStages>& stages, const shading::ResolvedShader& shader) {
        if (stages)
            withStages.emplace_back(&*stages)->images = textures.framesOf(shader);
    };
    for (SceneMaterial& material : materials)
        askForFrames(material.stages, material.resolved);
    if (scene.sky)
        askForFrames(scene.sky->clouds, scene.sky->resolved);

    Progress progress(diagnostics, "Textures", textures.list.size());
    parallelFor(textures.list.size(), [&](std::size_t i) {
        load(textures.list[i], assets, diagnostics);
        progress.advance();
    });
    addFiles(textures.list, folder, scene.images);
    for (std::size_t i = 0; i < materials.size(); ++i) {
        if (baseOf[i] < 0)
            continue;
        const Texture& base = textures.list[baseOf[i]];
        materials[i].baseImage = base.image;
        materials[i].glowImage = glowOf[i] < 0 ? base.glowImage : textures.list[glowOf[i]].image;
    }
    for (SceneStages* stages : withStages) {
        for (std::vector<int>& frames : stages->images) {
            std::ranges::transform(frames, frames.begin(), [&](int texture) { return textures.list[texture].image; });
            std::erase(frames, -1);
        }
    }
    reportMissingTextures(materials, diagnostics);
}

} // namespace q3kiln
