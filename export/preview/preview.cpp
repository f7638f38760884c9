#include "export/preview/preview.h"

#include "core/parallel.h"
#include "export/light/encoding.h"
#include "export/materials/image_files.h"
#include "export/preview/refine.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

// A vertex colour can only darken. So a triangle with more light than 1 gets a brightened copy of its texture, in the
// fewest steps that will do, since brightening clips the brightest texels.

namespace q3kiln {
namespace {

using Light = SceneMaterial::Light;

/// In levels of 255, where 255 shows a texture unchanged.
constexpr float kTolerance = 12;
constexpr int kStepsToDouble = 4;

float gainOfStep(int step) {
    return std::exp2(static_cast<float>(step) / kStepsToDouble);
}

int stepFor(const std::array<LitCorner, 3>& triangle, float displayGain) {
    constexpr float kUnseen = 1.01F;
    const float light = largest(glm::max(triangle[0].light, glm::max(triangle[1].light, triangle[2].light)));
    int step = 0;
    while (step < kStepsToDouble && gainOfStep(step) * kUnseen < light * displayGain)
        ++step;
    return step;
}

/// What the choice of steps and colours needs to know of a texture.
struct Brightness {
    Vec3 mean{1};      ///< encoded
    int freeSteps = 0; ///< that clip under a hundredth of its texels
};

Brightness brightnessOf(const Image& image) {
    DVec3 sum{0};
    std::array<std::size_t, 256> peaks{};
    for (const Rgba8& pixel : image.pixels) {
        sum += DVec3(pixel);
        ++peaks[largest(Rgb8(pixel))];
    }
    int peak = 255;
    for (std::size_t above = peaks[peak]; above * 100 < image.pixels.size(); above += peaks[peak])
        --peak;
    Brightness brightness{glm::max(sum / (255.0 * static_cast<double>(image.pixels.size())), 0.1)};
    while (brightness.freeSteps < kStepsToDouble && gainOfStep(brightness.freeSteps + 1) * peak <= 255)
        ++brightness.freeSteps;
    return brightness;
}

std::string brightened(Image image, int step) {
    const float gain = gainOfStep(step);
    for (Rgba8& pixel : image.pixels)
        pixel = {glm::min(Vec3(pixel) * gain + 0.5F, 255.0F), pixel.a};
    return encodePng(image);
}

LitTriangles trianglesOf(const ScenePrimitive& part, const SceneMaterial& material, const std::vector<Image>& tiles) {
    LitTriangles result{.lightmap = material.light == Light::Lightmap ? &tiles[material.tile] : nullptr};
    result.triangles.resize(part.indices.size() / 3);
    for (std::size_t i = 0; i < part.indices.size(); ++i) {
        const std::uint32_t vertex = part.indices[i];
        result.triangles[i / 3][i % 3] = {
            .position = part.positions[vertex],
            .normal = part.normals[vertex],
            .st = part.textureUvs[vertex],
            .lightmapUv = part.lightmapUvs.empty() ? Vec2(0) : glm::fract(part.lightmapUvs[vertex]),
            .light = part.colours.empty() ? Vec3(1) : encoded(Vec3(part.colours[vertex]) / 65535.0F)};
    }
    return result;
}

/// Replaces the scene's materials with unlit ones, and its images with those that they use.
class Converter {
public:
    explicit Converter(Scene& scene)
        : scene_(scene), materials_(std::exchange(scene.materials, {})), images_(std::exchange(scene.images, {})),
          pixels_(images_.size()), brightness_(images_.size()) {
        std::set<int> lit;
        for (const SceneMaterial& material : materials_)
            if (takesLight(material))
                lit.insert({material.baseImage, material.glowImage});
        parallelFor(images_.size(), [&](std::size_t i) {
            if (lit.contains(static_cast<int>(i)))
                measure(i);
        });
        for (const SceneFile& image : images_)
            paths_.take(stemOf(image));
    }

    const SceneMaterial& material(int index) const { return materials_[index]; }

    /// Appends a primitive for each step that `part` needs.
    void addLit(const LitTriangles& part, int index, std::vector<ScenePrimitive>& out) {
        const SceneMaterial& source = materials_[index];
        const bool canBrighten = takesLight(source) && hasPixels(source.baseImage) && !imitatesBlend(source);
        const Brightness texture = canBrighten ? brightness_[source.baseImage] : Brightness{};
        const auto gain = static_cast<float>(source.gain.display);
        int highest = 0;
        for (const auto& triangle : part.triangles)
            highest = std::max(highest, canBrighten ? stepFor(triangle, gain) : 0);
        const int lowest = highest == 0 ? 0 : texture.freeSteps;

        std::map<int, ScenePrimitive> byStep;
        for (const auto& triangle : part.triangles) {
            const int step = highest == 0 ? 0 : std::max(stepFor(triangle, gain), lowest);
            ScenePrimitive& primitive = byStep[step];
            // Quake multiplies encoded values and a viewer linear ones. These colours agree on the mean texel.
            const Vec3 shown = decoded(glm::min(texture.mean * gainOfStep(step), 1.0F));
            for (const LitCorner& corner : triangle) {
                primitive.indices.push_back(appended(primitive.positions, corner.position));
                primitive.normals.push_back(corner.normal);
                primitive.textureUvs.push_back(corner.st);
                if (takesLight(source))
                    primitive.colours.push_back(asVertexColour(decoded(texture.mean * corner.light * gain) / shown));
            }
        }
        for (auto& [step, primitive] : byStep) {
            primitive.material = variant(index, step);
            out.push_back(std::move(primitive));
        }
    }

    /// An unlit material has no emission, so glow is a see-through sheet just in front.
    void addGlow(ScenePrimitive sheet, std::vector<ScenePrimitive>& out) {
        constexpr double kLiftUnits = 0.25;
        if (!hasPixels(materials_[sheet.material].glowImage))
            return;
        for (std::size_t i = 0; i < sheet.positions.size(); ++i)
            sheet.positions[i] += sheet.normals[i] * static_cast<float>(kLiftUnits * scene_.options.metresPerUnit);
        sheet.lightmapUvs.clear();
        sheet.colours.clear();
        sheet.material = variant(sheet.material, kGlow);
        out.push_back(std::move(sheet));
    }

    /// The new index of an old image, brightened by `step` or, for kGlow, made to add.
    int image(int index, int step) {
        const auto [entry, isNew] = imageCopies_.try_emplace({index, step});
        if (isNew)
            entry->second =
                appended(scene_.images, {step == 0 ? images_[index].path
                                                   : paths_.take(stemOf(images_[index]) + suffixOf(step)) + ".png"});
        return entry->second;
    }

    void encodeImages() {
        const std::vector<std::pair<std::pair<int, int>, int>> copies(imageCopies_.begin(), imageCopies_.end());
        parallelFor(copies.size(), [&](std::size_t i) {
            const auto [index, step] = copies[i].first;
            std::string& bytes = scene_.images[copies[i].second].bytes;
            if (step == kGlow)
                bytes = encodeBlended(pixels_[index], Appearance::Blend::Add);
            else
                bytes = step == 0 ? std::move(images_[index].bytes) : brightened(pixels_[index], step);
        });
    }

private:
    static constexpr int kGlow = -1;

    static bool takesLight(const SceneMaterial& material) {
        return material.light == Light::Lightmap || material.light == Light::Vertex;
    }
    static bool imitatesBlend(const SceneMaterial& material) {
        return material.blend == Appearance::Blend::Add || material.blend == Appearance::Blend::Multiply;
    }
    static std::string stemOf(const SceneFile& image) { return image.path.substr(0, image.path.rfind('.')); }
    static std::string suffixOf(int step) {
        return step == kGlow ? "_glow" : step == 0 ? "" : fmt::format("_bright{}", step);
    }
    bool hasPixels(int image) const { return image >= 0 && !pixels_[image].pixels.empty(); }

    void measure(std::size_t image) {
        try {
            pixels_[image] = decodeImage(images_[image].bytes, images_[image].path);
            brightness_[image] = brightnessOf(pixels_[image]);
        } catch (const Error&) {
            // It is passed on as in any other form, for the viewer to make what it can of.
            pixels_[image] = {};
        }
    }

    int variant(int index, int step) {
        const auto [entry, isNew] = variants_.try_emplace({index, step});
        if (!isNew)
            return entry->second;
        SceneMaterial unlit = materials_[index];
        const int source = step == kGlow ? unlit.glowImage : unlit.baseImage;
        unlit.name += suffixOf(step);
        unlit.light = Light::None;
        unlit.baseImage = source < 0 ? -1 : image(source, step);
        unlit.glowImage = unlit.tile = -1;
        unlit.finish = {};
        if (step == kGlow)
            unlit.blend = Appearance::Blend::Add;
        return entry->second = appended(scene_.materials, std::move(unlit));
    }

    Scene& scene_;
    std::vector<SceneMaterial> materials_;
    std::vector<SceneFile> images_;
    std::vector<Image> pixels_; ///< of those images that take light
    std::vector<Brightness> brightness_;
    UniqueNames paths_;
    std::map<std::pair<int, int>, int> variants_;
    std::map<std::pair<int, int>, int> imageCopies_;
};

/// A box around the camera, seen from inside, that just holds the level.
void addSkyBox(Scene& scene, EngineNames& names) {
    SceneMesh box{names.take("sky")};
    for (const SkyFace& face : scene.sky->faces) {
        ScenePrimitive& side = box.primitives.emplace_back();
        side.material =
            appended(scene.materials,
                     {.name = face.fileStem, .shader = scene.sky->shader, .baseImage = face.image, .clamp = true});
        side.textureUvs = {{0, 0}, {0, 1}, {1, 1}, {1, 0}};
        side.indices = {0, 1, 2, 0, 2, 3};
        for (const Vec2& st : side.textureUvs)
            side.positions.push_back(face.direction(st) * scene.camera.reach * 1.05F);
    }
    scene.nodes.push_back({.name = box.name,
                           .kind = SceneNode::Kind::Sky,
                           .parent = 0,
                           .mesh = static_cast<int>(scene.meshes.size()),
                           .translation = scene.camera.position});
    scene.meshes.push_back(std::move(box));
}

} // namespace

void turnIntoPreview(Scene& scene, const std::vector<Image>& tiles, EngineNames& names) {
    Converter converter(scene);
    std::vector<LitTriangles> parts;
    for (const SceneMesh& mesh : scene.meshes)
        for (const ScenePrimitive& part : mesh.primitives)
            parts.push_back(trianglesOf(part, converter.material(part.material), tiles));
    const double gain = LightEncoding(scene.options.range, scene.options.overbrightBits).texelGain().display;
    refineToLight(parts, kTolerance / 255 / static_cast<float>(gain));

    auto refined = parts.begin();
    for (SceneMesh& mesh : scene.meshes) {
        for (ScenePrimitive& part : std::exchange(mesh.primitives, {})) {
            converter.addLit(std::exchange(*refined++, {}), part.material, mesh.primitives);
            converter.addGlow(std::move(part), mesh.primitives);
        }
    }
    if (scene.sky) {
        for (SkyFace& face : scene.sky->faces)
            face.image = converter.image(face.image, 0);
        addSkyBox(scene, names);
    }
    converter.encodeImages();
    scene.nodes.push_back({.name = names.take("start"),
                           .kind = SceneNode::Kind::Camera,
                           .parent = 0,
                           .translation = scene.camera.position,
                           .rotation = scene.camera.rotation});
}

} // namespace q3kiln
