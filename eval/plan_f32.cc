// Screen, then confirm. Each run of results is compared with a polynomial in f32 SIMD, and only a
// run that may hold a fault or the worst error so far is measured in double.
#include <algorithm>
#include <atomic>
#include <cmath>
#include <memory>
#include <mutex>

#include "eval/plan.h"
#include "eval/screen.h"

namespace everyfloat {
namespace {

constexpr uint32_t kRun = Caller::kMaxCount;
constexpr uint32_t kRunsPerTile = 32;
constexpr uint32_t kTile = kRun * kRunsPerTile;  // A task, with one model if f is smooth enough.

// cos and sin of i * step for a run, made once for each binade of inputs.
class Rotations {
 public:
  struct Table {
    std::array<double, kRun + kPadding> cosines;
    std::array<double, kRun + kPadding> sines;
  };

  const Table& For(double step) {
    Entry& entry = entries_.at(std::ilogb(step) + 149);
    std::call_once(entry.once, [&] {
      entry.table = std::make_unique<Table>();
      for (uint32_t i = 0; i < kRun; ++i) {
        entry.table->cosines[i] = std::cos(i * step);
        entry.table->sines[i] = std::sin(i * step);
      }
    });
    return *entry.table;
  }

 private:
  struct Entry {
    std::once_flag once;
    std::unique_ptr<Table> table;
  };
  std::array<Entry, 254> entries_;
};

// What the threads of one sweep share.
struct Shared {
  Terms terms;
  uint64_t sample;
  std::atomic<double> worst = 0;  // Never above the sweep's worst error.
  Rotations rotations;
};

// The part of an aligned run that is in range.
struct Run {
  uint64_t first_rank;
  size_t n;
  size_t skipped;  // Inputs of the aligned run that come before.
  Span span;       // The aligned run.
  uint32_t poison;
  bool has_landmark;  // An input that has a rule of its own.

  uint32_t Input(size_t i) const { return kF32.AtRank(first_rank + i); }
  uint32_t InputStep() const { return first_rank < kF32.SignBit() ? -1 : 1; }
};

class TileSweep {
 public:
  TileSweep(Shared& shared, Worker worker)
      : shared_(shared),
        range_(shared.terms.range),
        reference_(ReferenceOf(shared.terms.function.op)),
        judge_(worker.judge),
        caller_(worker.caller),
        y_(static_cast<uint32_t*>(caller_.y())) {}

  void Sweep(uint64_t tile_rank) {
    std::optional<Model> tile;
    for (uint32_t index = 0; index < kRunsPerTile; ++index) {
      const uint64_t rank = tile_rank + index * kRun;
      if (rank > range_.last || rank + kRun <= range_.first || !IsSampled(rank)) continue;
      if (!tile) tile = Model::Fit(reference_, Span::OfRanks(tile_rank, kTile));
      const Run run = RunAt(rank);
      const Model model = tile->kind != Model::kNone && tile->direction != 0
                              ? tile->Part(index, kRunsPerTile)
                              : Model::Fit(reference_, run.span);
      CallKernel(run);
      Assess(run, model);
    }
  }

 private:
  bool HoldsValue(uint64_t rank, float magnitude) const {
    return kF32.Magnitude(kF32.AtRank(rank)) / kRun == std::bit_cast<uint32_t>(magnitude) / kRun;
  }

  bool IsSampled(uint64_t rank) const {
    return shared_.sample == 1 || rank / kRun % shared_.sample == 0 || rank <= range_.first ||
           rank + kRun > range_.last || HoldsValue(rank, 0) || HoldsValue(rank, 1) ||
           HoldsValue(rank, INFINITY);
  }

  Run RunAt(uint64_t rank) const {
    const uint64_t first = std::max(rank, range_.first);
    const Span span = Span::OfRanks(rank, kRun);
    return {.first_rank = first,
            .n = std::min(rank + kRun - 1, range_.last) - first + 1,
            .skipped = first - rank,
            .span = span,
            .poison = static_cast<uint32_t>(PoisonFor(kF32, kF32.AtRank(rank))),
            .has_landmark = std::abs(span.first) < 0x1p-126 || HoldsValue(rank, INFINITY) ||
                            HoldsValue(rank, static_cast<float>(reference_.exact_at))};
  }

  // Leaves the results in y_, and the result before them in y_[-1]: NaN if there is none.
  void CallKernel(const Run& run) {
    const auto call = [&](uint32_t first, size_t n) {
      passes_.prepare(first, run.InputStep(), run.poison, n, static_cast<uint32_t*>(caller_.x()),
                      y_);
      caller_.Call(n);
    };
    constexpr uint32_t kLead = 64;
    const bool follows = run.first_rank >= range_.first + kLead && shared_.sample == 1 &&
                         run.first_rank != kF32.SignBit();
    if (follows && !last_output_) {
      call(run.Input(0) - kLead * run.InputStep(), kLead);
      last_output_ = y_[kLead - 1];
    }
    call(run.Input(0), run.n);
    y_[-1] = shared_.sample == 1 ? last_output_.value_or(run.poison) : run.poison;
    last_output_ = y_[run.n - 1];
    judge_.tally().inputs += run.n;
  }

  void Assess(const Run& run, const Model& model) {
    Screening screening;
    if (run.n == kRun && !run.has_landmark) {
      screening = Screen(model, judge_.rules(), {y_, kRun}, run.poison, passes_);
    }
    CountBreaks(run, model.direction, screening.is_monotonic);
    if (screening.is_sound) {
      if (model.kind != Model::kPolynomial) return;
      const bool is_harmless =
          screening.worst == 0 || screening.worst < shared_.worst.load(std::memory_order_relaxed);
      if (is_harmless && !shared_.terms.statistics) return;
    }
    for (size_t start = 0, n = 0; start < run.n; start += n) {
      const uint64_t rank = run.first_rank + start;
      n = std::min(run.n - start, judge_.cells().LastBeside(rank) - rank + 1);
      // One input stands for all whose errors are the same.
      const bool alike = screening.is_uniform || (screening.is_sound && screening.worst == 0);
      if (!alike) n = std::min(n, Batch::kCapacity);
      Measure(run, model, start, alike ? 1 : n, alike ? n : 1, screening.is_sound);
    }
    const double worst = judge_.tally().worst.error;
    // A race may lose an update, which costs time and changes no result.
    if (worst > shared_.worst.load(std::memory_order_relaxed)) {
      shared_.worst.store(worst, std::memory_order_relaxed);
    }
  }

  void CountBreaks(const Run& run, int direction, bool only_at_start) {
    if (direction == 0) return;
    const auto* y = reinterpret_cast<const float*>(y_);
    const float* should_be_more = direction > 0 ? y : y - 1;
    const float* should_be_less = direction > 0 ? y - 1 : y;
    const size_t count = only_at_start ? *should_be_more < *should_be_less
                                       : passes_.count_less(should_be_more, should_be_less, run.n);
    if (count == 0) return;
    ptrdiff_t i = 0;
    const Finding& known = judge_.tally().faults[kNotMonotonic];
    if (known.count == 0 || kF32.Rank(known.input) >= run.first_rank) {
      while (!(should_be_more[i] < should_be_less[i])) ++i;
    }
    judge_.tally().Note(kF32, kNotMonotonic, {count, run.Input(i), y_[i], y_[i - 1]});
  }

  void Measure(const Run& run, const Model& model, size_t start, size_t n, uint64_t weight,
               bool is_sound) {
    Batch& batch = judge_.batch();
    const auto* y = reinterpret_cast<const float*>(y_ + start);
    const bool is_finite = SetExact(run, model, start, n);
    const double worst = passes_.errors(y, n, batch);
    const Judge::Lanes lanes = {n, run.first_rank + start, nullptr, y, sizeof *y, weight};
    const auto is_ordinary = [&] {
      const Rules& rules = judge_.rules();
      constexpr double kLargest = std::numeric_limits<float>::max();
      const Extremes<float> bounds = {static_cast<float>(std::max(rules.lowest, -kLargest)),
                                      static_cast<float>(std::min(rules.highest, kLargest))};
      return is_finite && !run.has_landmark && !rules.tiny_is_unbound &&
             (worst == 0 || !rules.always_exact) && passes_.all_ordinary(y, n, bounds);
    };
    if (n % kPadding == 0 && (is_sound || is_ordinary())) {
      judge_.Record(lanes, worst);
    } else {
      passes_.widen(run.Input(start), run.InputStep(), run.poison, y_ + start, n, batch);
      judge_.Classify(lanes);
    }
  }

  // Fills the batch with f at n inputs. Returns whether all are sure to be finite.
  bool SetExact(const Run& run, const Model& model, size_t start, size_t n) {
    double* f = judge_.batch().exact.data();
    const size_t index = run.skipped + start;
    const auto directly = [&](size_t i) {
      const double value =
          reference_.approximate.narrow(std::bit_cast<float>(run.Input(start + i)));
      f[i] = std::abs(value) >= 0x1p128 ? value * INFINITY : value;
    };
    const bool is_smooth = model.kind == Model::kPolynomial && model.InOneBinade();
    if (model.kind == Model::kNan && !run.has_landmark) {
      std::fill_n(f, n, NAN);
    } else if (is_smooth && !reference_.has_ties && !run.has_landmark) {
      constexpr double kStep = 2.0 / kRun;
      const double t = static_cast<double>(index) * kStep - 1;
      passes_.evaluate(model, t, kStep, reference_.always_exact, n, f);
      return true;
    } else if (reference_.slope && std::abs(run.span.first) > 1 && !run.has_landmark) {
      const Rotations::Table& table = shared_.rotations.For(run.span.step);
      if (turned_from_ != run.span.first) {
        turned_from_ = run.span.first;
        value_ = reference_.approximate.narrow(turned_from_);
        slope_ = reference_.slope(turned_from_);
      }
      std::array<uint32_t, Batch::kCapacity> doubtful;
      const size_t count = passes_.rotate(value_, slope_, &table.cosines[index],
                                          &table.sines[index], n, f, doubtful.data());
      std::for_each_n(doubtful.begin(), count, directly);
      return true;
    } else {
      for (size_t i = 0; i < n; ++i) directly(i);
    }
    return is_smooth;
  }

  Shared& shared_;
  const Range range_;
  const Reference& reference_;
  Judge& judge_;
  Caller& caller_;
  uint32_t* const y_;
  const Passes& passes_ = BestPasses();
  std::optional<uint32_t> last_output_;
  double turned_from_ = 0;  // A sinusoid's value and slope there:
  double value_ = 0;
  double slope_ = 0;
};

}  // namespace

Plan PlanF32(const Terms& terms, uint64_t sample) {
  const auto shared = std::make_shared<Shared>();
  shared->terms = terms;
  shared->sample = sample;
  const uint64_t first_tile = terms.range.first / kTile;
  return {terms.range.last / kTile - first_tile + 1, [=](size_t task, Worker worker) {
            TileSweep(*shared, worker).Sweep((first_tile + task) * kTile);
          }};
}

}  // namespace everyfloat
