// What a sweep found, and the verdict.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/subject.h"
#include "eval/tally.h"

namespace everyfloat {

struct Accuracy {
  std::string name;
  Function function;
  Range range;
  bool exhaustive = false;  // Of the range. If not, the worst error is a lower bound.
  std::optional<double> bound;
  Faults waived;  // By the user, or by the kernel's own promise.
  Tally tally;
  std::string mishap;  // How the kernel crashed or hung, if it did. The tally is then empty.
  double seconds = 0;
  double cpu_seconds = 0;

  // From Conclude. The error is MPFR's. There is no case if every error is zero.
  Case worst;
  Case lone;  // The result, if the range is one input. Its error means nothing.

  // Confirms the tally's worst case. Throws Error if MPFR disagrees with it.
  void Conclude();

  double MaxUlp() const { return worst.Exists() ? worst.error : 0; }
  uint64_t Count(Fault fault) const;
  bool Fails(Fault fault) const;
  bool IsOverBound() const { return bound && MaxUlp() > *bound; }
  bool Passed() const;

  // "-0x1p+4 (-16) gave 1.1e-07, not 1.12535162e-07"
  std::string Example(const Case& example) const;
  std::string Example(Fault fault) const;
  // A line for the worst case, and one for each kind of fault.
  std::string Summary() const;

  // With statistics, the worst case of each binade that has one, in ascending order.
  std::vector<Case> WorstInBinades() const;
};

// To six digits, rounded up, so that a figure over a bound never prints as within it.
std::string UlpText(double ulp);

}  // namespace everyfloat
