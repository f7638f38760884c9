#include "q3kiln/core/files.h"

#include "core/platform/file_access.h"
#include "core/platform/stop_signals.h"
#include "core/text.h"
#include "q3kiln/core/diagnostics.h"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <list>
#include <random>
#include <set>
#include <span>
#include <thread>
#include <utility>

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

fs::path temporaryBeside(const fs::path& target) {
    std::random_device random;
    return target.parent_path() / fmt::format(".q3kiln-{:08x}{:08x}.tmp", random(), random());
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
        for (const Staged& file : files_) {
            fs::remove(file.temporary, ignored);
            fs::remove(file.backup, ignored);
        }
        locks_.clear();
        std::for_each(madeFolders_.rbegin(), madeFolders_.rend(),
                      [&](const fs::path& folder) { fs::remove(folder, ignored); });
    }

    /// Makes the targets' folders, and waits until nobody else is writing to them. All who do so take them in one
    /// order, so no two wait for each other.
    void enterFolders(std::span<const fs::path> targets) {
        std::set<fs::path> folders;
        for (const fs::path& target : targets) {
            const fs::path folder = target.has_parent_path() ? target.parent_path() : ".";
            makeFolder(folder);
            std::error_code unknown;
            const fs::path whole = fs::canonical(folder, unknown);
            folders.insert(unknown ? folder : whole);
        }
        for (auto folder = folders.begin(); folder != folders.end(); ++folder) {
            std::error_code unknown;
            const auto isSame = [&](const fs::path& other) { return fs::equivalent(other, *folder, unknown); };
            if (std::none_of(folders.begin(), folder, isSame))
                lock(*folder);
        }
    }

    void write(const fs::path& target, std::string_view bytes) {
        std::error_code error;
        // Renaming onto a folder would fail after other files were replaced, and onto a device would destroy it.
        if (fs::exists(target, error) && !fs::is_regular_file(target, error))
            throw Error("cannot write the file: a folder or a device has that name", {pathText(target)});

        files_.push_back({temporaryBeside(target), target});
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

    /// If a file cannot be replaced, those before it get their old bytes back.
    void commit() {
        for (Staged& file : std::span(files_).first(files_.empty() ? 0 : files_.size() - 1))
            keepOld(file);
        for (auto file = files_.begin(); file != files_.end(); ++file) {
            if (const std::error_code error = replaceFile(file->temporary, file->target)) {
                std::string stranded;
                for (Staged& replaced : std::span(files_.begin(), file))
                    stranded += restoreOld(replaced);
                throw Error(fmt::format("cannot replace the file: {}{}", error.message(), stranded),
                            {pathText(file->target)});
            }
        }
        madeFolders_.clear();
    }

private:
    struct Staged {
        fs::path temporary;
        fs::path target;
        fs::path backup; ///< empty if there is no old file
    };

    static void keepOld(Staged& file) {
        std::error_code error;
        if (!fs::exists(fs::symlink_status(file.target, error)))
            return;
        file.backup = temporaryBeside(file.target);
        fs::create_hard_link(file.target, file.backup, error);
        if (error)
            fs::copy_file(file.target, file.backup, error);
        if (error)
            fail("replace the file", file.target, error);
    }

    /// If that fails too, returns words for the error that say where the old file is kept.
    static std::string restoreOld(Staged& file) {
        std::error_code ignored;
        if (file.backup.empty())
            fs::remove(file.target, ignored);
        if (file.backup.empty() || !replaceFile(file.backup, file.target))
            return "";
        const fs::path kept = fs::path(file.backup).replace_extension(".old");
        fs::rename(std::exchange(file.backup, {}), kept, ignored);
        return fmt::format("; {} is new, and its old bytes are in {}", pathText(file.target), pathText(kept));
    }

    void lock(const fs::path& folder) {
        const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(2);
        while (locks_.emplace_back(folder / ".q3kiln.lock").state() == LockFile::State::Busy) {
            locks_.pop_back();
            if (StopsHeld::stopIsDue())
                fail("write to the folder", folder, std::make_error_code(std::errc::interrupted));
            if (std::chrono::steady_clock::now() > deadline)
                throw Error("another q3kiln has been writing to this folder for two minutes; end it",
                            {pathText(folder)});
            std::this_thread::sleep_for(std::chrono::milliseconds(5));
        }
        if (locks_.back().state() == LockFile::State::Held)
            removeTemporaryFiles(folder);
    }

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
    std::list<LockFile> locks_;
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
    staged.enterFolders({&path, 1});
    staged.write(path, bytes);
    staged.commit();
}

void writeFiles(const std::vector<OutputFile>& files) {
    std::vector<fs::path> targets(files.size());
    std::ranges::transform(files, targets.begin(), &OutputFile::path);
    StagedFiles staged;
    staged.enterFolders(targets);
    for (const OutputFile& file : files)
        staged.write(file.path, file.bytes);
    staged.commit();
}

} // namespace q3kiln
