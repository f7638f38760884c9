#include "bsp/assets/index_image.h"

#include "core/binary_fields.h"
#include "q3kiln/core/diagnostics.h"

#include <fmt/core.h>

#include <algorithm>

namespace q3kiln {
namespace {

using Indices = BasicImage<std::uint8_t>;

/// docs/formats.md lists it.
constexpr std::int64_t kMaxSide = 8192;
constexpr std::size_t kPcxHeaderBytes = 128;
constexpr std::size_t kBmpHeaderBytes = 54;

/// `rows` holds `stride` bytes for each.
Indices fromRows(std::string_view rows, std::size_t stride, std::int64_t width, std::int64_t height, bool topFirst,
                 const std::string& name) {
    if (std::min(width, height) < 1 || std::max(width, height) > kMaxSide)
        throw Error(fmt::format("the image is {} x {}, and each side must be 1 to {}", width, height, kMaxSide),
                    {name});
    if (stride < static_cast<std::size_t>(width) || rows.size() / stride < static_cast<std::size_t>(height))
        throw Error("the image is cut short or damaged", {name});
    Indices image(static_cast<int>(width), static_cast<int>(height));
    for (int y = 0; y < image.height; ++y)
        std::ranges::copy(rows.substr(y * stride, width), &image.at(0, topFirst ? y : image.height - 1 - y));
    return image;
}

/// A byte with both of its top bits set says, in the others, how often the next one repeats.
Indices decodePcx(std::string_view bytes, const std::string& name) {
    const auto field = [&](std::size_t offset) { return static_cast<std::int64_t>(unsignedAt(bytes, offset, 2)); };
    const std::int64_t height = field(10) - field(6) + 1;
    const std::size_t stride = field(66);
    const std::size_t wanted =
        std::min<std::size_t>(stride, 2 * kMaxSide) * std::clamp<std::int64_t>(height, 0, kMaxSide);
    constexpr std::size_t kRun = 0xC0;
    std::string rows;
    for (std::size_t at = kPcxHeaderBytes; at < bytes.size() && rows.size() < wanted; ++at) {
        const std::size_t byte = unsignedAt(bytes, at, 1);
        if (byte < kRun)
            rows += bytes[at];
        else if (++at < bytes.size())
            rows.append(byte - kRun, bytes[at]);
    }
    return fromRows(rows, stride, field(8) - field(4) + 1, height, true, name);
}

/// It comes upside down, as it does in q3map2, for which existing terrain was drawn.
Indices decodeBmp(std::string_view bytes, const std::string& name) {
    const auto field = [&](std::size_t offset) -> std::int64_t {
        return static_cast<std::int32_t>(unsignedAt(bytes, offset));
    };
    if (field(30) != 0)
        throw Error("the BMP is run-length coded; save it again without compression", {name});
    const std::int64_t width = field(18);
    const std::int64_t height = field(22);
    return fromRows(bytes.substr(std::min(unsignedAt(bytes, 10), bytes.size())), (width + 3) / 4 * 4, width,
                    std::abs(height), height > 0, name);
}

} // namespace

std::optional<Indices> decodeIndices(std::string_view bytes, const std::string& name) {
    if (bytes.size() > kPcxHeaderBytes && bytes.starts_with("\x0A\x05") && bytes[3] == 8 && bytes[65] == 1)
        return decodePcx(bytes, name);
    if (bytes.size() > kBmpHeaderBytes && bytes.starts_with("BM") && unsignedAt(bytes, 14) >= 40 &&
        unsignedAt(bytes, 28, 2) == 8)
        return decodeBmp(bytes, name);
    return std::nullopt;
}

} // namespace q3kiln
