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
// Alarm may repeat the first steps of Ordinary: the compiler computes them once. Where Any is very
// dear, a mask NeedsAny(x) can clear false alarms. An algorithm that is short of registers sets
// kManyConstants.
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

template <class Algorithm, class V, class... More>
HWY_INLINE bool IsOrdinary(V first, More... more) {
  if constexpr (HasSlowPath<Algorithm>) {
    Bits<V> alarm = Algorithm::Alarm(first);
    ((alarm = Or(alarm, Algorithm::Alarm(more))), ...);
    return HWY_LIKELY(AllBits0(DFromV<Bits<V>>(), alarm));
  } else {
    return true;
  }
}

template <class Algorithm, class V>
HWY_INLINE V Cheapest(V x) {
  if constexpr (HasSlowPath<Algorithm>) {
    return Algorithm::Ordinary(x);
  } else {
    return Algorithm::Any(x);
  }
}

// Four vectors at a time, or two where four would spill, up to the first that hold a rare lane.
// Returns the count done.
template <class Storage, class Algorithm, class Element>
HWY_INLINE size_t MapOrdinary(size_t n, const Element* x, Element* y) {
  constexpr bool kFour =
      !(kConstantsNeedRegisters && requires { requires Algorithm::kManyConstants; });
  const LanesOf<Algorithm> d;
  const size_t two = 2 * Lanes(d);
  const size_t step = kFour ? 2 * two : two;
  size_t i = 0;
  for (; n - i >= step; i += step) {
    Vec<decltype(d)> a, b, c, e;
    LoadTwo<Storage>(d, x + i, a, b);
    LoadTwo<Storage>(d, x + i + step - two, c, e);
    if (!IsOrdinary<Algorithm>(a, b, c, e)) break;
    StoreTwo<Storage>(d, Cheapest<Algorithm>(a), Cheapest<Algorithm>(b), y + i);
    if (kFour) StoreTwo<Storage>(d, Cheapest<Algorithm>(c), Cheapest<Algorithm>(e), y + i + two);
  }
  return i;
}

// The slow path, for an even number of vectors. Out of line, to leave MapOrdinary its registers.
template <class Storage, class Algorithm, class Element>
HWY_NOINLINE void MapRare(size_t n, const Element* x, Element* y) {
  const LanesOf<Algorithm> d;
  HWY_UNROLL(1)
  for (size_t i = 0; i < n; i += 2 * Lanes(d)) {
    Vec<decltype(d)> a, b;
    LoadTwo<Storage>(d, x + i, a, b);
    if constexpr (requires { Algorithm::NeedsAny(a); }) {
      if (AllFalse(d, Or(Algorithm::NeedsAny(a), Algorithm::NeedsAny(b)))) {
        StoreTwo<Storage>(d, Algorithm::Ordinary(a), Algorithm::Ordinary(b), y + i);
        continue;
      }
    }
    StoreTwo<Storage>(d, Algorithm::Any(a), Algorithm::Any(b), y + i);
  }
}

// A vector at a time, the last one perhaps partial.
template <class Storage, class Algorithm, class Element>
HWY_NOINLINE void MapFew(size_t n, const Element* x, Element* y) {
  const LanesOf<Algorithm> d;
  const Rebind<Element, decltype(d)> elements;
  HWY_UNROLL(1)
  for (size_t i = 0; i < n; i += Lanes(d)) {
    const auto in = Storage::Widen(d, LoadN(elements, x + i, n - i));
    const auto out = IsOrdinary<Algorithm>(in) ? Cheapest<Algorithm>(in) : Algorithm::Any(in);
    StoreN(Storage::Narrow(out), elements, y + i, n - i);
  }
}

template <class Storage, class Algorithm, class Element>
HWY_NOINLINE void MapMany(size_t n, const Element* x, Element* y) {
  const size_t block = 4 * Lanes(LanesOf<Algorithm>());
  while (n >= block) {
    size_t done = MapOrdinary<Storage, Algorithm>(n, x, y);
    if constexpr (HasSlowPath<Algorithm>) {
      // Rare inputs come in crowds, so after meeting one, stay on the slow path for a stretch.
      const size_t stretch = HWY_MIN((n - done) / block, 8) * block;
      if (stretch != 0) MapRare<Storage, Algorithm>(stretch, x + done, y + done);
      done += stretch;
    }
    n -= done, x += done, y += done;
  }
  if (n != 0) MapFew<Storage, Algorithm>(n, x, y);
}

template <class Storage, class Algorithm>
void Map(size_t n, const void* input, void* output) {
  const auto* x = static_cast<const typename Storage::Element*>(input);
  auto* y = static_cast<typename Storage::Element*>(output);
  if (n < 4 * Lanes(LanesOf<Algorithm>())) return MapFew<Storage, Algorithm>(n, x, y);
  MapMany<Storage, Algorithm>(n, x, y);
}

}  // namespace everyfloat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
