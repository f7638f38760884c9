#include "export/godot/binary_resource.h"

#include "bsp/file/bytes.h"

namespace q3kiln::godot {
namespace {

enum class Tag : std::uint8_t {
    Bool = 2,
    Float = 4,
    String = 5,
    Aabb = 15,
    Dictionary = 26,
    Array = 30,
    PackedBytes = 31,
    PackedInt32s = 32,
    PackedVector3s = 35,
    PackedColors = 36,
    Int64 = 40,
};

template <class... Values>
std::string bytesOf(const Values&... values) {
    bsp_file::Writer out;
    out(values...);
    return out.bytes;
}

std::uint32_t word(auto value) {
    return static_cast<std::uint32_t>(value);
}

template <class... Values>
Variant tagged(Tag tag, const Values&... values) {
    return {bytesOf(word(tag), values...)};
}

std::string counted(std::string_view text, std::uint32_t flags = 0) {
    return bytesOf(word(text.size() + 1) | flags).append(text) + '\0';
}

/// A name that is spelled out, in place of an index into the table of strings.
std::string inlineName(std::string_view name) {
    return counted(name, 0x80000000);
}

template <class T>
Variant packed(Tag tag, std::span<const T> values) {
    Variant result = tagged(tag, word(values.size()));
    result.bytes.append(reinterpret_cast<const char*>(values.data()), values.size_bytes());
    result.bytes.append((4 - values.size_bytes() % 4) % 4, '\0');
    return result;
}

} // namespace

Variant boolean(bool value) {
    return tagged(Tag::Bool, word(value));
}

Variant integer(std::int64_t value) {
    return tagged(Tag::Int64, value);
}

Variant real(float value) {
    return tagged(Tag::Float, value);
}

Variant box(const Bounds& bounds) {
    return tagged(Tag::Aabb, bounds.min, bounds.size());
}

Variant array(const std::vector<Variant>& items) {
    Variant result = tagged(Tag::Array, word(items.size()));
    for (const Variant& item : items)
        result.bytes += item.bytes;
    return result;
}

Variant dictionary(const Properties& entries) {
    Variant result = tagged(Tag::Dictionary, word(entries.size()));
    for (const auto& [key, value] : entries)
        result.bytes.append(tagged(Tag::String).bytes).append(counted(key)).append(value.bytes);
    return result;
}

Variant packedBytes(std::string_view bytes) {
    return packed(Tag::PackedBytes, std::span(bytes));
}

Variant packedIntegers(std::span<const std::int32_t> values) {
    return packed(Tag::PackedInt32s, values);
}

Variant packedVectors(std::span<const Vec3> values) {
    return packed(Tag::PackedVector3s, values);
}

Variant packedColours(std::span<const Vec4> values) {
    return packed(Tag::PackedColors, values);
}

std::string encodeResource(std::string_view type, const Properties& properties) {
    // Little-endian, with 32-bit floats, from Godot 4.3, in format 5.
    constexpr std::array<std::uint32_t, 5> kKind{0, 0, 4, 3, 5};
    constexpr std::uint32_t kNamedIds = 1;
    constexpr std::array<std::uint32_t, 11> kReserved{};
    constexpr std::uint64_t kNone = 0; // for the import's metadata, and for the UID
    constexpr std::array<std::uint32_t, 2> kNoStringsOrFiles{};
    std::string file =
        "RSRC" + bytesOf(kKind) + counted(type) + bytesOf(kNone, kNamedIds, kNone, kReserved, kNoStringsOrFiles);
    file += bytesOf(word(1)) + counted("local://main");
    file += bytesOf(std::uint64_t{file.size() + sizeof(std::uint64_t)});
    file += counted(type) + bytesOf(word(properties.size()));
    for (const auto& [name, value] : properties)
        file.append(inlineName(name)).append(value.bytes);
    return file + "RSRC";
}

} // namespace q3kiln::godot
