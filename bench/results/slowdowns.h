// Steps and drift in one row's times, over many runs.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace everyfloat::results {

// Worst first.
enum class ChangeKind {
  kFailsAccuracy,
  kLessAccurate,
  kStep,
  kDrift,
  kUnconfirmed,  // The last few runs are slow, but too few to rule out noise.
};

// It came after run `from`, and by run `to`.
struct Change {
  ChangeKind kind;
  size_t from;
  size_t to;
  double before;  // In nanoseconds or ULP.
  double after;
  bool standing = true;  // It has not been undone.
  bool recent = true;    // It is within the window.
};

struct SlowdownSearch {
  double threshold;
  size_t window;               // How many of the last runs are recent.
  size_t rows;                 // How many series are searched, each a chance of a false alarm.
  double share_disturbed = 0;  // Of all their runs.
};

// How many runs were a tenth or more slower than those around them.
size_t CountDisturbed(std::span<const double> log_times);

// Takes time in proportion to the number of runs.
std::vector<Change> FindSlowdowns(std::span<const double> log_times, const SlowdownSearch& search);

}  // namespace everyfloat::results
