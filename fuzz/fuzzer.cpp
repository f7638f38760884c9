// What libFuzzer calls. Usage: fuzzer --target=NAME [--seed=FOLDER] [libFuzzer's arguments]

#include "bsp/file/container.h"
#include "core/parallel.h"
#include "fuzz/targets.h"
#include "q3kiln/core/diagnostics.h"
#include "q3kiln/core/files.h"

#include <algorithm>
#include <csignal>
#include <cstdint>
#include <random>
#include <span>

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t maxSize);

namespace {

using namespace q3kiln;

const fuzz::Target* target = nullptr;

void mutate(std::string& bytes, std::size_t growth) {
    const std::size_t size = bytes.size();
    bytes.resize(size + growth);
    bytes.resize(LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(bytes.data()), size, bytes.size()));
}

/// Inserting a byte into a BSP moves every later lump, so blind changes rarely get past its directory.
std::string withMutatedLump(std::string_view bsp, std::minstd_rand& random) {
    const bsp_file::Container<std::string_view> old = bsp_file::splitLumps(bsp, "");
    bsp_file::Container<std::string> changed{.format = old.format, .extras = old.extras};
    std::ranges::copy(old.lumps, changed.lumps.begin());
    // The extra lumps are text or have no fixed records, and get half of the turns.
    const bool extra = !changed.extras.empty() && random() % 2 == 0;
    std::string& lump =
        extra ? changed.extras[random() % changed.extras.size()].bytes : changed.lumps[random() % old.lumps.size()];
    const std::string before = lump;
    mutate(lump, 64);
    if (!extra && &lump != changed.lumps.data() && random() % 8 != 0)
        lump = lump.substr(0, before.size()) + before.substr(std::min(lump.size(), before.size()));
    return bsp_file::joinLumps(changed);
}

/// Likewise for text, where a change to one number or word is far likelier to leave something that parses.
std::string withMutatedNumber(std::string text, std::minstd_rand& random) {
    constexpr std::string_view kNumbers[] = {"0",    "1",   "-1",    "0.5",  "0.001", "1e-9",  "1e-30",  "3",
                                             "16",   "-64", "63.99", "255",  "4096",  "65535", "-65536", "1e9",
                                             "-1e9", "3e9", "1e14",  "1e38", "1e300", "-1e308"};
    const std::size_t start = text.find_first_of("-0123456789", random() % (text.size() + 1));
    if (start != std::string::npos)
        text.replace(start, text.find_first_not_of("-.e0123456789", start) - start,
                     kNumbers[random() % std::size(kNumbers)]);
    return text;
}

} // namespace

extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
    const auto option = [&](std::string_view prefix) {
        for (const std::string_view argument : std::span(*argv, *argc))
            if (argument.starts_with(prefix))
                return argument.substr(prefix.size());
        return std::string_view();
    };
    target = std::ranges::find(fuzz::kTargets, option("--target="), &fuzz::Target::name);
    if (target == fuzz::kTargets.end())
        throw Error("name a --target: docs/testing.md lists them");
    // libFuzzer takes SIGUSR1 as a request to finish.
    std::signal(SIGXCPU, [](int) { std::raise(SIGUSR1); });
    if (const std::string_view folder = option("--seed="); !folder.empty()) {
        int number = 0;
        for (const std::string& seed : fuzz::seedsOf(*target))
            writeFile(pathFromText(folder) / ("seed-" + std::to_string(number++)), seed);
    }
    return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t maxSize,
                                               unsigned seed) {
    std::minstd_rand random(seed);
    const std::string_view input(reinterpret_cast<const char*>(data), size);
    std::string changed;
    try {
        if (target->takesBsp ? random() % 8 != 0 : random() % 4 == 0)
            changed = target->takesBsp ? withMutatedLump(input, random) : withMutatedNumber(std::string(input), random);
    } catch (const Error&) {
        changed.clear();
    }
    if (changed.empty() || changed.size() > maxSize)
        return LLVMFuzzerMutate(data, size, maxSize);
    std::ranges::copy(changed, data);
    return changed.size();
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    Diagnostics diagnostics;
    withThreads(1, [&] { target->run({reinterpret_cast<const char*>(data), size}, diagnostics); });
    return 0;
}
