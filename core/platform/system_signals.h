#pragma once

// What stop_signals.cpp needs beyond standard C++.

namespace q3kiln {

/// Makes the signals that only this system has stop the program as SIGTERM does. `intercept` does that to one.
void interceptOtherStops(void (*intercept)(int signal));

/// Safe in a signal's handler.
void writeToStandardError(const char* text);

} // namespace q3kiln
