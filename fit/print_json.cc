#include <cmath>
#include <nlohmann/json.hpp>

#include "common/page.h"
#include "fit/print.h"
#include "fit/report_assets.h"
#include "fit/trial.h"

namespace everyfloat::fit {
namespace {

using Json = nlohmann::ordered_json;

// JSON's numbers may have any length, but the library's may not. So a long one travels as a string
// with a mark that no expression can contain.
Json Exact(const Rational& value) { return "#" + Decimal(value); }

std::string Dump(const Json& json, int indent) {
  std::string text = json.dump(indent);
  for (size_t at = 0; (at = text.find("\"#", at)) != std::string::npos;) {
    text.erase(text.find('"', at + 1), 1).erase(at, 2);
  }
  return text;
}

Json Describe(const Certified& certified, const Type& type) {
  Json json = {{"max_error", Exact(certified.max_error)}, {"worst_input", certified.worst_x}};
  const auto add = [&](const std::string& key, const Polynomial& p) {
    for (const Rational& c : p) json[key].push_back(type.IsReal() ? Exact(c) : Json(c.get_d()));
    for (const Rational& c : p) json[key + "_text"].push_back(type.Literal(c));
  };
  add("coefficients", certified.approximation.numerator);
  if (certified.approximation.IsRational()) add("denominator", certified.approximation.denominator);
  return json;
}

Json Describe(const Request& request, const Fit& fit) {
  const Approximation& approximation = fit.Subject().approximation;
  Json json = {{"version", 1},
               {"function", request.function},
               {"domain", {fit.goal.domain().low, fit.goal.domain().high}},
               {"error", request.error},
               {"weight", request.weight ? Json(*request.weight) : Json()},
               {"type", fit.type.name},
               {"basis", request.basis},
               {"symmetry", SymmetryName(fit.best.symmetry)},
               {"degree", approximation.numerator.size() - 1},
               {"denominator_degree", approximation.denominator.size() - 1}};
  json.update(Describe(fit.Subject(), fit.type));
  if (fit.given) json["best"] = Describe(fit.best, fit.type);
  json["evaluated_in"] = fit.type.Arithmetic().name;
  for (const auto& [scheme, rounding_error, total_error] : TrySchemes(fit)) {
    const Cost cost = scheme.graph.Count();
    json["schemes"].push_back({{"name", scheme.name},
                               {"variable_products", cost.variable_products},
                               {"constant_products", cost.constant_products},
                               {"additions", cost.additions},
                               {"divisions", cost.divisions},
                               {"depth_constants_free", cost.depth_constants_free},
                               {"depth_constants_counted", cost.depth_constants_counted},
                               {"rounding_error", rounding_error},
                               {"total_error", total_error}});
  }
  return json;
}

// The error is null where it is undefined.
Json Curves(const Goal& goal, const Certified& certified, const char* label) {
  const Evaluator evaluator(certified.approximation);
  // u runs from -1 to 1 across the domain.
  const auto point = [&](double u) -> Json {
    const double x = std::lerp(goal.domain().low, goal.domain().high, (u + 1) / 2);
    const auto sample = std::isfinite(x) ? goal.ExactlyAt(x) : std::nullopt;
    return {{"x", x},
            {"y", sample ? Json(NearestDouble(Rational(sample->Error(evaluator)))) : Json()}};
  };
  Json json = {{"label", label}};
  constexpr int kSteps = 800;
  for (int i = 0; i <= kSteps; ++i) {
    json["inside"].push_back(point(-std::cos(M_PI * i / kSteps)));
    json["around"].push_back(point(4.0 * i / kSteps - 2));
  }
  for (const int percent : {1, 2, 5, 10, 25, 50, 100}) {
    const double u = 1 + percent / 100.0;
    json["beyond"].push_back({{"percent", percent}, {"below", point(-u)}, {"above", point(u)}});
  }
  return json;
}

}  // namespace

std::string ToJson(const Request& request, const Fit& fit) {
  return Dump(Describe(request, fit), 2) + "\n";
}

std::string ToReport(const Request& request, const Fit& fit) {
  Json json = Describe(request, fit);
  json["title"] = Title(request);
  json["error_name"] = ErrorName(request);
  if (fit.given) json["curves"].push_back(Curves(fit.goal, *fit.given, "yours"));
  json["curves"].push_back(Curves(fit.goal, fit.best, "the best"));
  return Page(Title(request), kReportBody, Dump(json, -1), kReportScript);
}

}  // namespace everyfloat::fit
