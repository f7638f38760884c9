#pragma once

#include "q3kiln/core/diagnostics.h"
#include "q3kiln/core/math.h"

#include <array>
#include <bit>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>

namespace q3kiln::bsp_file {

static_assert(std::endian::native == std::endian::little, "BSP files are little-endian, and are copied as they are");

// A record's layout is written once, as a function of an `io` that is either a Reader or a Writer.

/// Numbers, and vectors, arrays and boxes of numbers.
template <class T>
concept Plain = std::is_trivially_copyable_v<T>;

/// What a layout function gets: const for a Writer.
template <class T, class Record>
concept Is = std::is_same_v<std::remove_const_t<T>, Record>;

class Reader {
public:
    /// Reading past the end throws `tooShort`, which must outlive the Reader.
    Reader(std::string_view bytes, const Error& tooShort) : bytes_(bytes), tooShort_(tooShort) {}

    template <Plain... T>
    void operator()(T&... values) {
        (std::memcpy(static_cast<void*>(&values), take(sizeof values).data(), sizeof values), ...);
    }

    template <Plain T>
    T next() {
        T value{};
        (*this)(value);
        return value;
    }

    /// Text in a field of `size` bytes, ended by a NUL.
    void name(std::string& text, std::size_t size) {
        const std::string_view field = take(size).substr(0, size - 1);
        text = field.substr(0, field.find('\0'));
    }

    void unused(std::size_t size) { take(size); }

    std::string_view take(std::size_t size) {
        need(size);
        const std::string_view taken = bytes_.substr(0, size);
        bytes_.remove_prefix(size);
        return taken;
    }

    void need(std::size_t size) const {
        if (size > bytes_.size())
            throw Error(tooShort_);
    }

    bool atEnd() const { return bytes_.empty(); }

private:
    std::string_view bytes_;
    const Error& tooShort_;
};

class Writer {
public:
    template <Plain... T>
    void operator()(const T&... values) {
        (bytes.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
    }

    /// A longer text is cut, to leave room for the NUL.
    void name(std::string_view text, std::size_t size) {
        const std::string_view kept = text.substr(0, size - 1);
        bytes += kept;
        unused(size - kept.size());
    }

    void unused(std::size_t size) { bytes.append(size, '\0'); }

    std::string bytes;
};

} // namespace q3kiln::bsp_file
