#include "bsp/assets/model_images.h"

#include "bsp/assets/model_file.h"

#include <charconv>
#include <map>

namespace q3kiln {
namespace {

/// From "rrggbb.png".
std::optional<Rgba8> colourIn(std::string_view text) {
    constexpr std::size_t kDigits = 6;
    std::uint32_t rgb = 0;
    if (text.size() < kDigits || text.substr(kDigits) != ".png")
        return std::nullopt;
    const std::string digits(text.substr(0, kDigits));
    if (std::from_chars(digits.data(), digits.data() + kDigits, rgb, 16).ptr != digits.data() + kDigits)
        return std::nullopt;
    return Rgba8(rgb >> 16, rgb >> 8 & 255, rgb & 255, 255);
}

class ModelImages final : public FileSource {
public:
    ModelImages(const FileSystem& files, bool confined) : files_(files), confined_(confined) {}

    std::optional<std::string> find(const std::string& name) const override {
        return bytesOf(name) != nullptr ? std::optional(name) : std::nullopt;
    }
    std::vector<std::string> list(const std::string& /*folder*/) const override { return {}; }
    std::string read(const std::string& name, std::size_t maxBytes) const override {
        const std::string* bytes = bytesOf(name);
        if (bytes == nullptr || bytes->size() > maxBytes)
            throw Error("the image cannot be taken from its model", {name});
        return *bytes;
    }
    const std::filesystem::path& path() const override { return nowhere_; }

private:
    /// Null if there is no such image.
    const std::string* bytesOf(const std::string& name) const {
        const std::size_t dash = name.rfind('-');
        const std::string ending = dash == std::string::npos ? "" : name.substr(dash);
        const bool isColour = ending.starts_with(kModelColourMark);
        const std::string model = name.substr(0, dash);
        if ((!isColour && !ending.starts_with(kModelImageMark)) || !files_.find(model))
            return nullptr;
        const std::scoped_lock lock(mutex_);
        if (isColour) {
            if (const std::optional<Rgba8> colour = colourIn(std::string_view(ending).substr(kModelColourMark.size())))
                images_.try_emplace(name, encodePng(Image(4, 4, *colour)));
        } else if (opened_.insert(model).second) {
            open(model);
        }
        const auto found = images_.find(name);
        return found == images_.end() ? nullptr : &found->second;
    }

    void open(const std::string& model) const {
        try {
            for (AssetFile& image : loadModelImages(files_, model, confined_))
                images_.try_emplace(model + image.path, std::move(image.bytes));
        } catch (const Error&) {
            return; // Whoever asked for the image says that it is missing.
        }
    }

    const FileSystem& files_;
    bool confined_;
    std::filesystem::path nowhere_;
    mutable std::recursive_mutex mutex_; ///< a model may name a file that is called like one of these
    mutable std::set<std::string> opened_;
    mutable std::map<std::string, std::string> images_;
};

} // namespace

std::unique_ptr<FileSource> openModelImages(const FileSystem& files, const AssetOptions& options) {
    return std::make_unique<ModelImages>(files, options.confineModelImporter);
}

} // namespace q3kiln
