#include "eval/isolated_sweep.h"

#include "common/error.h"
#include "eval/caller.h"
#include "eval/exact.h"
#include "eval/record.h"

namespace everyfloat {
namespace {

Outcome TrySweep(const Subject& subject, SweepOptions options, const IsolationOptions& isolation) {
  return Isolate(
      [&](Witness& witness) {
        options.witness = &witness;
        return ToRecord(Sweep(subject, options));
      },
      isolation);
}

// Sweeps again on one thread, leaving each call's inputs with the witness, so that the same call
// is blamed every time. Then tries that call's inputs one at a time.
std::string Blame(const Subject& subject, SweepOptions options, const IsolationOptions& isolation,
                  const std::string& first_mishap) {
  options.threads = 1;
  options.note_inputs = true;
  const Outcome call = TrySweep(subject, options, isolation);
  if (call.mishap.empty()) {
    return first_mishap + ", but not again on one thread; try --not-thread-safe";
  }
  const Format format = Format::Of(subject.function.type);
  const size_t n = call.note.size() / format.Bytes();
  if (n == 0) return call.mishap + " before its first call";
  const auto describe = [&](const Outcome& outcome, size_t i) {
    return format.Describe(format.Load(outcome.note.data(), i));
  };
  const Outcome single = Isolate(
      [&](Witness& witness) {
        Tally unused;
        Caller caller(subject, {options.flush_subnormals, &witness, true}, 0, unused);
        for (size_t i = 0; i < n; ++i) {
          const uint64_t input = format.Load(call.note.data(), i);
          caller.Apply({&input, 1});
        }
        return std::string();
      },
      isolation);
  if (single.mishap == call.mishap && !single.note.empty()) {
    return fmt::format("{} on the input {}", call.mishap, describe(single, 0));
  }
  return fmt::format("{} in a call of {} inputs, from {} to {}, though on none of them alone",
                     call.mishap, n, describe(call, 0), describe(call, n - 1));
}

}  // namespace

Accuracy SweepIsolated(const Subject& subject, const SweepOptions& options,
                       const IsolationOptions& isolation) {
  const Format format = Format::Of(subject.function.type);
  if (format.width == 16) ExactTable(subject.function);  // Once, for every child to inherit.
  const Outcome outcome = TrySweep(subject, options, isolation);
  if (outcome.mishap.empty()) return FromRecord(outcome.result);
  return {.name = subject.name,
          .function = subject.function,
          .range = options.range.value_or(Range::All(format)),
          .bound = options.max_ulp ? options.max_ulp : subject.max_ulp,
          .waived = options.waived,
          .mishap = Blame(subject, options, isolation, outcome.mishap)};
}

}  // namespace everyfloat
