// How far a kernel's outputs are from the true function.
#pragma once

#include <cstdint>
#include <vector>

#include "everyfloat/quantized.h"

namespace everyfloat::quantized {

// An input code and the output that something gave for it.
struct Result {
  int32_t input;
  int32_t output;
};

std::vector<Result> Paired(const std::vector<int32_t>& inputs, const std::vector<int32_t>& outputs);

struct Score {
  // The largest distance, in output steps, from f clamped to the output range; and where it is.
  double worst_steps = 0;
  ef_quantized_spec worst_setting = {};
  Result worst_result = {};
  double worst_true_output = 0;

  int64_t inputs = 0;
  int64_t correctly_rounded = 0;
  int64_t reversals = 0;  // Successive inputs whose outputs move other than as f does.

  void Merge(const Score& other);
};

// f at every code of one setting.
class Truth {
 public:
  explicit Truth(const ef_quantized_spec& spec);

  ef_code_range domain() const { return domain_; }

  // Takes them in any order. Inputs outside f's domain are passed over.
  Score Judge(std::vector<Result> results) const;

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
