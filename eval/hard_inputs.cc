#include "eval/hard_inputs.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "eval/reference.h"

namespace everyfloat {
namespace {

// The ranks at which |f| crosses a level, at most one in each binade.
void AddCrossings(const Reference& reference, Format format, const std::vector<Range>& binades,
                  long double level, std::vector<uint64_t>& ranks) {
  const auto is_above = [&](uint64_t rank) {
    return std::abs(reference.approximate.wide(format.Value(format.AtRank(rank)))) >= level;
  };
  for (auto [first, last] : binades) {
    const bool side = is_above(first);
    if (reference.slope || is_above(last) == side) continue;
    while (last - first > 1) {
      const uint64_t middle = first + (last - first) / 2;
      (is_above(middle) == side ? first : last) = middle;
    }
    ranks.push_back(first);
  }
}

// In each binade, the inputs nearest to a multiple of pi/2: the denominators of the continued
// fraction of spacing / (pi/2).
void AddHardestReductions(Format format, std::vector<double>& values) {
  const double limit = std::ldexp(2.0, format.fraction_bits);
  Real quarter_turn(1400);
  Real rest(1400);
  mpfr_const_pi(*quarter_turn, MPFR_RNDN);
  mpfr_div_2ui(*quarter_turn, *quarter_turn, 1, MPFR_RNDN);
  for (int spacing = -format.fraction_bits; spacing + format.fraction_bits <= format.MaxExponent();
       ++spacing) {
    mpfr_set_ui_2exp(*rest, 1, spacing, MPFR_RNDN);
    mpfr_div(*rest, *rest, *quarter_turn, MPFR_RNDN);
    double before = 0;
    double best = 1;
    for (double next = 1; next < limit;) {
      best = next;
      mpfr_frac(*rest, *rest, MPFR_RNDN);
      mpfr_ui_div(*rest, 1, *rest, MPFR_RNDN);
      next = std::floor(mpfr_get_d(*rest, MPFR_RNDZ)) * best + before;
      before = best;
    }
    values.push_back(std::ldexp(best, spacing));
  }
}

}  // namespace

std::vector<Range> BinadesOf(Format format, Range range) {
  std::vector<Range> binades;
  const uint64_t fraction = (uint64_t{1} << format.fraction_bits) - 1;
  for (uint64_t first = range.first;; first = binades.back().last + 1) {
    binades.push_back({first, std::min(first | fraction, range.last)});
    if (binades.back().last == range.last) return binades;
  }
}

bool IsModerate(Format format, uint64_t rank) {
  const double magnitude = std::abs(format.Value(format.AtRank(rank)));
  return magnitude >= 0x1p-16 && magnitude < 0x1p10;
}

std::vector<uint64_t> AscendingInputs(Format format, std::vector<uint64_t> ranks) {
  std::ranges::sort(ranks);
  ranks.erase(std::unique(ranks.begin(), ranks.end()), ranks.end());
  for (uint64_t& rank : ranks) rank = format.AtRank(rank);
  return ranks;
}

std::vector<uint64_t> Landmarks(Function function, Range range) {
  const Format format = Format::Of(function.type);
  const Reference& reference = ReferenceOf(function.op);
  const std::vector<Range> binades = BinadesOf(format, range);
  std::vector<uint64_t> centres = {range.last};
  for (const Range binade : binades) centres.push_back(binade.first);

  const int least = format.MinExponent() - format.fraction_bits;
  for (const int exponent : {least - 1, least, format.MinExponent(), -100, -1, 0,
                             format.MaxExponent(), format.MaxExponent() + 1}) {
    AddCrossings(reference, format, binades, std::ldexp(1.0L, exponent), centres);
  }
  AddCrossings(reference, format, binades, 1 - std::ldexp(0.25L, -format.fraction_bits), centres);

  std::vector<double> values = {NAN};
  for (int k = 1; k <= 1100; ++k) {
    values.insert(values.end(), {k * 0.5, k * std::numbers::pi / 4, k * std::numbers::ln2,
                                 (k - 0.5) * std::numbers::ln2});
  }
  for (int exponent = least; exponent <= format.MaxExponent(); ++exponent) {
    values.push_back(std::ldexp(std::numbers::sqrt2, exponent));
    if (exponent < 0 || exponent > format.fraction_bits) continue;
    values.insert(values.end(), {std::ldexp(1.0, exponent) + 0.5, std::ldexp(1.0, exponent) - 0.5});
  }
  if (reference.slope) AddHardestReductions(format, values);
  for (const double value : values) {
    centres.push_back(format.Rank(format.Nearest(value)));
    centres.push_back(format.Rank(format.Nearest(-value)));
  }

  std::vector<uint64_t> ranks;
  for (const uint64_t centre : centres) {
    for (int offset = -3; offset <= 3; ++offset) {
      if (range.Contains(centre + offset)) ranks.push_back(centre + offset);
    }
  }
  return AscendingInputs(format, std::move(ranks));
}

std::vector<uint64_t> HardInputs(Function function, Range range) {
  const Format format = Format::Of(function.type);
  Random random(0);
  std::vector<uint64_t> ranks;
  if (range.last - range.first < 1 << 16) {
    for (uint64_t i = 0; i <= range.last - range.first; ++i) ranks.push_back(range.first + i);
  } else {
    for (const uint64_t input : Landmarks(function, range)) ranks.push_back(format.Rank(input));
    const std::vector<Range> binades = BinadesOf(format, range);
    for (const Range binade : binades) {
      const size_t count = (IsModerate(format, binade.first) ? 2048 : 0) + 32768 / binades.size();
      for (size_t i = 0; i < count; ++i) ranks.push_back(random.Within(binade));
    }
  }
  std::vector<uint64_t> inputs = AscendingInputs(format, std::move(ranks));
  const size_t distinct = inputs.size();
  // The total is odd, so that the last inputs fall to a kernel's code for tails.
  while (inputs.size() < distinct + distinct / 16 || inputs.size() % 64 != 63) {
    inputs.push_back(inputs[random.Within({0, distinct - 1})]);
  }
  return inputs;
}

}  // namespace everyfloat
