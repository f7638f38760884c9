#pragma once

#include "bsp/compile/flood.h"
#include "bsp/settings/key.h"
#include "q3kiln/bsp/compile/compile.h"

namespace q3kiln {

/// A compiled map that follows those edits which leave its geometry and its vis as they are.
class EditedMap {
public:
    /// `compiled` is what `map` gave with these assets and options, and `messages` what was said on the way.
    EditedMap(Map map, Compiled compiled, std::vector<Message> messages, const Assets& assets,
              const CompileOptions& options);

    /// If only lights, other point entities or worldspawn's light differ in `map`, takes it, makes compiled() what a
    /// compile would, and says what a compile would. Otherwise it returns false, and has changed and said nothing.
    /// `bakeKeys` are more keys of worldspawn that only the bake reads.
    bool follow(Map& map, const Assets& assets, Diagnostics& diagnostics, std::span<const Key> bakeKeys = {});

    const Map& map() const { return map_; }
    const Compiled& compiled() const { return compiled_; }

private:
    Map map_;
    Compiled compiled_;
    CompileOptions options_;
    Cells rough_;
    std::vector<bool> inside_;      ///< for each rough cell
    std::vector<Message> messages_; ///< of the stages that are not run again
};

/// Passes on a message that other diagnostics were given.
void sayAgain(const Message& message, Diagnostics& diagnostics);

} // namespace q3kiln
