#include "eval/quantized/score.h"

#include <algorithm>
#include <cmath>

#include "eval/quantized/reference.h"
#include "src/quantized/codes.h"

namespace everyfloat::quantized {

std::vector<Result> Paired(const std::vector<int32_t>& inputs,
                           const std::vector<int32_t>& outputs) {
  std::vector<Result> results(outputs.size());
  for (size_t i = 0; i < results.size(); ++i) results[i] = {inputs[i], outputs[i]};
  return results;
}

void Score::Merge(const Score& other) {
  Score merged = other.worst_steps > worst_steps || inputs == 0 ? other : *this;
  merged.inputs = inputs + other.inputs;
  merged.correctly_rounded = correctly_rounded + other.correctly_rounded;
  merged.reversals = reversals + other.reversals;
  *this = merged;
}

Truth::Truth(const ef_quantized_spec& spec) : spec_(spec) {
  const ef_code_range codes = CodesOf(spec.type);
  const ef_code_range range = OutputRange(spec);
  for (int32_t code = codes.min; code <= codes.max; ++code) {
    const long double value = ApproximateValue(spec.op, RealValue(spec.input, code));
    if (std::isnan(value)) continue;
    domain_ = {points_.empty() ? code : domain_.min, code};
    const auto output = static_cast<double>(std::clamp<long double>(
        value / spec.output.scale + spec.output.zero_point, range.min, range.max));
    const double rounded = std::round(output);
    const bool is_near_tie = std::fabs(output - rounded) > 0.5 - 1e-9;
    points_.push_back(
        {value, output, is_near_tie ? *NearestCode(spec, code) : static_cast<int32_t>(rounded)});
  }
}

Score Truth::Judge(std::vector<Result> results) const {
  std::erase_if(results, [&](Result result) { return !Contains(domain_, result.input); });
  if (!std::ranges::is_sorted(results, {}, &Result::input))
    std::ranges::stable_sort(results, {}, &Result::input);
  Score score = {.worst_setting = spec_, .inputs = std::ssize(results)};
  for (size_t i = 0; i < results.size(); ++i) {
    const auto [input, output] = results[i];
    const Point& point = points_[input - domain_.min];
    score.correctly_rounded += output == point.nearest;
    // The nearest code is within half a step, whatever long double makes of a near-tie.
    double steps = std::fabs(output - point.output);
    if (output == point.nearest) steps = std::min(steps, 0.5);
    if (i == 0 || steps > score.worst_steps) {
      score.worst_steps = steps;
      score.worst_result = results[i];
      score.worst_true_output = point.output;
    }
    if (i == 0) continue;
    // Where long double cannot tell two values apart, their nearest codes still can.
    const Point& before = points_[results[i - 1].input - domain_.min];
    const int32_t rise = output - results[i - 1].output;
    const bool may_rise = point.value > before.value || point.nearest > before.nearest;
    const bool may_fall = point.value < before.value || point.nearest < before.nearest;
    score.reversals += (rise > 0 && !may_rise) || (rise < 0 && !may_fall);
  }
  return score;
}

}  // namespace everyfloat::quantized
