#include "bsp/compile/light_switches.h"

#include <fmt/core.h>

#include <algorithm>

namespace q3kiln {

bool LightSwitches::connect(Entity& light, const Location& where) {
    constexpr int kFirstStyle = 32;
    constexpr int kMostSwitches = 32;
    const auto own = static_cast<int>(std::clamp(light.number({"_style", "style"}).value_or(0), 0.0, 255.0));
    const std::pair wanted{std::string(light.text({"targetname"})), own};
    if (wanted.first.empty())
        return false;
    const auto number = std::ranges::find(known_, wanted) - known_.begin();
    if (number == kMostSwitches)
        throw Error(fmt::format("the game can switch {} named lights, and this is one more; give lights that switch "
                                "together one targetname",
                                kMostSwitches),
                    where);
    if (number == std::ssize(known_))
        known_.push_back(wanted);
    light.erase("_style");
    light.set("style", std::to_string(kFirstStyle + number));
    if (own != 0)
        light.set("switch_style", std::to_string(own));
    return true;
}

} // namespace q3kiln
