// Lights a glTF scene by its own lights and glowing materials, with no map and no BSP. Writes lit.obj, lit.mtl and
// their lightmaps into the current folder, which show the light alone.

#include <q3kiln/core/files.h>
#include <q3kiln/light/bake_meshes.h>

#include <assimp/Importer.hpp>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <fmt/core.h>

#include <iostream>

using namespace q3kiln;

namespace {

constexpr float kMetresPerUnit = 0.0254F;
/// The level that stands for a radiance of 1. Light is linear here, so that lamps add up as glTF's do.
constexpr float kWhite = 255;

Vec3 zUp(const aiVector3D& v) {
    return {v.x, -v.z, v.y};
}

Vec3 colourOf(const aiMaterial& material, const char* key, unsigned type, unsigned index) {
    aiColor3D colour;
    material.Get(key, type, index, colour);
    return {colour.r, colour.g, colour.b};
}

BakeMaterial materialOf(const aiMaterial& material, const aiScene& file, const std::filesystem::path& folder) {
    Image image(1, 1, Rgba8{255});
    if (aiString name; material.GetTexture(aiTextureType_DIFFUSE, 0, &name) == AI_SUCCESS) {
        const aiTexture* inside = file.GetEmbeddedTexture(name.C_Str());
        image =
            decodeImage(inside != nullptr ? std::string(reinterpret_cast<const char*>(inside->pcData), inside->mWidth)
                                          : readFile(folder / pathFromText(name.C_Str())),
                        name.C_Str());
    }
    const Vec3 factor = colourOf(material, AI_MATKEY_COLOR_DIFFUSE);
    BakeMaterial baked{.albedo = {image.width, image.height}};
    for (std::size_t texel = 0; texel < image.pixels.size(); ++texel)
        for (int channel = 0; channel < 3; ++channel)
            baked.albedo.pixels[texel][channel] =
                factor[channel] * srgbToLinear(static_cast<float>(image.pixels[texel][channel]) / 255);
    return baked;
}

BakeMesh meshOf(const aiMesh& mesh, float luxelMetres) {
    BakeMesh baked{.material = static_cast<int>(mesh.mMaterialIndex)};
    baked.settings.sampleSize = luxelMetres / kMetresPerUnit;
    baked.settings.sampleOffset = 0.25F;
    for (unsigned vertex = 0; vertex < mesh.mNumVertices && mesh.HasNormals(); ++vertex) {
        const aiVector3D st = mesh.HasTextureCoords(0) ? mesh.mTextureCoords[0][vertex] : aiVector3D();
        baked.vertices.push_back({zUp(mesh.mVertices[vertex]) / kMetresPerUnit,
                                  unitOr(zUp(mesh.mNormals[vertex]), Vec3{0, 0, 1}), Vec2(st.x, 1 - st.y)});
    }
    for (unsigned face = 0; face < mesh.mNumFaces; ++face)
        if (const aiFace& corners = mesh.mFaces[face]; corners.mNumIndices == 3)
            baked.indices.insert(baked.indices.end(), corners.mIndices, corners.mIndices + 3);
    return baked;
}

/// A sun's colour is in lux, and any other light's in candela. Pi lux make matte white.
LightSource lightOf(const aiLight& light) {
    const Vec3 colour(light.mColorDiffuse.r, light.mColorDiffuse.g, light.mColorDiffuse.b);
    const Vec3 direction = unitOr(zUp(light.mDirection), Vec3{0, 0, -1});
    LightSource source{.shape = SunShape{-direction},
                       .colour = normalisedColour(colour),
                       .strength = kWhite * largest(colour) / std::numbers::pi_v<float>};
    if (light.mType == aiLightSource_DIRECTIONAL)
        return source;
    PointShape point{zUp(light.mPosition) / kMetresPerUnit};
    if (light.mType == aiLightSource_SPOT) {
        const float inner = std::cos(light.mAngleInnerCone);
        const float width = std::max(inner - std::cos(light.mAngleOuterCone), 1e-4F);
        point.cone = {.axis = direction, .rim = {.start = 1 - inner, .width = width, .power = 1, .exponent = 2}};
    }
    source.shape = point;
    source.strength /= kMetresPerUnit * kMetresPerUnit;
    return source;
}

/// Without any of its own, the scene gets an overcast sky.
Lights lightsOf(const aiScene& file) {
    Lights lights;
    for (unsigned light = 0; light < file.mNumLights; ++light)
        lights.sources.push_back(lightOf(*file.mLights[light]));
    for (int mesh = 0; mesh < static_cast<int>(file.mNumMeshes); ++mesh) {
        const Vec3 glow = colourOf(*file.mMaterials[file.mMeshes[mesh]->mMaterialIndex], AI_MATKEY_COLOR_EMISSIVE);
        if (largest(glow) > 0)
            lights.sources.push_back({MeshShape{mesh}, normalisedColour(glow), kWhite * largest(glow)});
    }
    if (lights.sources.empty()) {
        DomeShape sky;
        std::fill(sky.bands.begin() + DomeShape::kBands / 2, sky.bands.end(), 0.8F);
        lights.sources.push_back({.shape = sky, .strength = kWhite});
    }
    return lights;
}

std::vector<OutputFile> objFiles(const std::vector<BakeMesh>& meshes, const MeshLighting& lighting) {
    std::string obj = "mtllib lit.mtl\n";
    int page = -1;
    for (std::size_t mesh = 0; mesh < meshes.size(); ++mesh) {
        for (const LitTriangle& lit : lighting.meshes[mesh].triangles) {
            if (lit.page != page)
                obj += fmt::format("usemtl page{}\n", page = lit.page);
            const auto [a, b, c] = meshes[mesh].triangle(lit.triangle);
            for (int corner = 0; corner < 3; ++corner) {
                const Vec3& weights = lit.weights[corner];
                const Vec3 at = (a * weights.x + b * weights.y + c * weights.z) * kMetresPerUnit;
                obj += fmt::format("v {} {} {}\nvt {} {}\n", at.x, at.z, -at.y, lit.uv[corner].x, 1 - lit.uv[corner].y);
            }
            obj += "f -3/-3 -2/-2 -1/-1\n";
        }
    }
    std::vector<OutputFile> files{{"lit.obj", obj}, {"lit.mtl", ""}};
    for (std::size_t number = 0; number < lighting.lightmaps.size(); ++number) {
        const FloatImage& light = lighting.lightmaps[number];
        Image image(light.width, light.height, Rgba8{255});
        for (std::size_t texel = 0; texel < image.pixels.size(); ++texel)
            for (int channel = 0; channel < 3; ++channel)
                image.pixels[texel][channel] =
                    std::lround(255 * linearToSrgb(std::clamp(light.pixels[texel][channel] / kWhite, 0.0F, 1.0F)));
        files[1].bytes += fmt::format("newmtl page{0}\nmap_Kd lit_{0}.png\n", number);
        files.push_back({fmt::format("lit_{}.png", number), encodePng(image)});
    }
    return files;
}

} // namespace

int main(int argc, char** argv) try {
    if (argc != 2 && argc != 3)
        throw Error("usage: bake_mesh GLTF [METRES_PER_LUXEL]");
    Assimp::Importer importer;
    const aiScene* file =
        importer.ReadFile(argv[1], aiProcess_PreTransformVertices | aiProcess_Triangulate | aiProcess_GenNormals);
    if (file == nullptr)
        throw Error(importer.GetErrorString());

    BakeScene scene;
    for (unsigned material = 0; material < file->mNumMaterials; ++material)
        scene.materials.push_back(
            materialOf(*file->mMaterials[material], *file, std::filesystem::path(argv[1]).parent_path()));
    for (unsigned mesh = 0; mesh < file->mNumMeshes; ++mesh)
        scene.meshes.push_back(meshOf(*file->mMeshes[mesh], argc == 3 ? std::stof(argv[2]) : 0.1F));
    const Lights lights = lightsOf(*file);

    Diagnostics diagnostics;
    diagnostics.onMessage = [](const Message& note) { std::cerr << note.text << '\n'; };
    const MeshLighting lighting = bakeMeshes(scene, lights, {}, {}, diagnostics);
    writeFiles(objFiles(scene.meshes, lighting));

    float brightest = 0;
    for (const FloatImage& page : lighting.lightmaps)
        for (const Vec3& texel : page.pixels)
            brightest = std::max(brightest, largest(texel));
    fmt::print("{} lights, {} pages, peak radiance {:.2f}\n", lights.sources.size(), lighting.lightmaps.size(),
               brightest / kWhite);
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
