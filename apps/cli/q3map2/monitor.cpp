#include "apps/cli/q3map2/monitor.h"

#include "core/text.h"
#include "export/scene/names.h"

#include <fmt/core.h>

#include <algorithm>

namespace q3kiln::q3map2 {
namespace {

enum Level { kPlain = 1, kWarning = 2, kError = 3 };

/// One byte that XML forbids would end the whole stream.
std::string escaped(const std::string& line) {
    std::string xml;
    for (const char c : validUtf8(printable(line)))
        xml += c == '<' ? "&lt;" : c == '>' ? "&gt;" : c == '&' ? "&amp;" : std::string(1, c);
    return xml;
}

std::string message(Level level, const std::string& line, const std::string& more = "") {
    return fmt::format("<message level=\"{}\">{}\n{}</message>", static_cast<int>(level), escaped(line), more);
}

/// One about an entity lets the user select it, or its brush.
std::string located(Level level, const std::string& label, const std::string& text, const Location& where) {
    const std::string line = label + withLocation(where, text);
    if (where.entity < 0 || level == kPlain)
        return message(level, line);
    return fmt::format("<select level=\"{}\">{}\n<brush>{} {}</brush></select>", static_cast<int>(level), escaped(line),
                       where.entity, std::max(where.brush, 0));
}

} // namespace

Monitor::Monitor(std::span<const std::string> arguments) {
    constexpr const char* kUsualPort = "39000";
    const auto option =
        std::ranges::find_if(arguments, [](const auto& word) { return equalsIgnoringCase(word, "-connect"); });
    if (arguments.end() - option < 2)
        return;
    const std::string& address = option[1];
    const std::size_t colon = address.rfind(':');
    try {
        connection_.emplace(address.substr(0, colon),
                            colon == std::string::npos ? kUsualPort : address.substr(colon + 1));
    } catch (const Error& error) {
        problem_ = fmt::format("-connect: {}, so the editor is told nothing", error.text());
    }
    send(R"(<?xml version="1.0"?><q3map_feedback version="1">)");
}

void Monitor::tell(const Message& message) const {
    const bool warns = message.severity == Severity::Warning;
    send(located(warns ? kWarning : kPlain, warns ? "warning: " : "note: ", message.text, message.where));
}

void Monitor::tell(const ProgressReport& progress) const {
    if (progress.done == 0 && !progress.finished)
        send(message(kPlain, progress.task));
}

void Monitor::tell(const Report& report) const {
    if (report.failure)
        return send(located(kError, "error: ", report.failure->text, report.failure->where));
    for (const WrittenFile& file : report.outputs)
        send(message(kPlain, "Wrote " + file.path));
}

void Monitor::tellOfLeak(std::span<const DVec3> path) const {
    std::string points;
    for (const DVec3& point : path)
        points += fmt::format("<point>{:.3f} {:.3f} {:.3f}</point>", point.x, point.y, point.z);
    send(message(kError, "The map leaks", "<polyline>" + points + "</polyline>"));
}

void Monitor::send(std::string_view xml) const {
    constexpr std::size_t kLongestFrame = 1014;
    std::string frames;
    while (connection_ && !xml.empty()) {
        std::size_t size = std::min(xml.size(), kLongestFrame);
        // No letter is split between frames.
        while (size < xml.size() && (xml[size] & 0xC0) == 0x80)
            --size;
        frames += {static_cast<char>(size), static_cast<char>(size >> 8), 0, 0};
        frames += xml.substr(0, size);
        xml.remove_prefix(size);
    }
    if (connection_)
        connection_->send(frames);
}

} // namespace q3kiln::q3map2
