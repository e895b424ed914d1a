// How a file of algorithms writes its rows of the registry.
#if defined(EF_SIMD_ROWS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef EF_SIMD_ROWS_INL_H_
#undef EF_SIMD_ROWS_INL_H_
#else
#define EF_SIMD_ROWS_INL_H_
#endif

#include "src/simd/array_loop-inl.h"

HWY_BEFORE_NAMESPACE();
namespace everyfloat::HWY_NAMESPACE {

// A bound that depends on whether multiplications and additions are fused.
constexpr double WithFmaElse(double fused, double unfused) { return kHasFma ? fused : unfused; }

// The array loop over `Algorithm`, as a kernel of this target if kHere. `max_ulp` is the
// evaluator's worst error, rounded up; for f64, which can only be sampled, it leaves a margin.
template <class Storage, class Algorithm, bool kHere = true>
constexpr auto Row(std::string_view variant, double max_ulp, unsigned default_for = 0,
                   unsigned flags = 0) {
  std::array<ef_kernel, kHere ? 1 : 0> rows{};
  if constexpr (kHere) {
    rows[0] = {.type = Storage::kType,
               .isa = kIsa,
               .flags = flags,
               .default_for = default_for,
               .max_ulp = max_ulp,
               .run = Map<Storage, Algorithm>};
    std::copy(variant.begin(), variant.end(), rows[0].name);
  }
  return rows;
}

// Not constexpr, so that reaching it stops the build.
void ErrorADefaultKernelMustMeetItsTier();

template <class... Rows>
constexpr auto RowsOf(ef_op op, const Rows&... each) {
  auto rows = Join(each...);
  for (ef_kernel& row : rows) {
    row.op = op;
    row.meets = TiersMet(row);
    row = Named(row, kOpNames[op], row.name);
    if ((row.default_for & ~row.meets) != 0) ErrorADefaultKernelMustMeetItsTier();
  }
  return rows;
}

}  // namespace everyfloat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
