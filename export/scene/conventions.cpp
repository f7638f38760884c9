#include "export/scene/conventions.h"

#include "core/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace q3kiln {
namespace {

bool matchesAny(std::string_view name, std::initializer_list<std::string_view> patterns) {
    return std::ranges::any_of(patterns, [&](std::string_view pattern) { return matchesPattern(name, pattern); });
}

/// Godot reads the last word of a name, numbers aside: it would make a vehicle's wheel of "water_wheel_2".
bool isGodotHint(std::string_view name, EngineNames::Of what) {
    name = name.substr(0, name.find_last_not_of("0123456789_ ") + 1);
    const std::size_t separator = name.find_last_of("_-$");
    if (separator == name.npos)
        return false;
    name.remove_prefix(separator + 1);
    return what == EngineNames::Of::Materials
               ? matchesAny(name, {"alpha", "vcol"})
               : matchesAny(name, {"noimp", "col", "convcol", "colonly", "convcolonly", "occ", "occonly", "navmesh",
                                   "vehicle", "wheel", "rigid"});
}

bool isUnrealHint(std::string_view name) {
    return matchesAny(name, {"UCX_*", "UBX_*", "UCP_*", "USP_*", "MCDCX_*", "SOCKET_*", "LOD?_*"});
}

} // namespace

std::string engineName(Engine engine) {
    constexpr std::array kNames{"", "unreal", "godot", "blender", "three"};
    return kNames[static_cast<std::size_t>(engine)];
}

std::string materialPatternOf(const ExportOptions& options) {
    return options.materialPattern.value_or(options.engine == Engine::Unreal ? "MMI_{name}" : "{name}");
}

EngineNames::EngineNames(Engine engine, Of what)
    : engine_(engine), what_(what), plain_(engine == Engine::Unreal || (engine == Engine::Godot && what == Of::Nodes)),
      unique_(plain_ ? '_' : '-') {}

std::string EngineNames::take(const std::string& wanted) {
    constexpr std::string_view kPlain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
    std::string name = validUtf8(wanted);
    if (plain_)
        std::ranges::replace_if(name, [&](char c) { return kPlain.find(c) == kPlain.npos; }, '_');
    if (engine_ == Engine::Godot && isGodotHint(name, what_))
        name += what_ == Of::Nodes ? "_node" : "_material";
    if (engine_ == Engine::Unreal && what_ == Of::Nodes && isUnrealHint(name))
        name = "node_" + name;
    return unique_.take(name);
}

std::string hullName(Engine engine, const std::string& owner, int index) {
    return engine == Engine::Godot ? fmt::format("{}_{:02}-convcolonly", owner, index)
                                   : fmt::format("UCX_{}_{:02}", owner, index);
}

std::string triangleColliderName(Engine engine, const std::string& owner) {
    return engine == Engine::Godot ? owner + "_patches-colonly" : "COL_" + owner;
}

} // namespace q3kiln
