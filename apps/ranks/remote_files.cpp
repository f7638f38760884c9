#include "apps/ranks/remote_files.h"

#include "core/text.h"
#include "q3kiln/core/archive.h"

#include <map>

namespace q3kiln {
namespace {

struct SourcePlace {
    std::size_t root = 0;
    std::size_t index = 0;
};

/// For each game folder and each of its sources, the files in one folder, as the source spells them.
using Spellings = std::vector<std::vector<std::vector<std::string>>>;

/// Looking for one image tries dozens of names, so a folder is listed once, for all the sources together.
class Listings {
public:
    /// From lower-case names to real ones.
    using Files = std::map<std::string, std::string>;

    explicit Listings(Communicator& communicator) : communicator(communicator) {}

    const Files& filesIn(const std::string& folder, const SourcePlace& place) {
        const std::scoped_lock lock(mutex_);
        if (!known_.contains(folder))
            known_[folder] = fetch(folder);
        return known_[folder].at(place.root).at(place.index);
    }

    Communicator& communicator;

private:
    std::vector<std::vector<Files>> fetch(const std::string& folder) {
        std::vector<std::vector<Files>> roots;
        for (const auto& root :
             communicator.reply(communicator.ask(MessageTag::AskForFolder, 0, folder)).take<Spellings>()) {
            roots.emplace_back();
            for (const std::vector<std::string>& source : root) {
                Files& files = roots.back().emplace_back();
                for (const std::string& spelling : source)
                    files.emplace(lowerCase(cleanAssetName(spelling)), spelling);
            }
        }
        return roots;
    }

    std::mutex mutex_;
    std::map<std::string, std::vector<std::vector<Files>>> known_;
};

class RemoteSource final : public FileSource {
public:
    RemoteSource(std::shared_ptr<Listings> listings, const SourcePlace& place)
        : listings_(std::move(listings)), place_(place) {}

    std::optional<std::string> find(const std::string& name) const override {
        const std::size_t slash = name.rfind('/');
        const auto& files = listings_->filesIn(slash == std::string::npos ? "" : name.substr(0, slash), place_);
        const auto found = files.find(name);
        return found == files.end() ? std::nullopt : std::optional(found->second);
    }

    std::vector<std::string> list(const std::string& folder) const override {
        std::vector<std::string> names;
        for (const auto& file : listings_->filesIn(folder, place_))
            names.push_back(file.first);
        return names;
    }

    std::string read(const std::string& name, std::size_t maxBytes) const override {
        Communicator& communicator = listings_->communicator;
        Archive reply = communicator.reply(
            communicator.ask(MessageTag::AskForFile, 0, Archive().put(place_, name, maxBytes).bytes()));
        auto bytes = reply.take<std::optional<std::string>>();
        if (!bytes)
            throw Error("rank 0 cannot read this file", {name});
        return std::move(*bytes);
    }

    const std::filesystem::path& path() const override { return nowhere_; }

private:
    std::shared_ptr<Listings> listings_;
    SourcePlace place_;
    std::filesystem::path nowhere_;
};

Spellings spellingsIn(const std::string& folder, const FileSources& sources) {
    Spellings roots;
    for (const auto& root : sources) {
        roots.emplace_back();
        for (const auto& source : root)
            for (std::string& name : roots.back().emplace_back(source->list(folder)))
                name = source->find(name).value();
    }
    return roots;
}

/// A damaged file counts as missing on every rank. The leader warns of it when it reads the file for itself.
std::optional<std::string> bytesOf(Archive question, const FileSources& sources) {
    SourcePlace place;
    std::string name;
    std::size_t maxBytes = 0;
    question(place, name, maxBytes);
    try {
        return sources.at(place.root).at(place.index)->read(name, maxBytes);
    } catch (const Error&) {
        return std::nullopt;
    }
}

} // namespace

FileSources remoteSources(const std::vector<std::size_t>& sourcesInFolder, Communicator& communicator) {
    const auto listings = std::make_shared<Listings>(communicator);
    FileSources sources(sourcesInFolder.size());
    for (std::size_t root = 0; root < sources.size(); ++root)
        for (std::size_t index = 0; index < sourcesInFolder[root]; ++index)
            sources[root].push_back(std::make_unique<RemoteSource>(listings, SourcePlace{root, index}));
    return sources;
}

std::string answerAboutFiles(RankMessage question, const FileSources& sources) {
    Archive reply;
    if (question.envelope.tag == MessageTag::AskForFolder)
        reply.put(spellingsIn(question.bytes, sources));
    else
        reply.put(bytesOf(Archive(std::move(question.bytes)), sources));
    return std::move(reply.bytes());
}

} // namespace q3kiln
