#include "bsp/project/folders.h"

#include "core/text.h"
#include "q3kiln/core/files.h"

#include <algorithm>
#include <fstream>

namespace q3kiln {

namespace fs = std::filesystem;

std::vector<fs::path> foldersAbove(const fs::path& file) {
    constexpr std::size_t kMostFolders = 16;
    std::error_code ignored;
    std::vector<fs::path> folders;
    for (fs::path place = fs::absolute(file, ignored).lexically_normal();
         place.has_relative_path() && folders.size() < kMostFolders; place = place.parent_path())
        folders.push_back(place.parent_path());
    return folders;
}

std::vector<fs::path> filesBelow(const fs::path& root, std::initializer_list<std::string_view> extensions) {
    constexpr int kMostEntries = 50'000;
    std::vector<fs::path> files;
    std::error_code failed;
    fs::recursive_directory_iterator entry(root, fs::directory_options::skip_permission_denied, failed);
    for (int seen = 0; !failed && entry != end(entry) && seen < kMostEntries; entry.increment(failed), ++seen) {
        const std::string name = lowerCase(pathText(entry->path().filename()));
        if (name.starts_with('.') || name == "target" || name == "node_modules" || name == "autosave")
            entry.disable_recursion_pending();
        else if (std::ranges::any_of(extensions, [&](std::string_view end) { return name.ends_with(end); }))
            files.push_back(entry->path());
    }
    std::ranges::sort(files);
    return files;
}

std::string startOfFile(const fs::path& file, std::size_t count) {
    std::error_code failed;
    const std::uintmax_t size = fs::file_size(file, failed);
    if (failed)
        return {};
    std::string bytes(std::min<std::uintmax_t>(size, count), '\0');
    std::ifstream stream(file, std::ios::binary);
    bytes.resize(static_cast<std::size_t>(stream.read(bytes.data(), std::ssize(bytes)).gcount()));
    return bytes;
}

} // namespace q3kiln
