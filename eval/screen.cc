#include "eval/screen.h"

#include <algorithm>
#include <cmath>

namespace everyfloat {
namespace {

constexpr double kBinadeSteps = 0x1p23;

// Places are magnitudes on the scale of the bit patterns, continued evenly from f's binade.
struct Places {
  explicit Places(const Model& model)
      : per_ulp(1 / model.Ulp()),
        foot(std::bit_cast<uint32_t>(static_cast<float>(Model::Binade(model.low)))) {}
  double Of(double magnitude) const { return foot + (magnitude * per_ulp - kBinadeSteps); }

  double per_ulp;
  double foot;
};

// Bounds on the places of the results, and on their distances from the place of f.
struct Bounds {
  Extremes<double> result;
  Extremes<double> distance;
  bool is_constant = false;
};

Bounds BoundNearlyFlat(const Model& model, const Places& places, Extremes<int32_t> bits) {
  // A result of the wrong sign gets a negative place, or one beyond the NaNs.
  const double sign = model.negative ? 0x1p31 : 0;
  const Extremes<double> result = {bits.least + sign, bits.greatest + sign};
  return {result,
          {result.least - places.Of(model.high), result.greatest - places.Of(model.low)},
          bits.least == bits.greatest};
}

Bounds BoundSloping(const Model& model, const Places& places, std::span<const int32_t> y,
                    const Passes& passes) {
  std::array<float, 3> cubic{};
  double margin = 0;
  for (int i = 1; i < Model::kTerms; ++i) {
    const double term = model.terms[i] * places.per_ulp;
    const bool is_kept = i <= 3 && std::abs(term) > 0x1p-40;
    if (is_kept) cubic[i - 1] = static_cast<float>(term);
    margin += std::abs(term) * (!is_kept ? 1 : i == 1 ? 0x1p-22 : 0x1p-21);
  }
  const double centre = places.Of(model.terms[0]);
  const auto base = static_cast<uint32_t>(centre);
  const auto [least, greatest] =
      passes.residuals(y.data(), y.size(),
                       static_cast<int32_t>(base | (model.negative ? kF32.SignBit() : 0)), cubic);
  margin += 0x1p-22 * std::max(std::abs(least), std::abs(greatest));
  const double fraction = centre - base;
  const Extremes<double> distance = {least - fraction - margin, greatest - fraction + margin};
  // Results are whole places, though the bounds need not be.
  const auto whole = [](double place) { return static_cast<double>(static_cast<int64_t>(place)); };
  const double lowest = places.Of(model.low) + distance.least - 0x1p-17;
  const double highest = places.Of(model.high) + distance.greatest + 0x1p-17;
  return {{whole(lowest) + (whole(lowest) < lowest ? 1 : 0), whole(highest)}, distance};
}

Screening ScreenSpecial(const Model& model, Extremes<int32_t> bits, uint32_t poison) {
  const auto [least, greatest] = bits;
  const auto is_nan = [](int32_t y) { return kF32.IsNan(static_cast<uint32_t>(y)); };
  const auto signed_poison = static_cast<int32_t>(poison);
  const bool all_nan = is_nan(least) && is_nan(greatest) && (least < 0) == (greatest < 0) &&
                       (signed_poison < least || signed_poison > greatest);
  const auto infinity = std::bit_cast<int32_t>(model.negative ? -INFINITY : INFINITY);
  const bool same = least == greatest;
  const bool is_sound = model.kind == Model::kNan ? all_nan : same && least == infinity;
  return {.is_sound = is_sound, .is_monotonic = is_sound || same, .is_uniform = same};
}

}  // namespace

Screening Screen(const Model& model, const Rules& rules, std::span<const uint32_t> y,
                 uint32_t poison, const Passes& passes) {
  const std::span bits(reinterpret_cast<const int32_t*>(y.data()), y.size());
  if (model.kind == Model::kNone) return {};
  if (model.kind != Model::kPolynomial) {
    return ScreenSpecial(model, passes.extremes(bits.data(), bits.size()), poison);
  }
  if (!model.InOneBinade()) return {};

  const Places places(model);
  const double swing = (model.high - model.low) * places.per_ulp;
  const auto [result, distance, is_constant] =
      swing < 0x1p-8 ? BoundNearlyFlat(model, places, passes.extremes(bits.data(), bits.size()))
                     : BoundSloping(model, places, bits, passes);
  // The margin of a place in double, and of the reference by which the run would be measured.
  constexpr double kSlack = 0x1p-17;
  Screening screening = {.is_monotonic = is_constant, .is_uniform = is_constant && swing < 0x1p-24};

  // Places count ULPs only in f's binade, which for the least binade reaches down to zero. Above
  // it each is worth two, and below it at most a half.
  const double head = places.foot + kBinadeSteps;
  if (result.least < 0 || result.greatest > head + kBinadeSteps ||
      result.greatest >= static_cast<double>(kF32.Infinity())) {
    return screening;
  }
  const double above = std::max(result.greatest - head, 0.0);
  const double below =
      places.foot > kBinadeSteps ? std::max(places.foot - result.greatest, 0.0) : 0;
  screening.worst = std::max(distance.greatest + above, -distance.least - below / 2) + kSlack;
  screening.is_monotonic |= distance.greatest - distance.least + kSlack < 1;

  const auto value = [&](double place) {
    const double magnitude = std::bit_cast<float>(static_cast<uint32_t>(place));
    return model.negative ? -magnitude : magnitude;
  };
  const auto in_range = [&](double v) { return rules.lowest <= v && v <= rules.highest; };
  const bool may_be_flushed =
      model.low < rules.tiny &&
      (rules.tiny_is_unbound ? screening.worst > 0.5 : screening.worst >= 1 && result.least == 0);
  screening.is_sound = in_range(value(result.least)) && in_range(value(result.greatest)) &&
                       !may_be_flushed && (!rules.always_exact || screening.worst < 0.5);
  if (rules.always_exact && screening.is_sound) screening.worst = 0;
  return screening;
}

}  // namespace everyfloat
