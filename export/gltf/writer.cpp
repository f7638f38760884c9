#include "export/gltf/writer.h"

#include "export/gltf/extras.h"
#include "export/gltf/tangents.h"
#include "export/gltf/tinygltf.h"
#include "export/scene/names.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <sstream>

namespace q3kiln {
namespace {

static_assert(std::endian::native == std::endian::little, "arrays are copied into glTF's little-endian buffer");

using Blend = Appearance::Blend;
using Light = SceneMaterial::Light;
using tinygltf::Value;

std::string percentEncoded(std::string_view path) {
    constexpr std::string_view kPlain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~/";
    std::string uri;
    for (const char c : path)
        uri +=
            kPlain.find(c) != kPlain.npos ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
    return uri;
}

std::vector<double> numbers(const Vec3& v) {
    return {v.x, v.y, v.z};
}

Value valueOf(const Json& json) {
    if (json.is_object()) {
        Value::Object fields;
        for (auto field = json.begin(); field != json.end(); ++field)
            fields.emplace(field.key(), valueOf(*field));
        return Value(std::move(fields));
    }
    if (json.is_array()) {
        Value::Array items(json.size());
        std::transform(json.begin(), json.end(), items.begin(), valueOf);
        return Value(std::move(items));
    }
    if (json.is_boolean())
        return Value(json.get<bool>());
    if (json.is_string())
        return Value(json.get<std::string>());
    return json.is_number_integer() ? Value(json.get<int>()) : Value(json.get<double>());
}

/// Each coordinate inside the tile as a high and a low byte.
std::vector<Rgba8> uvsAsColours(const std::vector<Vec2>& uvs) {
    std::vector<Rgba8> colours(uvs.size());
    std::ranges::transform(uvs, colours.begin(), [](const Vec2& uv) {
        const IVec2 fixed(glm::fract(uv) * 65535.0F + 0.5F);
        return Rgba8(fixed.x / 256, fixed.x % 256, fixed.y / 256, fixed.y % 256);
    });
    return colours;
}

/// Fills a tinygltf model and its one buffer.
class ModelBuilder {
public:
    tinygltf::Model model;
    std::vector<unsigned char> buffer;

    ModelBuilder(const Scene& scene, bool embedFiles) : scene_(scene) {
        model.asset.version = "2.0";
        model.asset.generator = "q3kiln";
        model.defaultScene = 0;
        model.scenes.emplace_back().name = validUtf8(scene.name);
        for (const SceneNode& node : scene.nodes)
            addNode(node);
        for (const SceneMesh& mesh : scene.meshes)
            addMesh(mesh);
        for (const SceneMaterial& material : scene.materials)
            addMaterial(material);
        for (const SceneFile& image : scene.images)
            addImage(image, embedFiles);
        describe(embedFiles);
    }

private:
    enum class Sampling { Repeat, Clamp, Lightmap, Nearest };

    static Sampling samplingOf(bool clamp, bool nearest) {
        return clamp ? Sampling::Clamp : nearest ? Sampling::Nearest : Sampling::Repeat;
    }

    FilePlaces texturePlaces() {
        return {.lightmapTexture = [this](int image) { return texture(image, Sampling::Lightmap); },
                .skyTexture = [this](int image) { return texture(image, Sampling::Clamp); },
                .stageTexture = [this](int image, bool clamp,
                                       bool nearest) { return texture(image, samplingOf(clamp, nearest)); }};
    }

    void describe(bool embedFiles) {
        FilePlaces places = texturePlaces();
        if (!scene_.skyTriangles.empty())
            places.skyTriangles = addPositions(scene_.skyTriangles);
        for (const SceneFile& file : scene_.attachments)
            places.attachmentViews.push_back(embedFiles ? addView(file.bytes.data(), file.bytes.size(), 0) : -1);
        for (const tinygltf::Image& image : model.images)
            places.imageViews.push_back(image.bufferView);
        model.scenes[0].extras = valueOf(sceneExtras(scene_, places));
    }

    int addLight(const std::string& name, const PunctualLight& source) {
        constexpr std::array kTypes{"point", "spot", "directional"};
        tinygltf::Light light;
        light.name = name;
        light.type = kTypes[static_cast<std::size_t>(source.type)];
        light.color = numbers(source.colour);
        light.intensity = source.intensity;
        light.range = source.range;
        light.spot.innerConeAngle = source.innerAngle;
        light.spot.outerConeAngle = source.outerAngle;
        return appended(model.lights, std::move(light));
    }

    int addCamera(const std::string& name) {
        constexpr double kNearUnits = 4;
        constexpr double kPastTheSkysCorners = 2;
        tinygltf::Camera camera;
        camera.name = name;
        camera.type = "perspective";
        camera.perspective.yfov =
            2 * std::atan(std::tan(SceneCamera::kFieldOfView * kRadiansPerDegree / 2) / SceneCamera::kAspect);
        camera.perspective.znear = kNearUnits * scene_.options.metresPerUnit;
        camera.perspective.zfar = kPastTheSkysCorners * (scene_.camera.reach + camera.perspective.znear);
        return appended(model.cameras, std::move(camera));
    }

    /// From 2.8.12, tinygltf writes this extension from a member, and erases it if that is not set.
    void setLight(auto& node, int light) {
        extend(node.extensions, "KHR_lights_punctual", {{"light", Value(light)}});
        if constexpr (requires { node.light; })
            node.light = light;
    }

    void addNode(const SceneNode& source) {
        (source.parent < 0 ? model.scenes[0].nodes : model.nodes[source.parent].children)
            .push_back(static_cast<int>(model.nodes.size()));
        tinygltf::Node& node = model.nodes.emplace_back();
        node.name = source.name;
        node.mesh = source.mesh;
        if (source.translation != Vec3(0))
            node.translation = numbers(source.translation);
        if (source.rotation != kNoRotation)
            node.rotation = {source.rotation.x, source.rotation.y, source.rotation.z, source.rotation.w};
        if (source.light)
            setLight(node, addLight(source.name, *source.light));
        if (source.kind == SceneNode::Kind::Camera)
            node.camera = addCamera(source.name);
        node.extras = valueOf(nodeExtras(source));
    }

    int addView(const void* data, std::size_t size, int target) {
        tinygltf::BufferView& view = model.bufferViews.emplace_back();
        view.buffer = 0;
        view.byteOffset = buffer.size();
        view.byteLength = size;
        view.target = target;
        const auto* bytes = static_cast<const unsigned char*>(data);
        buffer.insert(buffer.end(), bytes, bytes + size);
        buffer.resize((buffer.size() + 3) / 4 * 4);
        return static_cast<int>(model.bufferViews.size()) - 1;
    }

    /// Scalars are indices; anything else is a vertex attribute.
    template <class T>
    int addAccessor(const std::vector<T>& values, int type, int componentType = TINYGLTF_COMPONENT_TYPE_FLOAT) {
        const bool isIndex = type == TINYGLTF_TYPE_SCALAR;
        tinygltf::Accessor& accessor = model.accessors.emplace_back();
        accessor.bufferView = addView(values.data(), values.size() * sizeof(T),
                                      isIndex ? TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER : TINYGLTF_TARGET_ARRAY_BUFFER);
        accessor.count = values.size();
        accessor.type = type;
        accessor.componentType = componentType;
        accessor.normalized = !isIndex && componentType != TINYGLTF_COMPONENT_TYPE_FLOAT;
        return static_cast<int>(model.accessors.size()) - 1;
    }

    int addPositions(const std::vector<Vec3>& positions) {
        Bounds bounds;
        for (const Vec3& position : positions)
            bounds.add(position);
        const int accessor = addAccessor(positions, TINYGLTF_TYPE_VEC3);
        model.accessors[accessor].minValues = numbers(bounds.min);
        model.accessors[accessor].maxValues = numbers(bounds.max);
        return accessor;
    }

    int addIndices(const ScenePrimitive& source) {
        // glTF bans the index 65535 in 16 bits.
        if (source.positions.size() > 65535)
            return addAccessor(source.indices, TINYGLTF_TYPE_SCALAR, TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT);
        return addAccessor(std::vector<std::uint16_t>(source.indices.begin(), source.indices.end()),
                           TINYGLTF_TYPE_SCALAR, TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT);
    }

    bool hasSecondUvSet() const { return scene_.options.lightmapUvs == LightmapUvs::TexCoord; }

    void addMesh(const SceneMesh& source) {
        tinygltf::Mesh& mesh = model.meshes.emplace_back();
        mesh.name = source.name;
        for (const ScenePrimitive& part : source.primitives) {
            tinygltf::Primitive& primitive = mesh.primitives.emplace_back();
            primitive.mode = TINYGLTF_MODE_TRIANGLES;
            primitive.material = part.material;
            primitive.indices = addIndices(part);
            primitive.attributes["POSITION"] = addPositions(part.positions);
            if (!part.normals.empty())
                primitive.attributes["NORMAL"] = addAccessor(part.normals, TINYGLTF_TYPE_VEC3);
            if (part.material >= 0 && scene_.materials[part.material].finish.normalImage >= 0)
                primitive.attributes["TANGENT"] = addAccessor(tangentsOf(part), TINYGLTF_TYPE_VEC4);
            if (!part.textureUvs.empty())
                primitive.attributes["TEXCOORD_0"] = addAccessor(part.textureUvs, TINYGLTF_TYPE_VEC2);
            if (!part.lightmapUvs.empty() && hasSecondUvSet())
                primitive.attributes["TEXCOORD_1"] = addAccessor(part.lightmapUvs, TINYGLTF_TYPE_VEC2);
            else if (!part.lightmapUvs.empty())
                primitive.attributes["COLOR_0"] = addAccessor(uvsAsColours(part.lightmapUvs), TINYGLTF_TYPE_VEC4,
                                                              TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE);
            if (!part.colours.empty())
                primitive.attributes["COLOR_0"] =
                    addAccessor(part.colours, TINYGLTF_TYPE_VEC4, TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT);
            addStageAttributes(part, primitive);
            if (part.scenery)
                primitive.extras = valueOf({{"scenery", true}});
        }
    }

    void addStageAttributes(const ScenePrimitive& part, tinygltf::Primitive& primitive) {
        constexpr std::array<const char*, kStageAttributes> kNames{"_COLOUR", "_SPRITE", "_STYLES_AND_FOG"};
        for (std::size_t i = 0; i < kStageAttributes; ++i)
            if (!part.forStages[i].empty())
                primitive.attributes[kNames[i]] = addAccessor(part.forStages[i], TINYGLTF_TYPE_VEC4);
    }

    void addImage(const SceneFile& source, bool embed) {
        tinygltf::Image& image = model.images.emplace_back();
        image.name = pathText(pathFromText(source.path).stem());
        if (embed) {
            image.mimeType = source.path.ends_with(".png") ? "image/png" : "image/jpeg";
            image.bufferView = addView(source.bytes.data(), source.bytes.size(), 0);
        } else {
            image.uri = percentEncoded(source.path);
        }
    }

    /// A lightmap has no mipmaps, which would mix its charts. It repeats, so that a UDIM offset does no harm where
    /// UDIM is unknown.
    int sampler(Sampling sampling) {
        const auto [entry, isNew] = samplers_.try_emplace(sampling, static_cast<int>(model.samplers.size()));
        if (isNew) {
            tinygltf::Sampler& added = model.samplers.emplace_back();
            added.magFilter =
                sampling == Sampling::Nearest ? TINYGLTF_TEXTURE_FILTER_NEAREST : TINYGLTF_TEXTURE_FILTER_LINEAR;
            added.minFilter = sampling == Sampling::Lightmap  ? TINYGLTF_TEXTURE_FILTER_LINEAR
                              : sampling == Sampling::Nearest ? TINYGLTF_TEXTURE_FILTER_NEAREST_MIPMAP_LINEAR
                                                              : TINYGLTF_TEXTURE_FILTER_LINEAR_MIPMAP_LINEAR;
            added.wrapS = added.wrapT =
                sampling == Sampling::Clamp ? TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE : TINYGLTF_TEXTURE_WRAP_REPEAT;
        }
        return entry->second;
    }

    int texture(int image, Sampling sampling) {
        const auto [entry, isNew] = textures_.try_emplace({image, sampling}, static_cast<int>(model.textures.size()));
        if (isNew) {
            tinygltf::Texture& added = model.textures.emplace_back();
            added.source = image;
            added.sampler = sampler(sampling);
        }
        return entry->second;
    }

    void extend(tinygltf::ExtensionMap& extensions, const std::string& name, Value::Object fields) {
        extensions[name] = Value(std::move(fields));
        if (std::ranges::find(model.extensionsUsed, name) == model.extensionsUsed.end())
            model.extensionsUsed.push_back(name);
    }

    template <class Info = tinygltf::TextureInfo>
    Info textureOf(const SceneMaterial& source, int image) {
        Info info;
        if (image < 0)
            return info;
        info.index = texture(image, samplingOf(source.clamp, source.nearest));
        if (source.stScale != Vec2(1)) {
            const Value::Array scale{Value(double{source.stScale.x}), Value(double{source.stScale.y})};
            extend(info.extensions, "KHR_texture_transform", {{"scale", Value(scale)}});
        }
        return info;
    }

    void addFinish(const SceneMaterial& source, tinygltf::Material& material) {
        const SceneFinish& finish = source.finish;
        material.pbrMetallicRoughness.metallicFactor = finish.metallic;
        material.pbrMetallicRoughness.roughnessFactor = finish.roughness;
        material.pbrMetallicRoughness.metallicRoughnessTexture = textureOf(source, finish.metallicRoughnessImage);
        material.occlusionTexture = textureOf<tinygltf::OcclusionTextureInfo>(source, finish.occlusionImage);
        material.normalTexture = textureOf<tinygltf::NormalTextureInfo>(source, finish.normalImage);
        material.normalTexture.scale = finish.normalScale;
    }

    void addMaterial(const SceneMaterial& source) {
        tinygltf::Material& material = model.materials.emplace_back();
        material.name = source.name;
        material.extras = valueOf(materialExtras(scene_, source, texturePlaces()));
        material.doubleSided = source.twoSided;
        if (source.blend != Blend::Opaque)
            material.alphaMode = source.blend == Blend::Mask ? "MASK" : "BLEND";
        const bool selfLit = source.light == Light::Self;
        const Vec4 tint = source.light == Light::Hidden ? Vec4(0) : source.fog.value_or(source.tint);
        // Under emission, the base texture stays for its alpha.
        const Vec3 base = selfLit ? Vec3(0) : Vec3(tint);
        material.pbrMetallicRoughness.baseColorFactor = {base.r, base.g, base.b, tint.a};
        material.pbrMetallicRoughness.baseColorTexture = textureOf(source, source.baseImage);
        material.emissiveTexture = textureOf(source, selfLit ? source.baseImage : source.glowImage);
        material.emissiveFactor = numbers(selfLit ? Vec3(tint) : Vec3(source.glowImage >= 0 ? 1 : 0));
        addFinish(source, material);
        // Beside MOZ_lightmap, glTF's validator warns of this extension.
        if (!selfLit && source.tile < 0)
            extend(material.extensions, "KHR_materials_unlit", {});
        if (source.tile >= 0 && hasSecondUvSet()) {
            const LightmapLayer& png = *std::ranges::find(scene_.lightmaps, false, &LightmapLayer::linear);
            extend(material.extensions, "MOZ_lightmap",
                   {{"index", Value(texture(png.tiles[source.tile].file, Sampling::Lightmap))},
                    {"texCoord", Value(1)},
                    {"intensity", Value(png.gain.linear)}});
        }
    }

    const Scene& scene_;
    std::map<Sampling, int> samplers_;
    std::map<std::pair<int, Sampling>, int> textures_;
};

std::string serialise(const tinygltf::Model& model, bool binary) {
    tinygltf::TinyGLTF library;
    library.SetImageWriter(nullptr, nullptr);
    std::ostringstream stream;
    if (!library.WriteGltfSceneToStream(&model, stream, !binary, binary) || !stream)
        throw Error("the glTF could not be put together: there may be too little memory");
    return std::move(stream).str();
}

} // namespace

std::vector<OutputFile> encodeGltf(Scene scene, const std::filesystem::path& target) {
    const ModelBuilder built(scene, false);
    std::vector<OutputFile> files;
    files.push_back({target, serialise(built.model, false)});
    if (!built.buffer.empty()) {
        // On a stream, tinygltf can only put a buffer inline, as base64. So it is given none, and the entry goes in
        // here.
        const std::filesystem::path path = std::filesystem::path(target).replace_extension(".bin");
        std::string& json = files[0].bytes;
        json.insert(json.find('{') + 1, fmt::format("\n  \"buffers\": [{{\"byteLength\": {}, \"uri\": \"{}\"}}],",
                                                    built.buffer.size(), percentEncoded(pathText(path.filename()))));
        files.push_back({path, {built.buffer.begin(), built.buffer.end()}});
    }
    if (scene.grid)
        scene.attachments.push_back({scene.grid->stem + ".json", gridDescription(scene, {}).dump(2) + '\n'});
    for (std::vector<SceneFile>* list : {&scene.images, &scene.attachments})
        for (SceneFile& file : *list)
            files.push_back({target.parent_path() / pathFromText(file.path), std::move(file.bytes)});
    return files;
}

std::string encodeGlb(const Scene& scene) {
    ModelBuilder built(scene, true);
    const std::size_t bufferSize = built.buffer.size();
    if (bufferSize > 0)
        built.model.buffers.emplace_back().data = std::move(built.buffer);
    std::string glb = serialise(built.model, true);
    if (std::max(glb.size(), bufferSize) > std::numeric_limits<std::uint32_t>::max())
        throw Error("the scene is over the 4 GiB that a GLB can hold: export it as .gltf");
    return glb;
}

} // namespace q3kiln
