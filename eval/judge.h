// Turns one thread's results into its tally.
#pragma once

#include <cstdint>
#include <span>

#include "common/subject.h"
#include "eval/passes.h"
#include "eval/tally.h"

namespace everyfloat {

// What a kernel is held to.
struct Terms {
  Function function;
  Range range;
  bool statistics = false;
  bool correctly_rounded = false;  // Compare a 16-bit type's bits with MPFR's.
  bool may_flush_tiny = false;     // Results under 2^-100 count with the subnormals.
  bool tiny_is_unbound = false;    // Any error there, or at a subnormal input, counts as a flush.
};

// A signalling NaN that fills the output before a call. No kernel makes it from this input.
constexpr uint64_t PoisonFor(Format format, uint64_t input) {
  const uint64_t quiet_bit = uint64_t{1} << (format.fraction_bits - 1);
  const uint64_t poison = format.Infinity() | (0x5a5a'5a5a'5a5a'5a5a & (quiet_bit - 1));
  const uint64_t nearby = quiet_bit / 4 - 1;
  return (format.Magnitude(input) | nearby) == (poison | nearby) ? poison ^ quiet_bit / 2 : poison;
}

class Judge {
 public:
  explicit Judge(const Terms& terms);

  // Judges results one by one. The inputs must ascend. Returns the worst of them.
  Case Examine(std::span<const uint64_t> inputs, std::span<const uint64_t> outputs);
  // Counts the breaks between each input and the next.
  void CheckMonotonic(std::span<const uint64_t> inputs, std::span<const uint64_t> outputs);

  // For a caller that fills batch() itself. Its n lanes ascend, and lie in one cell.
  struct Lanes {
    size_t n;
    uint64_t first_rank;
    const uint64_t* inputs;  // Null if they are consecutive.
    const void* outputs;     // Of this many bytes each:
    size_t output_bytes;
    uint64_t weight = 1;  // How many inputs each stands for.
  };
  Batch& batch() { return batch_; }
  // Looks for faults, then goes on as Record. Needs x, y, exact and error.
  Case Classify(const Lanes& lanes);
  // For results known to have no fault. Needs exact and error.
  Case Record(const Lanes& lanes, double worst);

  const Rules& rules() const { return rules_; }
  const Cells& cells() const { return cells_; }
  Tally& tally() { return tally_; }

 private:
  void SetLane(size_t lane, uint64_t input, uint64_t output);
  Case CaseAt(const Lanes& lanes, size_t lane, double error) const;
  Case Keep(Case& kept, const Lanes& lanes, const Batch::Lanes& errors, double worst) const;
  void AddStatistics(const Lanes& lanes, double worst);

  Batch batch_{};
  const Terms terms_;
  const Format format_;
  const Reference& reference_;
  const std::span<const double> table_;
  const Rules rules_;
  const Cells cells_;
  const Passes& passes_ = BestPasses();
  Tally tally_;
};

}  // namespace everyfloat
