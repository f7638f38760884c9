#include "bsp/assets/texture_material.h"

#include "bsp/assets/game_images.h"
#include "bsp/assets/material_files.h"
#include "bsp/assets/stage_directives.h"
#include "bsp/assets/surface_parms.h"

#include <algorithm>

namespace q3kiln {
namespace {

using Blend = Appearance::Blend;

/// Where an importer looks for NAME_normal and the like, when NAME has no material.
struct Importer {
    Dialect dialect;
    bool beside;
    bool inFolder; ///< NAME/NAME_normal
};
constexpr Importer kImporters[] = {{Dialect::Godot, true, true},
                                   {Dialect::Qodot, false, true},
                                   {Dialect::TbLoader, false, false},
                                   {Dialect::Bevy, false, false},
                                   {Dialect::Generic, true, true}};

std::optional<TextureMaterial> fromCompanions(const std::string& texture, const Importer& importer,
                                              const GameImages& images) {
    bool any = false;
    const auto companion = [&](std::initializer_list<const char*> suffixes) -> std::string {
        const std::string inFolder = texture + '/' + texture.substr(texture.rfind('/') + 1);
        for (const char* suffix : suffixes) {
            for (const auto& [counts, stem] : {std::pair(importer.inFolder, inFolder), {importer.beside, texture}}) {
                if (counts && images.find(stem + suffix)) {
                    any = true;
                    return stem + suffix;
                }
            }
        }
        return {};
    };
    // An image of its own wins over a channel of a packed one.
    const auto channel = [&](const char* own, std::initializer_list<const char*> packed, int index, float otherwise) {
        if (const std::string image = companion({own}); !image.empty())
            return MaterialChannel{image};
        const std::string image = companion(packed);
        return image.empty() ? MaterialChannel{.factor = otherwise} : MaterialChannel{image, index};
    };
    TextureMaterial material{.albedo = companion({"_albedo"}),
                             .emission = companion({"_emission", "_emissive"}),
                             .finish = {.normal = companion({"_normal"}),
                                        .occlusion = channel("_ao", {"_orm"}, 0, 1),
                                        .roughness = channel("_roughness", {"_orm", "_mr"}, 1, 1),
                                        .metallic = channel("_metallic", {"_orm", "_mr"}, 2, 0)}};
    material.emissionColour = Vec3(material.emission.empty() ? 0 : 1);
    return any ? std::optional(material) : std::nullopt;
}

void setBlend(ShaderStage& stage, Blend blend) {
    if (blend == Blend::Mask) {
        stage.alphaFunc = "ge128";
    } else if (blend != Blend::Opaque) {
        stage.blendSource = blend == Blend::Alpha ? "gl_src_alpha" : blend == Blend::Add ? "gl_one" : "gl_dst_color";
        stage.blendDestination = blend == Blend::Alpha ? "gl_one_minus_src_alpha"
                                 : blend == Blend::Add ? "gl_one"
                                                       : "gl_zero";
    }
}

} // namespace

std::optional<TextureMaterial> findTextureMaterial(const std::string& texture, const FileSystem& files,
                                                   Dialect dialect) {
    const Importer* importer = std::ranges::find(kImporters, dialect, &Importer::dialect);
    if (importer == std::end(kImporters))
        return std::nullopt;
    if (const std::optional<FoundFile> file = files.find(texture + ".tres"))
        if (std::optional<TextureMaterial> material = readGodotMaterial(*file, files))
            return material;
    if (const std::optional<FoundFile> file = files.find(texture + ".toml"))
        return readBevyMaterial(*file, files);
    return fromCompanions(texture, *importer, GameImages(files, dialect));
}

Shader shaderOf(const std::string& texture, const TextureMaterial& material, const FileSystem& files, Dialect dialect) {
    const GameImages images(files, dialect);
    const bool isOneColour = material.albedo.empty() && material.colour != Vec4(1) && !images.find(texture);
    const std::string albedo = isOneColour ? "$whiteimage" : images.find(material.albedo) ? material.albedo : texture;
    Shader shader{.name = texture, .twoSided = material.twoSided, .editorImage = isOneColour ? "" : albedo};
    if (isOneColour)
        shader.textureSize = IVec2(64);
    std::vector<TcMod> scaling;
    if (material.stScale != Vec2(1))
        scaling.push_back(scaledBy(material.stScale));
    shader.stages.push_back({.image = albedo,
                             .rgbGen = material.lit ? "implicit" : "",
                             .colour = material.colour,
                             .tcScale = material.stScale,
                             .tcMods = scaling});
    setBlend(shader.stages.back(), material.blend);
    if (material.emissionColour != Vec3(0) && (material.emission.empty() || images.find(material.emission))) {
        shader.stages.push_back({.image = material.emission.empty() ? "$whiteimage" : material.emission,
                                 .colour = Vec4(material.emissionColour, 1),
                                 .tcScale = material.stScale,
                                 .tcMods = scaling,
                                 .depthEqual = material.blend == Blend::Mask});
        setBlend(shader.stages.back(), Blend::Add);
    }
    const SurfaceParms parms({});
    if (material.blend != Blend::Opaque)
        parms.apply("trans", shader);
    if (material.blend == Blend::Mask || (material.blend == Blend::Alpha && material.colour.a == 1))
        parms.apply("alphashadow", shader);
    return shader;
}

} // namespace q3kiln
