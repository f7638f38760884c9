#pragma once

#include "apps/job/job.h"
#include "core/platform/file_access.h"
#include "q3kiln/core/files.h"

#include <map>

namespace q3kiln {

/// The files that an earlier write left: a hash of the bytes of each, and its stamp on disk.
using WrittenBefore = std::map<std::filesystem::path, std::pair<std::size_t, FileStamp>>;

/// The files of one command, which appear together or not at all.
class Outputs {
public:
    void add(const char* kind, OutputFile file);
    void add(Outputs more);
    /// Removes a file once the others are written, unless it is one of them.
    void removeStale(std::filesystem::path file) { stale_.push_back(std::move(file)); }
    /// Where a BSP has a bot file beside it, mends that or warns that it no longer fits.
    /// With `before`, which it brings up to date, a file that still has these bytes is neither written nor reported.
    void write(Job& job, WrittenBefore* before = nullptr);

private:
    void checkBotFiles(Job& job);
    /// Returns the hashes of the files that stay.
    std::vector<std::size_t> dropUnchanged(const WrittenBefore& before);

    std::vector<OutputFile> files_;
    std::vector<WrittenFile> listing_;
    std::vector<std::filesystem::path> stale_;
};

void writeOne(const char* kind, OutputFile file, Job& job);

std::filesystem::path botFileOf(std::filesystem::path bsp);

} // namespace q3kiln
