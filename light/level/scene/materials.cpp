#include "light/level/scene/scene_parts.h"

#include "core/image_sampling.h"
#include "core/parallel.h"

#include <map>
#include <set>

namespace q3kiln {
namespace {

constexpr int kPatternSide = 64;

/// q3map2 bounces from pieces of triangles up to this size, which decides what its -fast drops.
constexpr float kBouncePieceSide = 256;

/// What a surface with no image reflects of linear light: the mid grey that it is shown in.
constexpr float kLinearMidGrey = 0.2F;

/// Which materials take which forms of one image.
struct ImageUse {
    std::set<int> albedo;
    std::set<int> glow;
    std::set<int> filter;
};

void applyImage(Image image, const ImageUse& use, bool srgb, std::vector<BakeMaterial>& materials) {
    const FloatImage albedo = reduceImage(image, kAlbedoSide, srgb);
    for (const int material : use.albedo)
        materials[material].albedo = albedo;
    for (const int material : use.glow)
        materials[material].glow = reduceImage(image, kPatternSide, srgb);
    const auto whole = std::make_shared<const Image>(std::move(image));
    for (const int material : use.filter)
        materials[material].filter = whole;
}

} // namespace

std::vector<BakeMaterial> describeMaterials(const Level& level, const Assets& assets,
                                            const std::vector<BakeMesh>& meshes, const LevelLights& lights,
                                            const LightOptions& options) {
    ImageUse all;
    for (const BakeMesh& mesh : meshes) {
        if (mesh.opacity == Opacity::Filter)
            all.filter.insert(mesh.material);
        if (mesh.sampling != Sampling::None && mesh.settings.reflectance > 0 && options.bounces > 0)
            all.albedo.insert(mesh.material);
    }
    for (const LightSource& light : lights.sources)
        if (const auto* shape = std::get_if<MeshShape>(&light.shape);
            shape != nullptr && shape->tint != MeshShape::Tint::None)
            (shape->tint == MeshShape::Tint::Hue ? all.albedo : all.glow).insert(meshes[shape->mesh].material);

    std::vector<BakeMaterial> materials;
    materials.reserve(level.shaders.size());
    std::map<std::string, ImageUse> byName;
    for (int number = 0; number < std::ssize(level.shaders); ++number) {
        const Shader& shader = assets.shader(level.shaders[number].name);
        const float pieceSize = shader.light.subdivide > 0.0F ? *shader.light.subdivide : kBouncePieceSide;
        materials.push_back(
            {.albedo = {1, 1, Vec3{lights.bounce.grey.value_or(lights.linearTextures ? kLinearMidGrey : 1)}},
             .alphaBlocks = shader.has(surface_flags::kAlphaShadow),
             .colourTints = shader.has(surface_flags::kLightFilter),
             .faintPieceSize = shader.light.noFast ? 0 : pieceSize});
        for (const auto form : {&ImageUse::albedo, &ImageUse::glow, &ImageUse::filter})
            if ((all.*form).contains(number))
                (byName[assets.lightImageName(shader)].*form).insert(number);
    }
    byName.erase("");

    const std::vector<std::pair<std::string, ImageUse>> uses(byName.begin(), byName.end());
    parallelFor(uses.size(), [&](std::size_t index) {
        if (std::optional<Image> image = assets.image(uses[index].first))
            applyImage(std::move(*image), uses[index].second, options.sources.srgbTextures || lights.linearTextures,
                       materials);
    });
    return materials;
}

} // namespace q3kiln
