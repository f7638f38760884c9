#pragma once

#include "bsp/assets/file_system.h"
#include "bsp/assets/script_tokens.h"
#include "bsp/assets/surface_parms.h"

#include <unordered_map>

namespace q3kiln {

/// `name` made clean, without an image's extension. Its case is kept.
std::string shaderStem(std::string_view name);

/// Every shader that a game's scripts define. Only their names are read up front, so a fault inside one is reported
/// only if it is used.
///
/// Where a name is defined twice, the earlier game folder wins, then the script that comes earlier in shaderlist.txt,
/// then the one found first. For the engine, and so for a name that ends in kForEngine, the earlier game folder wins,
/// and then the script found last.
class ShaderScripts {
public:
    ShaderScripts(const FileSystem& files, const AssetOptions& options, Diagnostics& diagnostics);

    /// The shader, if a script defines it.
    std::optional<Shader> parse(std::string_view name) const;
    /// The words after the opening brace of the definition that the engine uses, if there is one.
    std::optional<ScriptTokens> engineBody(std::string_view name) const;
    /// The script that holds that definition.
    std::optional<FoundFile> engineScript(std::string_view name) const;
    const SurfaceParms& surfaceParms() const { return surfaceParms_; }
    /// A shader from the text between its braces.
    Shader parseText(const std::string& name, std::string_view body) const;

private:
    struct Script {
        FoundFile file;
        std::size_t found = 0; ///< its place in the search
        std::string text;
    };
    struct Definition {
        std::string name;
        const Script* script;
        int line;
        ScriptTokens body; ///< just after the opening brace
    };
    class Parser;

    static std::vector<Script> listScripts(const FileSystem& files, const std::string& folder);
    static std::vector<Definition> index(const Script& script, std::optional<Message>& fault);
    const Definition* find(std::string_view name) const;

    Diagnostics& diagnostics_;
    SurfaceParms surfaceParms_;
    std::vector<Script> scripts_;
    std::unordered_map<std::string, Definition> definitions_;
    std::unordered_map<std::string, Definition> forEngine_;
};

} // namespace q3kiln
