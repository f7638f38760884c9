#include "apps/output/outputs.h"

#include "bsp/file/bot_file.h"
#include "core/parallel.h"

#include <algorithm>
#include <utility>

namespace q3kiln {

void Outputs::add(const char* kind, OutputFile file) {
    listing_.push_back({kind, pathText(file.path), file.bytes.size()});
    files_.push_back(std::move(file));
}

void Outputs::add(Outputs more) {
    for (std::size_t i = 0; i < more.files_.size(); ++i)
        add(more.listing_[i].kind.c_str(), std::move(more.files_[i]));
    stale_.insert(stale_.end(), more.stale_.begin(), more.stale_.end());
}

void Outputs::checkBotFiles(Job& job) {
    for (std::size_t i = 0; i < files_.size(); ++i) {
        const std::filesystem::path aas = botFileOf(files_[i].path);
        if (listing_[i].kind != "bsp" || !std::filesystem::is_regular_file(aas))
            continue;
        try {
            const std::string old = readFile(aas);
            std::string mended = withBspChecksum(old, bspChecksum(files_[i].bytes), pathText(aas));
            if (mended != old && job.fixBotFile)
                add("aas", {aas, std::move(mended)});
            else if (mended != old)
                job.diagnostics.warn("this bot file is for an earlier BSP, so the engine will refuse it; if no brush "
                                     "has changed, mend it with q3kiln fix-aas, or else make it again with bspc",
                                     {pathText(aas)});
        } catch (const Error& error) {
            job.diagnostics.warn(error.text(), error.where());
        }
    }
}

std::vector<std::size_t> Outputs::dropUnchanged(const WrittenBefore& before) {
    std::vector<std::size_t> hashes(files_.size());
    parallelFor(files_.size(), [&](std::size_t i) { hashes[i] = std::hash<std::string>{}(files_[i].bytes); });
    std::vector<OutputFile> files = std::exchange(files_, {});
    const std::vector<WrittenFile> listing = std::exchange(listing_, {});
    std::vector<std::size_t> changed;
    for (std::size_t i = 0; i < files.size(); ++i) {
        const auto known = before.find(files[i].path);
        if (known == before.end() || known->second != std::pair(hashes[i], stampOf(files[i].path))) {
            add(listing[i].kind.c_str(), std::move(files[i]));
            changed.push_back(hashes[i]);
        }
    }
    return changed;
}

void Outputs::write(Job& job, WrittenBefore* before) {
    checkBotFiles(job);
    std::erase_if(stale_, [&](const auto& file) { return std::ranges::count(files_, file, &OutputFile::path) > 0; });
    const std::vector<std::size_t> hashes = before != nullptr ? dropUnchanged(*before) : std::vector<std::size_t>{};
    writeFiles(files_);
    for (std::size_t i = 0; i < hashes.size(); ++i)
        (*before)[files_[i].path] = {hashes[i], stampOf(files_[i].path)};
    job.report.outputs.insert(job.report.outputs.end(), listing_.begin(), listing_.end());
    for (const std::filesystem::path& file : stale_) {
        std::error_code failed;
        if (!std::filesystem::remove(file, failed) && failed)
            job.diagnostics.warn("this file is left from an earlier run, and cannot be removed: " + failed.message(),
                                 {pathText(file)});
    }
}

void writeOne(const char* kind, OutputFile file, Job& job) {
    Outputs outputs;
    outputs.add(kind, std::move(file));
    outputs.write(job);
}

std::filesystem::path botFileOf(std::filesystem::path bsp) {
    return bsp.replace_extension(".aas");
}

} // namespace q3kiln
