#include "eval/foreign/foreign.h"

#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>
#include <vector>

#include "common/error.h"
#include "eval/sweep.h"

namespace everyfloat {
namespace {

constexpr const char* kLibrary = "test/foreign/libkernels.so";
constexpr Function kSquare = {EF_TYPE_F32, EF_OP_SQUARE};

template <class T>
std::vector<T> Results(Function function, const ForeignOptions& options, const std::vector<T>& x) {
  std::vector<T> y(x.size() + 1, 77);
  LoadForeign(function, options).run(x.size(), x.data(), y.data());
  EXPECT_EQ(y.back(), 77);
  y.pop_back();
  return y;
}

std::string Refusal(const ForeignOptions& options) {
  try {
    LoadForeign(kSquare, options);
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

// Each runs in a new process, for a library is initialised only once.
TEST(ForeignDeathTest, ALibraryThatCrashesAsItLoadsIsRefused) {
  const auto load = [] {
    setenv("CRASH_ON_LOAD", "1", 1);
    std::fputs(Refusal({kLibrary, "square_nxy"}).c_str(), stderr);
    std::exit(0);
  };
  EXPECT_EXIT(load(), testing::ExitedWithCode(0), "cannot load .* SIGABRT");
}

TEST(ForeignDeathTest, AModeSetAsItLoadsIsAFaultAndLeavesOursAlone) {
  const auto sweep = [] {
    setenv("FLUSH_ON_LOAD", "1", 1);
    const Subject subject = LoadForeign(kSquare, {kLibrary, "square_nxy"});
    const volatile float tiny = 1e-20F;
    const Accuracy accuracy = Sweep(subject, {.range = Range::Between(kF32, 1, 1.001)});
    std::exit(tiny * tiny != 0 && accuracy.Fails(kModeChanged) ? 0 : 1);
  };
  EXPECT_EXIT(sweep(), testing::ExitedWithCode(0), "");
}

TEST(Foreign, EveryAbiGivesTheSameSquaresAtEveryLength) {
  const ForeignOptions declarations[] = {{kLibrary, "square_nxy"},
                                         {kLibrary, "square_yxn", "(y, x, int)"},
                                         {kLibrary, "square_xny", "X,N,Y"},
                                         {kLibrary, "square_scalar", "scalar"},
                                         {kLibrary, "square_four", "vector128"},
                                         {kLibrary, "square_xnnpack", "xnnpack", "fill_params"}};
  std::vector<float> x, squares;
  for (int n = 0; n <= 9; ++n) {
    for (const ForeignOptions& options : declarations) {
      EXPECT_EQ(Results(kSquare, options, x), squares) << options.symbol;
    }
    x.push_back(static_cast<float>(-n));
    squares.push_back(static_cast<float>(n * n));
  }
}

TEST(Foreign, CallsNarrowScalars) {
  EXPECT_EQ(Results<uint16_t>({EF_TYPE_F16, EF_OP_SQUARE}, {kLibrary, "square_half", "scalar-half"},
                              {0xC000, 0x4200}),
            (std::vector<uint16_t>{0x4400, 0x4880}));
  EXPECT_EQ(
      Results<int8_t>({EF_TYPE_S8, EF_OP_SQUARE}, {kLibrary, "square_code", "scalar"}, {-3, 11}),
      (std::vector<int8_t>{9, 121}));
}

TEST(Foreign, ReadsTheWidthOfLibmvecFromItsNames) {
  const bool avx2 = ef_isa_supported(EF_ISA_AVX2) != 0;
  const ForeignOptions floats = {"libmvec.so.1", avx2 ? "_ZGVdN8v_expf" : "_ZGVbN4v_expf",
                                 "vector"};
  for (const float y :
       Results(Function{EF_TYPE_F32, EF_OP_EXP}, floats, std::vector<float>(19, 1))) {
    EXPECT_NEAR(y, M_E, 1e-6);
  }
  const ForeignOptions doubles = {"libmvec.so.1", "_ZGVbN2v_exp", "libmvec"};
  for (const double y :
       Results(Function{EF_TYPE_F64, EF_OP_EXP}, doubles, std::vector<double>(5, 1))) {
    EXPECT_NEAR(y, M_E, 1e-14);
  }
}

TEST(Foreign, NamesTheCauseOfEachRefusal) {
  const std::pair<ForeignOptions, const char*> cases[] = {
      {{"./absent.so", "f"}, "cannot load --library './absent.so'"},
      {{kLibrary, "cube"}, "exports no 'cube'"},
      {{"", "cube"}, "name its --library"},
      {{kLibrary, "square_nxy", "x,x,n"}, "there is no ABI 'x,x,n'"},
      {{kLibrary, "square_four", "vector"}, "does not name its width"},
      {{kLibrary, "square_scalar", "scalar-half"}, "is for f16 and bf16"},
      {{kLibrary, "square_nxy", "array", "fill_params"}, "needs --abi xnnpack"},
      {{"libmvec.so.1", "_ZGVbN2v_exp", "vector"}, "no registers of 64 bits"}};
  for (const auto& [options, cause] : cases) {
    const std::string refusal = Refusal(options);
    EXPECT_NE(refusal.find(cause), std::string::npos) << refusal;
  }
}

}  // namespace
}  // namespace everyfloat
