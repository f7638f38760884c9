#include "export/godot/materials.h"

#include "export/godot/lightmaps.h"
#include "export/godot/shaders.h"
#include "export/light/encoding.h"
#include "export/scene/names.h"

#include <fmt/core.h>

#include <algorithm>

namespace q3kiln::godot {
namespace {

using Light = SceneMaterial::Light;

/// Godot makes mipmaps and compresses only once its editor has seen an image in 3D. Mending the border would change
/// the colours under clear texels, which a stage may show.
constexpr const char* kImageSettings = "[remap]\n\nimporter=\"texture\"\ntype=\"CompressedTexture2D\"\n\n[params]\n\n"
                                       "compress/mode=0\nmipmaps/generate=true\nprocess/fix_alpha_border=false\n"
                                       "detect_3d/compress_to=0\n";

/// One file in materials/.
class MaterialFile {
public:
    explicit MaterialFile(const Scene& scene) : scene_(scene) {}

    void set(std::string_view name, std::string_view value) { properties_.emplace_back(name, value); }
    std::string image(int index) { return file_.other({"Texture2D", "../../" + scene_.images[index].path}); }
    void setImage(const std::string& name, int index) {
        if (index >= 0)
            set(name, image(index));
    }
    void setOther(const std::string& name, const std::string& type, const std::string& path) {
        set(name, file_.other({type, "../" + path}));
    }
    std::string text(std::string_view type) const { return file_.resource(type, properties_); }

private:
    const Scene& scene_;
    TextResource file_;
    TextProperties properties_;
};

void setFinish(const SceneFinish& finish, MaterialFile& file) {
    const bool matte = finish.metallicRoughnessImage < 0 && finish.roughness == 1 && finish.metallic == 0;
    file.set("metallic_specular", matte ? "0.0" : "0.5");
    file.set("roughness", number(finish.roughness));
    file.set("metallic", number(finish.metallic));
    if (finish.metallicRoughnessImage >= 0) {
        file.setImage("roughness_texture", finish.metallicRoughnessImage);
        file.set("roughness_texture_channel", "1");
        file.setImage("metallic_texture", finish.metallicRoughnessImage);
        file.set("metallic_texture_channel", "2");
    }
    if (finish.normalImage >= 0) {
        file.set("normal_enabled", "true");
        file.set("normal_scale", number(finish.normalScale));
        file.setImage("normal_texture", finish.normalImage);
    }
    if (finish.occlusionImage >= 0) {
        file.set("ao_enabled", "true");
        file.setImage("ao_texture", finish.occlusionImage);
    }
}

/// In Godot, the tiles of a texture share a material.
std::string nameOf(const SceneMaterial& material) {
    return material.tile > 0 ? material.name.substr(0, material.name.rfind("_tile")) : material.name;
}

/// For a material whose likeness is all that there is: opaque, or with holes.
std::string standardMaterial(const Scene& scene, const SceneMaterial& material) {
    MaterialFile file(scene);
    file.set("resource_name", godot::quoted(nameOf(material)));
    file.set("albedo_color", colour(Vec4(encoded(Vec3(material.tint)), 1)));
    file.setImage("albedo_texture", material.baseImage);
    file.set("uv1_scale", numbers("Vector3", std::array{material.stScale.x, material.stScale.y, 1.F}));
    file.set("texture_filter", material.nearest ? "4" : "5"); // with mipmaps, anisotropic
    file.set("texture_repeat", material.clamp ? "false" : "true");
    if (material.light != Light::Lightmap)
        file.set("shading_mode", "0");
    if (material.twoSided)
        file.set("cull_mode", "2");
    if (material.blend == Appearance::Blend::Mask)
        file.set("transparency", "2");
    if (material.glowImage >= 0) {
        file.set("emission_enabled", "true");
        file.setImage("emission_texture", material.glowImage);
    }
    setFinish(material.finish, file);
    return file.text("StandardMaterial3D");
}

class MaterialWriter {
public:
    MaterialWriter(const Scene& scene, const LightCurve& curve, const Axes& axes, Folder& folder)
        : scene_(scene), curve_(curve), axes_(axes), folder_(folder) {}

    std::string add(const std::string& name, const std::string& text) {
        const auto [known, isNew] = paths_.try_emplace(text);
        if (isNew) {
            known->second = "materials/" + names_.take(textureFileStem(name)) + ".tres";
            folder_.replaceUnlessChanged(known->second, text);
        }
        return known->second;
    }

    std::string shaderMaterial(const SceneMaterial& material) {
        constexpr int kBlendSort = 9;
        const SceneStages& stages = material.stages.value();
        MaterialFile file(scene_);
        file.set("resource_name", godot::quoted(nameOf(material)));
        file.set("render_priority",
                 std::to_string(static_cast<int>(std::clamp(material.resolved.sort, 0.F, 100.F)) - kBlendSort));
        setStages(surfaceShader(scene_, material), material.resolved, stages, file);
        file.setImage("shader_parameter/normals", material.finish.normalImage);
        file.setImage("shader_parameter/roughness_and_metal", material.finish.metallicRoughnessImage);
        if (material.light == Light::Lightmap) {
            file.set("shader_parameter/usual_texel", number(curve_.usualTexel));
            setLight("baked_light", stages.styled ? slotLayerName(0) : "light", file);
        }
        if (stages.styled) {
            for (int slot = 1; slot < kStyleSlots; ++slot)
                setLight(slotLayerName(slot), slotLayerName(slot), file);
            std::vector<float> levels{0};
            for (const StylePattern& style : scene_.styles)
                levels.push_back(style.startsOn ? 1 : 0);
            file.set("shader_parameter/q3Styles", numbers("PackedFloat32Array", levels));
        }
        return file.text("ShaderMaterial");
    }

    std::string skyMaterial(const SceneSky& sky) {
        const bool hasScenery = std::ranges::any_of(scene_.meshes, [](const SceneMesh& mesh) {
            return std::ranges::any_of(mesh.primitives, &ScenePrimitive::scenery);
        });
        MaterialFile file(scene_);
        setStages(skyShader(scene_, hasScenery), sky.resolved, sky.clouds.value_or(SceneStages{}), file);
        file.setImage("shader_parameter/panorama", sky.clouds ? sky.boxPanorama : sky.panorama);
        return file.text("ShaderMaterial");
    }

    /// Its light reaches only what the lightmap and the probes do not. Reflecting the sky would make it shine indoors.
    std::string environment() {
        MaterialFile file(scene_);
        if (scene_.sky) {
            // With these inside it, Godot's editor would save the file, and it would pass for the user's.
            MaterialFile panorama(scene_);
            panorama.setImage("panorama", scene_.sky->panorama);
            MaterialFile sky(scene_);
            sky.setOther("sky_material", "Material", add("panorama", panorama.text("PanoramaSkyMaterial")));
            sky.set("radiance_size", "0");
            file.set("background_mode", "2");
            file.setOther("sky", "Sky", add("background", sky.text("Sky")));
            file.set("sky_rotation", axes_.turned() ? "Vector3(0, 0, 0)" : "Vector3(0, 1.5707964, 0)");
        }
        file.set("ambient_light_source", "2");
        file.set("ambient_light_color", colour(Vec4(scene_.sky ? encoded(scene_.sky->colour) : Vec3(0.5F), 1)));
        file.set("reflected_light_source", "1");
        return file.text("Environment");
    }

private:
    void setLight(const std::string& uniform, const std::string& layer, MaterialFile& file) const {
        if (std::ranges::count(scene_.lightmaps, layer, &LightmapLayer::name) > 0)
            file.setOther("shader_parameter/" + uniform, "CompressedTexture2DArray", lightmapPath(layer));
    }

    /// A shader is named after its text, so materials share it, and one that the user has kept goes on finding its own.
    void setStages(const std::string& code, const shading::ResolvedShader& shader, const SceneStages& stages,
                   MaterialFile& file) {
        const std::string path = fmt::format("shaders/{}.gdshader", checksumOf(code));
        if (shaders_.insert(path).second)
            folder_.addIfAbsent(path, code);
        file.setOther("shader", "Shader", path);
        if (axes_.turned())
            file.set("shader_parameter/level_from_world",
                     "Projection(0, 0, -1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1)");
        TextProperties animations;
        for (std::size_t i = 0; i < stages.images.size(); ++i) {
            std::vector<std::string> frames(stages.images[i].size());
            std::ranges::transform(stages.images[i], frames.begin(), [&](int image) { return file.image(image); });
            const std::string uniform = fmt::format("q3Image{}", i);
            if (!frames.empty())
                file.set("shader_parameter/" + uniform, frames.front());
            if (frames.size() > 1)
                animations.emplace_back(uniform, table({{"per_second", number(shader.stages[i].framesPerSecond)},
                                                        {"frames", listed("[", frames, "]")}}));
        }
        if (!animations.empty())
            file.set("metadata/animations", table(animations));
    }

    const Scene& scene_;
    LightCurve curve_;
    Axes axes_;
    Folder& folder_;
    UniqueNames names_;
    std::map<std::string, std::string> paths_; ///< by the text of a material
    std::set<std::string> shaders_;
};

} // namespace

MaterialFiles addMaterialFiles(const Scene& scene, const LightCurve& curve, const GameProject& project,
                               const Assets& assets, Folder& folder) {
    for (const SceneFile& image : scene.images)
        folder.addIfAbsent("../" + image.path + ".import", kImageSettings);
    MaterialWriter writer(scene, curve, project.axes(), folder);
    MaterialFiles files{.environment = writer.add("environment", writer.environment())};
    if (scene.sky && !scene.skyTriangles.empty())
        files.driven.push_back(files.sky = writer.add("sky", writer.skyMaterial(*scene.sky)));
    for (const SceneMaterial& material : scene.materials) {
        std::string& path = files.paths.emplace_back(project.materialOf(material.shader, assets));
        files.opaque.push_back(path.empty() ? material.resolved.isOpaque() && material.resolved.deforms.empty()
                                            : project.isOpaque(path));
        if (!path.empty() || material.light == Light::Hidden)
            continue;
        const bool staged = material.stages && material.stages->needCode;
        path =
            writer.add(nameOf(material), staged ? writer.shaderMaterial(material) : standardMaterial(scene, material));
        if (staged && std::ranges::count(files.driven, path) == 0)
            files.driven.push_back(path);
    }
    return files;
}

} // namespace q3kiln::godot
