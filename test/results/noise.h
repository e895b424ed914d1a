#pragma once

#include <cmath>
#include <random>
#include <string>

#include "bench/results/results.h"

namespace everyfloat::results {

// A shared machine: a little jitter always, and some times 60% slow.
class Noise {
 public:
  Noise(double jitter, double share_slow) : jitter_(0, jitter), slow_(share_slow) {}

  double LogTime(double nanoseconds) {
    return std::log(nanoseconds * (slow_(random_) ? 1.6 : 1)) + jitter_(random_);
  }

  Row Measure(const std::string& name, double nanoseconds, size_t repetitions) {
    Row row = {.run_name = name, .name = name, .repetitions = repetitions};
    for (size_t i = 0; i < repetitions; ++i) row.log_times.push_back(LogTime(nanoseconds));
    row.level = Level(row.log_times);
    return row;
  }

 private:
  std::mt19937 random_;
  std::normal_distribution<> jitter_;
  std::bernoulli_distribution slow_;
};

}  // namespace everyfloat::results
