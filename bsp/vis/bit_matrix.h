#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

namespace q3kiln {

using BitRow = std::span<std::uint64_t>;
using ConstBitRow = std::span<const std::uint64_t>;

inline std::size_t wordsFor(std::size_t bits) {
    return (bits + 63) / 64;
}
inline bool hasBit(ConstBitRow row, int bit) {
    return ((row[bit >> 6] >> (bit & 63)) & 1) != 0;
}
inline void setBit(BitRow row, int bit) {
    row[bit >> 6] |= std::uint64_t{1} << (bit & 63);
}
inline void clearBit(BitRow row, int bit) {
    row[bit >> 6] &= ~(std::uint64_t{1} << (bit & 63));
}

/// Calls `visit(bit)` for each bit that is set, in order. `visit` may clear the bit.
template <class Visit>
void forEachBit(ConstBitRow row, const Visit& visit) {
    for (std::size_t word = 0; word < row.size(); ++word)
        for (std::uint64_t bits = row[word]; bits != 0; bits &= bits - 1)
            visit(static_cast<int>(word * 64) + std::countr_zero(bits));
}

/// A square of bits, all clear at first. Different threads may write different rows.
class BitMatrix {
public:
    explicit BitMatrix(int size) : size_(size), rowWords_(wordsFor(size)), words_(rowWords_ * size) {}

    int size() const { return size_; }
    BitRow operator[](int row) { return {words_.data() + rowWords_ * row, rowWords_}; }
    ConstBitRow operator[](int row) const { return {words_.data() + rowWords_ * row, rowWords_}; }

    /// Clears each bit whose mirror image is clear.
    void keepMutual() {
        for (int row = 0; row < size_; ++row)
            forEachBit((*this)[row], [&](int column) {
                if (!hasBit((*this)[column], row))
                    clearBit((*this)[row], column);
            });
    }

private:
    int size_;
    std::size_t rowWords_;
    std::vector<std::uint64_t> words_;
};

} // namespace q3kiln
