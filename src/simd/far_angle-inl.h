// Reduces an angle of any size, after Payne and Hanek: multiply by 1/(2 pi) piece by piece,
// exactly, dropping whole turns as they appear.
#if defined(EF_SIMD_FAR_ANGLE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef EF_SIMD_FAR_ANGLE_INL_H_
#undef EF_SIMD_FAR_ANGLE_INL_H_
#else
#define EF_SIMD_FAR_ANGLE_INL_H_
#endif

#include "src/simd/nearest-inl.h"

HWY_BEFORE_NAMESPACE();
namespace everyfloat::HWY_NAMESPACE {

// Exact: the bits of 1/(2 pi) after the point.
inline constexpr uint64_t kTurnBits[] = {
    0x28BE60DB9391054A, 0x7F09D5F47D4D3770, 0x36D8A5664F10E410, 0x7F9458EAF7AEF158,
    0x6DC91B8E909374B8, 0x01924BBA82746487, 0x3F877AC72C4A69CF, 0xBA208D7D4BAED121,
    0x3A671C09AD17DF90, 0x4E64758E60D4CE7D, 0x272117E2EF7E4A0E, 0xC7FE25FFF7816603,
    0xFBCBC462D6829B47, 0xDB4D9FB3C9F2C26D, 0xD3D18FD9A797FA8B, 0x5D49EEB1FAF97C5E,
    0xCF41CE7DE294A4BA, 0x9AFED7EC47E35742, 0x1580CC11BF1EDAEA};

// Those from `first` to before `first + count`, as an integer. Bit 0 is worth 1/2.
constexpr double TurnBits(int first, int count) {
  uint64_t bits = 0;
  for (int i = first; i < first + count; ++i) {
    bits = 2 * bits + (i < 0 ? 0 : kTurnBits[i / 64] >> (63 - i % 64) & 1);
  }
  return static_cast<double>(bits);
}

template <class V>
HWY_INLINE V LessWholeTurns(V turns) {
  return Sub(turns, Round(turns));
}

using HalfTurns = Nearest<double, 2>;

// For an angle of turns + rest + kPhase/2, takes the nearest whole number n of half turns from the
// first and last terms, and leaves n in `tagged`.
template <double kPhase, class V>
HWY_INLINE V LessHalfTurns(V turns, V rest, V& tagged) {
  const V phase = Splat<V>(kPhase / 2);
  tagged = HalfTurns::Tagged(Add(turns, Add(rest, phase)), 2);
  return Add(turns, HalfTurns::AddTimes(phase, HalfTurns::Scaled(tagged), -0.5));
}

// For a float, held in a double, whose product with a piece of 28 bits is exact. From 2^81 up, the
// first two pieces give only whole turns; below it, three pieces and a rounded rest are enough. A
// float comes within 2^-32 turns of a zero of sin or cos, so the fraction is kept in two doubles.
template <double kPhase>
struct FarFloat {
  template <class V>
  static HWY_INLINE V Of(V x) {
    V high = LessWholeTurns(Mul(x, Piece<0, 28>(x)));
    V low = Mul(x, Piece<3, 53>(x));
    AddProduct(x, Piece<1, 28>(x), high, low);
    high = LessWholeTurns(high);
    AddProduct(x, Piece<2, 28>(x), high, low);
    V n;
    high = LessHalfTurns<kPhase>(high, low, n);
    return HalfTurns::NegatedIfOdd(Mul(Add(high, low), Splat<V>(2 * kPi[0])), n);
  }

 private:
  template <int kIndex, int kBits, class V>
  static HWY_INLINE V Piece(V x) {
    constexpr int kFirst = 2 + 28 * kIndex;
    constexpr double kBelow = TurnBits(kFirst, kBits) * Pow2(-kFirst - kBits);
    constexpr double kAbove = TurnBits(kFirst + 56, kBits) * Pow2(-kFirst - 56 - kBits);
    return IfThenElse(Lt(Abs(x), Splat<V>(0x1p81)), Splat<V>(kBelow), Splat<V>(kAbove));
  }
  // If the product is the larger term, the sum is exact. If not, `low` gets what it lost.
  template <class V>
  static HWY_INLINE void AddProduct(V x, V piece, V& high, V& low) {
    const V sum = MulAdd(x, piece, high);
    low = Add(low, MulAdd(x, piece, Sub(high, sum)));
    high = sum;
  }
};

// Entry j holds the 48 bits that follow those which give only whole turns, for a double whose
// exponent field is from 8 (j + 128) up.
inline constexpr auto kTurnPieces = [] {
  std::array<double, 128 + 18> pieces{};
  for (int j = 0; j < static_cast<int>(pieces.size()); ++j) pieces[j] = TurnBits(8 * j - 51, 48);
  return pieces;
}();

// For a double, which comes within 2^-64 turns of a zero. Scaled to an integer m below 2^60, it
// meets four pieces, and each product but the last is kept whole, in two doubles.
template <double kPhase>
struct FarDouble {
  template <class V>
  static HWY_INLINE V Of(V x) {
    const RebindToSigned<DFromV<V>> indices;
    const Bits<V> group = And(ToBits(x), SplatBits<V>(uint64_t{127} << 55));
    const auto j = BitCast(indices, ShiftRight<55>(group));
    const V m = Mul(FromBits<V>(Sub(ToBits(x), group)), Splat<V>(0x1p51));

    V high0, low0, high1, low1, high2, low2;
    Product(m, Piece<0>(x, j), high0, low0);
    Product(m, Piece<1>(x, j), high1, low1);
    Product(m, Piece<2>(x, j), high2, low2);

    V sum = Add(LessWholeTurns(high0), LessWholeTurns(low0));  // Both are multiples of 2^-48.
    const V lost = AddExactly(sum, LessWholeTurns(high1));
    V n;
    sum = LessHalfTurns<kPhase>(sum, high2, n);
    V rest = MulAdd(m, Piece<3>(x, j), low2);
    rest = Add(rest, AddExactly(sum, low1));
    rest = Add(rest, AddExactly(sum, high2));
    rest = Add(rest, AddExactly(sum, lost));
    const V turn = Splat<V>(2 * kPi[0]);
    const V small = MulAdd(sum, Splat<V>(2 * kPi[1]), Mul(rest, turn));
    return HalfTurns::NegatedIfOdd(MulAdd(sum, turn, small), n);
  }

 private:
  template <int kIndex, class V, class Indices>
  static HWY_INLINE V Piece(V /*like*/, Indices j) {
    return Mul(GatherIndex(DFromV<V>(), kTurnPieces.data() + 6 * kIndex, j),
               Splat<V>(Pow2(-48 * (kIndex + 1))));
  }
  // Dekker's product, where there is no FMA.
  template <class V>
  static HWY_INLINE void Product(V a, V b, V& high, V& low) {
    high = Mul(a, b);
    if constexpr (kHasFma) {
      low = MulSub(a, b, high);
    } else {
      const V a1 = HighHalf(a), a0 = Sub(a, a1), b1 = HighHalf(b), b0 = Sub(b, b1);
      low = MulAdd(a0, b0, MulAdd(a1, b0, MulAdd(a0, b1, MulSub(a1, b1, high))));
    }
  }
  // Knuth's two-sum. Returns what the sum lost.
  template <class V>
  static HWY_INLINE V AddExactly(V& sum, V term) {
    const V before = sum;
    sum = Add(before, term);
    const V added = Sub(sum, before);
    return Add(Sub(before, Sub(sum, added)), Sub(term, added));
  }
};

// (-1)^n t, where x + kPhase pi = n pi + t and |t| <= pi/2, for a finite x from 2^8 up in size.
template <class Input, double kPhase, class V>
HWY_INLINE V FarReduced(V x) {
  if constexpr (sizeof(Input) == 8) {
    return FarDouble<kPhase>::Of(x);
  } else {
    return InDoubles<FarFloat<kPhase>>(x);
  }
}

}  // namespace everyfloat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
