#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

namespace q3kiln::godot {

constexpr std::string_view kResourceRoot = "res://";

/// Where a res:// path lies on disk. Empty for any other text.
std::filesystem::path fileOf(const std::string& resourcePath, const std::filesystem::path& root);
/// The reverse, for a path from the root.
std::string resourcePathOf(const std::filesystem::path& inside);

/// A project's GDScript classes. A class is named by its class_name, or by the res:// path of its script.
class Scripts {
public:
    explicit Scripts(std::filesystem::path root) : root_(std::move(root)) {}

    /// Empty for a class of Godot's own.
    std::string pathOf(const std::string& name);
    /// The class of Godot's own that it is or extends, or that the root of a scene is. Empty if its file does not say.
    std::string nativeClassOf(std::string name);

private:
    std::filesystem::path root_;
    std::optional<std::map<std::string, std::string>> paths_; ///< by class_name, once one is needed
};

} // namespace q3kiln::godot
