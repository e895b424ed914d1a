// How far a table of outputs is from the true function.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "everyfloat/quantized.h"

namespace everyfloat::quantized {

struct Score {
  // The largest distance, in output steps, from f clamped to the output range; and where it is.
  double worst_steps = 0;
  ef_quantized_spec worst_setting = {};
  int32_t worst_input = 0;
  int32_t worst_output = 0;
  double worst_true_output = 0;

  int64_t inputs = 0;
  int64_t correctly_rounded = 0;
  int64_t reversals = 0;  // Neighbouring codes whose outputs move other than as f does.

  void Merge(const Score& other);
};

// f at every code of one setting.
class Truth {
 public:
  explicit Truth(const ef_quantized_spec& spec);

  ef_code_range domain() const { return domain_; }

  // outputs[i] is for the code first + i. Codes outside f's domain are passed over.
  Score Judge(int32_t first, std::span<const int32_t> outputs) const;

 private:
  struct Point {
    long double value;
    double output;  // Clamped but not rounded.
    int32_t nearest;
  };

  ef_quantized_spec spec_;
  ef_code_range domain_ = {};
  std::vector<Point> points_;  // For the domain.
};

}  // namespace everyfloat::quantized
