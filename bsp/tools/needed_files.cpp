#include "bsp/tools/needed_files.h"

#include "bsp/assets/drawn_shader.h"
#include "bsp/assets/game_images.h"
#include "bsp/assets/image_names.h"
#include "bsp/assets/model_file.h"
#include "bsp/assets/shader_scripts.h"
#include "core/text.h"
#include "core/words.h"
#include "q3kiln/core/files.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace q3kiln {
namespace {

/// DarkPlaces and Qfusion load these beside an image, unasked.
constexpr const char* kCompanions[] = {"_norm", "_bump", "_gloss", "_glow", "_reflect", "_decal"};
constexpr const char* kSkySides[] = {"_rt", "_lf", "_bk", "_ft", "_up", "_dn"};

class Collector {
public:
    Collector(const Assets& assets, const std::vector<std::string>& stockPacks)
        : assets_(assets), images_(assets), scripts_(assets.files(), assets.options(), unheard_),
          stockPacks_(stockPacks) {}

    void addShader(const std::string& name) {
        if (name.empty() || !shaders_.insert(lowerCase(name)).second)
            return;
        if (!take(scripts_.engineScript(name)))
            return requireImage(name);
        const Shader& shader = assets_.shader(name + std::string(kForEngine));
        for (const ShaderStage& stage : shader.stages) {
            requireImage(stage.image);
            for (const std::string& frame : stage.frames)
                requireImage(frame);
        }
        for (const char* side : kSkySides)
            requireImage(shader.skyBox.empty() ? "" : shader.skyBox + side);
        addOtherWords(*scripts_.engineBody(name));
    }

    void addEntity(const Entity& entity) {
        addShader(std::string(entity.text({"targetShaderNewName"})));
        addSound(entity.text({"noise"}));
        // An opening, and then a loop.
        for (std::string_view tracks = entity.text({"music"}); !tracks.empty();)
            addSound(takeWord(tracks));
        for (const char* key : {"model", "model2"})
            if (const std::string_view model = entity.text({key});
                !model.empty() && !model.starts_with('*') && !entity.is("misc_model"))
                addModel(std::string(model));
    }

    bool addImage(std::string_view name) {
        const std::optional<FoundFile> file = images_.find(name);
        if (!take(file))
            return take(assets_.files().find(withoutImageExtension(name), imageExtensions(ImageFamily::Unread)));
        take(images_.alphaOf(*file));
        for (const char* ending : kCompanions)
            take(images_.find(std::string(withoutImageExtension(name)) + ending));
        return true;
    }

    bool take(const std::optional<FoundFile>& file) {
        if (!file || isStock(*file->source) || needed.files.contains(file->name))
            return file.has_value();
        const std::optional<std::string> bytes = assets_.files().read(*file);
        if (bytes && !isInStock(*file, *bytes))
            needed.files.emplace(file->name, *bytes);
        return bytes.has_value();
    }

    NeededFiles needed;

private:
    bool isStock(const FileSource& source) const {
        const std::string name = pathText(source.path().filename());
        return std::ranges::any_of(stockPacks_,
                                   [&](const std::string& pattern) { return matchesPattern(name, pattern); });
    }

    bool isInStock(const FoundFile& file, const std::string& bytes) const {
        for (const auto& root : assets_.files().sources())
            for (const auto& source : root)
                if (isStock(*source) && source->find(lowerCase(file.name)))
                    return assets_.files().read({source.get(), file.name}) == bytes;
        return false;
    }

    void requireImage(const std::string& name) {
        if (!name.empty() && !name.starts_with('$') && !name.starts_with('*') && !addImage(name))
            needed.missing.insert(name);
    }

    /// What keywords that only some engines know may name.
    void addOtherWords(ScriptTokens tokens) {
        std::string keyword;
        int line = 0;
        for (int depth = 1; depth > 0;) {
            const ScriptToken token = tokens.next().value();
            depth += token.is('{') ? 1 : token.is('}') ? -1 : 0;
            const std::string word(token.text);
            if (std::exchange(line, token.line) != token.line)
                keyword = lowerCase(word);
            else if (keyword == "videomap" && !token.isBrace() && !take(assets_.files().find(word)) &&
                     !take(assets_.files().find("video/" + word)))
                needed.missing.insert(word);
            else if (keyword.ends_with("map") || keyword == "material")
                addImage(word);
        }
    }

    void addSound(std::string_view name) {
        // A * names a sound of the player's model.
        if (name.empty() || name.starts_with('*') || take(assets_.files().find(name)))
            return;
        if (!take(assets_.files().find(name.substr(0, name.rfind('.')), {".wav", ".ogg", ".opus", ".mp3"})))
            needed.missing.emplace(name);
    }

    void addModel(const std::string& path) {
        if (!take(assets_.files().find(path))) {
            needed.missing.insert(path);
            return;
        }
        try {
            for (const ModelMesh& part : loadModel(assets_, path, 0))
                addShader(part.shader);
        } catch (const Error& error) {
            assets_.files().diagnostics().warn(
                fmt::format("the textures of {} are not packed: {}", path, error.text()));
        }
    }

    const Assets& assets_;
    GameImages images_;
    Diagnostics unheard_; ///< the Assets have reported the scripts' faults
    ShaderScripts scripts_;
    const std::vector<std::string>& stockPacks_;
    std::set<std::string> shaders_;
};

} // namespace

NeededFiles neededFiles(const Level& level, const std::string& name, const Assets& assets,
                        const std::vector<std::string>& stockPacks) {
    Collector collector(assets, stockPacks);
    for (const Surface& surface : level.surfaces)
        if (const LevelShader& shader = level.shaders[surface.shader];
            (shader.surfaceFlags & surface_flags::kNoDraw) == 0 && shader.name != "noshader")
            collector.addShader(shader.name);
    for (const Fog& fog : level.fogs)
        collector.addShader(fog.shader);
    for (const Entity& entity : level.entities)
        collector.addEntity(entity);
    for (const std::string& image : {"levelshots/" + name, "maps/" + name, "gfx/" + name + "_mini", "minimaps/" + name})
        collector.addImage(image);
    for (const char* path : {"scripts/{}.arena", "scripts/{}.defi", "minimaps/{}.minimap", "meta/{0}/{0}.arena"})
        collector.take(assets.files().find(fmt::format(fmt::runtime(path), name)));
    return std::move(collector.needed);
}

} // namespace q3kiln
