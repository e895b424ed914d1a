#include "bench/results/comparison.h"

#include <gtest/gtest.h>

#include <cmath>
#include <string>
#include <vector>

#include "bench/results/report.h"
#include "bench/results/statistics.h"
#include "test/results/noise.h"

namespace everyfloat::results {
namespace {

TEST(Statistics, AgreeWithFiguresWorkedByHand) {
  // Keeps 3 4 5 6; winsorized, the squares about the mean sum to 14.
  const Estimate centre = Centre(std::vector<double>{100, 1, 2, 3, 4, 5, 6, 7});
  EXPECT_DOUBLE_EQ(centre.value, 4.5);
  EXPECT_DOUBLE_EQ(centre.standard_error, std::sqrt(14.0 / 12));
  EXPECT_NEAR(centre.ConfidenceInterval(0.95).high, 4.5 + 3.18245 * centre.standard_error, 1e-4);

  EXPECT_EQ(CorrectedPValues(std::vector{0.25, 0.0625, 0.125, 0.5625}),
            (std::vector{0.5, 0.25, 0.375, 0.5625}));
  EXPECT_NEAR(PValueOfSplit(std::vector{0.0, 0.0, 0.0}, std::vector{1.0, 1.0, 1.0}, 0.5), 0.05,
              1e-9);
  EXPECT_EQ(SamplesNeeded(12), 5);  // C(10, 5) is 252, and 12 / 252 is just under 5%.
  EXPECT_EQ(SamplesNeeded(13), 6);
}

// The first row takes `ratio` times as long as the others.
Results Measure(Noise& noise, size_t rows, size_t repetitions, double ratio = 1) {
  Results results;
  for (size_t i = 0; i < rows; ++i) {
    results.rows.push_back(
        noise.Measure(std::to_string(i), i == 0 ? 100 * ratio : 100, repetitions));
  }
  return results;
}

int AlarmsInHundred(Noise noise, size_t rows, size_t repetitions, double ratio) {
  int alarms = 0;
  for (int trial = 0; trial < 100; ++trial) {
    const Results before = Measure(noise, rows, repetitions);
    alarms += Compare(before, Measure(noise, rows, repetitions, ratio), {}).Regressed();
  }
  return alarms;
}

TEST(Compare, SeldomRaisesAFalseAlarm) {
  EXPECT_LE(AlarmsInHundred({0.01, 0.2}, 200, 10, 1), 1);
  EXPECT_LE(AlarmsInHundred({0.02, 0.2}, 12, 5, 1), 3);
  // Jitter so wide that the threshold is no help, and the test must keep its level alone.
  EXPECT_LE(AlarmsInHundred({0.2, 0}, 200, 10, 1), 9);
  EXPECT_LE(AlarmsInHundred({0.2, 0}, 12, 5, 1), 9);
}

TEST(Compare, CatchesASlowdownAmongOutliers) {
  EXPECT_GE(AlarmsInHundred({0.01, 0.15}, 200, 10, 1.1), 92);
  EXPECT_GE(AlarmsInHundred({0.01, 0.2}, 200, 20, 1.1), 95);
}

TEST(Compare, LetsASureSlowdownUnderTheThresholdPass) {
  EXPECT_EQ(AlarmsInHundred({0.002, 0}, 5, 10, 1.04), 0);
}

TEST(Compare, IntervalsHoldTheTruth) {
  Noise noise(0.02, 0.15);
  int held = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    const Results before = Measure(noise, 1, 10);
    const Comparison comparison = Compare(before, Measure(noise, 1, 10, 1.3), {});
    const auto [low, high] = comparison.rows[0].timing->log_ratio.ConfidenceInterval(0.95);
    held += low < std::log(1.3) && std::log(1.3) < high;
  }
  EXPECT_NEAR(held, 950, 25);
}

TEST(Compare, SaysWhenItCannotTell) {
  Noise noise(0.01, 0);
  const auto doubt = [](const Results& a, const Results& b) {
    const Comparison comparison = Compare(a, b, {});
    return comparison.Regressed() ? "regressed" : comparison.doubt;
  };
  EXPECT_NE(doubt(Measure(noise, 2, 3), Measure(noise, 2, 10, 2)).find("repetitions=4"),
            std::string::npos);

  Results before = Measure(noise, 2, 10), after = Measure(noise, 2, 10, 2);
  EXPECT_TRUE(doubt(before, {}).starts_with("no row in common"));
  before.context["cpu_model"] = "one";
  EXPECT_EQ(doubt(before, after), "regressed");
  before.caches = "L2 512 KiB";
  after.caches = "L2 1024 KiB";
  EXPECT_TRUE(doubt(before, after).starts_with("the CPUs differ"));
  after.context["cpu_model"] = "one";
  EXPECT_EQ(doubt(before, after), "regressed");
  after.context["cpu_model"] = "another";
  EXPECT_TRUE(doubt(before, after).starts_with("the CPUs differ"));
}

Results Sweep(const std::string& fields) {
  return ParseResults(R"({"benchmarks": [{"name": "k", "real_time": 1, )" + fields + "}]}", "");
}

TEST(Compare, JudgesSweepsOnAccuracyAlone) {
  const auto outcome = [](const std::string& fields, const Limits& limits = {}) {
    const Results before = Sweep(R"("ULPERROR": 2, "bound": 2.5, "inputs": 100)");
    return Compare(before, Sweep(fields), limits).rows[0].outcome;
  };
  EXPECT_EQ(outcome(R"("ULPERROR": 2, "real_time": 50)"), Outcome::kSame);
  EXPECT_EQ(outcome(R"("ULPERROR": 1)"), Outcome::kSame);
  EXPECT_EQ(outcome(R"("ULPERROR": 2.000001)"), Outcome::kLessAccurate);
  EXPECT_EQ(outcome(R"("ULPERROR": NaN)"), Outcome::kLessAccurate);
  EXPECT_EQ(outcome(R"("ULPERROR": 2.25)", {.ulp_tolerance = 0.25}), Outcome::kSame);
  EXPECT_EQ(outcome(R"("ULPERROR": 2.5, "bound": 2.5)", {.within_bound = true}), Outcome::kSame);
  EXPECT_EQ(outcome(R"("ULPERROR": 2.5)", {.within_bound = true}), Outcome::kLessAccurate);
  EXPECT_EQ(outcome(R"("ULPERROR": 3, "bound": 2.5)", {.ulp_tolerance = 9}),
            Outcome::kFailsAccuracy);
  EXPECT_EQ(outcome(R"("ULPERROR": 2, "passed": 0)"), Outcome::kFailsAccuracy);
  EXPECT_EQ(outcome(R"("error_occurred": true, "passed": 0)"), Outcome::kFailsAccuracy);
  EXPECT_EQ(outcome(R"("error_occurred": true)"), Outcome::kFailsAccuracy);
  EXPECT_EQ(outcome(R"("ULPERROR": 1, "inputs": 10)"), Outcome::kCannotTell);
  EXPECT_EQ(outcome(R"("inputs": 100)"), Outcome::kCannotTell);

  const Results failing = Sweep(R"("ULPERROR": 9, "error_occurred": true)");
  EXPECT_EQ(Compare(failing, failing, {}).rows[0].outcome, Outcome::kFailed);
  EXPECT_TRUE(Compare({}, failing, {}).Regressed());
  const Results crashed = Sweep(R"("passed": 0, "error_occurred": true)");
  EXPECT_TRUE(Compare({}, crashed, {}).Regressed());
}

TEST(Report, NamesEveryRowWorstFirstAndAsText) {
  Noise noise(1e-9, 0);
  const Results before = {.rows = {noise.Measure("a|`b`\n", 100, 9), noise.Measure("c", 100, 9),
                                   noise.Measure("gone", 1, 9), noise.Measure("e", 2000, 9)}};
  const Results after = {.rows = {noise.Measure("a|`b`\n", 120, 9),
                                  noise.Measure("c", 150, 9),
                                  noise.Measure("@new", 1, 9),
                                  noise.Measure("e", 1000, 9),
                                  {.name = "f", .failure = "<b>oops"}}};
  EXPECT_EQ(Report(Compare(before, after, {}), Format::kMarkdown), R"(### Benchmarks: fail

2 slower, 1 failed, 1 removed, 1 added, 1 faster (threshold 5%)

| Verdict | Benchmark | Old | New | Ratio | 95% interval | Note |
| --- | --- | --: | --: | --: | --: | --- |
| slower | `c` | 100 ns | 150 ns | 1.500 | 1.500 to 1.500 |  |
| slower | `` a\|`b`\x0a `` | 100 ns | 120 ns | 1.200 | 1.200 to 1.200 |  |
| failed | `f` |  |  |  |  | `<b>oops` |
| removed | `gone` |  |  |  |  |  |
| added | `@new` |  |  |  |  |  |

<details><summary>1 row no worse</summary>

| Verdict | Benchmark | Old | New | Ratio | 95% interval |
| --- | --- | --: | --: | --: | --: |
| faster | `e` | 2 us | 1 us | 0.500 | 0.500 to 0.500 |

</details>
)");
}

}  // namespace
}  // namespace everyfloat::results
