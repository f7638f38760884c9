#pragma once

#include "q3kiln/apps/commands.h"
#include "q3kiln/core/files.h"

namespace q3kiln {

/// The files of one command, which appear together or not at all.
class Outputs {
public:
    void add(const char* kind, OutputFile file);
    void add(Outputs more);
    /// Removes a file once the others are written, unless it is one of them.
    void removeStale(std::filesystem::path file) { stale_.push_back(std::move(file)); }
    /// Where a BSP has a bot file beside it, mends that or warns that it no longer fits.
    void write(Job& job);

private:
    void checkBotFiles(Job& job);

    std::vector<OutputFile> files_;
    std::vector<WrittenFile> listing_;
    std::vector<std::filesystem::path> stale_;
};

void writeOne(const char* kind, OutputFile file, Job& job);

std::filesystem::path botFileOf(std::filesystem::path bsp);

} // namespace q3kiln
