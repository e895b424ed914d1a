#include "bench/results/history.h"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <string>
#include <vector>

#include "bench/results/findings.h"
#include "bench/results/slowdowns.h"
#include "common/error.h"
#include "test/results/noise.h"

namespace everyfloat::results {
namespace {

using Shape = std::function<double(int run)>;

// Leaves out what is only a suspicion.
std::vector<Change> Find(Noise& noise, int runs, const Shape& shape, size_t rows = 100) {
  std::vector<double> times(runs);
  for (int run = 0; run < runs; ++run) times[run] = noise.LogTime(shape(run));
  std::vector<Change> changes = FindSlowdowns(times, {0.05, 100, rows});
  std::erase_if(changes, [](const Change& c) { return c.kind == ChangeKind::kUnconfirmed; });
  return changes;
}

TEST(Slowdowns, NoiseIsNoSlowdown) {
  for (Noise noise : {Noise(0.01, 0.2), Noise(0.04, 0), Noise(0.02, 0.05)}) {
    for (const int runs : {0, 1, 5, 20, 60, 300}) {
      size_t found = 0;
      for (int row = 0; row < 500; ++row) {
        found += Find(noise, runs, [](int) { return 100; }, 500).size();
      }
      EXPECT_EQ(found, 0) << runs << " runs";
    }
  }
}

TEST(Slowdowns, PlacesAStep) {
  Noise noise(0.01, 0.15);
  int placed = 0;
  for (size_t at = 20; at < 120; ++at) {
    const auto changes = Find(noise, 140, [at](size_t run) { return run < at ? 100 : 110; });
    if (changes.size() != 1) continue;
    const Change& step = changes[0];
    placed += step.kind == ChangeKind::kStep && step.from < at && at <= step.to &&
              step.to - step.from <= 4 && step.standing && step.recent == (step.to >= 40) &&
              std::abs(step.after / step.before - 1.1) < 0.02;
  }
  EXPECT_GE(placed, 95);
}

TEST(Slowdowns, TellsDriftFromSteps) {
  Noise noise(0.015, 0.1);
  for (const double slope : {0.12, 0.3, 1.0}) {
    int found = 0;
    for (int trial = 0; trial < 100; ++trial) {
      const auto changes = Find(noise, 80, [slope](int run) { return 100 + slope * run; });
      found += changes.size() == 1 && changes[0].kind == ChangeKind::kDrift && changes[0].standing;
    }
    EXPECT_GE(found, 90) << slope;
  }
}

TEST(Slowdowns, KnowsWhatWasUndone) {
  Noise noise(0.01, 0);
  const auto changes = Find(noise, 100, [](int run) {
    return run < 20 ? 100 : run < 30 ? 130 : run < 60 ? 100 : run < 70 ? 50 : 55;
  });
  ASSERT_EQ(changes.size(), 2);
  EXPECT_EQ(changes[0].to, 20);
  EXPECT_FALSE(changes[0].standing);
  EXPECT_EQ(changes[1].to, 70);
  EXPECT_TRUE(changes[1].standing);
}

TEST(Slowdowns, ConfirmsAFreshStepInThreeRuns) {
  Noise noise(0.01, 0);
  std::vector<double> times(30);
  for (double& time : times) time = noise.LogTime(100);
  for (const ChangeKind kind :
       {ChangeKind::kUnconfirmed, ChangeKind::kUnconfirmed, ChangeKind::kStep}) {
    times.push_back(noise.LogTime(130));
    const auto changes = FindSlowdowns(times, {0.05, 100, 20});
    ASSERT_EQ(changes.size(), 1);
    EXPECT_EQ(changes[0].kind, kind);
    EXPECT_EQ(changes[0].to, 30);
  }
}

// Adds a run at commit "c<its index>", and gives the series of its one row.
Series& AddRun(History& history, const std::string& cpu) {
  history.runs.push_back({.cpu = cpu, .provenance = {"c" + std::to_string(history.runs.size())}});
  return history.series[cpu]["row"];
}

History OfTimes(int runs, const Shape& shape, const std::function<std::string(int)>& cpu) {
  Noise noise(0.01, 0);
  History history;
  for (uint32_t run = 0; run < static_cast<uint32_t>(runs); ++run) {
    const int i = static_cast<int>(run);
    AddRun(history, cpu(i)).times.push_back({run, static_cast<float>(noise.LogTime(shape(i)))});
  }
  return history;
}

History OfErrors(const std::vector<Accuracy>& sweeps) {
  History history;
  for (uint32_t run = 0; run < sweeps.size(); ++run) {
    AddRun(history, "cpu").errors.push_back({run, sweeps[run]});
  }
  return history;
}

TEST(Gate, ComparesWithinOneCpuModel) {
  const Shape step = [](int run) { return run < 30 ? 100 : 150; };
  const auto one_cpu = [](int) { return "a"; };
  const History stepped = OfTimes(60, step, one_cpu);
  EXPECT_TRUE(ReviewHistory(stepped, {}).Regressed());
  EXPECT_TRUE(ReviewHistory(stepped, {.accept = "c29"}).Regressed());
  EXPECT_FALSE(ReviewHistory(stepped, {.accept = "c30"}).Regressed());
  EXPECT_FALSE(ReviewHistory(stepped, {.window = 29}).Regressed());
  EXPECT_THROW(ReviewHistory(stepped, {.accept = "c"}), Error);

  const Review moved =
      ReviewHistory(OfTimes(60, step, [](int i) { return i < 30 ? "a" : "b"; }), {});
  EXPECT_TRUE(moved.findings.empty());
  EXPECT_EQ(moved.doubt, "");
  EXPECT_TRUE(ReviewHistory(OfTimes(7, step, one_cpu), {}).doubt.starts_with("too few runs"));
}

TEST(Gate, HoldsAccuracy) {
  const auto regressed = [](const std::vector<Accuracy>& sweeps, const Limits& limits = {}) {
    return ReviewHistory(OfErrors(sweeps), {.limits = limits}).Regressed();
  };
  EXPECT_TRUE(regressed({{2}, {2.1}, {2.1}}));
  EXPECT_FALSE(regressed({{2}, {2.1}, {2}}));
  EXPECT_FALSE(regressed({{2}, {2.1}}, {.ulp_tolerance = 0.15}));
  EXPECT_TRUE(regressed({{2}, {2.1}, {2.2}}, {.ulp_tolerance = 0.15}));
  EXPECT_TRUE(regressed({{2}, {2, 0, false}}));
  EXPECT_TRUE(regressed({{2, 1000}, {INFINITY, 0, false}}));
  EXPECT_FALSE(regressed({{2}, {2, 0, false}, {2}}));
  EXPECT_FALSE(regressed({{2, 1000}, {1, 10}, {2, 1000}}));
  EXPECT_FALSE(regressed({{1, 10, true, "1:2"}, {2, 10, true, "2:4"}}));
}

}  // namespace
}  // namespace everyfloat::results
