#include "bench/peers/peers.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <sleef.h>
#include <xnnpack.h>

#include <Eigen/Version>

#include "bench/peers/libraries.h"
#include "bench/peers/per_isa.h"
#include "common/run/machine.h"

namespace everyfloat {
namespace peers {
namespace {

// One way to make one of our functions from a function of C's.
struct Recipe {
  ef_op op;
  const char* c_name;
  Formula formula = Formula::kItself;
  const char* suffix = "";
};

constexpr Recipe kRecipes[] = {
    {EF_OP_SIGMOID, "exp", Formula::kSigmoid},
    {EF_OP_TANH, "tanh"},
    {EF_OP_SILU, "exp", Formula::kSilu},
    {EF_OP_GELU, "erfc", Formula::kGeluByErfc, "-erfc"},
    {EF_OP_GELU, "erf", Formula::kGeluByErf, "-erf"},
    {EF_OP_EXP, "exp"},
    {EF_OP_LOG, "log"},
    {EF_OP_SIN, "sin"},
    {EF_OP_COS, "cos"},
    {EF_OP_SQRT, "sqrt"},
    {EF_OP_RSQRT, "sqrt", Formula::kReciprocal},
};

class Collector {
 public:
  explicit Collector(Function function) : function_(function) {}

  std::vector<Subject> Collect() {
    Add("xnnpack", XnnpackMicrokernel(function_), XNN_EXTRA_BYTES);
    Add("xnnpack-operator", XnnpackOperator(function_), XNN_EXTRA_BYTES);
    Add("onednn", OneDnn(function_));
    const ef_isa best = BestIsa();
    if (best == EF_ISA_AVX512) AddVectorLibraries<EF_ISA_AVX512>("");
    if (best == EF_ISA_AVX2) AddVectorLibraries<EF_ISA_AVX2>("");
    if (best >= EF_ISA_SSE4) AddVectorLibraries<EF_ISA_SSE4>(best == EF_ISA_SSE4 ? "" : "-sse4");
    if (best >= EF_ISA_SSE2) AddVectorLibraries<EF_ISA_SSE2>(best == EF_ISA_SSE2 ? "" : "-sse2");
    AddFormulas<EF_ISA_SCALAR>("libm", "", "", IsSingle() ? "f" : "");
    return std::move(subjects_);
  }

 private:
  bool IsSingle() const { return function_.type == EF_TYPE_F32; }

  void Add(const std::string& name, ArrayFunction run, size_t overread_bytes = 0) {
    if (!run) return;
    subjects_.push_back({.name = function_.Name() + "/peer/" + name,
                         .function = function_,
                         .run = std::move(run),
                         .overread_bytes = overread_bytes});
  }

  // The library's symbol for a function of C's is `before`, that function's name, and `after`.
  template <ef_isa kIsa>
  void AddFormulas(const std::string& library, const std::string& isa_suffix,
                   const std::string& before, const std::string& after) {
    if (!IsSingle() && function_.type != EF_TYPE_F64) return;
    for (const Recipe& recipe : kRecipes) {
      if (recipe.op != function_.op) continue;
      void* f = dlsym(RTLD_DEFAULT, fmt::format("{}{}{}", before, recipe.c_name, after).c_str());
      if (f == nullptr) continue;
      const FormulaLoop loop = LoopOf<kIsa>(function_.type, recipe.formula);
      Add(fmt::format("{}{}{}", library, recipe.suffix, isa_suffix),
          [loop, f](size_t n, const void* x, void* y) { loop(f, n, x, y); });
    }
  }

  template <ef_isa kIsa>
  void AddVectorLibraries(const std::string& isa_suffix) {
    const size_t lanes = RegisterBytes(kIsa) / ef_type_size(function_.type);
    // libmvec has one 128-bit entry point, which runs its SSE4 code wherever it can.
    if (kIsa != EF_ISA_SSE2 || isa_suffix.empty()) {
      const char width = kIsa == EF_ISA_AVX512 ? 'e' : kIsa == EF_ISA_AVX2 ? 'd' : 'b';
      AddFormulas<kIsa>("libmvec", isa_suffix, fmt::format("_ZGV{}N{}v_", width, lanes),
                        IsSingle() ? "f" : "");
    }
    for (const std::string accuracy : {"u05", "u10", "u15", "u35"}) {
      AddFormulas<kIsa>("sleef-" + accuracy, isa_suffix, "Sleef_",
                        fmt::format("{}{}_{}{}", IsSingle() ? 'f' : 'd', lanes, accuracy,
                                    kIsa == EF_ISA_AVX512 ? "avx512f" : ef_isa_name(kIsa)));
    }
    Add("eigen" + isa_suffix, EigenKernel<kIsa>(function_.type, function_.op));
    if (!isa_suffix.empty()) return;
    Add("highway", HighwayKernel<kIsa>(function_.type, function_.op, /*fast=*/false));
    Add("highway-fast", HighwayKernel<kIsa>(function_.type, function_.op, /*fast=*/true));
  }

  Function function_;
  std::vector<Subject> subjects_;
};

}  // namespace
}  // namespace peers

std::vector<Subject> Peers(Function function) {
  if (function.IsQuantized()) return {};
  return peers::Collector(function).Collect();
}

std::map<std::string, std::string> PeerVersions() {
  return {
      {"eigen",
       fmt::format("{}.{}.{}", EIGEN_MAJOR_VERSION, EIGEN_MINOR_VERSION, EIGEN_PATCH_VERSION)},
      {"onednn", peers::OneDnnVersion()},
      {"sleef",
       fmt::format("{}.{}.{}", SLEEF_VERSION_MAJOR, SLEEF_VERSION_MINOR, SLEEF_VERSION_PATCHLEVEL)},
  };
}

}  // namespace everyfloat
