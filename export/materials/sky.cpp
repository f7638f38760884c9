#include "export/materials/sky.h"

#include "bsp/shading/loaded_shader.h"
#include "bsp/shading/sky_box.h"
#include "core/parallel.h"
#include "export/light/encoding.h"
#include "export/materials/flatten.h"
#include "export/materials/image_files.h"
#include "export/scene/space.h"
#include "export/scene/surfaces.h"

#include <algorithm>
#include <cmath>

namespace q3kiln {
namespace {

constexpr int kCloudSide = 512;
constexpr int kMaxDrawnSide = 2048;
constexpr const char* kPanoramaStem = "sky_panorama";
constexpr const char* kBoxPanoramaStem = "sky_panorama_box";

/// In the order of kBoxSides, so that each is an image of the far box as it is.
std::vector<SkyFace> boxFaces() {
    std::vector<SkyFace> faces{{"+x", "sky_px"}, {"-x", "sky_nx"}, {"-z", "sky_nz"},
                               {"+z", "sky_pz"}, {"+y", "sky_py"}, {"-y", "sky_ny"}};
    for (std::size_t i = 0; i < faces.size(); ++i) {
        faces[i].right = yUp(kBoxSides[i].right);
        faces[i].up = yUp(kBoxSides[i].up);
        faces[i].axis = glm::cross(faces[i].up, faces[i].right);
    }
    return faces;
}

struct FarBox {
    std::vector<std::string> files; ///< six squares of one size, or none
    int side = 0;                   ///< the longest of any image
};

FarBox farBoxOf(const shading::ResolvedShader& shader, const Assets& assets) {
    const std::string& prefix = shader.sky->box;
    FarBox box;
    int shortest = kMaxImageSide;
    for (const BoxSide& side : kBoxSides) {
        std::optional<AssetFile> file = prefix.empty() ? std::nullopt : assets.imageFile(prefix + side.suffix);
        if (!file)
            continue;
        try {
            const IVec2 size = decodeImageSize(file->bytes, file->path);
            box.side = std::max({box.side, size.x, size.y});
            shortest = std::min({shortest, size.x, size.y});
            if (shader.stages.empty())
                box.files.push_back(passedOn(std::move(*file)));
        } catch (const Error&) {
            // Loading the stages has warned of it.
            shortest = 0;
        }
    }
    if (box.files.size() != std::size(kBoxSides) || shortest != box.side)
        box.files.clear();
    return box;
}

std::string boxStemOf(const SkyFace& face) {
    return face.fileStem + std::string("_box");
}

/// The far box's image for a face, as it is. Empty if it is missing or damaged.
std::string bareBoxFile(const shading::ResolvedShader& shader, std::size_t face, const Assets& assets) {
    std::optional<AssetFile> file = assets.imageFile(shader.sky->box + kBoxSides[face].suffix);
    try {
        return file && !shader.sky->box.empty() ? passedOn(std::move(*file)) : "";
    } catch (const Error&) {
        return {}; // Loading the stages has warned of it.
    }
}

Vec3 panoramaDirection(const Vec2& st) {
    const float azimuth = (st.x - 0.5F) * 2 * std::numbers::pi_v<float>;
    const float elevation = (0.5F - st.y) * std::numbers::pi_v<float>;
    return {std::cos(azimuth) * std::cos(elevation), std::sin(elevation), std::sin(azimuth) * std::cos(elevation)};
}

class SkyPainter {
public:
    SkyPainter(const shading::ResolvedShader& sky, const Assets& assets, LightRange range)
        : identity_(range == LightRange::Clamped ? 1 : 0.5F),
          stages_(sky, shading::loadTextures({&sky}, assets), identity_) {}

    Image paint(int width, int height, const std::function<Vec3(const Vec2&)>& directionAt) const {
        Image image(width, height);
        parallelFor(height, [&](std::size_t row) {
            for (int x = 0, y = static_cast<int>(row); x < width; ++x) {
                const Vec3 direction = directionAt((Vec2(x, y) + 0.5F) / Vec2(width, height));
                image.at(x, y) = asPixel(stages_.sky(zUp(glm::normalize(direction))) / identity_);
            }
        });
        return image;
    }

    Image paint(const SkyFace& face, int side) const {
        return paint(side, side, [&](const Vec2& st) { return face.direction(st); });
    }

private:
    float identity_;
    shading::LoadedShader stages_;
};

Vec3 meanColour(const SkyPainter& painter, const std::vector<SkyFace>& faces) {
    constexpr int kSide = 16;
    Vec3 sum{0};
    for (const SkyFace& face : faces)
        for (const Rgba8& pixel : painter.paint(face, kSide).pixels)
            sum += decoded(Vec3(pixel) / 255.0F);
    return sum / static_cast<float>(faces.size() * kSide * kSide);
}

} // namespace

void addSky(Scene& scene, const Level& level, const std::string& folder, const Assets& assets) {
    std::vector<const Shader*> skies = skiesOf(level, assets);
    std::erase_if(skies, [&](const Shader* sky) { return isDropped(sky->name, scene.options); });
    if (skies.empty())
        return;
    const shading::ResolvedShader shader = shading::resolveShader(*skies.front(), assets);
    const SkyPainter painter(shader, assets, scene.options.range);
    FarBox box = farBoxOf(shader, assets);
    const int side = std::clamp(box.side, kCloudSide, kMaxDrawnSide);
    SceneSky sky{.shader = shader.name, .faces = boxFaces(), .resolved = shader};
    sky.colour = meanColour(painter, sky.faces);
    if (box.files.empty()) {
        box.files.resize(sky.faces.size());
        parallelFor(sky.faces.size(),
                    [&](std::size_t i) { box.files[i] = encodePng(painter.paint(sky.faces[i], side)); });
    }
    const auto add = [&](const std::string& stem, std::string bytes) {
        return appended(scene.images, imageFile(folder + '/' + stem, std::move(bytes)));
    };
    for (std::size_t i = 0; i < sky.faces.size(); ++i)
        sky.faces[i].image = add(sky.faces[i].fileStem, std::move(box.files[i]));
    if (!shader.stages.empty() && !scene.options.preview) {
        sky.clouds = SceneStages{.needCode = true};
        parallelFor(sky.faces.size(), [&](std::size_t i) { box.files[i] = bareBoxFile(shader, i, assets); });
        for (std::size_t i = 0; i < sky.faces.size(); ++i)
            if (!box.files[i].empty())
                sky.faces[i].boxImage = add(boxStemOf(sky.faces[i]), std::move(box.files[i]));
    }
    if (scene.options.engine != Engine::None) {
        const int height = std::min(2 * side, kMaxDrawnSide);
        sky.panorama = add(kPanoramaStem, encodePng(painter.paint(2 * height, height, panoramaDirection)));
        if (scene.options.engine == Engine::Godot && sky.clouds && !shader.sky.value().box.empty()) {
            const SkyPainter bare({.sky = shader.sky}, assets, scene.options.range);
            sky.boxPanorama = add(kBoxPanoramaStem, encodePng(bare.paint(2 * height, height, panoramaDirection)));
        }
    }
    scene.sky = std::move(sky);
}

std::vector<std::string> skyFileStems() {
    std::vector<std::string> stems{kPanoramaStem, kBoxPanoramaStem};
    for (const SkyFace& face : boxFaces())
        stems.insert(stems.end(), {face.fileStem, boxStemOf(face)});
    return stems;
}

} // namespace q3kiln
