#include "q3kiln/core/files.h"

#include "core/platform/file_access.h"
#include "core/platform/stop_signals.h"
#include "core/text.h"
#include "q3kiln/core/diagnostics.h"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <map>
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

/// For a folder that nobody is writing to, where they were left by a run that was killed.
void removeTemporaryFiles(const fs::path& folder) {
    std::error_code failed;
    std::error_code ignored;
    for (fs::directory_iterator it(folder, failed), end; !failed && it != end; it.increment(failed))
        if (matchesPattern(pathText(it->path().filename()), ".q3kiln-????????????????.tmp"))
            fs::remove(it->path(), ignored);
}

/// Files written beside their targets. Any that have not replaced their target are removed at the end, as are
/// the folders that were made for them.
class StagedFiles {
public:
    StagedFiles() = default;
    StagedFiles(const StagedFiles&) = delete;
    StagedFiles& operator=(const StagedFiles&) = delete;

    ~StagedFiles() {
        std::error_code ignored;
        for (const Staged& file : files_)
            fs::remove(file.temporary, ignored);
        std::for_each(madeFolders_.rbegin(), madeFolders_.rend(),
                      [&](const fs::path& folder) { fs::remove(folder, ignored); });
    }

    void write(const fs::path& target, std::string_view bytes) {
        const fs::path folder = target.has_parent_path() ? target.parent_path() : ".";
        makeFolder(folder);
        inUse_.try_emplace(folder, folder, [&] { removeTemporaryFiles(folder); });
        std::error_code error;
        // Renaming onto a folder would fail after other files were replaced, and onto a device would destroy it.
        if (fs::exists(target, error) && !fs::is_regular_file(target, error))
            throw Error("cannot write the file: a folder or a device has that name", {pathText(target)});

        std::random_device random;
        files_.push_back({target.parent_path() / fmt::format(".q3kiln-{:08x}{:08x}.tmp", random(), random()), target});
        errno = 0;
        std::ofstream stream(files_.back().temporary, std::ios::binary);
        constexpr std::size_t kBytesBetweenStops = 8 << 20;
        for (std::size_t at = 0; at < bytes.size() && !StopsHeld::stopIsDue(); at += kBytesBetweenStops)
            stream << bytes.substr(at, kBytesBetweenStops);
        stream.close();
        if (!stream)
            fail("write the file", target, lastError());
        if (const fs::file_status old = fs::status(target, error); !error)
            fs::permissions(files_.back().temporary, old.permissions(), error);
        if (StopsHeld::stopIsDue())
            fail("write the file", target, std::make_error_code(std::errc::interrupted));
    }

    void commit() {
        for (const Staged& file : files_)
            if (const std::error_code error = replaceFile(file.temporary, file.target))
                fail("replace the file", file.target, error);
        files_.clear();
        madeFolders_.clear();
    }

private:
    struct Staged {
        fs::path temporary;
        fs::path target;
    };

    void makeFolder(const fs::path& folder) {
        std::error_code error;
        if (fs::is_directory(folder, error))
            return;
        if (folder.has_parent_path() && folder.has_relative_path())
            makeFolder(folder.parent_path());
        if (fs::create_directory(folder, error))
            madeFolders_.push_back(folder);
        if (error)
            fail("make the folder", folder, error);
    }

    StopsHeld stopsHeld_;
    std::map<fs::path, FolderInUse> inUse_;
    std::vector<fs::path> madeFolders_;
    std::vector<Staged> files_;
};

} // namespace

std::string readFile(const fs::path& path, std::size_t maxBytes) {
    waitUntilReadable(path);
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
