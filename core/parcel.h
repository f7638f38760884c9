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

/// Values on their way between two copies of the same program. One function describes both ends: `parcel(a, b)` packs
/// them at the sender, and sets them at the receiver. A type that holds more than numbers needs a function
/// `carryFields(Parcel&, T&)` in its namespace.
class Parcel {
public:
    /// An empty one, which packs.
    Parcel() = default;
    /// One that unpacks what another has packed. Unpacking past the end throws Error.
    explicit Parcel(std::string bytes) : bytes_(std::move(bytes)), packing_(false) {}

    template <class... T>
    void operator()(T&... values) {
        (carry(values), ...);
    }

    /// The receiver adds the value to its own.
    template <class T>
    void add(T& value) {
        if (packing_)
            carry(value);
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

    /// For a parcel that packs, which changes no value.
    template <class... T>
    Parcel& put(const T&... values) {
        (carry(const_cast<T&>(values)), ...);
        return *this;
    }

    /// For a parcel that unpacks.
    template <class T>
    T take() {
        T value{};
        carry(value);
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
    void carry(T& value) {
        if constexpr (std::is_trivially_copyable_v<T>)
            copy(&value, sizeof value);
        else
            carryFields(*this, value);
    }

    template <class List>
    void carryList(List& list) {
        std::uint64_t size = list.size();
        carry(size);
        if (!packing_) {
            need(size);
            list.resize(size);
        }
        if constexpr (std::is_trivially_copyable_v<typename List::value_type>)
            copy(list.data(), size * sizeof list[0]);
        else
            for (auto& value : list)
                carry(value);
    }

    void carry(std::string& text) { carryList(text); }

    template <class T>
    void carry(std::vector<T>& list) {
        carryList(list);
    }

    template <class First, class Second>
    void carry(std::pair<First, Second>& pair) {
        (*this)(pair.first, pair.second);
    }

    template <class T>
    void carry(std::optional<T>& value) {
        bool present = value.has_value();
        carry(present);
        if (!packing_)
            value = present ? std::optional(take<T>()) : std::nullopt;
        else if (present)
            carry(*value);
    }

    std::string bytes_;
    std::size_t read_ = 0;
    bool packing_ = true;
};

} // namespace q3kiln
