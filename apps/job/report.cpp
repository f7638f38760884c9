#include "apps/job/report.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <map>

namespace q3kiln {
namespace {

using Json = nlohmann::ordered_json;

template <class T>
Json valueOrNull(bool known, const T& value) {
    return known ? Json(value) : Json(nullptr);
}

Json messageJson(const std::string& text, const Location& where) {
    return {{"text", text},
            {"file", valueOrNull(!where.file.empty(), where.file)},
            {"line", valueOrNull(where.line > 0, where.line)},
            {"entity", valueOrNull(where.entity >= 0, where.entity)},
            {"brush", valueOrNull(where.brush >= 0, where.brush)}};
}

Json messagesJson(const std::vector<Message>& messages, Severity severity) {
    Json list = Json::array();
    for (const Message& message : messages)
        if (message.severity == severity)
            list.push_back(messageJson(message.text, message.where));
    return list;
}

Json levelJson(const LevelFacts& level) {
    return {{"name", level.name}, {"format", level.format},
            {"min", level.min},   {"max", level.max},
            {"lit", level.lit},   {"sealed", valueOrNull(level.sealed.has_value(), level.sealed.value_or(false))}};
}

Json failureJson(const Failure& failure) {
    Json json = messageJson(failure.text, failure.where);
    json["kind"] = failure.badUsage ? "usage" : "failure";
    return json;
}

double toMilliseconds(double seconds) {
    return std::round(seconds * 1000) / 1000;
}

Json ranksJson(const std::vector<RankWork>& ranks) {
    Json list = Json::array();
    for (const RankWork& rank : ranks) {
        Json items = Json::object();
        for (const auto& [task, count] : rank.items)
            items[task] = count;
        list.push_back({{"host", rank.host},
                        {"threads", rank.threads},
                        {"items", items},
                        {"cpuSeconds", toMilliseconds(rank.cpuSeconds)},
                        {"sharedCpuSeconds", toMilliseconds(rank.sharedCpuSeconds)},
                        {"bytesSent", rank.bytesSent},
                        {"bytesReceived", rank.bytesReceived}});
    }
    return list;
}

std::string ranksText(const std::vector<RankWork>& ranks) {
    std::map<std::string, std::size_t> totals;
    for (const RankWork& rank : ranks)
        for (const auto& [task, count] : rank.items)
            totals[task] += count;
    std::string text;
    for (std::size_t number = 0; number < ranks.size(); ++number) {
        const RankWork& rank = ranks[number];
        text += fmt::format("Rank {} on {}: {} {}, {:.1f} s of CPU, sent {:.1f} MB\n", number, printable(rank.host),
                            rank.threads, rank.threads == 1 ? "thread" : "threads", rank.cpuSeconds,
                            static_cast<double>(rank.bytesSent) / 1e6);
        std::string shares;
        for (const auto& [task, count] : rank.items)
            if (const std::size_t total = totals[task]; total > 0)
                shares += fmt::format("{} {} {}%", shares.empty() ? " " : ",", task, (count * 100 + total / 2) / total);
        text += shares.empty() ? "" : shares + '\n';
    }
    return text;
}

std::string levelText(const LevelFacts& level, const std::vector<Count>& counts) {
    std::string text = fmt::format("{}: {}, {}", printable(level.name), level.format, level.lit ? "lit" : "not lit");
    if (level.sealed)
        text += *level.sealed ? ", sealed" : ", not sealed";
    text += fmt::format("\n  from ({} {} {}) to ({} {} {})\n", level.min[0], level.min[1], level.min[2], level.max[0],
                        level.max[1], level.max[2]);
    for (const Count& count : counts)
        text += fmt::format("{:>10} {}\n", count.value, count.label);
    return text;
}

struct RebuildWords {
    const char* key;
    const char* done;
};

RebuildWords wordsFor(Rebuild rebuild) {
    constexpr std::array<RebuildWords, 3> kWords{{{"full", "Built"}, {"light", "Relit"}, {"settle", "Settled"}}};
    return kWords[static_cast<std::size_t>(rebuild)];
}

} // namespace

std::string reportJson(const Report& report) {
    Json outputs = Json::array();
    for (const WrittenFile& file : report.outputs)
        outputs.push_back({{"kind", file.kind}, {"path", file.path}, {"bytes", file.bytes}});
    Json counts = Json::object();
    for (const Count& count : report.counts)
        counts[count.key] = count.value;
    Json seconds = Json::object();
    for (const auto& [stage, spent] : report.stageSeconds)
        seconds[stage] = toMilliseconds(spent);
    seconds["total"] = toMilliseconds(report.totalSeconds);

    const Json json{{"schema", kReportSchema},
                    {"version", Q3KILN_VERSION},
                    {"ok", !report.failure},
                    {"command", valueOrNull(!report.command.empty(), report.command)},
                    {"input", valueOrNull(!report.command.empty(), report.input)},
                    {"dialect", valueOrNull(!report.dialect.empty(), report.dialect)},
                    {"address", valueOrNull(!report.address.empty(), report.address)},
                    {"rebuild", report.rebuild ? Json(wordsFor(*report.rebuild).key) : Json(nullptr)},
                    {"outputs", outputs},
                    {"level", report.level ? levelJson(*report.level) : Json(nullptr)},
                    {"counts", counts},
                    {"costs", report.costsJson.empty() ? Json(nullptr) : Json::parse(report.costsJson)},
                    {"seconds", seconds},
                    {"ranks", ranksJson(report.ranks)},
                    {"warnings", messagesJson(report.messages, Severity::Warning)},
                    {"notes", messagesJson(report.messages, Severity::Note)},
                    {"error", report.failure ? failureJson(*report.failure) : Json(nullptr)}};
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string reportText(const Report& report) {
    if (!report.address.empty())
        return report.level ? fmt::format("Loaded {} in {:.2f} s\n", printable(report.input), report.totalSeconds)
                            : fmt::format("Viewing at {} until you press Ctrl+C\n", report.address);
    if (report.rebuild)
        return fmt::format("{} {} in {:.2f} s, and wrote {} file{}\n", wordsFor(*report.rebuild).done,
                           printable(report.input), report.totalSeconds, report.outputs.size(),
                           report.outputs.size() == 1 ? "" : "s");
    if (report.outputs.empty())
        return report.level ? levelText(*report.level, report.counts) + report.costsText : "";
    const auto resources = std::ranges::count(report.outputs, "resource", &WrittenFile::kind);
    std::string text = report.costsText + ranksText(report.ranks);
    for (const WrittenFile& file : report.outputs) {
        if (file.kind == "resource")
            continue;
        text += "Wrote " + printable(file.path);
        if (file.kind == "gltf" && resources > 0)
            text += fmt::format(" and {} {} beside it", resources, resources == 1 ? "file" : "files");
        text += '\n';
    }
    const auto warnings = std::ranges::count(report.messages, Severity::Warning, &Message::severity);
    text += fmt::format("Done in {:.2f} s", report.totalSeconds);
    if (warnings > 0)
        text += fmt::format(", with {} {}", warnings, warnings == 1 ? "warning" : "warnings");
    return text + '\n';
}

std::string printable(std::string text) {
    std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
    return text;
}

} // namespace q3kiln
