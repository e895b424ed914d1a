#include "test/library/support.h"

#include <fp16.h>

#include <bit>
#include <cmath>
#include <limits>
#include <random>

namespace everyfloat {

std::vector<const ef_kernel*> RunnableKernels() {
  std::vector<const ef_kernel*> kernels;
  for (size_t i = 0; const ef_kernel* kernel = ef_kernel_at(i); ++i) {
    if (kernel->run != nullptr && ef_isa_available(kernel->isa)) kernels.push_back(kernel);
  }
  return kernels;
}

uint64_t Encode(ef_type type, double value) {
  if (type == EF_TYPE_F64) return std::bit_cast<uint64_t>(value);
  const auto single = static_cast<float>(value);
  if (type == EF_TYPE_F16) return fp16_ieee_from_fp32_value(single);
  const auto bits = std::bit_cast<uint32_t>(single);
  return type == EF_TYPE_F32 ? bits : (bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
}

double Decode(ef_type type, uint64_t bits) {
  if (type == EF_TYPE_F64) return std::bit_cast<double>(bits);
  if (type == EF_TYPE_F16) return fp16_ieee_to_fp32_value(static_cast<uint16_t>(bits));
  return std::bit_cast<float>(static_cast<uint32_t>(type == EF_TYPE_F32 ? bits : bits << 16));
}

Bytes MixedInputs(ef_type type, size_t n, unsigned rare_one_in, uint64_t seed) {
  constexpr double kInf = std::numeric_limits<double>::infinity();
  constexpr double kSpecial[] = {0.0,  -0.0, kInf, -kInf, NAN,  -100, 88.5, -21.9,
                                 21.9, -45,  -740, 1e-40, 1e30, 3e5,  1,    -13.5};
  std::mt19937_64 random(seed);
  const size_t size = ef_type_size(type);
  Bytes bytes(n * size);
  // Whole arrays of positives let log and rsqrt stay on their ordinary paths.
  const double lowest = seed % 2 == 0 ? -20 : 0;
  for (size_t i = 0; i < n; ++i) {
    uint64_t bits = random();
    if (random() % rare_one_in != 0) {
      bits = Encode(type, lowest + (20 - lowest) * static_cast<double>(bits >> 11) * 0x1p-53);
    } else if (random() % 2 == 0) {
      bits = Encode(type, kSpecial[bits % std::size(kSpecial)]);
    }
    std::memcpy(&bytes[i * size], &bits, size);
  }
  return bytes;
}

size_t FirstDifference(ef_type type, size_t n, const void* a, const void* b) {
  if (n == 0 || std::memcmp(a, b, n * ef_type_size(type)) == 0) return n;
  for (size_t i = 0; i < n; ++i) {
    const uint64_t left = ElementAt(type, a, i);
    const uint64_t right = ElementAt(type, b, i);
    if (left != right && !(std::isnan(Decode(type, left)) && std::isnan(Decode(type, right)))) {
      return i;
    }
  }
  return n;
}

Bytes Outputs(const ef_kernel& kernel, const Bytes& inputs) {
  Bytes outputs(inputs.size());
  kernel.run(inputs.size() / ef_type_size(kernel.type), inputs.data(), outputs.data());
  return outputs;
}

}  // namespace everyfloat
