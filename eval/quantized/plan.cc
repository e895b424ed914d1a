#include "eval/quantized/plan.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>

#include "common/error.h"
#include "common/subject.h"
#include "src/quantized/codes.h"

namespace everyfloat::quantized {
namespace {

static_assert(std::endian::native == std::endian::little);

std::string FunctionsOf(ef_arithmetic arithmetic, ef_type type) {
  std::string names;
  for (int op = 0; op < EF_OP_COUNT; ++op) {
    const ef_quantized_spec spec = {static_cast<ef_op>(op), type, {1, 0}, {1, 0}, arithmetic};
    if (StatusOf(spec) == EF_ERROR_UNSUPPORTED) continue;
    names += (names.empty() ? "" : ", ") + std::string(ef_op_name(spec.op));
  }
  return names.empty() ? "nothing" : names;
}

std::string Refusal(const ef_quantized_spec& spec, ef_status status) {
  const std::string name = Function{spec.type, spec.op}.Name();
  const char* type = ef_type_name(spec.type);
  const ef_code_range codes = CodesOf(spec.type);
  if (!IsQuantized(spec.type)) return name + " is not quantized; use s8, u8 or s16";
  switch (status) {
    case EF_ERROR_SCALE: {
      const bool input = !std::isfinite(spec.input.scale) || spec.input.scale <= 0;
      return fmt::format("the {} scale is {} as a binary32; it must be positive and finite",
                         input ? "input" : "output", (input ? spec.input : spec.output).scale);
    }
    case EF_ERROR_ZERO_POINT: {
      const bool input = !Contains(codes, spec.input.zero_point);
      return fmt::format("the {} zero point {} is outside {}; give one from {} to {}",
                         input ? "input" : "output", (input ? spec.input : spec.output).zero_point,
                         type, codes.min, codes.max);
    }
    case EF_ERROR_ACTIVATION_RANGE:
      return fmt::format("the activation range [{}, {}] holds no code; {} has those from {} to {}",
                         spec.activation.min, spec.activation.max, type, codes.min, codes.max);
    case EF_ERROR_OUTPUT_QUANTIZATION: {
      ef_quantization usual = {};
      ef_quantized_usual_output(spec.op, spec.type, &usual);
      return fmt::format(
          "tflite's {} must have output scale {} and output zero point {}{}; use those, or "
          "--arithmetic nearest",
          name, double{usual.scale}, usual.zero_point,
          spec.type == EF_TYPE_S16 ? ", and input zero point 0" : "");
    }
    case EF_ERROR_UNSUPPORTED:
      return fmt::format("{} has no {} (on {} it has {}); use --arithmetic nearest",
                         ef_arithmetic_name(spec.arithmetic), name, type,
                         FunctionsOf(spec.arithmetic, spec.type));
    default:
      return ef_status_message(status);
  }
}

}  // namespace

Plan::Plan(const ef_quantized_spec& spec) : type_(spec.type), plan_(nullptr, ef_quantized_destroy) {
  ef_quantized_plan* plan = nullptr;
  if (const ef_status status = ef_quantized_create(&spec, &plan); status != EF_OK) {
    throw Error("{}", Refusal(spec, status));
  }
  plan_.reset(plan);
}

std::vector<int32_t> Plan::Outputs() const {
  std::string codes = Pack(type_, Ascending(domain()));
  const ef_status status =
      ef_quantized_run(get(), Count(domain()), codes.data(), codes.data(), nullptr);
  if (status != EF_OK) throw Error("{}", ef_status_message(status));
  return Unpack(type_, codes);
}

ef_status StatusOf(const ef_quantized_spec& spec) {
  size_t size = 0;
  return ef_quantized_plan_size(&spec, &size);
}

void CheckSpec(const ef_quantized_spec& spec) {
  if (const ef_status status = StatusOf(spec); status != EF_OK) {
    throw Error("{}", Refusal(spec, status));
  }
}

std::vector<const ef_kernel*> KernelsFor(ef_quantized_spec spec) {
  std::vector<const ef_kernel*> kernels = KernelsOf({spec.type, EF_OP_ANY});
  std::erase_if(kernels, [&](const ef_kernel* kernel) {
    spec.kernel = kernel;
    return !ef_isa_available(kernel->isa) || StatusOf(spec) != EF_OK;
  });
  return kernels;
}

std::string Pack(ef_type type, const std::vector<int32_t>& codes) {
  const size_t size = ef_type_size(type);
  std::string bytes(codes.size() * size, '\0');
  for (size_t i = 0; i < codes.size(); ++i) std::memcpy(&bytes[i * size], &codes[i], size);
  return bytes;
}

std::vector<int32_t> Unpack(ef_type type, std::string_view bytes) {
  const size_t size = ef_type_size(type);
  const ef_code_range range = CodesOf(type);
  std::vector<int32_t> codes(bytes.size() / size);
  for (size_t i = 0; i < codes.size(); ++i) {
    std::memcpy(&codes[i], &bytes[i * size], size);
    if (codes[i] > range.max) codes[i] -= Count(range);
  }
  return codes;
}

std::vector<int32_t> Ascending(ef_code_range range) {
  std::vector<int32_t> codes(Count(range));
  std::iota(codes.begin(), codes.end(), range.min);
  return codes;
}

}  // namespace everyfloat::quantized
