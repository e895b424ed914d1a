#include "eval/quantized/settings.h"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "common/error.h"
#include "eval/quantized/plan.h"
#include "eval/quantized/reference.h"
#include "src/quantized/codes.h"

namespace everyfloat::quantized {
namespace {

// Powers of two, which make ties, and the uneven scales of calibrated ranges such as [0, 6].
std::vector<ef_quantization> Grid(ef_type type) {
  if (type == EF_TYPE_S16) {
    return {{0x1p-12f, 0},     {0x1p-11f, 0},     {0x1p-10f, 0}, {11 / 32768.0f, 0},
            {1 / 32767.0f, 0}, {6 / 32767.0f, 0}, {0.003f, 0},   {0.0002f, -12000}};
  }
  std::vector<ef_quantization> grid = {{0x1p-4f, 0},  {0x1p-3f, 0},       {0x1p-7f, 0},
                                       {0.1f, 0},     {6 / 255.0f, -128}, {0.047f, -43},
                                       {0.0183f, 21}, {0.31f, 77}};
  for (ef_quantization& input : grid) input.zero_point += CodesOf(type).min + 128;
  return grid;
}

std::vector<ef_quantization> Inputs(ef_type type, const Choices& choices) {
  std::vector<ef_quantization> scaled =
      choices.input_scales.empty() ? Grid(type) : std::vector<ef_quantization>();
  for (const float scale : choices.input_scales) scaled.push_back({scale, 0});
  if (choices.input_zero_points.empty()) return scaled;
  std::vector<ef_quantization> inputs;
  for (const ef_quantization input : scaled) {
    for (const int32_t zero_point : choices.input_zero_points)
      inputs.push_back({input.scale, zero_point});
  }
  return inputs;
}

// 8-bit codes span the range of f and 0; 16-bit codes are symmetric.
ef_quantization FittedOutput(const ef_quantized_spec& spec) {
  const ef_code_range codes = CodesOf(spec.type);
  double low = 0;
  double high = 0;
  for (int32_t code = codes.min; code <= codes.max; ++code) {
    const long double y = ApproximateValue(spec.op, RealValue(spec.input, code));
    if (!(std::fabs(y) <= FLT_MAX)) continue;
    low = std::min(low, static_cast<double>(y));
    high = std::max(high, static_cast<double>(y));
  }
  if (low == high) return {1, 0};
  const auto scale = [](double step) { return std::max(static_cast<float>(step), FLT_MIN); };
  if (spec.type == EF_TYPE_S16) return {scale(std::max(-low, high) / INT16_MAX), 0};
  const float step = scale((high - low) / UINT8_MAX);
  return {step, codes.min + static_cast<int32_t>(std::lround(-low / step))};
}

// Fills in the output's scale only if it is given or usual.
ef_quantized_spec SpecOf(Function function, ef_quantization input, const Choices& choices) {
  ef_quantized_spec spec = {function.op, function.type, input, {1, 0}};
  ef_quantized_usual_output(function.op, function.type, &spec.output);
  spec.output = {choices.output_scale.value_or(spec.output.scale),
                 choices.output_zero_point.value_or(spec.output.zero_point)};
  spec.has_activation = choices.activation_min || choices.activation_max;
  spec.activation = {choices.activation_min.value_or(CodesOf(function.type).min),
                     choices.activation_max.value_or(CodesOf(function.type).max)};
  CheckSpec(spec);
  return spec;
}

bool LacksOutputScale(Function function, const Choices& choices) {
  ef_quantization usual;
  return !choices.output_scale &&
         ef_quantized_usual_output(function.op, function.type, &usual) != EF_OK;
}

}  // namespace

void RefuseForFloats(const Choices& choices) {
  if (choices != Choices()) {
    throw Error("scales, zero points and arithmetics are for s8, u8 and s16; leave them out");
  }
}

std::vector<ef_quantized_spec> Settings(Function function, const Choices& choices) {
  std::vector<ef_quantized_spec> settings;
  for (const ef_quantization input : Inputs(function.type, choices)) {
    ef_quantized_spec& spec = settings.emplace_back(SpecOf(function, input, choices));
    if (LacksOutputScale(function, choices)) {
      const ef_quantization fitted = FittedOutput(spec);
      spec.output = {fitted.scale, choices.output_zero_point.value_or(fitted.zero_point)};
    }
  }
  return settings;
}

ef_quantized_spec ExplicitSetting(Function function, const Choices& choices) {
  if (!function.IsQuantized())
    throw Error("{} is not quantized; use s8, u8 or s16", function.Name());
  if (choices.input_scales.size() != 1 || choices.input_zero_points.size() > 1) {
    throw Error("give one --input-scale, and one --input-zero-point unless it is 0");
  }
  ef_quantized_spec spec = SpecOf(function, Inputs(function.type, choices).front(), choices);
  if (LacksOutputScale(function, choices)) {
    throw Error("{} has no usual output scale; give --output-scale", ef_op_name(function.op));
  }
  if (!choices.arithmetics.empty()) spec.arithmetic = choices.arithmetics.front();
  return spec;
}

std::vector<ef_arithmetic> Arithmetics(const std::vector<ef_quantized_spec>& settings,
                                       const Choices& choices) {
  std::vector<ef_arithmetic> arithmetics;
  for (int i = 0; i < EF_ARITHMETIC_COUNT; ++i) {
    const auto arithmetic = static_cast<ef_arithmetic>(i);
    const bool is_chosen = std::ranges::count(choices.arithmetics, arithmetic) > 0;
    const bool applies = std::ranges::any_of(settings, [&](const ef_quantized_spec& spec) {
      return StatusOf(With(arithmetic, spec)) == EF_OK;
    });
    if (is_chosen && !applies) CheckSpec(With(arithmetic, settings.front()));
    if (is_chosen || (applies && choices.arithmetics.empty())) arithmetics.push_back(arithmetic);
  }
  return arithmetics;
}

}  // namespace everyfloat::quantized
