// A folder of results, as one series for each row on each CPU model.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "bench/results/provenance.h"
#include "bench/results/results.h"

namespace everyfloat::results {

struct RecordedRun {
  std::string file;
  std::string cpu;
  Provenance provenance;
  int64_t measured = 0;  // Seconds since 1970, or 0 if the file does not say.
};

struct TimePoint {
  uint32_t run;  // An index of History::runs.
  float log_time;
};

struct AccuracyPoint {
  uint32_t run;
  Accuracy accuracy;
  std::optional<double> bound;
};

struct Series {
  std::vector<TimePoint> times;  // Oldest first, as are the errors.
  std::vector<AccuracyPoint> errors;
  Row latest;  // From the last run that timed it.
};

struct History {
  std::vector<RecordedRun> runs;                                // In the order of their commits.
  std::map<std::string, std::map<std::string, Series>> series;  // By CPU, then by row.
  std::vector<std::string> unreadable;  // A message for each file that was left out.
};

// Reads every .json file in the folder and below. It is an Error if none is a result.
History ReadHistory(const std::string& folder, Clock clock = Clock::kReal);

}  // namespace everyfloat::results
