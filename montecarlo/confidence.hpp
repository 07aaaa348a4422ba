// Bounds on a mean that hold at every moment at once, so a run may stop whenever it likes.
//
// Betting a share b of one's capital that each draw exceeds m multiplies it by 1 + b (x / m - 1).
// If the mean is at most m that is a fair game at best, and by Ville's inequality the capital ever
// reaches 1 / d with probability at most d. Fan, Grama and Liu's inequality bounds the capital from
// below by the sum and the sum of squares alone (as in Waudby-Smith and Ramdas). docs/methods.md
// has the steps.
#pragma once

#include "heft/weight.hpp"

namespace heft {

/// Of independent draws of one number from 0 to 1.
struct Moments {
  double count = 0;
  Weight sum;
  Weight squares;

  Weight mean() const { return count > 0 ? sum / count : 0; }
};

struct Interval {
  Weight lower;
  Weight upper;
};

/// The chance that the mean ever lies outside is at most `delta`.
Interval confidence_interval(const Moments& moments, double delta);

}  // namespace heft
