#include "q3kiln/bsp/assets/assets.h"

#include "bsp/assets/built_in_shaders.h"
#include "bsp/assets/drawn_shader.h"
#include "bsp/assets/file_system.h"
#include "bsp/assets/first_stage_image.h"
#include "bsp/assets/game_images.h"
#include "bsp/assets/model_images.h"
#include "bsp/assets/shader_scripts.h"
#include "bsp/assets/texture_material.h"
#include "core/text.h"
#include "q3kiln/core/files.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace q3kiln {
namespace {

constexpr IVec2 kMissingSize{64, 64};

std::string listFolders(const AssetOptions& options) {
    std::string text;
    for (const auto* places : {&options.folders, &options.textureFolders, &options.wads})
        for (const auto& place : *places)
            text += (text.empty() ? "" : ", ") + pathText(place);
    return text;
}

} // namespace

struct Assets::State {
    State(FileSystem opened, AssetOptions given, Diagnostics& messages)
        : options(std::move(given)), diagnostics(messages), folderList(listFolders(options)), files(std::move(opened)),
          scripts(files, options, messages), images(files, options) {
        files.add(openModelImages(files, options));
    }

    Shader makeShader(std::string_view name) const {
        Shader shader = writtenShader(name);
        scripts.surfaceParms().addDefaults(shader);
        if (shader.geometry.terrain && !shader.geometry.stVectors) {
            const Vec2 repeats = 2.0F / Vec2(shader.textureSize ? *shader.textureSize : measure(shader));
            shader.geometry.stVectors = {Vec3{repeats.x, 0, 0}, Vec3{0, repeats.y, 0}};
        }
        return shader;
    }

    Shader writtenShader(std::string_view name) const {
        if (auto scripted = scripts.parse(name))
            return std::move(*scripted);
        std::string spelling = shaderStem(name);
        if (spelling.empty())
            spelling = name;
        if (const auto builtIn = builtInShader(spelling, options.dialect)) {
            if (!builtIn->note.empty())
                diagnostics.note(builtIn->note);
            return scripts.parseText(lowerCase(spelling), builtIn->body);
        }
        // On Linux the engine finds a loose image only by its exact name.
        if (const auto image = images.find(spelling); image && equalsIgnoringCase(shaderStem(image->name), spelling))
            spelling = shaderStem(image->name);
        if (const auto material = findTextureMaterial(spelling, files, options.dialect))
            return shaderOf(spelling, *material, files, options.dialect);
        return {.name = spelling};
    }

    void warnOfMissingImages(const Shader& shader) const {
        if (!shader.lightImage.empty() && !images.find(shader.lightImage))
            diagnostics.warn(fmt::format("the q3map_lightImage {} is missing, so another image colours the light",
                                         shader.lightImage),
                             shader.where);
        if (!shader.skyBox.empty() && !images.find(shader.skyBox + "_up"))
            diagnostics.warn(fmt::format("the sky box's image {}_up is missing", shader.skyBox), shader.where);
    }

    IVec2 measure(const Shader& shader) const {
        warnOfMissingImages(shader);
        for (const std::string& name : {shader.editorImage, shader.name, shader.lightImage, firstStageImage(shader)})
            if (const auto size = images.size(name))
                return *size;
        for (const std::string& name : {shader.editorImage, shader.name, firstStageImage(shader)})
            if (images.warnIfUnread(name))
                return kMissingSize;
        if (equalsIgnoringCase(shader.name, "textures/__TB_empty"))
            diagnostics.warn("some faces have no texture (__TB_empty); give them one, or caulk to hide them");
        else if (!shader.scripted || (!shader.isSky() && !firstStageImage(shader).empty()))
            diagnostics.warn(fmt::format("no image for {} {}; it is taken as 64 x 64, so its UVs are wrong if it "
                                         "has another size",
                                         shader.name,
                                         folderList.empty() ? "(no asset folder was found)" : "in " + folderList),
                             shader.where);
        return kMissingSize;
    }

    AssetOptions options;
    Diagnostics& diagnostics;
    std::string folderList;
    FileSystem files;
    ShaderScripts scripts;
    GameImages images;

    std::mutex mutex;
    std::map<std::string, Shader> shaders;                     ///< by their own names
    std::map<std::string, const Shader*, std::less<>> spelled; ///< by the names asked for
    std::map<std::string, IVec2> sizes;
};

Assets::Assets(const AssetOptions& options, Diagnostics& diagnostics)
    : Assets(FileSystem(openSources(options, diagnostics), diagnostics), options, diagnostics) {}
Assets::Assets(FileSystem files, const AssetOptions& options, Diagnostics& diagnostics)
    : state_(std::make_unique<State>(std::move(files), options, diagnostics)) {}
Assets::Assets(Assets&&) noexcept = default;
Assets::~Assets() = default;

const AssetOptions& Assets::options() const {
    return state_->options;
}

const FileSystem& Assets::files() const {
    return state_->files;
}

std::optional<AssetFile> Assets::read(std::string_view path) const {
    const std::optional<FoundFile> file = state_->files.find(path);
    std::optional<std::string> bytes = file ? state_->files.read(*file) : std::nullopt;
    return bytes ? std::optional(AssetFile{file->name, std::move(*bytes)}) : std::nullopt;
}

const Shader& Assets::shader(std::string_view name) const {
    const std::scoped_lock lock(state_->mutex);
    if (const auto known = state_->spelled.find(name); known != state_->spelled.end())
        return *known->second;
    const Shader made = state_->makeShader(name);
    const std::string key = name.ends_with(kForEngine) ? std::string(name) : made.name;
    const Shader& kept = state_->shaders.emplace(key, made).first->second;
    state_->spelled.emplace(name, &kept);
    return kept;
}

std::optional<AssetFile> Assets::imageFile(std::string_view name) const {
    return state_->images.file(name);
}

bool Assets::hasImage(std::string_view name) const {
    return state_->images.find(name).has_value();
}

std::optional<Image> Assets::image(std::string_view name) const {
    return state_->images.image(name);
}

IVec2 Assets::textureSize(const Shader& shader) const {
    if (shader.textureSize)
        return *shader.textureSize;
    if (!shader.isDrawn())
        return kMissingSize;
    std::unique_lock lock(state_->mutex);
    if (const auto known = state_->sizes.find(shader.name); known != state_->sizes.end())
        return known->second;
    lock.unlock();
    const IVec2 size = state_->measure(shader);
    lock.lock();
    return state_->sizes[shader.name] = size;
}

} // namespace q3kiln
