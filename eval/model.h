// Consecutive floats of a binade are evenly spaced, so over a run of them f is close to a
// polynomial in the index. docs/evaluator.md derives the bounds that are used here.
#pragma once

#include <array>
#include <cstdint>

#include "eval/reference.h"

namespace everyfloat {

// No f32 reference is further from f than this share of max(|f|, 2^-126): 2^-18 ULP.
inline constexpr double kReferenceTolerance = 0x1p-42;

// Inputs first + i * step, for i < count. It is aligned to its count, a power of two from 64.
struct Span {
  static Span OfRanks(uint64_t first_rank, uint32_t count);
  double At(double i) const { return first + i * step; }
  Interval Ends() const { return {first, At(count - 1)}; }

  double first;
  double step;
  uint32_t count;
};

// f over a span of f32 inputs, leaving aside any that is infinite.
struct Model {
  enum Kind {
    kNone,        // f is too rough here.
    kNan,         // Only NaN is right.
    kOverflow,    // Only infinity is right.
    kPolynomial,  // |f| is the polynomial, within kReferenceTolerance.
  };
  static constexpr int kTerms = 7;

  static Model Fit(const Reference& reference, Span span);
  // The same polynomial, over the index'th of `parts` equal parts of the span.
  Model Part(uint32_t index, uint32_t parts) const;

  // The power of two at the foot of f's binade, the subnormals counting as the least binade.
  static double Binade(double magnitude);
  bool InOneBinade() const { return high < 0x1p128 && Binade(low) == Binade(high); }
  double Ulp() const { return Binade(low) * 0x1p-23; }

  Kind kind = kNone;
  bool negative = false;
  int direction = 0;  // As Reference::direction.
  double low = 0;     // low <= |f| <= high.
  double high = 0;
  std::array<double, kTerms> terms{};  // In t = 2i / count - 1.
};

}  // namespace everyfloat
