#include "fit/series.h"

#include <algorithm>
#include <array>
#include <vector>

namespace everyfloat::fit {
namespace {

using sollya::Construct;
using sollya::Object;

class Range {
 public:
  explicit Range(long value = 0) {
    mpfi_init2(value_, static_cast<mpfr_prec_t>(mpf_get_default_prec()));
    mpfi_set_si(value_, value);
  }
  explicit Range(const Interval& x) : Range() {
    mpfi_interv_q(value_, x.low.get_mpq_t(), x.high.get_mpq_t());
  }
  Range(const Range& other) : Range() { *this = other; }
  Range& operator=(const Range& other) {
    if (this != &other) mpfi_set(value_, other.value_);
    return *this;
  }
  ~Range() { mpfi_clear(value_); }

  Range operator+(const Range& other) const { return Apply(mpfi_add, other); }
  Range operator-(const Range& other) const { return Apply(mpfi_sub, other); }
  Range operator*(const Range& other) const { return Apply(mpfi_mul, other); }
  Range operator/(const Range& other) const { return Apply(mpfi_div, other); }
  bool IsZero() const { return mpfr_zero_p(&value_->left) && mpfr_zero_p(&value_->right); }
  bool IsFinite() const { return mpfi_bounded_p(value_) != 0; }

  Range Through(const Object& function) const {
    Range result;
    if (!sollya_lib_evaluate_function_over_interval(result.value_, function.get(),
                                                    Range(*this).value_)) {
      mpfr_set_nan(&result.value_->left);
    }
    return result;
  }
  std::optional<Interval> Bounds() const {
    return sollya::Bounds(Object(sollya_lib_range_from_interval(Range(*this).value_)));
  }

 private:
  Range Apply(int (*operation)(mpfi_ptr, mpfi_srcptr, mpfi_srcptr), const Range& other) const {
    Range result;
    operation(result.value_, value_, other.value_);
    return result;
  }

  mpfi_t value_;
};

// Term k encloses the k-th derivative divided by k!. An empty series is a failure.
using Series = std::vector<Range>;
// The series at the center, and the series at every point of the interval.
using Jet = std::array<Series, 2>;

// The sum of a[j] b[k - j], for j from `first` to k.
Range Convolve(const Series& a, const Series& b, size_t k, size_t first = 0) {
  Range sum;
  for (size_t j = first; j <= k; ++j) {
    if (!a[j].IsZero() && !b[k - j].IsZero()) sum = sum + a[j] * b[k - j];
  }
  return sum;
}

// Of u'(t) t, so that y' = g u' becomes k y[k] = Convolve(Scaled(u), g, k, 1).
Series Scaled(Series u) {
  for (size_t k = 0; k < u.size(); ++k) u[k] = u[k] * Range(static_cast<long>(k));
  return u;
}

Range Integrated(const Series& scaled, const Series& slope, size_t k) {
  return Convolve(scaled, slope, k, 1) / Range(static_cast<long>(k));
}

Jet Checked(Jet jet) {
  const auto finite = [](const Series& s) { return std::ranges::all_of(s, &Range::IsFinite); };
  return finite(jet[0]) && finite(jet[1]) ? jet : Jet{};
}

Jet Arithmetic(sollya_base_function_t head, Jet a, Jet b) {
  // If u(c) = 0, term k of u/(x - c) is a mean of term k + 1 of u between c and x.
  while (head == SOLLYA_BASE_FUNC_DIV && !a[0].empty() && !b[0].empty() && a[0][0].IsZero() &&
         b[0][0].IsZero()) {
    for (Series* series : {&a[0], &a[1], &b[0], &b[1]}) series->erase(series->begin());
  }
  Jet y;
  for (const int side : {0, 1}) {
    const Series& u = a[side];
    const Series& v = b[side];
    for (size_t k = 0; k < std::min(u.size(), v.size()); ++k) {
      y[side].push_back(head == SOLLYA_BASE_FUNC_ADD   ? u[k] + v[k]
                        : head == SOLLYA_BASE_FUNC_SUB ? u[k] - v[k]
                        : head == SOLLYA_BASE_FUNC_MUL
                            ? Convolve(u, v, k)
                            : (u[k] - Convolve(v, y[side], k, 1)) / v[0]);
    }
  }
  return Checked(y);
}

Jet Constant(const Range& value, size_t terms) {
  Series series(terms);
  if (terms > 0) series[0] = value;
  return Checked({series, series});
}

Jet Evaluate(const Object& function, const Jet& x);

// Each function y of u satisfies y' = slope u'.
Jet Elementary(sollya_base_function_t head, const Jet& u) {
  if (u[0].empty()) return {};
  const Object function = Construct(head, Construct(SOLLYA_BASE_FUNC_FREE_VARIABLE).get());
  const Object derivative(sollya_lib_diff(function.get()));
  const bool exponential = head == SOLLYA_BASE_FUNC_EXP || head == SOLLYA_BASE_FUNC_EXP_M1;
  const bool circular = head == SOLLYA_BASE_FUNC_SIN || head == SOLLYA_BASE_FUNC_COS;
  const bool hyperbolic = head == SOLLYA_BASE_FUNC_SINH || head == SOLLYA_BASE_FUNC_COSH;
  const bool tangent = head == SOLLYA_BASE_FUNC_TAN || head == SOLLYA_BASE_FUNC_TANH;
  const bool root = head == SOLLYA_BASE_FUNC_SQRT;
  // These slopes depend on y, and grow with it a term at a time.
  const bool recurrent = exponential || circular || hyperbolic || tangent || root;
  Jet slopes = recurrent ? Jet{} : Evaluate(derivative, u);
  if (!recurrent && slopes[0].size() != u[0].size()) return {};
  const Range sign(circular || head == SOLLYA_BASE_FUNC_TANH ? -1 : 1);

  Jet result;
  for (const int side : {0, 1}) {
    const Series scaled = Scaled(u[side]);
    Series& y = result[side];
    Series& slope = slopes[side];
    y = {u[side][0].Through(function)};
    if (recurrent) slope = {u[side][0].Through(derivative)};
    for (size_t k = 1; k < scaled.size(); ++k) {
      y.push_back(Integrated(scaled, slope, k));
      if (exponential) slope.push_back(y[k]);
      if (circular || hyperbolic) slope.push_back(sign * Integrated(scaled, y, k));
      if (tangent) slope.push_back(sign * Convolve(y, y, k));
      if (root) slope.push_back((Range() - Convolve(y, slope, k, 1)) / y[0]);
    }
  }
  return Checked(result);
}

Jet Power(Jet base, const Jet& exponent) {
  if (exponent[1].size() < 2) return {};
  const auto range = exponent[1][0].Bounds();  // Over the whole interval.
  if (!range || range->low != range->high || range->low.get_den() != 1) {
    const Jet logarithm = Elementary(SOLLYA_BASE_FUNC_LOG, base);
    return Elementary(SOLLYA_BASE_FUNC_EXP, Arithmetic(SOLLYA_BASE_FUNC_MUL, exponent, logarithm));
  }
  const Jet one = Constant(Range(1), base[0].size());
  Jet product = one;
  for (mpz_class n = abs(range->low.get_num()); n > 0; n /= 2) {
    if (n % 2 != 0) product = Arithmetic(SOLLYA_BASE_FUNC_MUL, product, base);
    if (n > 1) base = Arithmetic(SOLLYA_BASE_FUNC_MUL, base, base);
  }
  return range->low < 0 ? Arithmetic(SOLLYA_BASE_FUNC_DIV, one, product) : product;
}

// Sorts the factors of a product to either side of one division, where any two zeros can cancel.
void Factor(const Object& function, const Jet& x, std::optional<Jet>& above,
            std::optional<Jet>& below) {
  const auto [head, operands] = sollya::Decompose(function);
  if (head == SOLLYA_BASE_FUNC_MUL || head == SOLLYA_BASE_FUNC_DIV) {
    const bool turn = head == SOLLYA_BASE_FUNC_DIV;
    Factor(operands[0], x, above, below);
    Factor(operands[1], x, turn ? below : above, turn ? above : below);
  } else {
    const Jet factor = Evaluate(function, x);
    above = above ? Arithmetic(SOLLYA_BASE_FUNC_MUL, *above, factor) : factor;
  }
}

Jet Evaluate(const Object& function, const Jet& x) {
  const auto [head, operands] = sollya::Decompose(function);
  const size_t terms = x[0].size();
  if (head == SOLLYA_BASE_FUNC_FREE_VARIABLE) return x;
  if (operands.empty()) return Constant(Range().Through(function), terms);
  if (head == SOLLYA_BASE_FUNC_MUL || head == SOLLYA_BASE_FUNC_DIV) {
    std::optional<Jet> above;
    std::optional<Jet> below;
    Factor(function, x, above, below);
    return below ? Arithmetic(SOLLYA_BASE_FUNC_DIV, *above, *below) : *above;
  }
  const Jet first = Evaluate(operands[0], x);
  switch (head) {
    case SOLLYA_BASE_FUNC_NEG:
      return Arithmetic(SOLLYA_BASE_FUNC_SUB, Constant(Range(), terms), first);
    case SOLLYA_BASE_FUNC_POW:
      return Power(first, Evaluate(operands[1], x));
    case SOLLYA_BASE_FUNC_ABS:
    case SOLLYA_BASE_FUNC_FLOOR:
    case SOLLYA_BASE_FUNC_CEIL:
    case SOLLYA_BASE_FUNC_NEARESTINT:
      return {};
    default:
      return operands.size() == 1 ? Elementary(head, first)
                                  : Arithmetic(head, first, Evaluate(operands[1], x));
  }
}

}  // namespace

std::optional<TaylorModel> Expand(const Object& function, const Rational& center, const Interval& x,
                                  int order) {
  Jet variable = {Series(order + 2), Series(order + 2)};
  variable[0][0] = Range(Interval{center, center});
  variable[1][0] = Range(x);
  variable[0][1] = variable[1][1] = Range(1);
  const auto [at_center, throughout] = Evaluate(function, variable);
  if (at_center.size() < 2) return {};

  TaylorModel model{center};
  const Rational radius = Interval{x.low - center, x.high - center}.Magnitude();
  Rational power = 1;
  for (size_t k = 0; k + 1 < at_center.size(); ++k, power *= radius) {
    const auto term = at_center[k].Bounds();
    if (!term) return {};
    model.coefficients.push_back(term->low);
    model.remainder += (term->high - term->low) * power;
  }
  const auto lagrange = throughout.back().Bounds();
  if (!lagrange) return {};
  model.remainder += lagrange->Magnitude() * power;
  return model;
}

}  // namespace everyfloat::fit
