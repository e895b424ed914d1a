// What the quantized tests share.
#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <memory>
#include <sstream>
#include <string>
#include <vector>

#include "everyfloat/quantized.h"
#include "src/quantized/codes.h"

namespace everyfloat::quantized {

inline constexpr ef_type kTypes[] = {EF_TYPE_S8, EF_TYPE_U8, EF_TYPE_S16};

using OwnedPlan = std::unique_ptr<ef_quantized_plan, decltype(&ef_quantized_destroy)>;

inline std::string Describe(const ef_quantized_spec& spec) {
  std::ostringstream text;
  text << std::hexfloat << ef_type_name(spec.type) << '-' << ef_op_name(spec.op) << ' '
       << ef_arithmetic_name(spec.arithmetic) << " in " << spec.input.scale << ' '
       << spec.input.zero_point << " out " << spec.output.scale << ' ' << spec.output.zero_point
       << ' ' << (spec.kernel != nullptr ? spec.kernel->name : "");
  return text.str();
}

inline OwnedPlan Create(const ef_quantized_spec& spec) {
  ef_quantized_plan* plan = nullptr;
  EXPECT_EQ(ef_quantized_create(&spec, &plan), EF_OK) << Describe(spec);
  return {plan, ef_quantized_destroy};
}

inline ef_quantized_spec TfliteSpec(ef_op op, ef_type type, ef_quantization input) {
  ef_quantized_spec spec = {op, type, input, {}, EF_ARITHMETIC_TFLITE};
  ef_quantized_usual_output(op, type, &spec.output);
  return spec;
}

// Calls `body` with a value of the type's C type.
template <class Body>
auto WithType(ef_type type, Body body) {
  if (type == EF_TYPE_S8) return body(int8_t{});
  if (type == EF_TYPE_U8) return body(uint8_t{});
  return body(int16_t{});
}

// The plan's outputs for the codes of `inputs`, ascending.
inline std::vector<int> Outputs(const ef_quantized_spec& spec, ef_code_range inputs) {
  return WithType(spec.type, [&]<class T>(T) {
    std::vector<T> codes;
    for (int32_t code = inputs.min; code <= inputs.max; ++code)
      codes.push_back(static_cast<T>(code));
    EXPECT_EQ(
        ef_quantized_run(Create(spec).get(), codes.size(), codes.data(), codes.data(), nullptr),
        EF_OK)
        << Describe(spec);
    return std::vector<int>(codes.begin(), codes.end());
  });
}

inline int Output(const ef_quantized_spec& spec, int32_t code) {
  return Outputs(spec, {code, code})[0];
}

}  // namespace everyfloat::quantized
