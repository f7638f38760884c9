#pragma once

#include "q3kiln/core/diagnostics.h"

#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace q3kiln {

/// Values on their way between two copies of the same program. One function describes both ends: `archive(a, b)` packs
/// them at the sender, and sets them at the receiver. A type that holds more than numbers needs a function
/// `serialize(Archive&, T&)` in its namespace.
class Archive {
public:
    /// An empty one, which packs.
    Archive() = default;
    /// One that unpacks what another has packed. Unpacking past the end throws Error.
    explicit Archive(std::string bytes) : bytes_(std::move(bytes)), packing_(false) {}

    template <class... T>
    void operator()(T&... values) {
        (transfer(values), ...);
    }

    /// The receiver adds the value to its own.
    template <class T>
    void add(T& value) {
        if (packing_)
            transfer(value);
        else
            value += take<T>();
    }

    /// The same for each of a list that has one length at both ends. A zero takes one bit.
    template <class T>
    void addEach(std::span<T> values) {
        std::vector<std::uint8_t> present((values.size() + 7) / 8);
        for (std::size_t i = 0; packing_ && i < values.size(); ++i)
            present[i / 8] |= values[i] != T{0} ? 1U << (i % 8) : 0;
        copy(present.data(), present.size());
        for (std::size_t i = 0; i < values.size(); ++i)
            if ((present[i / 8] >> (i % 8) & 1) != 0)
                add(values[i]);
    }

    /// For an archive that packs, which changes no value.
    template <class... T>
    Archive& put(const T&... values) {
        (transfer(const_cast<T&>(values)), ...);
        return *this;
    }

    /// For an archive that unpacks.
    template <class T>
    T take() {
        T value{};
        transfer(value);
        return value;
    }

    bool atEnd() const { return read_ == bytes_.size(); }
    std::string& bytes() { return bytes_; }

private:
    void copy(void* place, std::size_t size) {
        if (size == 0)
            return;
        if (packing_) {
            bytes_.append(static_cast<const char*>(place), size);
            return;
        }
        need(size);
        std::memcpy(place, bytes_.data() + read_, size);
        read_ += size;
    }

    void need(std::size_t size) const {
        if (size > bytes_.size() - read_)
            throw Error("a message between ranks is too short; use the same build of q3kiln on every machine");
    }

    template <class T>
    void transfer(T& value) {
        if constexpr (std::is_trivially_copyable_v<T>)
            copy(&value, sizeof value);
        else if constexpr (requires { carryFields(*this, value); })
            carryFields(*this, value); // the name that release 0.1 gave to serialize
        else
            serialize(*this, value);
    }

    template <class List>
    void transferList(List& list) {
        std::uint64_t size = list.size();
        transfer(size);
        if (!packing_) {
            need(size);
            list.resize(size);
        }
        if constexpr (std::is_trivially_copyable_v<typename List::value_type>)
            copy(list.data(), size * sizeof list[0]);
        else
            for (auto& value : list)
                transfer(value);
    }

    void transfer(std::string& text) { transferList(text); }

    template <class T>
    void transfer(std::vector<T>& list) {
        transferList(list);
    }

    template <class First, class Second>
    void transfer(std::pair<First, Second>& pair) {
        (*this)(pair.first, pair.second);
    }

    template <class T>
    void transfer(std::optional<T>& value) {
        bool present = value.has_value();
        transfer(present);
        if (!packing_)
            value = present ? std::optional(take<T>()) : std::nullopt;
        else if (present)
            transfer(*value);
    }

    std::string bytes_;
    std::size_t read_ = 0;
    bool packing_ = true;
};

} // namespace q3kiln
