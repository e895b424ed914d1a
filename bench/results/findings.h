// What has got slower or less accurate in a history, and the gate that follows from it.
#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <vector>

#include "bench/results/comparison.h"
#include "bench/results/history.h"
#include "bench/results/slowdowns.h"

namespace everyfloat::results {

struct ReviewOptions {
  Limits limits;
  size_t window = 100;  // The gate looks at each row's last so many runs.
  std::string accept;   // It lets pass what came up to this commit, if one is given.
};

struct Finding {
  std::string cpu;
  std::string row;
  Change change;  // Its runs are indices of History::runs.

  bool FailsGate() const {
    return change.standing && change.recent && change.kind != ChangeKind::kUnconfirmed;
  }
};

struct Review {
  std::vector<Finding> findings;    // Those that stand come first, the largest first.
  std::string doubt;                // Why a pass would mean nothing, if it would.
  std::set<std::string> too_young;  // The CPUs with too few runs to show a slowdown.

  bool Regressed() const { return !findings.empty() && findings.front().FailsGate(); }
};

Review ReviewHistory(const History& history, const ReviewOptions& options);

const char* NameOf(ChangeKind kind);
// The findings that have not been undone, as a table.
std::string Report(const Review& review, const History& history);

}  // namespace everyfloat::results
