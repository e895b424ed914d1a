#include "fit/certify.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "common/error.h"

namespace everyfloat::fit {
namespace {

constexpr int kMaxDepth = 160;
constexpr int kToleranceBits = 36;

// Cuts near the middle at a number of few bits, so that 0 or 1, where a function is likeliest to
// be awkward, soon becomes an end.
std::pair<Interval, Interval> Split(const Interval& piece) {
  const Rational step = Power(2, Exponent(piece.high - piece.low) - 1);
  Rational cut = NearestInteger(piece.Middle() / step) * step;
  if (piece.low < 0 && piece.high > 0) cut = 0;
  return {{piece.low, cut}, {cut, piece.high}};
}

double NearestToZero(const Interval& piece) {
  return NearestDouble(piece.low >= 0 ? piece.low : piece.high);
}

std::optional<double> FindSingularity(const Expression& function, const Interval& piece,
                                      int depth) {
  if (!function.MayJump(piece) && (function.Enclose(piece) || function.Model(piece, 18))) return {};
  if (depth == kMaxDepth) return NearestToZero(piece);
  const auto [left, right] = Split(piece);
  const auto found = FindSingularity(function, left, depth + 1);
  return found ? found : FindSingularity(function, right, depth + 1);
}

// unit * (c[0] + c[1] u + ...) for u in [-1, 1]. Integers keep its subdivision exact and cheap.
struct ScaledPolynomial {
  std::vector<mpz_class> c;
  Rational unit;

  // The half below u = 0 (side -1) or above (side 1), stretched over [-1, 1].
  ScaledPolynomial Half(int side) const {
    const size_t degree = c.size() - 1;
    ScaledPolynomial half{c, unit >> degree};
    for (size_t k = 0; k < degree; ++k) half.c[k] <<= degree - k;
    for (size_t pass = 0; pass < degree; ++pass) {
      for (size_t k = degree; k > pass; --k) half.c[k - 1] += side * half.c[k];
    }
    return half;
  }

  Rational UpperBound() const {
    mpz_class sum;
    for (const mpz_class& coefficient : c) sum += abs(coefficient);
    return sum * unit;
  }
};

// Branch and bound: a piece is settled once its bound is hardly above a value that is reached.
class Certifier {
 public:
  Certifier(LocalForms error, const Estimate& estimate)
      : error_(std::move(error)),
        noise_(estimate.noise),
        reached_(estimate.error),
        bits_(std::max(Exponent(estimate.size / Tolerance()), kToleranceBits)),
        result_{0, estimate.x} {}

  Supremum Run(Domain domain) {
    const auto precision = static_cast<int>(mpf_get_default_prec());
    SetPrecision(bits_ + 128);
    Cover({domain.low, domain.high}, 0);
    SetPrecision(precision);
    return result_;
  }

 private:
  Rational Tolerance() const { return (reached_ >> kToleranceBits) + noise_; }

  void Reach(const Rational& value, const Interval& piece) {
    if (value <= reached_) return;
    reached_ = value;
    result_.worst_x = piece.Middle().get_d();
  }

  bool Settle(const Rational& bound, bool last_chance) {
    if (!last_chance && bound > reached_ + 4 * Tolerance()) return false;
    result_.bound = std::max(result_.bound, bound);
    return true;
  }

  void Cover(const Interval& piece, int depth) {
    const Expression error = error_(piece.low * piece.high == 0 ? 0 : piece.Middle());
    if (const auto model = error.Model(piece, 12 + bits_ / 5)) {
      if (model->center == piece.Middle()) {
        Reach(abs(model->coefficients[0]) - model->remainder, piece);
      }
      if (model->remainder <= Tolerance()) return CoverModel(*model, piece);
    }
    // Beside a kink or a branch point, only a plain enclosure of a very narrow piece will do.
    const auto range = error.Enclose(piece);
    if (range && Settle(range->Magnitude(), depth == kMaxDepth)) return;
    if (depth == kMaxDepth) {
      throw Error("the error is unbounded near x = {:.9g}; check the pins and the weight",
                  NearestToZero(piece));
    }
    const auto [left, right] = Split(piece);
    Cover(left, depth + 1);
    Cover(right, depth + 1);
  }

  void CoverModel(const TaylorModel& model, const Interval& piece) {
    const Rational radius =
        Interval{piece.low - model.center, piece.high - model.center}.Magnitude();
    ScaledPolynomial polynomial{{}, Power(2, Exponent(Tolerance()) - 8)};
    Rational scale = 1 / polynomial.unit;
    for (const Rational& coefficient : model.coefficients) {
      polynomial.c.emplace_back(coefficient * scale);  // Loses less than a unit.
      scale *= radius;
    }
    const Rational slack = model.remainder + polynomial.c.size() * polynomial.unit;
    while (polynomial.c.size() > 1 && polynomial.c.back() == 0) polynomial.c.pop_back();
    const int side = sgn(piece.Middle() - model.center);
    CoverPolynomial(side == 0 ? polynomial : polynomial.Half(side), slack, piece);
  }

  // Ends, since the slack is under 1.5 tolerances.
  void CoverPolynomial(const ScaledPolynomial& polynomial, const Rational& slack,
                       const Interval& piece) {
    Reach(abs(polynomial.c[0]) * polynomial.unit - slack, piece);
    if (Settle(polynomial.UpperBound() + slack, false)) return;
    const std::pair<ScaledPolynomial, Interval> halves[] = {
        {polynomial.Half(-1), {piece.low, piece.Middle()}},
        {polynomial.Half(1), {piece.Middle(), piece.high}}};
    // The greater half first, or a slope would be climbed one tolerance at a time.
    const int first = abs(halves[1].first.c[0]) > abs(halves[0].first.c[0]) ? 1 : 0;
    for (const int i : {first, 1 - first})
      CoverPolynomial(halves[i].first, slack, halves[i].second);
  }

  const LocalForms error_;
  const Rational noise_;
  Rational reached_;
  const int bits_;  // That cancel between the terms and the tolerance.

  Supremum result_;
};

}  // namespace

std::optional<double> FindSingularity(const Expression& function, Domain domain) {
  return FindSingularity(function, {domain.low, domain.high}, 0);
}

Supremum Certify(const LocalForms& error, Domain domain, const Estimate& estimate) {
  return Certifier(error, estimate).Run(domain);
}

}  // namespace everyfloat::fit
