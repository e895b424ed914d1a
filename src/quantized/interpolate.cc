// Kernels for TFLite's 16-bit sigmoid and tanh that need no table of 65536 outputs. The vector one
// keeps the knots as planes of bytes, which shuffles look up faster than gathers would.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "src/quantized/interpolate.cc"
#include <hwy/foreach_target.h>

#include "src/quantized/interpolation.h"
#include "src/quantized/shuffle-inl.h"

HWY_BEFORE_NAMESPACE();
namespace everyfloat::HWY_NAMESPACE {
namespace {
using namespace hn;
using namespace quantized;

template <ef_op kOp>
void InterpolateEach(size_t n, const int16_t* x, int16_t* y, const Interpolation plan) {
  for (size_t i = 0; i < n; ++i) y[i] = Interpolate<kOp>(plan, x[i]);
}

template <auto kSigmoid, auto kTanh>
void Run(size_t n, const void* x, void* y, const void* table) {
  const auto& plan = *static_cast<const Interpolation*>(table);
  (plan.op == EF_OP_SIGMOID ? kSigmoid : kTanh)(n, static_cast<const int16_t*>(x),
                                                static_cast<int16_t*>(y), plan);
}

// Interleaving undoes ReorderDemote2To only where vectors have a fixed size.
#if EF_HAS_BYTE_SHUFFLE && !HWY_TARGET_IS_SVE

constexpr int Height(int i) { return kSigmoidKnots[i] - 32768; }
constexpr int Rise(int i) { return i < 255 ? Height(i + 1) - Height(i) : 0; }

constexpr Bytes Plane(int (*value)(int), int shift) {
  Bytes bytes = {};
  for (int i = 0; i < 256; ++i) bytes[i] = static_cast<uint8_t>(value(i) >> shift);
  return Chained(bytes);
}

constexpr Bytes kHeightLow = Plane(Height, 0);
constexpr Bytes kHeightHigh = Plane(Height, 8);
constexpr Bytes kRiseLow = Plane(Rise, 0);

// The height's high byte is the same from here on.
constexpr int kHighBytes = 144;
static_assert(Height(kHighBytes - 1) >> 8 == Height(255) >> 8);

// The rise falls as the height grows, so its high byte needs no plane: the rise is at least `rise`
// exactly where the height's high byte is below this.
constexpr int8_t HighByteWhereRiseFallsBelow(int rise) {
  int i = 0;
  while (Rise(i) >= rise) ++i;
  return static_cast<int8_t>(Height(i) >> 8);
}

using D8 = ScalableTag<uint8_t>;
using D16 = ScalableTag<int16_t>;
using V16 = Vec<D16>;

struct Position {
  V16 knot;      // May be past the last.
  V16 fraction;  // Times 128.
};

// One pairwise multiply-add gives code·multiplier + 2^(shift - 1), the latter as a product of two
// negative powers of two, which reach 2^30 where positive ones would not.
template <ef_op kOp>
HWY_INLINE Position Locate(V16 codes, V16 half_factor, V16 factors, int shift) {
  constexpr int kBits = kFractionBits<kOp>;
  const D16 d;
  const ScalableTag<int32_t> d32;
  const auto distance = [&](V16 pairs) HWY_ATTR {
    return Abs(ShiftRightSame(WidenMulPairwiseAdd(d32, pairs, factors), shift));
  };
  const auto lower = distance(InterleaveLower(d, codes, half_factor));
  const auto upper = distance(InterleaveUpper(d, codes, half_factor));
  const auto mask = Set(d32, (1 << kBits) - 1);
  return {ReorderDemote2To(d, ShiftRight<kBits>(lower), ShiftRight<kBits>(upper)),
          ShiftLeft<7>(ReorderDemote2To(d, And(lower, mask), And(upper, mask)))};
}

// The output's distance from the middle of its range, rounded as the scalar formulas round it.
template <ef_op kOp>
HWY_INLINE V16 Magnitude(V16 height, V16 rise, V16 fraction) {
  if constexpr (kOp == EF_OP_TANH) return Add(height, MulFixedPoint15(fraction, rise));
  const RebindToUnsigned<D16> du;
  const auto step = MulHigh(BitCast(du, fraction), BitCast(du, rise));
  return BitCast(D16(), AverageRound(BitCast(du, height), step));
}

template <ef_op kOp>
void InterpolateVectors(size_t n, const int16_t* x, int16_t* y, const Interpolation plan) {
  const D8 d8;
  const RebindToSigned<D8> di8;
  const D16 d;
  const size_t lanes = Lanes(d);
  if (n < 2 * lanes) {
    InterpolateEach<kOp>(n, x, y, plan);
    return;
  }
  const auto set = [&](int32_t value) HWY_ATTR { return Set(d, static_cast<int16_t>(value)); };
  const V16 half_factor = set(plan.shift == 0 ? 0 : -(1 << (plan.shift - 1) / 2));
  const V16 factors = InterleaveLower(d, set(plan.multiplier), set(-(1 << plan.shift / 2)));
  // Past the last knot the sigmoid's magnitude comes out one too large; this clamp mends that too.
  const V16 lowest =
      set(std::clamp(kOp == EF_OP_SIGMOID ? 1 : -32767, plan.range.min, plan.range.max));
  const V16 highest = set(plan.range.max);

  const auto finish = [&](V16 codes, V16 magnitude) HWY_ATTR {
    V16 outputs = IfNegativeThenNegOrUndefIfZero(codes, magnitude);
    if constexpr (kOp == EF_OP_SIGMOID) outputs = SaturatedAdd(outputs, set(16384));
    return Clamp(outputs, lowest, highest);
  };
  // Two vectors of codes make one of knot numbers.
  const auto map = [&](const int16_t* in, int16_t* out) HWY_ATTR EF_ALWAYS_INLINE {
    const V16 codes0 = LoadU(d, in);
    const V16 codes1 = LoadU(d, in + lanes);
    const Position position0 = Locate<kOp>(codes0, half_factor, factors, plan.shift);
    const Position position1 = Locate<kOp>(codes1, half_factor, factors, plan.shift);
    const auto knot = ReorderDemote2To(d8, position0.knot, position1.knot);

    const auto height_low = FindByte<ShuffleChain, 256>(kHeightLow.data(), knot);
    const auto rise_low = FindByte<ShuffleChain, 256>(kRiseLow.data(), knot);
    const auto height_high =
        FindByte<ShuffleChain, kHighBytes>(kHeightHigh.data(), Min(knot, Set(d8, kHighBytes - 1)));
    const auto is_below = [&](int8_t limit) HWY_ATTR {
      return VecFromMask(di8, Lt(BitCast(di8, height_high), Set(di8, limit)));
    };
    constexpr int8_t kLimit256 = HighByteWhereRiseFallsBelow(256);
    constexpr int8_t kLimit512 = HighByteWhereRiseFallsBelow(512);
    const auto rise_high = BitCast(d8, Neg(Add(is_below(kLimit256), is_below(kLimit512))));

    const V16 magnitude0 =
        Magnitude<kOp>(BitCast(d, InterleaveLower(d8, height_low, height_high)),
                       BitCast(d, InterleaveLower(d8, rise_low, rise_high)), position0.fraction);
    const V16 magnitude1 =
        Magnitude<kOp>(BitCast(d, InterleaveUpper(d8, height_low, height_high)),
                       BitCast(d, InterleaveUpper(d8, rise_low, rise_high)), position1.fraction);
    StoreU(finish(codes0, magnitude0), d, out);
    StoreU(finish(codes1, magnitude1), d, out + lanes);
  };

  // As in MapVectors, the last pair goes first.
  const size_t last = n - 2 * lanes;
  int16_t last_outputs[2 * MaxLanes(d)];
  map(x + last, last_outputs);
  for (size_t i = 0; i < last; i += 2 * lanes) map(x + i, y + i);
  std::copy_n(last_outputs, 2 * lanes, y + last);
}

// With 16-byte vectors the full table is faster.
constexpr std::array kRows = {Row(
    EF_TYPE_S16, "interpolate", kIsa, "shuffle16",
    Run<InterpolateVectors<EF_OP_SIGMOID>, InterpolateVectors<EF_OP_TANH>>, HWY_MAX_BYTES > 16)};

#elif HWY_TARGET == HWY_SCALAR

constexpr std::array kRows = {Row(EF_TYPE_S16, "interpolate", kIsa, "load",
                                  Run<InterpolateEach<EF_OP_SIGMOID>, InterpolateEach<EF_OP_TANH>>,
                                  false)};

#else

constexpr std::array<ef_kernel, 0> kRows = {};

#endif

}  // namespace
}  // namespace everyfloat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
EF_EXPORT_ROWS(kInterpolationKernels)
#endif
