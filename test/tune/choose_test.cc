#include "bench/tune/choose.h"

#include <gtest/gtest.h>

#include "src/kernel_list.h"
#include "test/bench/spin.h"

namespace everyfloat {
namespace {

// A kernel whose call takes a known time.
template <int kMicroseconds>
ef_kernel Taking(double max_ulp, unsigned default_for = 0, unsigned flags = 0) {
  ef_kernel kernel = {.op = EF_OP_TANH,
                      .flags = flags,
                      .default_for = default_for,
                      .max_ulp = max_ulp,
                      .run = [](size_t, const void*, void*) { Spin(kMicroseconds); }};
  kernel.meets = TiersMet(kernel);
  return kernel;
}

using Picks = std::vector<const ef_kernel*>;

Picks PicksAmong(
    const Picks& kernels, std::optional<Budget> budget = {},
    const EstimateCheck& check = [](const ef_kernel&) { return true; }) {
  Picks picks;
  for (const Choice& choice : Choose(kernels, Arrays(EF_TYPE_F32, {}, 1), budget, check)) {
    picks.push_back(choice.kernel);
  }
  return picks;
}

TEST(Choose, EachTierGetsTheFastestThatFits) {
  const ef_kernel slow = Taking<80>(1, kEveryTier);
  const ef_kernel middle = Taking<50>(3);
  const ef_kernel quick = Taking<25>(100);
  const ef_kernel wild = Taking<10>(5000);
  EXPECT_EQ(PicksAmong({&slow, &middle, &quick, &wild}), (Picks{&slow, &middle, &quick}));
}

TEST(Choose, TheDefaultStaysUnlessBeatenBeyondTheNoise) {
  const ef_kernel holder = Taking<200>(1, kPrecise);
  const ef_kernel barely = Taking<199>(1);
  const ef_kernel clearly = Taking<180>(1);
  EXPECT_EQ(PicksAmong({&barely, &holder}), Picks{&holder});
  EXPECT_EQ(PicksAmong({&holder, &clearly}), Picks{&clearly});
}

TEST(Choose, ABudgetFillsOnlyTheCustomTier) {
  const ef_kernel holder = Taking<80>(3, kStandard);
  const ef_kernel tight = Taking<120>(1);
  const ef_kernel loose = Taking<40>(10);
  const ef_kernel flushing = Taking<20>(8, 0, EF_KERNEL_FLUSHES_TINY);
  const Picks kernels = {&holder, &tight, &loose, &flushing};
  EXPECT_EQ(PicksAmong(kernels, Budget{10}), (Picks{&holder, &loose}));
  EXPECT_EQ(PicksAmong(kernels, Budget{10, true}), (Picks{&holder, &flushing}));
  EXPECT_EQ(PicksAmong(kernels, Budget{2}), (Picks{&holder, &tight}));
  EXPECT_EQ(PicksAmong(kernels, Budget{0.5}), (Picks{&holder, nullptr}));
}

TEST(Choose, AnEstimateMustKeepItsBoundOnThisCpu) {
  const ef_kernel holder = Taking<40>(100, kFast, EF_KERNEL_USES_ESTIMATE);
  const ef_kernel quick = Taking<20>(100, 0, EF_KERNEL_USES_ESTIMATE);
  const ef_kernel safe = Taking<80>(3);
  Picks checked;
  const auto passing = [&](const ef_kernel* sound) {
    checked.clear();
    return [&, sound](const ef_kernel& kernel) {
      checked.push_back(&kernel);
      return &kernel == sound;
    };
  };
  EXPECT_EQ(PicksAmong({&holder, &quick, &safe}, {}, passing(&quick)), Picks{&quick});
  EXPECT_EQ(checked, Picks{&quick});
  EXPECT_EQ(PicksAmong({&holder, &quick, &safe}, {}, passing(&holder)), Picks{&holder});
  EXPECT_EQ(checked, (Picks{&quick, &holder}));
  EXPECT_EQ(PicksAmong({&holder, &quick, &safe}, {}, passing(nullptr)), Picks{&safe});
  EXPECT_EQ(PicksAmong({&holder, &quick}, {}, passing(nullptr)), Picks{nullptr});
}

}  // namespace
}  // namespace everyfloat
