#include "bench/tensor/tensor.h"

#include <algorithm>
#include <cstring>
#include <memory>
#include <random>

#include "bench/race.h"
#include "common/error.h"
#include "everyfloat/tensor.h"

namespace everyfloat {
namespace {

constexpr DLDataType kF32 = {kDLFloat, 32, 1};
constexpr DLDataType kF16 = {kDLFloat, 16, 1};
constexpr DLDataType kBf16 = {kDLBfloat, 16, 1};
constexpr DLDataType kF64 = {kDLFloat, 64, 1};
constexpr int64_t kHuge = int64_t{1} << 26;

struct Case {
  std::string name;
  DLDataType in = kF32;
  DLDataType out = kF32;
  std::vector<int64_t> shape = {128, 128};
  std::vector<int64_t> x_strides = {};  // Dense if empty, as y always is.
  bool threaded = false;
  bool only_copies = false;
};

std::vector<Case> Cases() {
  return {
      {"f32"},
      {"f16", kF16, kF16},
      {"bf16", kBf16, kBf16},
      {"f64", kF64, kF64},
      {"s32-to-f32", {kDLInt, 32, 1}},
      {"s8-to-f16", {kDLInt, 8, 1}, kF16},
      {"f32-to-bf16", kF32, kBf16},
      {.name = "stride-2", .x_strides = {256, 2}},
      {.name = "transposed", .x_strides = {1, 128}},
      {.name = "channels-last", .shape = {3, 64, 64}, .x_strides = {1, 192, 3}},
      {.name = "16-elements", .shape = {4, 4}},
      {.name = "16-elements-s32", .in = {kDLInt, 32, 1}, .shape = {4, 4}},
      {.name = "2^26/two-threads", .shape = {kHuge}, .threaded = true},
      {.name = "2^26/two-threads-copy", .shape = {kHuge}, .threaded = true, .only_copies = true}};
}

class Operands {
 public:
  explicit Operands(Case given) : case_(std::move(given)) {
    for (const int64_t size : case_.shape) count_ *= size;
    x_.resize((case_.x_strides.empty() ? 1 : 2) * count_ * case_.in.bits / 8);
    y_.resize(count_ * case_.out.bits / 8);
    FillInput();
    const auto rank = static_cast<int32_t>(case_.shape.size());
    from_ = {
        x_.data(), {kDLCPU, 0},        rank,
        case_.in,  case_.shape.data(), case_.x_strides.empty() ? nullptr : case_.x_strides.data()};
    to_ = {y_.data(), {kDLCPU, 0}, rank, case_.out, case_.shape.data()};
    if (case_.threaded) pool_.reset(pthreadpool_create(2));
    if (const ef_status status = Apply()) throw Error("{}", ef_status_message(status));
  }

  size_t count() const { return count_; }

  ef_status Apply() {
    return ef_apply_tensor(EF_OP_SIGMOID, EF_ACCURACY_STANDARD, &from_, &to_, pool_.get());
  }

  void Copy() {
    const auto copy_part = [](void* self, size_t start, size_t size) {
      auto& operands = *static_cast<Operands*>(self);
      std::memcpy(&operands.y_[start], &operands.x_[start], size);
    };
    pthreadpool_parallelize_1d_tile_1d(pool_.get(), copy_part, this, y_.size(), y_.size() / 2, 0);
  }

 private:
  // Whole numbers from -10 to 10, which every type holds.
  void FillInput() {
    const int size = case_.in.bits / 8;
    int64_t count = std::ssize(x_) / size;
    std::vector<int8_t> numbers(count);
    std::minstd_rand random;
    for (int8_t& number : numbers)
      number = static_cast<int8_t>(static_cast<int>(random() % 21) - 10);
    if (case_.in.code == kDLInt) {
      for (int64_t i = 0; i < count; ++i) {
        const auto wide = int64_t{numbers[i]};
        std::memcpy(&x_[i * size], &wide, size);
      }
      return;
    }
    const DLTensor source = {numbers.data(), {kDLCPU, 0}, 1, {kDLInt, 8, 1}, &count};
    DLTensor target = {x_.data(), {kDLCPU, 0}, 1, case_.in, &count};
    ef_apply_tensor(EF_OP_FLOOR, EF_ACCURACY_STANDARD, &source, &target, nullptr);
  }

  Case case_;
  size_t count_ = 1;
  std::vector<std::byte> x_;
  std::vector<std::byte> y_;
  DLTensor from_{};
  DLTensor to_{};
  std::unique_ptr<pthreadpool, void (*)(pthreadpool_t)> pool_{nullptr, pthreadpool_destroy};
};

}  // namespace

void BenchTensor(const RunOptions& options) {
  Run run(options);
  const std::vector<Case> cases = Cases();
  std::vector<std::string> names(cases.size());
  std::ranges::transform(cases, names.begin(),
                         [](const Case& c) { return "tensor-sigmoid/" + c.name; });

  // Apart, as the huge cases would empty the cache and leave their threads spinning.
  std::vector<size_t> heats[2];
  for (const size_t i : run.Select(names)) heats[cases[i].threaded].push_back(i);
  for (const std::vector<size_t>& heat : heats) {
    std::vector<std::unique_ptr<Operands>> kept;
    std::vector<Contender> contenders;
    for (const size_t i : heat) {
      if (kept.empty() || !cases[i].threaded) kept.push_back(std::make_unique<Operands>(cases[i]));
      Operands* operands = kept.back().get();
      const size_t bytes = operands->count() * (cases[i].in.bits + cases[i].out.bits) / 8;
      contenders.push_back(
          {names[i], operands->count(), bytes, Repeatedly([operands] { operands->Apply(); })});
      if (cases[i].only_copies)
        contenders.back().run = Repeatedly([operands] { operands->Copy(); });
    }
    if (contenders.empty()) continue;
    const std::vector<Timing> timings = Race(run, contenders);
    for (size_t i = 0; i < timings.size(); ++i) {
      const double ns = 1e9 * timings[i].seconds;
      run.Print(fmt::format("{:40}{:8.3f} ns/element{:14.1f} ns/call\n", contenders[i].name,
                            ns / static_cast<double>(contenders[i].elements), ns));
    }
  }
  run.Finish();
}

}  // namespace everyfloat
