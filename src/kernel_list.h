// Building rows of the registry, at compile time.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <string_view>

#include "everyfloat.h"
#include "src/names.h"

namespace everyfloat {

// The rows that one source file contributes.
using KernelList = std::span<const ef_kernel>;

// Sets of tiers, for ef_kernel's `meets` and `default_for`.
inline constexpr unsigned kStandard = 1U << EF_ACCURACY_STANDARD;
inline constexpr unsigned kPrecise = 1U << EF_ACCURACY_PRECISE;
inline constexpr unsigned kFast = 1U << EF_ACCURACY_FAST;
inline constexpr unsigned kEveryTier = kStandard | kPrecise | kFast;

// The tiers whose ceiling the kernel's declared bound is under.
constexpr unsigned TiersMet(const ef_kernel& kernel) {
  const double bound = kernel.max_ulp;
  const auto tiers = [](unsigned set, bool met) { return met ? set : 0U; };
  if (kernel.type == EF_TYPE_F64) {
    return tiers(kPrecise, bound <= 1) | tiers(kStandard | kFast, bound <= 3.5);
  }
  if (kernel.type != EF_TYPE_F32) {
    return tiers(kPrecise, bound <= 0.5) | tiers(kStandard | kFast, bound < 1);
  }
  const double standard = kernel.op == EF_OP_SIGMOID && kernel.isa >= EF_ISA_AVX2 ? 2.5 : 3.5;
  const bool keeps_tiny = (kernel.flags & EF_KERNEL_FLUSHES_TINY) == 0;
  return tiers(kPrecise, keeps_tiny && bound <= 1) |
         tiers(kStandard, keeps_tiny && bound <= standard) | tiers(kFast, bound <= 4096);
}

// Gives the kernel its name, "<type>-<subject>/<isa>/<variant>".
constexpr ef_kernel Named(ef_kernel kernel, std::string_view subject, std::string_view variant) {
  char* end = kernel.name;
  for (const std::string_view part : std::initializer_list<std::string_view>{
           kTypeNames[kernel.type], "-", subject, "/", kIsaNames[kernel.isa], "/", variant}) {
    end = std::copy(part.begin(), part.end(), end);
  }
  *end = '\0';
  return kernel;
}

template <size_t... kSizes>
constexpr auto Join(const std::array<ef_kernel, kSizes>&... parts) {
  std::array<ef_kernel, (kSizes + ...)> rows{};
  auto end = rows.begin();
  ((end = std::copy(parts.begin(), parts.end(), end)), ...);
  return rows;
}

}  // namespace everyfloat
