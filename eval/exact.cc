#include "eval/exact.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <mutex>
#include <vector>

#include "common/range/format.h"
#include "eval/reference.h"

namespace everyfloat {
namespace {

// f(x), truncated. Near zero a term that breaks a tie is x times smaller than the first.
class Exact : public Real {
 public:
  Exact(Function function, uint64_t input) : Exact(function, Value(function, input)) {}

 private:
  static double Value(Function function, uint64_t input) {
    return Format::Of(function.type).Value(input);
  }
  Exact(Function function, double x)
      : Real((function.type == EF_TYPE_F64 ? 160 : 96) - std::clamp(std::ilogb(x), -1100, 0)) {
    Real input(53);
    mpfr_set_d(*input, x, MPFR_RNDN);
    ReferenceOf(function.op).exact(**this, *input);
  }
};

double RoundedToOdd(mpfr_ptr value) {
  const double truncated = mpfr_get_d(value, MPFR_RNDZ);
  if (mpfr_nan_p(value) || mpfr_cmp_d(value, truncated) == 0) return truncated;
  return std::bit_cast<double>(std::bit_cast<uint64_t>(truncated) | 1);
}

}  // namespace

double UlpError(Function function, uint64_t input, uint64_t output) {
  const Format format = Format::Of(function.type);
  const double y = format.Value(output);
  const auto all_or_nothing = [](bool right) { return right ? 0 : Reference::kInfinity; };
  Exact f(function, input);
  if (mpfr_nan_p(*f) || std::isnan(y)) return all_or_nothing(mpfr_nan_p(*f) && std::isnan(y));

  const mpfr_exp_t exponent = mpfr_regular_p(*f) ? mpfr_get_exp(*f) - 1 : format.MinExponent();
  if (mpfr_inf_p(*f) || exponent > format.MaxExponent()) {
    return all_or_nothing(std::isinf(y) && (y > 0) == (mpfr_sgn(*f) > 0));
  }
  if (std::isinf(format.Value(input))) return all_or_nothing(mpfr_cmp_d(*f, y) == 0);

  Real error(53);
  if (std::isinf(y)) {
    mpfr_set_si_2exp(*error, y > 0 ? 1 : -1, format.MaxExponent() + 1, MPFR_RNDN);
  } else {
    mpfr_set_d(*error, y, MPFR_RNDN);
  }
  mpfr_sub(*error, *error, *f, MPFR_RNDA);
  const mpfr_exp_t binade = std::max<mpfr_exp_t>(exponent, format.MinExponent());
  mpfr_mul_2si(*error, *error, format.fraction_bits - binade, MPFR_RNDA);
  return std::min(std::abs(mpfr_get_d(*error, MPFR_RNDA)), kHugeError);
}

uint64_t CorrectlyRounded(Function function, uint64_t input) {
  Exact f(function, input);
  const bool is_double = function.type == EF_TYPE_F64;
  return Format::Of(function.type)
      .Nearest(is_double ? mpfr_get_d(*f, MPFR_RNDN) : RoundedToOdd(*f));
}

std::string ExactDecimal(Function function, uint64_t input) {
  Exact f(function, input);
  // Far beyond every format the references saturate, and their digits mean nothing.
  if (mpfr_regular_p(*f) && mpfr_get_exp(*f) < -2500) mpfr_set_zero(*f, mpfr_sgn(*f));
  if (mpfr_regular_p(*f) && mpfr_get_exp(*f) > 2500) mpfr_set_inf(*f, mpfr_sgn(*f));
  std::array<char, 64> text{};
  const int digits = Format::Of(function.type).fraction_bits * 3 / 10 + 5;
  mpfr_snprintf(text.data(), text.size(), "%.*Rg", digits, *f);
  return text.data();
}

std::span<const double> ExactTable(Function function) {
  struct Table {
    std::once_flag once;
    std::vector<double> values;
  };
  static std::array<std::array<Table, EF_OP_COUNT>, EF_TYPE_COUNT> tables;
  Table& table = tables.at(function.type).at(function.op);
  std::call_once(table.once, [&] {
    for (uint64_t input = 0; input < 1 << 16; ++input) {
      table.values.push_back(RoundedToOdd(*Exact(function, input)));
    }
    mpfr_free_cache();
  });
  return table.values;
}

const char* MpfrVersion() { return mpfr_get_version(); }

}  // namespace everyfloat
