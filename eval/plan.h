// A sweep is a list of tasks, whose tallies do not depend on which thread or shard runs which.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "eval/caller.h"
#include "eval/judge.h"

namespace everyfloat {

// What a task works with.
struct Worker {
  Judge& judge;
  Caller& caller;
};

struct Plan {
  size_t tasks;
  std::function<void(size_t task, Worker worker)> run;
};

// Every f32 input in range, or every `sample`th run of 2048 of them.
Plan PlanF32(const Terms& terms, uint64_t sample);
// Every input of a 16-bit type.
Plan Plan16Bit(const Terms& terms);
// Samples of f64 in every binade, each followed by a search around its worst case.
Plan PlanF64(const Terms& terms, uint64_t sample);
// Whether that plan leaves out no input.
bool SamplesEveryF64(Range range, uint64_t sample);
// Runs inputs again at other positions, lengths and alignments, and among other neighbours.
Plan PlanPositions(const Terms& terms, uint64_t sample);

}  // namespace everyfloat
