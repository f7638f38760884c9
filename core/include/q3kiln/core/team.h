#pragma once

#include "q3kiln/core/archive.h"
#include "q3kiln/core/parcel.h"

#include <bit>
#include <functional>

namespace q3kiln {

/// Tells apart two lists of numbers that should have been equal.
class Checksum {
public:
    void add(std::uint64_t number) { value_ = (std::rotl(value_, 23) ^ number) * 0x9e3779b97f4a7c15ULL; }
    template <class Numbers>
    void addEach(const Numbers& numbers) {
        add(numbers.size());
        for (const auto number : numbers)
            add(number);
    }
    std::uint64_t value() const { return value_; }

private:
    std::uint64_t value_ = 1;
};

/// A long pass over items that do not depend on each other.
struct SharedPass {
    std::string task;
    std::size_t count = 0;
    std::function<void(std::size_t item)> work;
    /// Puts all that `work` wrote for an item, and that the leader needs, through the archive.
    std::function<void(std::size_t item, Archive&)> result;
    Progress* progress = nullptr; ///< advanced by one for each item
};

/// The processes that run a stage together. Each runs the whole stage on the same input, and makes the same calls here
/// in the same order, one at a time. Only the leader's outcome is whole. A call throws if any member has failed.
///
/// This class itself is a team of one, which never packs an archive or works out a checksum.
class Team {
public:
    /// The team of one. It has no state.
    static Team& alone();

    Team() = default;
    Team(const Team&) = delete;
    Team& operator=(const Team&) = delete;
    virtual ~Team() = default;

    virtual bool leads() const { return true; }

    /// Does each item once, on some thread of some member. The leader ends up with all the results.
    virtual void share(const SharedPass& pass);

    /// Every member does `work` on the part that it holds, and the leader then unpacks each other member's `result`.
    virtual void collect(const std::function<void()>& work, const std::function<void(Archive&)>& result);

    /// Gives the other members the leader's values.
    virtual void broadcast(const std::function<void(Archive&)>& values);

    /// Fails the stage unless all members sum up the same facts. `what` names them in the message.
    virtual void agree(const std::string& what, const std::function<void(Checksum&)>& facts);
};

/// How many threads a parallelFor would use here.
int threadCount();

} // namespace q3kiln
