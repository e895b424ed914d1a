// Whether new results are slower or less accurate than old ones.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "bench/results/results.h"
#include "bench/results/statistics.h"

namespace everyfloat::results {

// How much worse a row may get.
struct Limits {
  double threshold = 0.05;    // Of its time.
  double ulp_tolerance = 0;   // In ULP.
  bool within_bound = false;  // ULPERROR may grow as far as the row's declared bound.

  bool AllowsError(double old_ulp, double new_ulp, std::optional<double> bound) const;
};

// Worst first. Those up to kSlower fail the gate.
enum class Outcome {
  kFailsAccuracy,
  kLessAccurate,
  kSlower,
  kCannotTell,
  kFailed,
  kUnsure,  // Over the threshold, but not significantly slower.
  kRemoved,
  kAdded,
  kSkipped,
  kSame,
  kFaster,
};

struct Timing {
  double old_nanoseconds = 0;
  Estimate log_ratio;       // Of the new time to the old.
  bool has_spread = false;  // Whether there is enough to give an interval.
  std::string doubt;        // Why it is too little for a verdict, if it is.
};

struct RowComparison {
  std::string name;
  Outcome outcome = Outcome::kSame;
  std::optional<Timing> timing;
  std::optional<double> p_value;  // That it is no slower, corrected for the number of rows.
  std::optional<double> old_ulp, new_ulp;
  std::string note;
};

struct Comparison {
  Limits limits;
  std::vector<RowComparison> rows;  // Worst first.
  std::string doubt;                // Why a pass would mean nothing, if it would.

  size_t CountOf(Outcome outcome) const;
  bool Regressed() const { return !rows.empty() && rows.front().outcome <= Outcome::kSlower; }
};

struct RowPair {
  const Row& old_row;
  const Row& new_row;
};

// Gives a timing for each pair.
using Timer = std::function<std::vector<Timing>(const std::vector<RowPair>& pairs)>;

// The timer for two finished runs.
std::vector<Timing> TimeFromRepetitions(const std::vector<RowPair>& pairs);

Comparison Compare(const Results& old_results, const Results& new_results, const Limits& limits,
                   const Timer& timer = TimeFromRepetitions);

}  // namespace everyfloat::results
