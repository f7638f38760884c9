#include "q3kiln/export/gltf_writer.h"

#include "q3kiln/export/names.h"

#include <fmt/core.h>
#include <tiny_gltf.h>

#include <algorithm>
#include <bit>
#include <map>
#include <sstream>

namespace q3kiln {
namespace {

static_assert(std::endian::native == std::endian::little, "arrays are copied into glTF's little-endian buffer");

using Blend = Appearance::Blend;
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

/// Fills a tinygltf model and its one buffer.
class ModelBuilder {
public:
    tinygltf::Model model;
    std::vector<unsigned char> buffer;

    ModelBuilder(const Scene& scene, bool embedImages) {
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
        for (const SceneImage& image : scene.images)
            addImage(image, embedImages);
    }

private:
    enum class Sampling { Repeat, Clamp, Lightmap };

    void addNode(const SceneNode& source) {
        model.scenes[0].nodes.push_back(static_cast<int>(model.nodes.size()));
        tinygltf::Node& node = model.nodes.emplace_back();
        node.name = validUtf8(source.name);
        node.mesh = source.mesh;
        if (source.translation != Vec3(0))
            node.translation = numbers(source.translation);
        Value::Object extras;
        for (const auto& [key, value] : source.extras)
            extras.emplace(validUtf8(key), Value(validUtf8(value)));
        if (!extras.empty())
            node.extras = Value(std::move(extras));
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

    void addMesh(const SceneMesh& source) {
        tinygltf::Mesh& mesh = model.meshes.emplace_back();
        mesh.name = validUtf8(source.name);
        for (const ScenePrimitive& part : source.primitives) {
            tinygltf::Primitive& primitive = mesh.primitives.emplace_back();
            primitive.mode = TINYGLTF_MODE_TRIANGLES;
            primitive.material = part.material;
            primitive.indices = addIndices(part);
            primitive.attributes["POSITION"] = addPositions(part.positions);
            primitive.attributes["NORMAL"] = addAccessor(part.normals, TINYGLTF_TYPE_VEC3);
            primitive.attributes["TEXCOORD_0"] = addAccessor(part.textureUvs, TINYGLTF_TYPE_VEC2);
            if (!part.lightmapUvs.empty())
                primitive.attributes["TEXCOORD_1"] = addAccessor(part.lightmapUvs, TINYGLTF_TYPE_VEC2);
            if (!part.colours.empty())
                primitive.attributes["COLOR_0"] =
                    addAccessor(part.colours, TINYGLTF_TYPE_VEC4, TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT);
        }
    }

    void addImage(const SceneImage& source, bool embed) {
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
            added.magFilter = TINYGLTF_TEXTURE_FILTER_LINEAR;
            added.minFilter = sampling == Sampling::Lightmap ? TINYGLTF_TEXTURE_FILTER_LINEAR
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

    tinygltf::TextureInfo baseTexture(const SceneMaterial& source) {
        tinygltf::TextureInfo info;
        if (source.baseImage < 0)
            return info;
        info.index = texture(source.baseImage, source.clamp ? Sampling::Clamp : Sampling::Repeat);
        if (source.stScale != Vec2(1)) {
            const Value::Array scale{Value(double{source.stScale.x}), Value(double{source.stScale.y})};
            extend(info.extensions, "KHR_texture_transform", {{"scale", Value(scale)}});
        }
        return info;
    }

    static Value materialExtras(const SceneMaterial& source) {
        Value::Object extras{{"shader", Value(validUtf8(source.shader))}};
        if (source.blend == Blend::Add || source.blend == Blend::Multiply)
            extras["blend"] = Value(std::string(source.blend == Blend::Add ? "add" : "multiply"));
        if (source.lightGain != 1)
            extras["lightGain"] = Value(source.lightGain);
        return Value(std::move(extras));
    }

    void addMaterial(const SceneMaterial& source) {
        tinygltf::Material& material = model.materials.emplace_back();
        material.name = validUtf8(source.name);
        material.extras = materialExtras(source);
        material.doubleSided = source.twoSided;
        if (source.blend != Blend::Opaque)
            material.alphaMode = source.blend == Blend::Mask ? "MASK" : "BLEND";
        material.pbrMetallicRoughness.metallicFactor = 0;
        material.pbrMetallicRoughness.baseColorTexture = baseTexture(source);
        material.emissiveFactor = {0, 0, 0};
        if (source.selfLit) {
            const Vec4 tint = source.fog.value_or(Vec4(1));
            // The base texture stays for its alpha.
            material.pbrMetallicRoughness.baseColorFactor = {0, 0, 0, tint.a};
            material.emissiveTexture = material.pbrMetallicRoughness.baseColorTexture;
            material.emissiveFactor = numbers(Vec3(tint));
        } else if (source.lightImage < 0) {
            // Its light is already in the vertices. Beside MOZ_lightmap, glTF's validator warns of this extension.
            extend(material.extensions, "KHR_materials_unlit", {});
        }
        if (source.lightImage >= 0)
            extend(material.extensions, "MOZ_lightmap",
                   {{"index", Value(texture(source.lightImage, Sampling::Lightmap))},
                    {"texCoord", Value(1)},
                    {"intensity", Value(source.lightGain)}});
    }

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
    for (SceneImage& image : scene.images)
        files.push_back({target.parent_path() / pathFromText(image.path), std::move(image.bytes)});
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
