#include "q3kiln/core/diagnostics.h"

#include "core/platform/denormals.h"

#include <fmt/core.h>

namespace q3kiln {

std::string withLocation(const Location& where, const std::string& text) {
    std::string prefix;
    if (!where.file.empty())
        prefix = where.line > 0 ? fmt::format("{}:{}: ", where.file, where.line) : where.file + ": ";
    else if (where.line > 0)
        prefix = fmt::format("line {}: ", where.line);
    if (where.entity >= 0 && where.brush >= 0)
        prefix += fmt::format("entity {}, brush {}: ", where.entity, where.brush);
    else if (where.entity >= 0)
        prefix += fmt::format("entity {}: ", where.entity);
    return prefix + text;
}

void Diagnostics::note(std::string text, Location where) {
    add({Severity::Note, std::move(text), std::move(where)});
}

void Diagnostics::warn(std::string text, Location where) {
    add({Severity::Warning, std::move(text), std::move(where)});
}

void Diagnostics::add(Message message) {
    const std::scoped_lock lock(mutex_);
    if (!seen_.insert(withLocation(message.where, message.text)).second)
        return;
    const DenormalMode forTheHost(DenormalMode::Kept);
    if (onMessage)
        onMessage(message);
    messages_.push_back(std::move(message));
}

void Diagnostics::report(const ProgressReport& progress) {
    const std::scoped_lock lock(mutex_);
    const DenormalMode forTheHost(DenormalMode::Kept);
    if (onProgress)
        onProgress(progress);
}

std::vector<Message> Diagnostics::messages() const {
    const std::scoped_lock lock(mutex_);
    return messages_;
}

Progress::Progress(Diagnostics& diagnostics, std::string task, std::size_t total)
    : diagnostics_(diagnostics), task_(std::move(task)), total_(total) {
    diagnostics_.report({task_, 0, total_, false});
}

Progress::~Progress() {
    try {
        diagnostics_.report({std::move(task_), done_, total_, true});
    } catch (const std::bad_alloc&) { // NOLINT(bugprone-empty-catch): the task may be ending for that very reason
    }
}

void Progress::advance(std::size_t steps) {
    const std::size_t before = done_.fetch_add(steps);
    const std::size_t after = before + steps;
    if (total_ > 0 && after * 100 / total_ != before * 100 / total_)
        diagnostics_.report({task_, after, total_, false});
}

} // namespace q3kiln
