#pragma once

#include "bsp/assets/script_tokens.h"
#include "q3kiln/bsp/entity.h"
#include "q3kiln/core/diagnostics.h"

#include <string>
#include <vector>

namespace q3kiln::bsp_file {

/// The flicker that maps made for q3map2 expect of a style that worldspawn does not describe.
constexpr std::string_view kDefaultFlicker = "wave noise 0.5 1 0 5.37";

/// `name` as one word of a script, quoted if need be. Throws Error if no script can hold it.
std::string scriptWord(std::string_view name);

/// The rgbGen and alphaGen lines that animate a light style, from worldspawn's _styleNrgbgen and _styleNalphagen.
/// A value that is anything but such a function costs a warning, and the default is used.
std::string styleAnimation(const Entity& worldspawn, int style, Diagnostics& diagnostics);

/// The body of a shader, for changing how it is lit while the rest stays as its script has it.
///
/// The images that it is given hold light as the screen shows it, since the engine brightens only its own lightmaps.
class ShaderText {
public:
    /// `tokens` stand after the opening brace.
    explicit ShaderText(ScriptTokens tokens);
    /// What the engine makes of a lightmapped texture that has no script.
    static ShaderText plainTexture(const std::string& name);

    bool usesLightmap() const;
    /// Adds a stage that adds a style's light. False if there is no place for it before the texture, or no room.
    bool addStyle(const std::string& image, const std::string& animation);
    /// Draws `image` in place of $lightmap. Styles must have been added already.
    void replaceLightmap(const std::string& image);

    /// With its braces.
    std::string text() const;

private:
    struct Word {
        std::string text;
        bool startsLine = false;
    };
    /// A stage, or a line outside the stages.
    struct Part {
        bool isStage = false;
        std::vector<Word> words;

        std::vector<Word>::iterator find(std::string_view word);
        bool has(std::string_view word) const;
        void addLine(std::string line) { words.push_back({std::move(line), true}); }
    };

    std::vector<std::size_t> stages() const;
    bool moveLightmapFirst();
    void findStylePlace();

    std::vector<Part> parts_;
    std::optional<std::size_t> stylePlace_; ///< the part before which the next style goes
    bool stylesAtEqualDepth_ = false;
};

} // namespace q3kiln::bsp_file
