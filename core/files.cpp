#include "q3kiln/core/files.h"

#include "q3kiln/core/diagnostics.h"

#include <fmt/core.h>

#include <cerrno>
#include <fstream>
#include <random>

namespace q3kiln {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(std::string_view action, const fs::path& path, const std::error_code& error) {
    throw Error(fmt::format("cannot {}: {}", action, error.message()), {pathText(path)});
}

std::error_code lastError() {
    return {errno != 0 ? errno : EIO, std::generic_category()};
}

/// Files written beside their targets. Any that have not replaced their target are removed at the end.
class StagedFiles {
public:
    StagedFiles() = default;
    StagedFiles(const StagedFiles&) = delete;
    StagedFiles& operator=(const StagedFiles&) = delete;

    ~StagedFiles() {
        std::error_code ignored;
        for (const Staged& file : files_)
            fs::remove(file.temporary, ignored);
    }

    void write(const fs::path& target, std::string_view bytes) {
        std::error_code error;
        if (target.has_parent_path())
            fs::create_directories(target.parent_path(), error);
        if (error)
            fail("make the folder", target.parent_path(), error);
        // Renaming onto a folder would fail after other files were replaced, and onto a device would destroy it.
        if (fs::exists(target, error) && !fs::is_regular_file(target, error))
            throw Error("cannot write the file: a folder or a device has that name", {pathText(target)});

        std::random_device random;
        files_.push_back({target.parent_path() / fmt::format(".q3kiln-{:08x}{:08x}.tmp", random(), random()), target});
        errno = 0;
        std::ofstream stream(files_.back().temporary, std::ios::binary);
        stream.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
        stream.close();
        if (!stream)
            fail("write the file", target, lastError());
    }

    void commit() {
        for (const Staged& file : files_) {
            std::error_code error;
            fs::rename(file.temporary, file.target, error);
            if (error)
                fail("replace the file", file.target, error);
        }
        files_.clear();
    }

private:
    struct Staged {
        fs::path temporary;
        fs::path target;
    };
    std::vector<Staged> files_;
};

} // namespace

std::string pathText(const fs::path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

fs::path pathFromText(std::string_view text) {
    return std::u8string(text.begin(), text.end());
}

std::string readFile(const fs::path& path, std::size_t maxBytes) {
    std::error_code error;
    const std::uintmax_t size = fs::file_size(path, error);
    if (error)
        fail("read the file", path, error);
    if (size > maxBytes)
        throw Error(fmt::format("the file has {} bytes, and the limit is {}", size, maxBytes), {pathText(path)});
    std::string bytes(size, '\0');
    errno = 0;
    std::ifstream stream(path, std::ios::binary);
    if (!stream.read(bytes.data(), static_cast<std::streamsize>(size)))
        fail("read the file", path, lastError());
    return bytes;
}

void writeFile(const fs::path& path, std::string_view bytes) {
    StagedFiles staged;
    staged.write(path, bytes);
    staged.commit();
}

void writeFiles(const std::vector<OutputFile>& files) {
    StagedFiles staged;
    for (const OutputFile& file : files)
        staged.write(file.path, file.bytes);
    staged.commit();
}

} // namespace q3kiln
