#include "fit/fit.h"

#include <algorithm>
#include <charconv>
#include <string_view>

#include "common/error.h"
#include "fit/certify.h"
#include "fit/parse.h"
#include "fit/rounding.h"

namespace everyfloat::fit {
namespace {

constexpr int kBoundDigits = 9;

int ParseDegree(std::string_view text, int limit) {
  if (text.empty() || text.find_first_not_of("0123456789") != std::string_view::npos) {
    throw Error("a degree is a whole number from 0 up, not '{}'", text);
  }
  int degree = limit + 1;
  std::from_chars(text.data(), text.data() + text.size(), degree);
  if (degree > limit) throw Error("degree {} is past the limit of {}", text, limit);
  return degree;
}

Degree ParseDegrees(std::string_view text) {
  const size_t slash = text.find('/');
  if (slash == std::string_view::npos) return {ParseDegree(text, kMaxDegree)};
  return {ParseDegree(text.substr(0, slash), kMaxRationalDegree),
          ParseDegree(text.substr(slash + 1), kMaxRationalDegree)};
}

Pins ParsePins(const std::vector<std::string>& texts, const Type& type) {
  Pins pins;
  for (std::string_view text : texts) {
    const size_t equals = text.find('=');
    if (equals == std::string_view::npos) {
      throw Error("the pin '{}' is not DEGREE=VALUE, such as --pin 0=1", text);
    }
    const size_t start = text.starts_with('p') || text.starts_with('q') ? 1 : 0;
    const Term term{text.starts_with('q'),
                    ParseDegree(text.substr(start, equals - start), kMaxDegree)};
    const Rational value = RoundCoefficient(term, ParseConstant(text.substr(equals + 1)), type);
    if (!pins.emplace(term, value).second) throw Error("{} is pinned twice", term.Name());
  }
  return pins;
}

Polynomial ParsePolynomial(std::string_view text, const Type& type) {
  constexpr int kDigits = 400;  // More than any fit prints, and an end to those of 1/3.
  Polynomial p;
  for (size_t start = 0, end = 0; end < text.size() || p.empty(); start = end + 1) {
    if (p.size() > kMaxDegree) throw Error("the degree is past the limit of {}", kMaxDegree);
    end = std::min(text.find(',', start), text.size());
    const Rational value = ParseConstant(text.substr(start, end - start));
    const bool is_decimal = RoundToDigits(value, kDigits) == value;
    p.push_back(RoundCoefficient({false, static_cast<int>(p.size())},
                                 is_decimal ? value : RoundToDigits(value, 40), type));
  }
  return p;
}

class Solver {
 public:
  Solver(const Goal& goal, Basis basis, const Type& type, Pins pins)
      : goal_(goal), basis_(basis), type_(type), pins_(std::move(pins)) {}

  Certified Best(Degree degree) const {
    auto [shape, survey] = Prepare(degree);
    for (int attempt = 0; attempt < 8; ++attempt) {
      const Minimax ideal = Ideal(shape, survey);
      RefusePole(shape.With(ideal.values));
      const Approximation rounded = RoundCoefficients(shape, ideal, type_, survey);
      RefusePole(rounded);
      Certified result = Prove(rounded, shape.symmetry);
      // The proof finds any feature so narrow that the search stepped over it.
      const Sample worst =
          goal_.At(shape.symmetry == Symmetry::kNone ? result.worst_x : std::abs(result.worst_x));
      if (abs(worst.Error(Evaluator(rounded))) <=
          1.001 * survey.MaxError(rounded) + survey.noise()) {
        return result;
      }
      survey.Refine(worst);
    }
    throw Error("the fit did not converge: the function has too fine a grain; narrow the domain");
  }

  Certified Lowest(const Rational& max_error) const {
    const auto could_meet = [&](int degree) {
      auto [shape, survey] = Prepare({degree});
      return Ideal(shape, survey, /*bits=*/12).error <= Real(max_error) * 1.001;
    };
    int low = pins_.empty() ? 0 : pins_.rbegin()->first.degree;
    int high = low;
    while (!could_meet(high)) {
      if (high == kMaxDegree) {
        throw Error("no degree up to the limit of {} meets that error; narrow the domain", high);
      }
      low = high + 1;
      high = std::min(2 * high + 1, kMaxDegree);
    }
    while (low < high) {
      const int middle = (low + high) / 2;
      if (could_meet(middle)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    // Rounding the coefficients costs some accuracy, which a few more of them may win back.
    for (int degree = low;; ++degree) {
      Certified result = Best({degree});
      if (result.max_error <= max_error) return result;
      if (degree == std::min(low + 4, kMaxDegree)) {
        throw Error("{} coefficients do not meet that error at degrees {} to {}; widen --type",
                    type_.name, low, degree);
      }
    }
  }

  Certified Prove(const Approximation& approximation, Symmetry symmetry) const {
    const auto degree =
        static_cast<int>(approximation.numerator.size() + approximation.denominator.size()) - 2;
    const Survey survey(goal_, /*folded=*/false, degree);
    const Peak peak = survey.Peaks(approximation)[0];
    const auto [bound, worst_x] =
        Certify([&](const Rational& center) { return goal_.ErrorOf(approximation, center); },
                goal_.domain(),
                {Rational(peak.height), peak.sample.x.get_d(), Rational(survey.size()),
                 Rational(survey.noise())});
    return {approximation, symmetry, RoundToDigits(bound, kBoundDigits, Direction::kAwayFromZero),
            worst_x};
  }

 private:
  std::pair<Shape, Survey> Prepare(Degree degree) const {
    const int total = degree.numerator + degree.denominator;
    SetPrecision(PrecisionFor(goal_.domain(), total));
    const Shape shape = Shape::For(goal_, basis_, degree, pins_);
    return {shape, Survey(goal_, shape.symmetry != Symmetry::kNone, total)};
  }

  static Minimax Ideal(const Shape& shape, Survey& survey, int bits = 42) {
    if (auto ideal = FindMinimax(shape, survey, bits)) return *ideal;
    throw Error("the fit did not converge{}; try another degree or a narrower domain",
                shape.fixed.IsRational() ? ", as when a pole strays into the domain" : "");
  }

  void RefusePole(const Approximation& approximation) const {
    if (!approximation.IsRational()) return;
    if (const auto x =
            FindSingularity(Expression(1) / approximation.Denominator(0), goal_.domain())) {
      throw Error("the fit has a pole in the domain, near x = {:.9g}; try other degrees", *x);
    }
  }

  const Goal& goal_;
  const Basis basis_;
  const Type& type_;
  const Pins pins_;
};

}  // namespace

Fit Solve(const Request& request) {
  SetPrecision(256);
  const Type& type = Type::Named(request.type);
  const Domain domain = ParseDomain(request.domain);
  const Expression function = ParseFunction(request.function);
  std::optional<Expression> weight;
  if (request.weight) weight = ParseFunction(*request.weight);
  const Goal goal(function, domain, request.error == "relative", weight);
  const Basis basis{request.basis == "chebyshev", domain};
  const Solver solver(goal, basis, type, ParsePins(request.pins, type));

  if (request.degree) return {goal, type, solver.Best(ParseDegrees(*request.degree))};
  if (request.max_error) {
    const Rational max_error = ParseConstant(*request.max_error);
    if (max_error <= 0) throw Error("--max-error must be more than 0");
    return {goal, type, solver.Lowest(max_error)};
  }
  if (!request.coefficients) throw Error("give one of --degree, --max-error and --coefficients");
  const Approximation given{basis, ParsePolynomial(*request.coefficients, type)};
  const Certified best = solver.Best({static_cast<int>(given.numerator.size()) - 1});
  return {goal, type, best, solver.Prove(given, Symmetry::kNone)};
}

}  // namespace everyfloat::fit
