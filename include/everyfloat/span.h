// Typed C++20 calls over std::span, or anything that converts to one.
//
//   std::vector<float> x = ..., y(x.size());
//   ef_status status = ef::sigmoid(x, y);
//   status = ef::gelu(x, x, EF_ACCURACY_FAST);
#ifndef EVERYFLOAT_SPAN_H_
#define EVERYFLOAT_SPAN_H_

#include <cstdint>
#include <span>
#include <utility>

#include "everyfloat.h"

namespace ef {

// C++20 has no 16-bit floats. To pass a type of your own, specialise type_of for it.
struct f16 {
  std::uint16_t bits;
};
struct bf16 {
  std::uint16_t bits;
};

template <class T>
inline constexpr ef_type type_of = EF_TYPE_COUNT;
template <>
inline constexpr ef_type type_of<float> = EF_TYPE_F32;
template <>
inline constexpr ef_type type_of<double> = EF_TYPE_F64;
template <>
inline constexpr ef_type type_of<f16> = EF_TYPE_F16;
template <>
inline constexpr ef_type type_of<bf16> = EF_TYPE_BF16;

template <class Range>
using element_of = typename decltype(std::span(std::declval<Range&>()))::element_type;

template <class Range>
concept output = (type_of<element_of<Range>> != EF_TYPE_COUNT);

// ef_apply. Sizes that differ give EF_ERROR_SHAPE_MISMATCH.
template <output Output>
[[nodiscard]] ef_status apply(ef_op op, std::span<const element_of<Output>> x, Output&& y,
                              ef_accuracy accuracy = EF_ACCURACY_STANDARD) {
  const std::span out(y);
  if (x.size() != out.size()) return EF_ERROR_SHAPE_MISMATCH;
  return ef_apply(op, type_of<element_of<Output>>, accuracy, x.size(), x.data(), out.data());
}

template <ef_op kOp>
struct function {
  template <output Output>
  [[nodiscard]] ef_status operator()(std::span<const element_of<Output>> x, Output&& y,
                                     ef_accuracy accuracy = EF_ACCURACY_STANDARD) const {
    return ef::apply(kOp, x, y, accuracy);
  }
};

inline constexpr function<EF_OP_SIGMOID> sigmoid;
inline constexpr function<EF_OP_TANH> tanh;
inline constexpr function<EF_OP_SILU> silu;
inline constexpr function<EF_OP_GELU> gelu;
inline constexpr function<EF_OP_EXP> exp;
inline constexpr function<EF_OP_LOG> log;
inline constexpr function<EF_OP_SIN> sin;
inline constexpr function<EF_OP_COS> cos;
inline constexpr function<EF_OP_SQRT> sqrt;
inline constexpr function<EF_OP_RSQRT> rsqrt;
inline constexpr function<EF_OP_ABS> abs;
inline constexpr function<EF_OP_SQUARE> square;
inline constexpr function<EF_OP_FLOOR> floor;
inline constexpr function<EF_OP_CEIL> ceil;
inline constexpr function<EF_OP_ROUND> round;
inline constexpr function<EF_OP_ROUND_EVEN> round_even;
inline constexpr function<EF_OP_LOGICAL_NOT> logical_not;

}  // namespace ef

#endif  // EVERYFLOAT_SPAN_H_
