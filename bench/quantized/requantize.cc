#include "bench/quantized/requantize.h"

#include <gemmlowp/fixedpoint/fixedpoint.h>

#include <algorithm>
#include <limits>
#include <random>

#include "bench/race.h"
#include "common/error.h"
#include "common/subject.h"
#include "everyfloat/fixed_point.h"

namespace everyfloat::quantized {
namespace {

constexpr ef_multiplier kMultiplier = {1518500250, -9};
constexpr size_t kMaxSize = 1 << 26;
constexpr int32_t kZeroPoint = 5;

template <class T>
void Gemmlowp(ef_multiplier multiplier, size_t n, const int32_t* x, void* y) {
  for (size_t i = 0; i < n; ++i) {
    const int32_t steps = gemmlowp::RoundingDivideByPOT(
        gemmlowp::SaturatingRoundingDoublingHighMul(x[i], multiplier.mantissa), -multiplier.shift);
    static_cast<T*>(y)[i] = static_cast<T>(std::clamp<int32_t>(
        steps + kZeroPoint, std::numeric_limits<T>::min(), std::numeric_limits<T>::max()));
  }
}

void AddContenders(ef_type type, size_t n, const int32_t* x, void* y, std::vector<Contender>& all) {
  const std::string prefix = fmt::format("{}-requantize/", ef_type_name(type));
  const auto add = [&](const std::string& name, auto call) {
    all.push_back({fmt::format("{}/typical/{}", name, n), n, n * (sizeof(*x) + ef_type_size(type)),
                   Repeatedly(call)});
  };
  const ef_requantization spec = {type, kMultiplier, kZeroPoint};
  for (const ef_kernel* kernel : KernelsOf({type, EF_OP_ANY})) {
    if (!std::string_view(kernel->name).starts_with(prefix)) continue;
    add(kernel->name, [=] { kernel->run_table(n, x, y, &spec); });
  }
  add(prefix + "apply/double", [=] { ef_requantize(&spec, n, x, y); });
  const auto peer = type == EF_TYPE_S8   ? Gemmlowp<int8_t>
                    : type == EF_TYPE_U8 ? Gemmlowp<uint8_t>
                                         : Gemmlowp<int16_t>;
  add(prefix + "peer/gemmlowp-scalar", [=] { peer(spec.multiplier, n, x, y); });
}

}  // namespace

void BenchRequantize(const RunOptions& options, std::vector<size_t> sizes) {
  if (sizes.empty()) sizes = {4096};
  if (std::ranges::max(sizes) > kMaxSize) throw Error("requantize takes sizes up to {}", kMaxSize);
  Run run(options);
  std::vector<int32_t> accumulators(std::ranges::max(sizes));
  std::vector<int16_t> codes(accumulators.size());
  std::mt19937 random;
  for (int32_t& x : accumulators) x = std::uniform_int_distribution(-100000, 100000)(random);
  const int32_t* x = accumulators.data();
  void* y = codes.data();

  std::vector<Contender> all;
  for (const size_t n : sizes) {
    for (const ef_type type : {EF_TYPE_S8, EF_TYPE_U8, EF_TYPE_S16})
      AddContenders(type, n, x, y, all);
  }
  std::vector<std::string> names(all.size());
  std::ranges::transform(all, names.begin(), &Contender::name);
  std::vector<Contender> contenders;
  for (const size_t i : run.Select(names)) contenders.push_back(all[i]);
  const std::vector<Timing> timings = Race(run, contenders);
  for (size_t i = 0; i < timings.size(); ++i) {
    run.Print(fmt::format("{:52}{:8.3f} ns/element\n", contenders[i].name,
                          1e9 * timings[i].seconds / static_cast<double>(contenders[i].elements)));
  }
  run.Finish();
}

}  // namespace everyfloat::quantized
