#pragma once

#include "q3kiln/core/diagnostics.h"
#include "q3kiln/core/files.h"

namespace q3kiln::godot {

/// The files of one level that are about to be written into a Godot project, beside what is there already.
///
/// A text file of ours ends in a checksum, as a comment. Godot drops that when it saves the file, and any other editor
/// makes it wrong. So it tells whether the user has changed the file.
class Folder {
public:
    /// `gltf` is the export that the level lies beside.
    Folder(const std::filesystem::path& gltf, Diagnostics& diagnostics);

    // Each takes a path from `own()`, which may start with one "../".

    void replace(const std::string& path, std::string bytes);
    /// Leaves a file that the user has changed.
    void replaceUnlessChanged(const std::string& path, const std::string& text);
    /// Copies a file that the user has changed first, with a warning.
    void replaceAfterCopying(const std::string& path, const std::string& text);
    void addIfAbsent(const std::string& path, std::string text);

    /// Empty if there is no such file.
    std::string read(const std::string& path) const;

    /// The folder that holds all that is generated.
    const std::filesystem::path& own() const { return own_; }
    std::vector<OutputFile> takeFiles() { return std::move(files_); }

private:
    std::filesystem::path placeOf(const std::string& path) const;

    std::filesystem::path own_;
    Diagnostics* diagnostics_;
    std::vector<OutputFile> files_;
};

/// The meshes of an earlier export, and those of its materials that the user has not changed.
std::vector<std::filesystem::path> replaceableFiles(const std::filesystem::path& gltf);

} // namespace q3kiln::godot
