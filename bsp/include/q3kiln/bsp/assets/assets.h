#pragma once

#include "q3kiln/bsp/assets/shader.h"
#include "q3kiln/bsp/dialect.h"
#include "q3kiln/core/diagnostics.h"
#include "q3kiln/core/image.h"

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace q3kiln {

struct AssetOptions {
    /// Game folders (holding textures/, scripts/, pk3s or pk3dirs) and single pk3s. The first that has a file wins.
    std::vector<std::filesystem::path> folders;
    /// Whether custinfoparms.txt, beside the scripts, adds names for surfaceparm.
    bool customInfoParms = false;
    std::string scriptFolder = "scripts";
    /// Read each model in a child process, with limits on its memory and time, so that a damaged file cannot crash the
    /// importer in this one. That calls fork(), which not every host can allow.
    bool confineModelImporter = false;

    /// What the names of textures mean where no script says.
    Dialect dialect = Dialect::Quake3;
    /// Folders that stand for textures/, whatever they are called. They are searched after `folders`.
    std::vector<std::filesystem::path> textureFolders;
    /// WAD2 and WAD3 files, whose images stand in textures/. A later one wins.
    std::vector<std::filesystem::path> wads;

    /// A name that q3map2's -game takes. It picks the surfaceparms, the engine's limits and the order of the search.
    std::string game;
    /// Game folders and packs whose own names match one of these patterns are passed over.
    std::vector<std::string> forbidden;
    /// Every shader without `surfaceparm ob` gets `surfaceparm noob`.
    bool noOverbounce = false;
};

/// The game folders that a map or BSP at `file` implies, nearest first.
std::vector<std::filesystem::path> assetFoldersAround(const std::filesystem::path& file);

class FileSystem;

struct AssetFile {
    std::string path; ///< inside the game's folders, with its real extension
    std::string bytes;
};

/// A game's files, shaders and images. Names ignore case and take either slash. Packs and scripts are indexed at
/// once; the rest is read when first asked for. Safe to share between threads.
class Assets {
public:
    /// `diagnostics` must outlive it. A folder or pack that cannot be read costs a warning.
    Assets(const AssetOptions& options, Diagnostics& diagnostics);
    /// With these files in place of those in the options' folders.
    Assets(FileSystem files, const AssetOptions& options, Diagnostics& diagnostics);
    Assets(Assets&&) noexcept;
    ~Assets();

    const FileSystem& files() const;
    const AssetOptions& options() const;
    std::optional<AssetFile> read(std::string_view path) const;

    /// Never fails: a name with no script is a tool texture or a plain one. Stays valid as long as the Assets.
    const Shader& shader(std::string_view name) const;

    bool hasImage(std::string_view name) const;
    /// The image with that name, whatever its extension, not decoded.
    std::optional<AssetFile> imageFile(std::string_view name) const;
    /// Decoded anew on each call. A damaged image counts as missing, with a warning.
    std::optional<Image> image(std::string_view name) const;

    /// What a map's texel coordinates are divided by. Warns once of a missing texture, and takes it as 64 x 64.
    IVec2 textureSize(const Shader& shader) const;
    /// The name of the image that colours a shader's emission, bounce and shadow. Empty if none exists.
    std::string lightImageName(const Shader& shader) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// What a shader looks like, reduced to one image for renderers that do not run its stages.
struct Appearance {
    enum class Blend { Opaque, Mask, Alpha, Add, Multiply };
    std::string image; ///< empty if none exists
    Blend blend = Blend::Opaque;
    Vec2 stScale{1};
    bool clamp = false;
    bool twoSided = false;
    /// Whether the engine multiplies it by the lightmap or by vertex light. If not, it shows at full brightness.
    bool lit = true;
    std::string glowImage; ///< added after the light; empty if there is none
};
Appearance appearanceOf(const Shader& shader, const Assets& assets);

} // namespace q3kiln
