// Makes up a history of 500 rows, in the shape of the bench's: make_history FOLDER RUNS REPETITIONS
//
// Times have 1% of noise, and one in ten is 60% slow. Three regressions are planted:
//   f32-sigmoid/avx2/p5/typical/4096  steps up by 12% at the run that is 80% of the way through
//   f32-exp/sse4/p5/typical/256       drifts up by 20% over the last 60 runs
//   f32-tanh/avx2/p5                  goes from 2 to 2.25 ULP at the last run but one

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <random>
#include <string>

namespace {

struct Kernel {
  const char* name;
  double nanoseconds;  // An element, in cache.
  double ulp;
  const char* counters;
};

constexpr Kernel kKernels[] = {
    {"avx2/p5", 0.30, 2, R"(, "bound": 2.5, "pick_standard": 1)"},
    {"avx2/p3", 0.20, 1400, R"(, "bound": 1500, "pick_fast": 1)"},
    {"avx2/p7", 0.60, 0.9, R"(, "bound": 1, "pick_precise": 1)"},
    {"avx2/rr1-p5", 0.26, 4.5, R"(, "bound": 5)"},
    {"avx2/lut64-p2", 0.50, 2.4, R"(, "bound": 2.5)"},
    {"sse4/p5", 0.80, 2.9, R"(, "bound": 3)"},
    {"scalar/p5", 3.00, 2.9, R"(, "bound": 3)"},
    {"peer/quick", 0.34, 4.7, ""},
    {"peer/careful", 0.90, 1.5, ""},
    {"copy/memcpy", 0.04, 0, ""},
};

class Author {
 public:
  Author(int runs, int repetitions) : runs_(runs), repetitions_(repetitions) {}

  std::string Run(int run) {
    std::string rows;
    for (const char* op : {"sigmoid", "tanh", "exp", "log", "gelu"}) {
      for (const Kernel& kernel : kKernels) {
        const std::string subject = fmt::format("f32-{}/{}", op, kernel.name);
        const bool grown = subject == "f32-tanh/avx2/p5" && run >= runs_ - 2;
        rows += Row(
            subject, 1e9,
            fmt::format(R"(, "ULPERROR": {}, "inputs": 4294967296)", grown ? 2.25 : kernel.ulp));
        for (int size = 16; size <= 1 << 20; size *= 4) rows += Timed(subject, kernel, size, run);
      }
    }
    return fmt::format(R"({{"context": {{"date": "{}-{:02}-{:02}T12:00:00+00:00", )"
                       R"("commit": "run{}", "cpu_model": "Made-up CPU"}}, "benchmarks": [{}]}})",
                       2020 + run / 336, 1 + run / 28 % 12, 1 + run % 28, run, rows.substr(1));
  }

 private:
  std::string Timed(const std::string& subject, const Kernel& kernel, int size, int run) {
    const std::string name = fmt::format("{}/typical/{}", subject, size);
    double time = 4 + size * std::max(kernel.nanoseconds, size > 100'000 ? 0.22 : 0);
    if (name == "f32-sigmoid/avx2/p5/typical/4096" && run >= runs_ * 4 / 5) time *= 1.12;
    if (name == "f32-exp/sse4/p5/typical/256") time *= 1 + std::max(run - runs_ + 61, 0) / 300.0;
    std::string rows;
    for (int i = 0; i < repetitions_; ++i) {
      const double noisy = time * std::exp(noise_(random_)) * (random_() % 10 == 0 ? 1.6 : 1);
      rows += Row(
          name, noisy,
          fmt::format(R"(, "items_per_second": {:.16e}{})", 1e9 * size / noisy, kernel.counters));
    }
    return rows;
  }

  static std::string Row(const std::string& name, double time, const std::string& counters) {
    return fmt::format(R"(,
    {{
      "name": "{0}",
      "family_index": 0,
      "per_family_instance_index": 0,
      "run_name": "{0}",
      "run_type": "iteration",
      "repetitions": 1,
      "repetition_index": 0,
      "threads": 1,
      "iterations": 1000,
      "real_time": {1:.16e},
      "cpu_time": {1:.16e},
      "time_unit": "ns"{2}
    }})",
                       name, time, counters);
  }

  int runs_, repetitions_;
  std::mt19937 random_;
  std::normal_distribution<> noise_{0, 0.01};
};

}  // namespace

int main(int argc, char** argv) {
  if (argc != 4) return EXIT_FAILURE;
  std::error_code ignored;
  std::filesystem::create_directories(argv[1], ignored);
  const int runs = std::atoi(argv[2]);
  Author author(runs, std::atoi(argv[3]));
  for (int run = 0; run < runs; ++run) {
    std::ofstream file(fmt::format("{}/{}.json", argv[1], run));
    if (!(file << author.Run(run)).flush()) return EXIT_FAILURE;
  }
}
