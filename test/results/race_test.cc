#include "bench/results/race.h"

#include <gtest/gtest.h>

#include <optional>
#include <random>
#include <string>
#include <vector>

#include "common/error.h"
#include "test/results/noise.h"

namespace everyfloat::results {
namespace {

// A machine with slow spells that last for several processes, and luck that lasts for one.
struct Machine {
  std::optional<Results> Run(Side side, const std::vector<std::string>& rows) {
    if (++processes > max_processes) return std::nullopt;
    if (random() % 8 == 0) slow_spell = !slow_spell;
    Results results;
    for (const std::string& row : rows.empty() ? std::vector<std::string>{"a", "b", "c"} : rows) {
      const double time = (side == Side::kNew && row == "b" ? ratio : 1) * (slow_spell ? 160 : 100);
      results.rows.push_back(noise.Measure(row, std::exp(luck.LogTime(time)), 3));
    }
    return results;
  }

  Comparison Race(double threshold = 0.05) {
    processes = 0;
    return results::Race({.run = std::bind_front(&Machine::Run, this),
                          .rows_per_process = [](size_t) { return 2; },
                          .seed = static_cast<unsigned>(random())},
                         {.threshold = threshold});
  }

  int AlarmsIn(int races, double threshold = 0.05) {
    int alarms = 0;
    for (int race = 0; race < races; ++race) {
      const Comparison comparison = Race(threshold);
      EXPECT_EQ(comparison.doubt, "");
      alarms += comparison.Regressed();
      EXPECT_TRUE(!comparison.Regressed() || comparison.rows[0].name == "b");
    }
    return alarms;
  }

  double ratio = 1;
  int max_processes = 10'000;
  int processes = 0;
  bool slow_spell = false;
  std::mt19937 random;
  Noise noise{0.01, 0.2};
  Noise luck{0.02, 0.05};
};

TEST(Race, RaisesNoFalseAlarm) {
  EXPECT_EQ(Machine{.ratio = 1}.AlarmsIn(1000), 0);
  EXPECT_EQ(Machine{.ratio = 1}.AlarmsIn(1000, 0.03), 0);
  EXPECT_LE(Machine{.ratio = 1.03}.AlarmsIn(200), 2);
}

TEST(Race, CatchesASlowdown) {
  EXPECT_EQ(Machine{.ratio = 1.1}.AlarmsIn(200), 200);
  EXPECT_GE(Machine{.ratio = 1.05}.AlarmsIn(200, 0.03), 196);
}

TEST(Race, EndsEvenAtTheThreshold) {
  Machine machine = {.ratio = 1.05};
  machine.Race();
  EXPECT_LT(machine.processes, 2000);
}

TEST(Race, CannotTellWhileItIsTooNoisy) {
  const Comparison comparison = Machine{.max_processes = 60, .luck = {0.5, 0}}.Race();
  EXPECT_NE(comparison.doubt.find("too noisy"), std::string::npos) << comparison.doubt;
}

TEST(Race, NeverPassesASlowdownForLackOfTime) {
  EXPECT_THROW((Machine{.max_processes = 1}.Race()), Error);
  for (int processes = 2; processes < 200; ++processes) {
    const Comparison comparison = Machine{.ratio = 2, .max_processes = processes}.Race();
    EXPECT_TRUE(comparison.Regressed() ||
                comparison.doubt.find("time ran out") != std::string::npos)
        << processes;
    EXPECT_FALSE(processes < 50 && comparison.Regressed()) << "unconfirmed at " << processes;
  }
}

}  // namespace
}  // namespace everyfloat::results
