#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <mutex>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

namespace q3kiln {

/// Where in the user's files something is. Entities and brushes count from 0, as editors number them.
struct Location {
    std::string file;
    int line = 0;    ///< 0: unknown
    int entity = -1; ///< -1: none
    int brush = -1;  ///< -1: none; patches are counted among the brushes
};

/// "file:line: entity 3, brush 7: text", leaving out what is unknown.
std::string withLocation(const Location& where, const std::string& text);

/// Bad input, or a failure of the system. The text says what is wrong and what to do about it.
class Error : public std::runtime_error {
public:
    explicit Error(const std::string& text, const Location& where = {})
        : std::runtime_error(withLocation(where, text)), text_(text), where_(where) {}

    /// The two parts of what().
    const std::string& text() const { return text_; }
    const Location& where() const { return where_; }

private:
    std::string text_;
    Location where_;
};

enum class Severity { Note, Warning };

struct Message {
    Severity severity = Severity::Warning;
    std::string text;
    Location where;
};

struct ProgressReport {
    std::string task;
    std::size_t done = 0;
    std::size_t total = 0;
    bool finished = false;
};

/// What a stage tells its user on the way. Safe to share between threads; listeners are called one at a time.
class Diagnostics {
public:
    std::function<void(const Message&)> onMessage;
    std::function<void(const ProgressReport&)> onProgress;

    /// A message that repeats an earlier one, place and all, is dropped.
    void note(std::string text, Location where = {});
    void warn(std::string text, Location where = {});
    void report(const ProgressReport& progress);
    std::vector<Message> messages() const;

private:
    void add(Message message);

    mutable std::mutex mutex_;
    std::vector<Message> messages_;
    std::set<std::string> seen_;
};

/// One long task, reported at its start, at each hundredth and at its end. Any thread may advance it.
class Progress {
public:
    Progress(Diagnostics& diagnostics, std::string task, std::size_t total);
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress();

    void advance(std::size_t steps = 1);

private:
    Diagnostics& diagnostics_;
    std::string task_;
    std::size_t total_;
    std::atomic<std::size_t> done_ = 0;
};

} // namespace q3kiln
