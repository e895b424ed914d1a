#include <algorithm>
#include <cmath>

#include "common/error.h"
#include "fit/parse.h"
#include "fit/print.h"
#include "fit/trial.h"

namespace everyfloat::fit {
namespace {

std::string DegreeName(const Approximation& approximation) {
  const size_t degree = approximation.numerator.size() - 1;
  if (!approximation.IsRational()) return std::to_string(degree);
  return fmt::format("{}/{}", degree, approximation.denominator.size() - 1);
}

// Those that symmetry does not make zero.
std::vector<Term> TermsOf(const Certified& certified) {
  const Approximation& approximation = certified.approximation;
  std::vector<Term> terms;
  terms.reserve(approximation.numerator.size() + approximation.denominator.size());
  for (int k = 0; k < std::ssize(approximation.numerator); ++k) terms.push_back({false, k});
  for (int k = 0; approximation.IsRational() && k < std::ssize(approximation.denominator); ++k) {
    terms.push_back({true, k});
  }
  std::erase_if(terms, [&](Term term) {
    return term.In(approximation) == 0 && Vanishes(certified.symmetry, term) &&
           (term.degree > 0 || approximation.numerator.size() > 1);
  });
  return terms;
}

std::string Listing(std::string_view heading, const Request& request, const Certified& certified,
                    const Type& type) {
  std::string text = fmt::format("\n{} of degree {}: {} at most {}\n", heading,
                                 DegreeName(certified.approximation), ErrorName(request),
                                 Decimal(certified.max_error));
  for (const Term term : TermsOf(certified)) {
    const Rational& value = term.In(certified.approximation);
    const auto signed_text = [&](const std::string& digits) {
      return value < 0 ? digits : " " + digits;
    };
    text += fmt::format("  {:<4}", term.Name());
    if (!type.IsReal()) {
      const int digits = 2 + type.bits * 3 / 10;  // Enough to tell it from its neighbours.
      text += fmt::format("{:<26}", signed_text(Decimal(RoundToDigits(value, digits))));
    }
    text += signed_text(type.Literal(value)) + "\n";
  }
  return text;
}

std::string SchemeTable(const Fit& fit) {
  const auto row = [](const auto&... cells) {
    return fmt::format("{:<30}{:>9}{:>9}{:>6}{:>6}{:>9}{:>11}{:>11}\n", cells...);
  };
  const auto figure = [](double error) {
    return std::isfinite(error) ? fmt::format("{:.2e}", error) : "no room";
  };
  const Type& type = fit.type.Arithmetic();
  std::string text = fmt::format("\n{:<30}{:>18}{:>21}{:>22}\n", "", "products by a",
                                 "depth, constants", fmt::format("sampled error, {}", type.name));
  text += row("scheme", "variable", "constant", "sums", "free", "counted", "rounding", "total");
  for (const auto& [scheme, rounding_error, total_error] : TrySchemes(fit)) {
    const Cost cost = scheme.graph.Count();
    text += row(scheme.name, cost.variable_products, cost.constant_products, cost.additions,
                cost.depth_constants_free, cost.depth_constants_counted, figure(rounding_error),
                figure(total_error));
  }
  return text + (fit.Subject().approximation.IsRational() ? "Each also divides once.\n" : "");
}

}  // namespace

std::string Title(const Request& request) {
  const size_t colon = request.domain.find(':');
  return fmt::format("{} on [{}, {}]", Normalized(request.function),
                     Normalized(request.domain.substr(0, colon)),
                     Normalized(request.domain.substr(colon + 1)));
}

std::string ErrorName(const Request& request) {
  return request.error + " error" + (request.weight ? " times " + Normalized(*request.weight) : "");
}

const char* SymmetryName(Symmetry symmetry) {
  return symmetry == Symmetry::kNone ? "none" : symmetry == Symmetry::kEven ? "even" : "odd";
}

std::string ToTable(const Request& request, const Fit& fit) {
  const Basis& basis = fit.best.approximation.basis;
  std::string text = fmt::format("{}; symmetry {}; {} coefficients of ", Title(request),
                                 SymmetryName(fit.best.symmetry), fit.type.name);
  text += basis.chebyshev ? fmt::format("T_k(t), where t runs from -1 at x = {} to 1 at x = {}\n",
                                        basis.domain.low, basis.domain.high)
                          : "x^k\n";
  if (fit.given) text += Listing("Yours,", request, *fit.given, fit.type);
  text += Listing("The best", request, fit.best, fit.type);
  return text + (fit.given ? "\nTo evaluate yours:" : "") + SchemeTable(fit);
}

std::string ToHex(const Request& request, const Fit& fit) {
  const Certified& subject = fit.Subject();
  std::string lists[2];
  for (const Term term : TermsOf(subject)) {
    std::string& list = lists[term.in_denominator];
    list += (list.empty() ? "{" : ", ") + fit.type.Literal(term.In(subject.approximation));
  }
  return fmt::format("{}}}\n{}// {} at most {}\n", lists[0],
                     lists[1].empty() ? "" : lists[1] + "}\n", ErrorName(request),
                     Decimal(subject.max_error));
}

std::string ToC(const Request& request, const Fit& fit) {
  const std::string wanted =
      request.scheme.value_or(request.basis == "chebyshev" ? "clenshaw" : "horner");
  const Type& type = fit.type.Arithmetic();
  std::string choices;
  for (const auto& [scheme, rounding_error, total_error] : TrySchemes(fit)) {
    choices += fmt::format(" {}", scheme.name);
    if (scheme.name != wanted) continue;
    if (!std::isfinite(total_error)) {
      throw Error("{} cannot hold a constant or a step of {}; choose another --scheme or --type",
                  type.name, wanted);
    }
    return fmt::format(
        "/* {}, degree {}, by {}.\n"
        " * In exact arithmetic, the {} is at most {}.\n"
        " * As written, with no step fused, it reaches {:.3g} on up to {} evenly spaced inputs. "
        "*/\n"
        "{}",
        Title(request), DegreeName(fit.Subject().approximation), wanted, ErrorName(request),
        Decimal(fit.Subject().max_error), total_error, kTrialInputs,
        scheme.graph.ToC(request.name.value_or("fit"), type));
  }
  throw Error("this fit has no scheme '{}'; use one of{}", wanted, choices);
}

}  // namespace everyfloat::fit
