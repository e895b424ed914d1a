#include "eval/quantized/score.h"

#include <algorithm>
#include <cmath>

#include "eval/quantized/reference.h"
#include "src/quantized/codes.h"

namespace everyfloat::quantized {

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

Score Truth::Judge(int32_t first, std::span<const int32_t> outputs) const {
  Score score = {.worst_setting = spec_};
  const int32_t last = std::min(domain_.max, first + static_cast<int32_t>(outputs.size()) - 1);
  for (int32_t code = std::max(domain_.min, first); code <= last; ++code) {
    const Point& point = points_[code - domain_.min];
    const int32_t output = outputs[code - first];
    if (const double steps = std::fabs(output - point.output);
        steps > score.worst_steps || score.inputs == 0) {
      score.worst_steps = steps;
      score.worst_input = code;
      score.worst_output = output;
      score.worst_true_output = point.output;
    }
    if (score.inputs > 0) {
      // Where long double cannot tell neighbours apart, their nearest codes still can.
      const Point& before = points_[code - domain_.min - 1];
      const int32_t rise = output - outputs[code - first - 1];
      const bool may_rise = point.value > before.value || point.nearest > before.nearest;
      const bool may_fall = point.value < before.value || point.nearest < before.nearest;
      score.reversals += (rise > 0 && !may_rise) || (rise < 0 && !may_fall);
    }
    ++score.inputs;
    score.correctly_rounded += output == point.nearest;
  }
  return score;
}

}  // namespace everyfloat::quantized
