#include "bsp/shading/quake_textures.h"

#include "bsp/assets/game_images.h"
#include "core/text.h"

#include <algorithm>
#include <utility>

namespace q3kiln::shading {
namespace {

/// +0name to +9name, or +aname to +jname, which an entity switches to. Every face runs through its own sequence in
/// step, whichever frame the mapper put on it.
std::vector<std::string> numberedFrames(std::string image, const GameImages& images) {
    const std::size_t place = image.rfind('/') + 2;
    if (place >= image.size() || image[place - 1] != '+')
        return {};
    const char own = lowerCase(image)[place];
    for (const std::string_view sequence : {"0123456789", "abcdefghij"}) {
        if (sequence.find(own) == sequence.npos)
            continue;
        std::vector<std::string> frames;
        for (const char frame : sequence) {
            image[place] = frame;
            if (!images.find(image))
                break;
            frames.push_back(image);
        }
        return frames.size() > sequence.find(own) ? frames : std::vector<std::string>{};
    }
    return {};
}

/// Each WAL names the next.
std::vector<std::string> chainedFrames(std::string image, const GameImages& images) {
    constexpr std::size_t kMaxFrames = 64;
    std::vector<std::string> frames;
    const auto isIt = [&](const std::string& frame) { return equalsIgnoringCase(frame, image); };
    while (frames.size() < kMaxFrames && std::ranges::none_of(frames, isIt)) {
        const std::optional<Wal> wal = images.wal(image);
        if (!wal)
            break;
        frames.push_back(std::exchange(image, "textures/" + wal->nextFrame));
    }
    return frames;
}

Stage partOf(Stage stage, std::string_view part) {
    stage.image += part;
    for (std::string& frame : stage.frames)
        frame += part;
    return stage;
}

bool isOneImage(const std::vector<Stage>& stages) {
    return stages.size() == 1 && stages.front().map == StageMap::Image;
}

} // namespace

void addFrames(std::vector<Stage>& stages, const Assets& assets) {
    constexpr float kQuakeRate = 5;
    constexpr float kQuake2Rate = 2;
    const GameImages images(assets);
    for (Stage& stage : stages) {
        std::vector<std::string> frames = numberedFrames(stage.image, images);
        const bool isNumbered = !frames.empty();
        if (!isNumbered)
            frames = chainedFrames(stage.image, images);
        if (frames.size() < 2)
            continue;
        stage.image = frames.front();
        stage.frames = std::move(frames);
        stage.framesPerSecond = isNumbered ? kQuakeRate : kQuake2Rate;
    }
}

void splitFullbrights(std::vector<Stage>& stages, const Assets& assets) {
    if (!isOneImage(stages) || stages.front().rgbGen != RgbGen::BakedLight || stages.front().blends())
        return;
    const Stage whole = stages.front();
    const auto glows = [images = GameImages(assets)](const std::string& name) { return images.hasFullbrights(name); };
    if (!glows(whole.image) && std::ranges::none_of(whole.frames, glows))
        return;
    stages = {partOf(whole, image_part::kLit), partOf(whole, image_part::kGlow)};
    Stage& glow = stages.back();
    glow.rgbGen = RgbGen::Constant;
    glow.identityLighting = true;
    glow.alphaFunc = AlphaFunc::None;
    glow.destination = BlendFactor::One;
}

bool splitSky(std::vector<Stage>& stages, const Assets& assets) {
    const std::optional<IVec2> size = isOneImage(stages) ? GameImages(assets).size(stages.front().image) : std::nullopt;
    if (!size || size->x != 2 * size->y)
        return false;
    const Stage whole = stages.front();
    stages = {partOf(whole, image_part::kSkyBack), partOf(whole, image_part::kSkyFront)};
    // They drift by 8 and 16 texels of 128 each second.
    stages.front().tcMods = {{.kind = TcMod::Kind::Scroll, .velocity = Vec2(1.F / 16)}};
    stages.back().tcMods = {{.kind = TcMod::Kind::Scroll, .velocity = Vec2(1.F / 8)}};
    stages.back().source = BlendFactor::SourceAlpha;
    stages.back().destination = BlendFactor::OneMinusSourceAlpha;
    return true;
}

} // namespace q3kiln::shading
