// The plans that judge lists of inputs one by one. plan_f32.cc has the dense one.
#include "eval/plan.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "eval/hard_inputs.h"

namespace everyfloat {
namespace {

std::vector<uint64_t> EveryInput(Format format, Range range) {
  std::vector<uint64_t> inputs(range.last - range.first + 1);
  for (uint64_t rank = range.first; uint64_t& input : inputs) input = format.AtRank(rank++);
  return inputs;
}

Case ExamineList(const std::vector<uint64_t>& inputs, Worker worker) {
  const std::vector<uint64_t> outputs = worker.caller.Apply(inputs);
  worker.judge.CheckMonotonic(inputs, outputs);
  return worker.judge.Examine(inputs, outputs);
}

// f64

constexpr uint64_t kF64Samples = 1 << 22;
constexpr uint64_t kSamplesPerTask = 4096;

struct Patch {
  Range range;
  uint64_t samples;
};

// Cuts the binades into patches, giving most samples to moderate inputs.
std::vector<Patch> PatchesOf(Range range, uint64_t budget) {
  const std::vector<Range> binades = BinadesOf(kF64, range);
  const auto weight = [](Range binade) -> uint64_t {
    return IsModerate(kF64, binade.first) ? 512 : 1;
  };
  uint64_t total = 0;
  for (const Range binade : binades) total += weight(binade);
  std::vector<Patch> patches;
  for (const Range binade : binades) {
    const uint64_t size = binade.last - binade.first + 1;
    const uint64_t share = std::max<uint64_t>(budget * weight(binade) / total, 4);
    const uint64_t samples = range.last - range.first < budget ? size : std::min(share, size);
    const uint64_t parts = (samples + kSamplesPerTask - 1) / kSamplesPerTask;
    for (uint64_t i = 0; i < parts; ++i) {
      const Range part = {binade.first + size * i / parts,
                          binade.first + size * (i + 1) / parts - 1};
      patches.push_back({part, samples == size ? size : samples / parts});
    }
  }
  return patches;
}

void SampleAndSearch(Patch patch, Worker worker) {
  const auto [first, last] = patch.range;
  if (last - first < patch.samples) {
    ExamineList(EveryInput(kF64, patch.range), worker);
    return;
  }
  Random random(first);
  const auto sample = [&](Range range, uint64_t count) {
    std::vector<uint64_t> ranks(count);
    for (uint64_t& rank : ranks) rank = random.Within(range);
    return ExamineList(AscendingInputs(kF64, std::move(ranks)), worker);
  };
  Case worst = sample(patch.range, patch.samples);
  for (uint64_t radius = (last - first) / 64; radius > 0 && worst.Exists(); radius /= 16) {
    const uint64_t centre = kF64.Rank(worst.input);
    const Range around = {centre - std::min(radius, centre - first),
                          centre + std::min(radius, last - centre)};
    KeepWorse(kF64, worst, sample(around, std::min<uint64_t>(patch.samples / 16 + 1, 128)));
  }
}

// Positions

constexpr uint64_t kGroup = 64;

// Groups of consecutive inputs, as the sweep presents them: some at special values, some
// moderate, the rest anywhere.
std::vector<uint64_t> GroupsOf(Format format, Range range, bool with_special, Random& random) {
  std::vector<uint64_t> starts;
  if (with_special) {
    for (const double value : std::array<double, 4>{0, 1, INFINITY, NAN}) {
      starts.push_back(format.Rank(format.Nearest(value)));
      starts.push_back(format.Rank(format.Nearest(-value)));
    }
  }
  while (starts.size() < 64) {
    const Range moderate = Range::Between(format, 0x1p-8, 0x1p7);
    const uint64_t positive = random.Within(moderate);
    starts.insert(starts.end(), {positive, format.AllBits() - positive, random.Within(range)});
  }
  std::vector<uint64_t> inputs;
  for (const uint64_t wanted : starts) {
    const uint64_t start =
        (range.Contains(wanted) ? wanted : random.Within(range)) / kGroup * kGroup;
    for (uint64_t i = 0; i < kGroup; ++i) {
      inputs.push_back(format.AtRank(std::clamp(start + i, range.first, range.last)));
    }
  }
  return inputs;
}

void CheckPositions(Format format, Range range, size_t task, Worker worker) {
  Random random(task);
  const std::vector<uint64_t> inputs = GroupsOf(format, range, task % 4 == 0, random);
  std::vector<uint64_t> usual;
  for (size_t start = 0; start < inputs.size(); start += kGroup) {
    const std::vector<uint64_t> group = worker.caller.Apply({&inputs[start], kGroup});
    usual.insert(usual.end(), group.begin(), group.end());
  }

  std::vector<size_t> order(inputs.size());
  std::iota(order.begin(), order.end(), 0);
  for (const bool shuffled : {false, true}) {
    for (size_t i = 1; shuffled && i < order.size(); ++i) {
      std::swap(order[i], order[random.Within({0, i})]);
    }
    for (size_t start = 0, n = 0; start < order.size(); start += n) {
      const uint64_t longest = uint64_t{4} << random.Within({0, 6});
      n = std::min(random.Within({1, longest}), order.size() - start);
      std::vector<uint64_t> moved(n);
      for (size_t i = 0; i < n; ++i) moved[i] = inputs[order[start + i]];
      const std::vector<uint64_t> outputs = worker.caller.Apply(moved, random.Within({0, 15}));
      for (size_t i = 0; i < n; ++i) {
        const uint64_t before = usual[order[start + i]];
        if (outputs[i] == before) continue;
        if (outputs[i] == PoisonFor(format, moved[i])) {
          worker.judge.tally().Note(format, kUnwritten, {1, moved[i], outputs[i]});
        } else if (!format.IsNan(outputs[i]) || !format.IsNan(before)) {
          worker.judge.tally().Note(format, kPosition, {1, moved[i], outputs[i], before});
        }
      }
    }
  }
}

}  // namespace

Plan Plan16Bit(const Terms& terms) {
  return {1, [=](size_t, Worker worker) {
            ExamineList(EveryInput(Format::Of(terms.function.type), terms.range), worker);
          }};
}

bool SamplesEveryF64(Range range, uint64_t sample) {
  return range.last - range.first < kF64Samples / sample;
}

Plan PlanF64(const Terms& terms, uint64_t sample) {
  const std::vector<Patch> patches = PatchesOf(terms.range, kF64Samples / sample);
  const size_t landmark_tasks = SamplesEveryF64(terms.range, sample) ? 0 : 1;
  return {patches.size() + landmark_tasks, [=](size_t task, Worker worker) {
            if (task < landmark_tasks) {
              ExamineList(Landmarks(terms.function, terms.range), worker);
            } else {
              SampleAndSearch(patches[task - landmark_tasks], worker);
            }
          }};
}

Plan PlanPositions(const Terms& terms, uint64_t sample) {
  const uint64_t tasks = std::min((terms.range.last - terms.range.first) / 2048, 64 / sample) + 1;
  return {tasks, [=](size_t task, Worker worker) {
            CheckPositions(Format::Of(terms.function.type), terms.range, task, worker);
          }};
}

}  // namespace everyfloat
