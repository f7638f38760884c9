#pragma once

#include "q3kiln/bsp/assets/assets.h"

#include <memory>

namespace q3kiln {

/// Opens assets, notes each file that they are asked for, found or not, and tells when the answers would differ. So
/// what a build writes into a game folder is no change, and a missing texture that turns up is one.
class WatchedAssets {
public:
    enum class Change {
        None,
        Suns, ///< only the suns, or the numbers of sky light, in shader scripts
        Other,
    };

    WatchedAssets();

    /// Their messages go to `say`. The files that earlier assets were asked for stay noted, until forget().
    std::shared_ptr<const Assets> open(const AssetOptions& options, std::function<void(const Message&)> say);
    /// Starts again from the folders as they are now, which need not exist.
    void forget(const std::vector<std::filesystem::path>& folders);

    /// Whether it is time to poll, which lists folders and so is not done as often as for one file.
    bool isDue() const;
    /// Whether files have changed, and have stayed as they are since the last call.
    bool poll(const std::vector<std::filesystem::path>& folders);
    /// What has changed by now. That then counts as known.
    Change takeChange(const std::vector<std::filesystem::path>& folders);

private:
    struct Record;
    class NotingSource;
    std::shared_ptr<Record> record_;
};

} // namespace q3kiln
