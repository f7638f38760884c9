#include "apps/watch/watched_assets.h"

#include "apps/job/stopwatch.h"
#include "apps/watch/file_watch.h"
#include "bsp/assets/file_system.h"
#include "bsp/assets/script_tokens.h"
#include "core/text.h"
#include "q3kiln/core/files.h"

#include <algorithm>
#include <map>
#include <utility>

namespace q3kiln {
namespace {

using Path = std::filesystem::path;
using StampedSources = std::vector<std::pair<Path, FileStamp>>;

constexpr double kSecondsBetweenLooks = 0.1;
/// Where looking is slow, as on a network, it still takes no more than this share of the time.
constexpr double kShareOfTime = 0.02;

bool isScript(const std::string& name) {
    return name.ends_with(".shader");
}

/// A build may write such a script, which says nothing about the map's own shaders.
bool isGenerated(const std::string& name) {
    return isScript(name) && name.substr(name.rfind('/') + 1).starts_with("q3kiln_");
}

/// A script's words, line by line, without its suns and without the numbers of its sky light.
std::string withoutSuns(std::string_view script) {
    std::string words;
    ScriptTokens tokens(script);
    for (int line = 0; const std::optional<ScriptToken> token = tokens.next();) {
        const std::string word = lowerCase(token->text);
        const bool isSun = token->line != line && (word == "q3map_sun" || word == "q3map_sunext" || word == "sun");
        if (!isSun)
            words.append(token->line != line ? "\n" : " ").append(token->text);
        line = token->line;
        while ((isSun || word == "q3map_skylight") && tokens.peek() && parseNumber(tokens.peek()->text))
            tokens.next();
    }
    return words;
}

FileStamp stampIn(const FileSource& folder, const std::optional<std::string>& spelling) {
    return spelling ? stampOf(folder.path() / pathFromText(*spelling)) : FileStamp{};
}

/// The loose folders and the packs, in the order of the search. A folder's own stamp changes with any file in it.
StampedSources sourcesIn(const std::vector<Path>& folders, Dialect dialect = Dialect::Quake3) {
    StampedSources sources;
    std::error_code ignored;
    for (const Path& folder : folders)
        for (const Path& source : sourcesOf(folder, {.dialect = dialect}))
            if (std::filesystem::exists(source, ignored))
                sources.emplace_back(source,
                                     std::filesystem::is_directory(source, ignored) ? FileStamp{} : stampOf(source));
    return sources;
}

} // namespace

struct WatchedAssets::Record {
    struct Folder {
        std::map<std::string, FileStamp> asked;
        std::map<std::string, std::string> scripts; ///< their text
        std::set<std::string> listed;
    };
    /// A loose file as it is now or, with no name, a folder or a pack.
    struct Difference {
        Path source;
        std::string name;
        FileStamp stamp;
        bool operator==(const Difference&) const = default;
    };

    std::vector<Difference> differences(const std::vector<Path>& roots) const {
        std::vector<Difference> found;
        if (!sources)
            return found;
        const auto compare = [&](const StampedSources& now, const StampedSources& before) {
            if (now == before)
                return;
            found.emplace_back(); // there may be none left
            for (const auto& [source, stamp] : now)
                found.push_back({source, "", stamp});
        };
        compare(sourcesIn(roots), *sources);
        compare(sourcesIn(ofProject, dialect), projectSources);
        for (const auto& [path, folder] : folders) {
            const std::unique_ptr<FileSource> now = openFolder(path);
            for (const auto& [name, stamp] : folder.asked)
                if (const FileStamp present = stampIn(*now, now->find(name)); present != stamp && !isGenerated(name))
                    found.push_back({path, name, present});
            for (const std::string& listed : folder.listed)
                for (const std::string& name : now->list(listed))
                    if (isScript(name) && !isGenerated(name) && !folder.asked.contains(name))
                        found.push_back({path, name, stampIn(*now, now->find(name))});
        }
        return found;
    }

    bool onlySunsDiffer(const Difference& difference) {
        if (difference.name.empty() || !folders[difference.source].scripts.contains(difference.name))
            return false;
        const std::unique_ptr<FileSource> now = openFolder(difference.source);
        try {
            return now->find(difference.name) && withoutSuns(now->read(difference.name, kMaxAssetBytes)) ==
                                                     withoutSuns(folders[difference.source].scripts[difference.name]);
        } catch (const Error&) {
            return false;
        }
    }

    std::mutex mutex;                      ///< for the threads of a build, which note files
    std::optional<StampedSources> sources; ///< none before the first build
    /// What the assets of another dialect opened, which the map names and its place does not imply.
    std::vector<Path> ofProject;
    Dialect dialect = Dialect::Quake3;
    StampedSources projectSources;
    std::map<Path, Folder> folders;
    std::vector<Difference> lastSeen;
    Stopwatch sinceLook;
    double lookSeconds = 0;
};

/// One source of a file system. If it is a folder, what it is asked goes into the record.
class WatchedAssets::NotingSource final : public FileSource {
public:
    NotingSource(std::unique_ptr<FileSource> source, std::shared_ptr<Record> record)
        : source_(std::move(source)), record_(std::move(record)),
          folder_(std::filesystem::is_directory(source_->path()) ? &record_->folders[source_->path()] : nullptr) {}

    std::optional<std::string> find(const std::string& name) const override {
        std::optional<std::string> spelling = source_->find(name);
        note([&] {
            if (!folder_->asked.contains(name))
                folder_->asked[name] = stampIn(*source_, spelling);
        });
        return spelling;
    }

    std::vector<std::string> list(const std::string& folder) const override {
        std::vector<std::string> names = source_->list(folder);
        note([&] { folder_->listed.insert(folder); });
        for (const std::string& name : names)
            if (isScript(name))
                find(name);
        return names;
    }

    std::string read(const std::string& name, std::size_t maxBytes) const override {
        std::string bytes = source_->read(name, maxBytes);
        if (isScript(name))
            note([&] { folder_->scripts.try_emplace(name, bytes); });
        return bytes;
    }

    const Path& path() const override { return source_->path(); }

private:
    void note(const std::function<void()>& write) const {
        if (folder_ == nullptr)
            return;
        const std::scoped_lock lock(record_->mutex);
        write();
    }

    std::unique_ptr<FileSource> source_;
    std::shared_ptr<Record> record_;
    Record::Folder* folder_;
};

WatchedAssets::WatchedAssets() : record_(std::make_shared<Record>()) {}

void WatchedAssets::forget(const std::vector<Path>& folders) {
    record_ = std::make_shared<Record>();
    record_->sources = sourcesIn(folders);
}

std::shared_ptr<const Assets> WatchedAssets::open(const AssetOptions& options,
                                                  std::function<void(const Message&)> say) {
    struct Opened {
        Diagnostics diagnostics;
        std::optional<Assets> assets;
    };
    const auto opened = std::make_shared<Opened>();
    opened->diagnostics.onMessage = std::move(say);
    record_->ofProject = options.wads;
    if (options.dialect != Dialect::Quake3)
        std::ranges::copy(options.folders, std::back_inserter(record_->ofProject));
    record_->dialect = options.dialect;
    record_->projectSources = sourcesIn(record_->ofProject, options.dialect);
    FileSources noting = openSources(options, opened->diagnostics, [&](std::unique_ptr<FileSource> source) {
        return std::make_unique<NotingSource>(std::move(source), record_);
    });
    opened->assets.emplace(FileSystem(std::move(noting), opened->diagnostics), options, opened->diagnostics);
    return {opened, &*opened->assets};
}

bool WatchedAssets::isDue() const {
    return !record_->lastSeen.empty() ||
           record_->sinceLook.seconds() >= std::max(kSecondsBetweenLooks, record_->lookSeconds / kShareOfTime);
}

bool WatchedAssets::poll(const std::vector<Path>& folders) {
    Record& record = *record_;
    const std::scoped_lock lock(record.mutex);
    record.sinceLook = {};
    const std::vector<Record::Difference> before = std::exchange(record.lastSeen, record.differences(folders));
    record.lookSeconds = record.sinceLook.seconds();
    return !before.empty() && before == record.lastSeen;
}

WatchedAssets::Change WatchedAssets::takeChange(const std::vector<Path>& folders) {
    record_->lastSeen.clear();
    const std::vector<Record::Difference> differences = record_->differences(folders);
    for (const Record::Difference& difference : differences) {
        if (!record_->onlySunsDiffer(difference)) {
            forget(folders);
            return Change::Other;
        }
        record_->folders[difference.source].asked[difference.name] = difference.stamp;
    }
    return differences.empty() ? Change::None : Change::Suns;
}

} // namespace q3kiln
