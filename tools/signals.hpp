// Interrupts and the deadline. While input is read there is nothing to save, so either ends the
// process at once. Later an interrupt only raises a flag, and a second one kills.
#pragma once

#include <atomic>

namespace heft::tools {

/// Call this first: it also starts the clock.
void catch_interrupts();

double seconds_since_start();

/// Ends the process when `seconds_since_start` reaches `seconds`, unless `defer_interrupts` comes
/// first.
void set_deadline(double seconds);

/// From now on the caller watches the time, and the flag that is returned.
const std::atomic<bool>* defer_interrupts();

}  // namespace heft::tools
