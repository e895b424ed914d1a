// The definition of error, by MPFR. Inputs and outputs are bit patterns. Takes microseconds.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "common/subject.h"

namespace everyfloat {

// Errors are capped here, so that they stay finite numbers.
inline constexpr double kHugeError = 1e300;

// |y - f(x)| / ulp(f(x)), rounded up, so it is at most 0.5 only for a correctly rounded result. An
// infinite y counts as the power of two just above the largest finite value. Where only NaN, an
// infinity or a limit is right, the error is 0 or infinite, as it is infinite for a stray NaN. The
// sign of a zero is not judged.
double UlpError(Function function, uint64_t input, uint64_t output);

// f(x), rounded to the nearest value of the type, ties to even.
uint64_t CorrectlyRounded(Function function, uint64_t input);

// f(x) in decimal, to a few more digits than the type holds.
std::string ExactDecimal(Function function, uint64_t input);

// For a 16-bit type, f at every bit pattern, rounded to odd: such a double rounds to the type as f
// itself does. Computed on the first call.
std::span<const double> ExactTable(Function function);

const char* MpfrVersion();

}  // namespace everyfloat
