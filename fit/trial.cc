#include "fit/trial.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace everyfloat::fit {

std::vector<Trial> TrySchemes(const Fit& fit) {
  const Type& type = fit.type.Arithmetic();
  const Domain domain = fit.goal.domain();
  const Evaluator approximation(fit.Subject().approximation);
  std::vector<double> inputs;
  std::vector<Sample> samples;
  std::vector<Real> exact;
  for (int i = 0; i < kTrialInputs; ++i) {
    const double x = type.Round(std::lerp(domain.low, domain.high, i / (kTrialInputs - 1.0)));
    const auto sample = domain.Contains(x) ? fit.goal.ExactlyAt(x) : std::nullopt;
    if (!sample) continue;
    inputs.push_back(x);
    samples.push_back(*sample);
    exact.push_back(approximation(x));
  }

  std::vector<Trial> trials;
  for (Scheme& scheme : SchemesFor(fit.Subject().approximation, type)) {
    const std::vector<double> results = scheme.graph.Evaluate(inputs, type);
    const bool works = !results.empty() && scheme.graph.FitsIn(type) &&
                       std::ranges::all_of(results, [](double y) { return std::isfinite(y); });
    double rounding = works ? 0 : HUGE_VAL;
    double total = rounding;
    for (size_t i = 0; works && i < results.size(); ++i) {
      const auto distance = [&](const Real& from) {
        return Real(abs(results[i] - from) * samples[i].weight).get_d();
      };
      rounding = std::max(rounding, distance(exact[i]));
      total = std::max(total, distance(samples[i].value));
    }
    trials.push_back({std::move(scheme), rounding, total});
  }
  return trials;
}

}  // namespace everyfloat::fit
