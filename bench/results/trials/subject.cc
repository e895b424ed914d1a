// A small Google Benchmark program for race_trial.sh to race. Its rows lean on different parts of
// the core, and SLOWDOWN=10 in the environment gives the row named by SLOW_ROW 10% more work.

#include <benchmark/benchmark.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <numeric>
#include <random>
#include <string_view>
#include <vector>

namespace {

void Multiply() {
  uint64_t x = 1;
  for (int i = 0; i < 256; ++i) {
    x = x * 6364136223846793005 + 1;
    benchmark::DoNotOptimize(x);
  }
}

void Exponential() {
  for (int i = 0; i < 64; ++i) benchmark::DoNotOptimize(std::exp(0.1F * static_cast<float>(i)));
}

void Sum() {
  static std::vector<uint32_t> numbers(16384, 1);
  benchmark::DoNotOptimize(std::accumulate(numbers.begin(), numbers.end(), uint32_t{0}));
}

void Sort() {
  std::array<uint32_t, 48> numbers;
  std::generate(numbers.begin(), numbers.end(), std::minstd_rand());
  std::sort(numbers.begin(), numbers.end());
  benchmark::DoNotOptimize(numbers);
}

void Repeat(benchmark::State& state, std::string_view row, void (*work)()) {
  const char* slow_row = std::getenv("SLOW_ROW");
  const char* slowdown = std::getenv("SLOWDOWN");
  const int calls = 100 + (slow_row && slowdown && row == slow_row ? std::atoi(slowdown) : 0);
  while (state.KeepRunning()) {
    for (int i = 0; i < calls; ++i) {
      work();
      benchmark::ClobberMemory();
    }
  }
}

BENCHMARK_CAPTURE(Repeat, multiply, "multiply", Multiply);
BENCHMARK_CAPTURE(Repeat, exponential, "exponential", Exponential);
BENCHMARK_CAPTURE(Repeat, sum, "sum", Sum);
BENCHMARK_CAPTURE(Repeat, sort, "sort", Sort);

}  // namespace

BENCHMARK_MAIN();
