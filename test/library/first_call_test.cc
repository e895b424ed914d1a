// The first call, in a process whose cpuinfo cannot initialise.
#include <gtest/gtest.h>

#include <atomic>
#include <latch>
#include <thread>
#include <vector>

#include "everyfloat.h"

namespace {
std::atomic<int> initialisations = 0;
}

// Stands in for the shared library's.
extern "C" bool cpuinfo_initialize() {
  ++initialisations;
  return false;
}

namespace {

TEST(FirstCall, FromManyThreadsFallsBackToTheBaseline) {
  constexpr int kThreads = 64;
  std::latch start(kThreads);
  std::vector<float> values(kThreads, 0);
  {
    std::vector<std::jthread> threads;
    threads.reserve(kThreads);
    for (float& value : values) {
      threads.emplace_back([&] {
        start.arrive_and_wait();
        ef_apply(EF_OP_SIGMOID, EF_TYPE_F32, EF_ACCURACY_STANDARD, 1, &value, &value);
      });
    }
  }
  EXPECT_EQ(values, std::vector<float>(kThreads, 0.5));
  EXPECT_GE(initialisations, 1);

  const ef_kernel* kernel = nullptr;
  ASSERT_EQ(ef_kernel_select(EF_OP_SIGMOID, EF_TYPE_F32, EF_ACCURACY_STANDARD, &kernel), EF_OK);
  EXPECT_TRUE(kernel->isa == EF_ISA_SSE2 || kernel->isa == EF_ISA_NEONFMA) << kernel->name;
}

}  // namespace
