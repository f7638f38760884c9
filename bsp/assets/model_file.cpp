#include "bsp/assets/model_file.h"

#include "bsp/assets/file_system.h"
#include "bsp/assets/shader_scripts.h"
#include "bsp/assets/shader_variants.h"
#include "core/platform/confined.h"
#include "core/text.h"
#include "q3kiln/core/archive.h"

#include <assimp/GltfMaterial.h>
#include <assimp/Importer.hpp>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <span>
#include <sstream>

namespace q3kiln {
namespace {

/// Some Windows editors put a byte order mark first, which would spoil a text file's first line.
std::optional<AssetFile> readUnmarked(const FileSystem& files, std::string_view path) {
    constexpr std::string_view kMark = "\xEF\xBB\xBF";
    const std::optional<FoundFile> found = files.find(path);
    std::optional<std::string> bytes = found ? files.read(*found) : std::nullopt;
    std::optional<AssetFile> file = bytes ? std::optional(AssetFile{found->name, std::move(*bytes)}) : std::nullopt;
    if (file && file->bytes.starts_with(kMark) && !lowerCase(path).ends_with(".bin"))
        file->bytes.erase(0, kMark.size());
    return file;
}

/// Assimp's only way to files.
class AssetReader final : public Assimp::IOSystem {
public:
    explicit AssetReader(const Ask& read) : read_(read) {}

    bool Exists(const char* path) const override { return !file(path).empty(); }
    char getOsSeparator() const override { return '/'; }
    Assimp::IOStream* Open(const char* path, const char* /*mode*/) override {
        const std::string& bytes = file(path);
        return bytes.empty()
                   ? nullptr
                   : new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
    }
    void Close(Assimp::IOStream* stream) override { delete stream; }

private:
    const std::string& file(const std::string& path) const {
        const auto [entry, isNew] = files_.try_emplace(path);
        if (isNew)
            entry->second = read_(path);
        return entry->second;
    }

    const Ask& read_;
    mutable std::map<std::string, std::string> files_;
};

/// Assimp reads only an MD3's first frame, and cuts the folders off its shaders' names if the name in its header starts
/// like them. So each surface is pointed at `frame`, and the header gets a name like no other.
void prepareMd3(std::string& bytes, int frame) {
    constexpr std::size_t kName = 8, kFrames = 76, kSurfaces = 84, kFirstSurface = 100; // in the header
    constexpr std::size_t kVertices = 80, kPositions = 100, kEnd = 104;                 // in a surface
    constexpr std::size_t kPositionBytes = 8;
    const auto require = [](bool sound) {
        if (!sound)
            throw Error("it is damaged or cut short");
    };
    const auto at = [&](std::size_t offset) -> std::size_t {
        require(offset + 4 <= bytes.size());
        std::uint32_t value = 0;
        std::memcpy(&value, &bytes[offset], 4);
        return value;
    };
    std::size_t surface = at(kFirstSurface);
    if (static_cast<std::size_t>(frame) >= at(kFrames))
        throw Error(fmt::format("it has {} frames, counted from 0, so there is no frame {}", at(kFrames), frame));
    bytes.replace(kName, 3, "?/?");
    for (std::size_t left = at(kSurfaces); left > 0; --left) {
        const std::size_t frameBytes = at(surface + kVertices) * kPositionBytes;
        require(frameBytes <= bytes.size() && at(surface + kEnd) > kEnd);
        const std::size_t start = at(surface + kPositions) + frame * frameBytes;
        require(surface + start + frameBytes <= bytes.size());
        const auto stored = static_cast<std::uint32_t>(start);
        std::memcpy(&bytes[surface + kPositions], &stored, 4);
        surface += at(surface + kEnd);
    }
}

std::string withSlashes(std::string name) {
    std::replace(name.begin(), name.end(), '\\', '/');
    return name;
}

bool isGamePath(std::string_view name) {
    return startsWithIgnoringCase(name, "textures/") || startsWithIgnoringCase(name, "models/");
}

/// What a name in a model may mean, the likeliest first. Exporters write paths on the artist's own disk.
void addReadings(const std::string& name, const std::string& folder, std::vector<std::string>& readings) {
    const std::string lower = lowerCase(name);
    const std::string leaf = name.substr(name.rfind('/') + 1);
    const bool foreign = name.starts_with('/') || name.find(':') == 1 || name.find("..") != std::string::npos;
    for (const char* root : {"/models/", "/textures/"})
        if (const std::size_t at = lower.find(root); foreign && at != std::string::npos)
            readings.push_back(name.substr(at + 1));
    if (!foreign && leaf != name)
        readings.push_back(name);
    readings.insert(readings.end(), {folder + leaf, folder + name, "textures/" + name});
}

/// A mesh as its file has it.
struct ImportedMesh {
    std::string name;
    std::string material;
    std::string image;
    Mesh mesh;
    std::vector<Vec2> secondUvs;
    std::string ownImage;  ///< the ending of its name, if the model holds the image or gives a colour for it
    std::string alphaMode; ///< glTF's
};

void serialize(Archive& archive, ImportedMesh& part) {
    archive(part.name, part.material, part.image, part.mesh.vertices, part.mesh.indices, part.secondUvs, part.ownImage,
            part.alphaMode);
}

std::string shaderOf(const ImportedMesh& part, const std::string& model, const Assets& assets) {
    const std::string folder = model.substr(0, model.rfind('/') + 1);
    const std::string name = withSlashes(part.material);
    std::vector<std::string> readings;
    // An image inside the model is called *0, *1 and so on.
    if (!part.image.empty() && !part.image.starts_with('*') && !isGamePath(name))
        addReadings(withSlashes(part.image), folder, readings);
    addReadings(name, folder, readings);
    const auto found = std::find_if(readings.begin(), readings.end(), [&](const std::string& reading) {
        return assets.hasImage(reading) || assets.shader(reading).scripted;
    });
    // In Quake 3, a material with no image is named after a shader, even one that is missing.
    const bool isQuake3 = assets.options().dialect == Dialect::Quake3;
    const bool takesOwn = isQuake3 ? found == readings.end() && part.ownImage.starts_with(kModelImageMark)
                                   : !part.ownImage.empty() && (found == readings.end() || !part.image.empty());
    std::string shader = takesOwn ? model + part.ownImage : shaderStem(found == readings.end() ? readings[0] : *found);
    if (part.alphaMode.empty() || part.alphaMode == "OPAQUE" || (isQuake3 && !takesOwn) ||
        assets.shader(shader).scripted)
        return shader;
    return withTrait(shader, part.alphaMode == "MASK" ? "fence" : "blend");
}

/// Assimp calls the material of an MD3's surface MD3_[skin][surface].
std::string nameOf(const aiMesh& mesh, const aiMaterial& material) {
    const std::string name = material.GetName().C_Str();
    if (!name.starts_with("MD3_[") || !name.ends_with(']'))
        return mesh.mName.C_Str();
    const std::size_t start = name.find("][") + 2;
    return name.substr(start, name.size() - 1 - start);
}

/// Assimp turns every format so that Y is up.
Vec3 upright(const aiVector3D& v) {
    return {v.x, 0 - v.z, v.y};
}

Vertex vertexOf(const aiMesh& mesh, unsigned i) {
    Vertex vertex{.position = upright(mesh.mVertices[i])};
    if (mesh.HasNormals())
        vertex.normal = unitOr(upright(mesh.mNormals[i]), vertex.normal);
    if (mesh.HasTextureCoords(0))
        vertex.st = {mesh.mTextureCoords[0][i].x, 1 - mesh.mTextureCoords[0][i].y};
    Vec4 colour{1};
    if (mesh.HasVertexColors(0))
        colour = {mesh.mColors[0][i].r, mesh.mColors[0][i].g, mesh.mColors[0][i].b, mesh.mColors[0][i].a};
    if (!std::isfinite(glm::length(vertex.position) + glm::length(vertex.st) + glm::length(colour)))
        throw Error("one of its vertices is not a finite number");
    vertex.colour[0] = glm::round(glm::clamp(colour, 0.0F, 1.0F) * 255.0F);
    return vertex;
}

Mesh trianglesOf(const aiMesh& source) {
    Mesh mesh;
    for (unsigned i = 0; i < source.mNumVertices; ++i)
        mesh.vertices.push_back(vertexOf(source, i));
    for (unsigned i = 0; i < source.mNumFaces; ++i)
        if (const aiFace& face = source.mFaces[i]; face.mNumIndices == 3)
            mesh.indices.insert(mesh.indices.end(), face.mIndices, face.mIndices + 3);
    return mesh;
}

std::vector<Vec2> secondUvsOf(const aiMesh& source) {
    std::vector<Vec2> uvs;
    for (unsigned i = 0; source.HasTextureCoords(1) && i < source.mNumVertices; ++i)
        if (!std::isfinite(glm::length(uvs.emplace_back(source.mTextureCoords[1][i].x, source.mTextureCoords[1][i].y))))
            return {};
    return uvs;
}

/// -1 if the material has no such image, or names a file for it.
int embeddedImage(const aiScene& scene, const aiMaterial& material, aiTextureType type) {
    aiString name;
    if (material.GetTexture(type, 0, &name) != aiReturn_SUCCESS)
        return -1;
    const std::span textures(scene.mTextures, scene.mNumTextures);
    const auto found = std::ranges::find(textures, scene.GetEmbeddedTexture(name.C_Str()));
    return found == textures.end() ? -1 : static_cast<int>(found - textures.begin());
}

std::string ownImageOf(const aiScene& scene, const aiMaterial& material) {
    if (const int image = embeddedImage(scene, material, aiTextureType_DIFFUSE); image >= 0)
        return fmt::format("{}{}", kModelImageMark, image);
    aiColor4D colour;
    if (material.GetTextureCount(aiTextureType_DIFFUSE) > 0 ||
        material.Get(AI_MATKEY_BASE_COLOR, colour) != aiReturn_SUCCESS)
        return {};
    const auto byte = [](float linear) {
        return std::lround(255 * linearToSrgb(linear > 0 ? std::min(linear, 1.F) : 0));
    };
    return fmt::format("{}{:02x}{:02x}{:02x}", kModelColourMark, byte(colour.r), byte(colour.g), byte(colour.b));
}

/// The path of a model, and its frame.
using ModelRequest = std::pair<std::string, int>;

const aiScene& importScene(Assimp::Importer& importer, const ModelRequest& model, unsigned steps, const Ask& read) {
    const auto& [name, frame] = model;
    importer.SetIOHandler(new AssetReader(read));
    importer.SetPropertyInteger(AI_CONFIG_IMPORT_GLOBAL_KEYFRAME, frame);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_MD3_HANDLE_MULTIPART, false);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_MD3_LOAD_SHADERS, false);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    const aiScene* scene = importer.ReadFile(name, aiProcess_ValidateDataStructure | steps);
    if (scene == nullptr)
        throw Error(fmt::format("it cannot be read ({})", importer.GetErrorString()));
    return *scene;
}

/// Its path is only an extension.
AssetFile fileOf(const aiTexture& texture) {
    if (texture.mHeight > 0) {
        Image image(static_cast<int>(texture.mWidth), static_cast<int>(texture.mHeight));
        std::transform(texture.pcData, texture.pcData + image.pixels.size(), image.pixels.begin(),
                       [](const aiTexel& texel) { return Rgba8(texel.r, texel.g, texel.b, texel.a); });
        return {".png", encodePng(image)};
    }
    std::string bytes(reinterpret_cast<const char*>(texture.pcData), texture.mWidth);
    for (const auto& [start, extension] :
         {std::pair{"\x89PNG", ".png"}, {"\xFF\xD8", ".jpg"}, {"RIFF", ".webp"}, {"BM", ".bmp"}})
        if (bytes.starts_with(start))
            return {extension, std::move(bytes)};
    return {".tga", std::move(bytes)};
}

/// From paths to bytes. An image's companions are those of the first material that has it.
std::vector<std::pair<std::string, std::string>> importImages(const ModelRequest& model, const Ask& read) {
    Assimp::Importer importer;
    const aiScene& scene = importScene(importer, model, 0, read);
    std::vector<std::pair<std::string, std::string>> images;
    std::set<int> taken;
    for (const aiMaterial* material : std::span(scene.mMaterials, scene.mNumMaterials)) {
        const int base = embeddedImage(scene, *material, aiTextureType_DIFFUSE);
        if (base < 0 || !taken.insert(base).second)
            continue;
        for (const auto& [type, suffix] : {std::pair{aiTextureType_DIFFUSE, ""},
                                           {aiTextureType_NORMALS, "_normal"},
                                           {aiTextureType_EMISSIVE, "_emission"}}) {
            if (const int image = embeddedImage(scene, *material, type); image >= 0) {
                AssetFile file = fileOf(*scene.mTextures[image]);
                images.emplace_back(fmt::format("{}{}{}{}", kModelImageMark, base, suffix, file.path),
                                    std::move(file.bytes));
            }
        }
    }
    return images;
}

std::vector<ImportedMesh> importMeshes(const ModelRequest& model, const Ask& read) {
    Assimp::Importer importer;
    const aiScene* scene = &importScene(importer, model,
                                        aiProcess_Triangulate | aiProcess_SortByPType | aiProcess_GenNormals |
                                            aiProcess_PreTransformVertices | aiProcess_JoinIdenticalVertices,
                                        read);
    std::vector<ImportedMesh> meshes;
    for (unsigned i = 0; i < scene->mNumMeshes; ++i) {
        const aiMesh& source = *scene->mMeshes[i];
        const aiMaterial& material = *scene->mMaterials[source.mMaterialIndex];
        aiString image;
        material.GetTexture(aiTextureType_DIFFUSE, 0, &image);
        aiString alphaMode;
        material.Get(AI_MATKEY_GLTF_ALPHAMODE, alphaMode);
        if (Mesh mesh = trianglesOf(source); !mesh.indices.empty())
            meshes.push_back({nameOf(source, material), material.GetName().C_Str(), image.C_Str(), std::move(mesh),
                              secondUvsOf(source), ownImageOf(*scene, material), alphaMode.C_Str()});
    }
    if (meshes.empty())
        throw Error("it has no triangles");
    return meshes;
}

/// Assimp believes the counts and offsets in a file, so a damaged one can crash it or make it allocate gigabytes.
template <auto Import>
auto runImporter(const AssetFile& model, int frame, const FileSystem& files, bool confined) {
    const Ask read = [&](const std::string& wanted) {
        return wanted == model.path ? model.bytes : readUnmarked(files, wanted).value_or(AssetFile{}).bytes;
    };
    const ModelRequest request{model.path, frame};
    if (!confined)
        return Import(request, read);
    const ConfinedWork packed = [](const std::string& input, const Ask& ask) -> std::string {
        return std::move(Archive().put(Import(Archive(input).take<ModelRequest>(), ask)).bytes());
    };
    return Archive(runConfined(packed, Archive().put(request).bytes(), read)).take<decltype(Import(request, read))>();
}

AssetFile readModel(const FileSystem& files, const std::string& path) {
    std::optional<AssetFile> file = readUnmarked(files, path);
    if (!file)
        throw Error("no asset folder or pk3 has it");
    if (file->bytes.starts_with("version https://git-lfs"))
        throw Error("it is only a pointer of Git LFS; run git lfs pull");
    return std::move(*file);
}

} // namespace

std::vector<ModelMesh> loadModel(const Assets& assets, const std::string& path, int frame) {
    AssetFile file = readModel(assets.files(), path);
    if (file.bytes.starts_with("IDP3"))
        prepareMd3(file.bytes, std::exchange(frame, 0));
    std::vector<ModelMesh> meshes;
    for (ImportedMesh& part :
         runImporter<importMeshes>(file, frame, assets.files(), assets.options().confineModelImporter))
        meshes.push_back(
            {part.name, shaderOf(part, file.path, assets), std::move(part.mesh), std::move(part.secondUvs)});
    return meshes;
}

std::vector<AssetFile> loadModelImages(const FileSystem& files, const std::string& path, bool confined) {
    const AssetFile file = readModel(files, path);
    std::vector<AssetFile> images;
    for (auto& [ending, bytes] : runImporter<importImages>(file, 0, files, confined))
        images.push_back({std::move(ending), std::move(bytes)});
    return images;
}

Skin loadSkin(const Assets& assets, const std::string& modelPath, std::string_view name) {
    const std::string usual = fmt::format("{}_{}.skin", modelPath.substr(0, modelPath.rfind('.')), name);
    std::optional<AssetFile> file = readUnmarked(assets.files(), usual);
    if (!file)
        file = readUnmarked(assets.files(), fmt::format("{}_{}.skin", modelPath, name));
    if (!file)
        throw Error(fmt::format("no asset folder or pk3 has the skin {}", usual));

    constexpr std::size_t kMaxSkinBytes = 1 << 16;
    if (file->bytes.size() > kMaxSkinBytes)
        throw Error(fmt::format("the skin {} is longer than the limit of {} bytes", file->path, kMaxSkinBytes));

    // A line is "from,to" or "replace from to".
    std::replace_if(file->bytes.begin(), file->bytes.end(), [](char c) { return c == ',' || c == '"'; }, ' ');
    std::ranges::replace(file->bytes, '\r', '\n');
    std::istringstream lines(withSlashes(file->bytes));
    Skin skin;
    for (std::string line; std::getline(lines, line);) {
        std::istringstream words(line);
        std::string from;
        std::string to;
        if (words >> from && (!equalsIgnoringCase(from, "replace") || words >> from) && words >> to &&
            !from.starts_with("//"))
            skin.emplace_back(from, to);
    }
    return skin;
}

} // namespace q3kiln
