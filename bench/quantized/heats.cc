#include "bench/quantized/heats.h"

#include <memory>

#include "bench/quantized/peers.h"
#include "common/error.h"
#include "eval/quantized/plan.h"
#include "src/quantized/codes.h"
#include "src/quantized/plan.h"

namespace everyfloat::quantized {
namespace {

std::string NameOf(const ef_quantized_spec& spec, std::string_view group,
                   std::string_view variant) {
  return fmt::format("{}/{}/{}", Function{spec.type, spec.op}.Name(), group, variant);
}

// s16-interpolate/avx2/shuffle16 races as s16-tanh/avx2/interpolate-shuffle16.
Entrant KernelOnPlan(ef_quantized_spec spec, const ef_kernel& kernel) {
  const std::string_view name = kernel.name;
  const size_t start = name.find('-') + 1;
  const std::string variant = fmt::format("{}-{}", name.substr(start, name.find('/') - start),
                                          name.substr(name.rfind('/') + 1));
  Counters counters;
  if (ef_quantized_plan_kernel(Plan(spec).get()) == &kernel) counters["pick_standard"] = 1;
  spec.kernel = &kernel;
  const auto bind = [spec](size_t n, const void* x, void* y) {
    return Repeatedly(
        [=, plan = std::make_shared<Plan>(spec)] { RunUnchecked(*plan->get(), n, x, y); });
  };
  return {NameOf(spec, ef_isa_name(kernel.isa), variant), bind, counters};
}

Entrant PublicRun(const ef_quantized_spec& spec) {
  const auto bind = [spec](size_t n, const void* x, void* y) {
    return Repeatedly([=, plan = std::make_shared<Plan>(spec)] {
      ef_quantized_run(plan->get(), n, x, y, nullptr);
    });
  };
  return {NameOf(spec, "apply", ef_arithmetic_name(spec.arithmetic)), bind};
}

Entrant Preparation(const ef_quantized_spec& spec) {
  const auto bind = [spec](size_t, const void*, void*) {
    const auto memory = std::make_shared<std::vector<char>>(EF_QUANTIZED_PLAN_MAX_SIZE_16);
    return Repeatedly([=] {
      ef_quantized_plan* plan = nullptr;
      ef_quantized_prepare(&spec, memory->data(), memory->size(), &plan);
    });
  };
  return {NameOf(spec, "prepare", ef_arithmetic_name(spec.arithmetic)), bind};
}

}  // namespace

std::vector<Heat> HeatsOf(Function function, const Choices& choices,
                          const std::vector<size_t>& sizes, const std::vector<Subject>& foreign) {
  const ef_quantized_spec setting = Settings(function, choices).front();
  std::vector<Entrant> runs;
  std::vector<Entrant> preparations;
  // The last arithmetic has every kernel that the others have, and the narrowest domain.
  ef_quantized_spec spec = setting;
  for (const ef_arithmetic arithmetic : Arithmetics({setting}, choices)) {
    spec = With(arithmetic, setting);
    runs.push_back(PublicRun(spec));
    preparations.push_back(Preparation(spec));
  }
  for (const ef_kernel* kernel : KernelsFor(spec)) runs.push_back(KernelOnPlan(spec, *kernel));
  for (const Subject& subject : foreign) runs.push_back(SubjectEntrant(subject));
  for (const Entrant& peer : PeersOf(setting)) runs.push_back(peer);
  runs.push_back(MemcpyEntrant(function));

  const ef_code_range domain = Plan(spec).domain();
  if (domain.min > domain.max) throw Error("no code is in the domain; lower the input zero point");
  InputClass inputs = {"typical", static_cast<double>(domain.min), domain.max + 1.0};
  std::vector<Heat> heats;
  heats.reserve(sizes.size() + 1);
  for (const size_t n : sizes) heats.push_back({function, inputs, n, runs});
  inputs.name = "all";
  heats.push_back(
      {function, inputs, static_cast<size_t>(Count(CodesOf(function.type))), preparations});
  return heats;
}

}  // namespace everyfloat::quantized
