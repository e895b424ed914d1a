// The C API's names, refusals and choice of kernel.
#include <gtest/gtest.h>

#include <cfenv>
#include <cstdlib>
#include <set>
#include <string>

#include "test/library/support.h"

namespace everyfloat {
namespace {

constexpr ef_type kFloatTypes[] = {EF_TYPE_F32, EF_TYPE_F16, EF_TYPE_BF16, EF_TYPE_F64};

ef_status Sigmoid(size_t n, const float* x, float* y) {
  return ef_apply(EF_OP_SIGMOID, EF_TYPE_F32, EF_ACCURACY_STANDARD, n, x, y);
}

template <class Enum>
void ExpectRoundTrip(Enum count, const char* (*name_of)(Enum),
                     ef_status (*from_name)(const char*, Enum*)) {
  Enum value = count;
  for (int i = 0; i < count; ++i) {
    ASSERT_EQ(from_name(name_of(static_cast<Enum>(i)), &value), EF_OK);
    EXPECT_EQ(value, i);
  }
  EXPECT_EQ(name_of(count), nullptr);
  EXPECT_EQ(name_of(static_cast<Enum>(-1)), nullptr);
  EXPECT_EQ(from_name("", &value), EF_ERROR_UNKNOWN_NAME);
  EXPECT_EQ(from_name(nullptr, &value), EF_ERROR_INVALID_ARGUMENT);
}

TEST(Api, NamesGoBothWays) {
  ExpectRoundTrip(EF_OP_COUNT, ef_op_name, ef_op_from_name);
  ExpectRoundTrip(EF_TYPE_COUNT, ef_type_name, ef_type_from_name);
  ExpectRoundTrip(EF_ACCURACY_COUNT, ef_accuracy_name, ef_accuracy_from_name);
  ExpectRoundTrip(EF_ISA_COUNT, ef_isa_name, ef_isa_from_name);
  ef_op op = EF_OP_ANY;
  EXPECT_EQ(ef_op_from_name("Round-EVEN", &op), EF_OK);
  EXPECT_EQ(op, EF_OP_ROUND_EVEN);
}

TEST(Api, EveryStatusHasItsOwnMessage) {
  std::set<std::string> messages = {ef_status_message(static_cast<ef_status>(-1))};
  for (int status = EF_OK; status <= EF_ERROR_CAPACITY; ++status) {
    EXPECT_TRUE(messages.insert(ef_status_message(static_cast<ef_status>(status))).second);
  }
}

TEST(Api, RefusesBadArgumentsAndWritesNothing) {
  float x[8] = {};
  const auto apply = [&](int op, int type, int accuracy) {
    return ef_apply(static_cast<ef_op>(op), static_cast<ef_type>(type),
                    static_cast<ef_accuracy>(accuracy), 1, x, x);
  };
  EXPECT_EQ(apply(-1, 0, 0), EF_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(apply(EF_OP_COUNT, 0, 0), EF_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(apply(0, EF_TYPE_COUNT, 0), EF_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(apply(0, 0, 1 << 30), EF_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(apply(0, EF_TYPE_S8, 0), EF_ERROR_UNSUPPORTED);
  EXPECT_EQ(apply(0, 0, EF_ACCURACY_CUSTOM), EF_ERROR_UNSUPPORTED);
  EXPECT_EQ(Sigmoid(1, nullptr, x), EF_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(Sigmoid(1, x, nullptr), EF_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(Sigmoid(4, x, x + 3), EF_ERROR_OVERLAP);
  EXPECT_EQ(Sigmoid(4, x + 3, x), EF_ERROR_OVERLAP);
  for (const float value : x) EXPECT_EQ(value, 0);

  EXPECT_EQ(Sigmoid(0, nullptr, nullptr), EF_OK);
  EXPECT_EQ(Sigmoid(4, x, x + 4), EF_OK);
  EXPECT_EQ(x[7], 0.5F);
}

TEST(Api, KernelsHaveUniqueNames) {
  ASSERT_GT(ef_kernel_count(), 0U);
  for (size_t i = 0; i < ef_kernel_count(); ++i) {
    const ef_kernel* found = nullptr;
    EXPECT_EQ(ef_kernel_from_name(ef_kernel_at(i)->name, &found), EF_OK);
    EXPECT_EQ(found, ef_kernel_at(i)) << ef_kernel_at(i)->name;
  }
  EXPECT_EQ(ef_kernel_at(ef_kernel_count()), nullptr);
}

TEST(Api, TheClassicSigmoidsAreOnEveryIsa) {
  for (int isa = 0; isa < EF_ISA_COUNT; ++isa) {
    if (!ef_isa_supported(static_cast<ef_isa>(isa))) continue;
    for (const char* variant : {"/p5", "/lut64-p2"}) {
      const std::string name =
          "f32-sigmoid/" + (ef_isa_name(static_cast<ef_isa>(isa)) + std::string(variant));
      const ef_kernel* kernel = nullptr;
      EXPECT_EQ(ef_kernel_from_name(name.c_str(), &kernel), EF_OK) << name;
    }
  }
}

// Where the environment names the ISA that must be picked, as it does on emulated CPUs.
TEST(Dispatch, PicksTheBestIsaAllowed) {
  int best = EF_ISA_COUNT - 1;
  while (!ef_isa_available(static_cast<ef_isa>(best))) --best;
  const ef_kernel* kernel = nullptr;
  ASSERT_EQ(ef_kernel_select(EF_OP_SIGMOID, EF_TYPE_F32, EF_ACCURACY_STANDARD, &kernel), EF_OK);
  EXPECT_EQ(kernel->isa, best);
  if (const char* expected = std::getenv("EXPECTED_ISA")) {
    EXPECT_STREQ(ef_isa_name(kernel->isa), expected);
  }
  EXPECT_EQ(ef_max_isa_status() != EF_OK, std::getenv("EXPECT_BAD_CAP") != nullptr);
}

TEST(Dispatch, EveryFunctionHasAKernelWithinEachTier) {
  for (int op = 0; op < EF_OP_COUNT; ++op) {
    for (const ef_type type : kFloatTypes) {
      for (const ef_accuracy tier : {EF_ACCURACY_STANDARD, EF_ACCURACY_PRECISE, EF_ACCURACY_FAST}) {
        const ef_kernel* kernel = nullptr;
        const ef_status status = ef_kernel_select(static_cast<ef_op>(op), type, tier, &kernel);
        if (type == EF_TYPE_F64 && tier == EF_ACCURACY_PRECISE && status == EF_ERROR_UNSUPPORTED) {
          continue;
        }
        ASSERT_EQ(status, EF_OK) << op << " " << type << " " << tier;
        EXPECT_TRUE(kernel->meets >> tier & 1) << kernel->name;
        EXPECT_TRUE(tier == EF_ACCURACY_FAST || kernel->flags == 0) << kernel->name;

        constexpr size_t kCount = 300;
        const Bytes inputs = MixedInputs(type, kCount, 100, op);
        Bytes outputs(inputs.size());
        ASSERT_EQ(ef_apply(kernel->op, type, tier, kCount, inputs.data(), outputs.data()), EF_OK);
        EXPECT_EQ(outputs, Outputs(*kernel, inputs)) << kernel->name;
      }
    }
  }
}

TEST(Api, LeavesTheFloatingPointModeAlone) {
  std::fesetround(FE_UPWARD);
  for (const ef_kernel* kernel : RunnableKernels()) {
    Outputs(*kernel, MixedInputs(kernel->type, 100, 10, 0));
    EXPECT_EQ(std::fegetround(), FE_UPWARD) << kernel->name;
  }
  std::fesetround(FE_TONEAREST);
}

}  // namespace
}  // namespace everyfloat
