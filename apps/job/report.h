#pragma once

#include "q3kiln/core/diagnostics.h"

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace q3kiln {

/// The `schema` of the JSON. It changes when a key is removed or changes meaning, not when one is added.
constexpr int kReportSchema = 1;

struct WrittenFile {
    std::string kind; ///< such as bsp, lightmap, gltf or resource; docs/commands.md lists them
    std::string path;
    std::size_t bytes = 0;
};

struct Count {
    std::string key;
    std::string label;
    std::size_t value = 0;
};

struct LevelFacts {
    std::string name;
    std::string format;
    std::array<float, 3> min{};
    std::array<float, 3> max{};
    bool lit = false;
    std::optional<bool> sealed; ///< unknown in another compiler's BSP
};

struct Failure {
    bool badUsage = false;
    std::string text;
    Location where;
};

/// What one rank of q3kiln-mpi did.
struct RankWork {
    std::string host;
    int threads = 0;
    std::vector<std::pair<std::string, std::size_t>> items; ///< for each task; every rank lists the same tasks
    double cpuSeconds = 0;
    double sharedCpuSeconds = 0; ///< the part spent on work that is divided among the ranks
    std::size_t bytesSent = 0;
    std::size_t bytesReceived = 0;
};

/// How much of a watched map a build had to make again.
enum class Rebuild {
    Full,
    Light,
    Settle, ///< after edits of light, and a pause: the noise becomes that of a clean build
};

/// What one command did.
struct Report {
    std::string command;
    std::string input;
    std::string dialect; ///< as --dialect names it; empty until the input has been read
    std::string address; ///< where `view` serves its page
    std::optional<Rebuild> rebuild;
    /// A command that went on until it was stopped has said all that it had to.
    bool announced = false;
    std::vector<WrittenFile> outputs;
    std::optional<LevelFacts> level;
    std::vector<Count> counts;
    std::vector<std::pair<std::string, double>> stageSeconds;
    double totalSeconds = 0;
    std::vector<RankWork> ranks; ///< empty in a local run
    /// What each surface costs, as apps/costs/ puts it. Both are empty unless that was looked into.
    std::string costsText;
    std::string costsJson;
    std::vector<Message> messages;
    std::optional<Failure> failure;
};

/// One line of JSON, as docs/commands.md describes it.
std::string reportJson(const Report& report);

/// The files written or, if there are none, the facts of the level. For `view` and `watch`, one line.
std::string reportText(const Report& report);

/// `text` with control characters as spaces, so that a name from a file cannot break a line or steer a terminal.
std::string printable(std::string text);

} // namespace q3kiln
