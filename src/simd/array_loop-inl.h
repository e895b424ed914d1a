// The one array loop. It owns unrolling, tails, conversion and the slow path, so that an algorithm
// is only a struct that takes a vector to a vector:
//
//   using Lane = float;                    what it computes in
//   static V Any(V x);                     right for every input
//
// and, if most inputs have a cheaper way:
//
//   static Bits<V> Alarm(V x);             zero in the ordinary lanes, and not in the rare ones
//   static V Ordinary(V x);                in the ordinary lanes, the same bits as Any
//
// Alarm may repeat the first steps of Ordinary: the compiler computes them once.
#if defined(EF_SIMD_ARRAY_LOOP_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef EF_SIMD_ARRAY_LOOP_INL_H_
#undef EF_SIMD_ARRAY_LOOP_INL_H_
#else
#define EF_SIMD_ARRAY_LOOP_INL_H_
#endif

#include "src/simd/storage-inl.h"

HWY_BEFORE_NAMESPACE();
namespace everyfloat::HWY_NAMESPACE {

template <class Algorithm>
using LanesOf = ScalableTag<typename Algorithm::Lane>;

template <class Algorithm>
concept HasSlowPath = requires(Vec<LanesOf<Algorithm>> x) { Algorithm::Alarm(x); };

template <class Algorithm, class V>
HWY_INLINE V Cheapest(V x) {
  if constexpr (HasSlowPath<Algorithm>) {
    return Algorithm::Ordinary(x);
  } else {
    return Algorithm::Any(x);
  }
}

// Four vectors at a time, up to the first four that hold a rare lane. Returns the count done.
template <class Storage, class Algorithm, class Element>
HWY_INLINE size_t MapOrdinary(size_t n, const Element* x, Element* y) {
  const LanesOf<Algorithm> d;
  const size_t two = 2 * Lanes(d);
  size_t i = 0;
  for (; n - i >= 2 * two; i += 2 * two) {
    Vec<decltype(d)> a, b, c, e;
    LoadTwo<Storage>(d, x + i, a, b);
    LoadTwo<Storage>(d, x + i + two, c, e);
    if constexpr (HasSlowPath<Algorithm>) {
      const auto alarm = Or(Or(Algorithm::Alarm(a), Algorithm::Alarm(b)),
                            Or(Algorithm::Alarm(c), Algorithm::Alarm(e)));
      if (HWY_UNLIKELY(!AllBits0(RebindToUnsigned<decltype(d)>(), alarm))) break;
    }
    StoreTwo<Storage>(d, Cheapest<Algorithm>(a), Cheapest<Algorithm>(b), y + i);
    StoreTwo<Storage>(d, Cheapest<Algorithm>(c), Cheapest<Algorithm>(e), y + i + two);
  }
  return i;
}

// Any inputs and any count. Out of line, to leave MapOrdinary its registers.
template <class Storage, class Algorithm, class Element>
HWY_NOINLINE void MapAny(size_t n, const Element* x, Element* y) {
  const LanesOf<Algorithm> d;
  size_t i = 0;
  if constexpr (HasSlowPath<Algorithm> && kHasVectors) {
    for (; n - i >= 2 * Lanes(d); i += 2 * Lanes(d)) {
      Vec<decltype(d)> a, b;
      LoadTwo<Storage>(d, x + i, a, b);
      StoreTwo<Storage>(d, Algorithm::Any(a), Algorithm::Any(b), y + i);
    }
  }
  const Rebind<Element, decltype(d)> elements;
  HWY_UNROLL(1)
  for (; i < n; i += Lanes(d)) {
    const auto in = Storage::Widen(d, LoadN(elements, x + i, n - i));
    StoreN(Storage::Narrow(Algorithm::Any(in)), elements, y + i, n - i);
  }
}

template <class Storage, class Algorithm>
void Map(size_t n, const void* input, void* output) {
  const auto* x = static_cast<const typename Storage::Element*>(input);
  auto* y = static_cast<typename Storage::Element*>(output);
  // Rare inputs come in crowds, so after meeting one, stay on the slow path for a stretch.
  constexpr size_t kStretch = 256;
  for (;;) {
    const size_t done = MapOrdinary<Storage, Algorithm>(n, x, y);
    n -= done, x += done, y += done;
    if (!HasSlowPath<Algorithm> || n <= kStretch) break;
    MapAny<Storage, Algorithm>(kStretch, x, y);
    n -= kStretch, x += kStretch, y += kStretch;
  }
  if (n != 0) MapAny<Storage, Algorithm>(n, x, y);
}

}  // namespace everyfloat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
