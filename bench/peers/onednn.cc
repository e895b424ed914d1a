#include <dlfcn.h>
#include <oneapi/dnnl/dnnl.h>

#include <map>
#include <oneapi/dnnl/dnnl.hpp>
#include <optional>

#include "bench/peers/libraries.h"
#include "common/error.h"

namespace everyfloat::peers {
namespace {

std::optional<dnnl::algorithm> AlgorithmOf(ef_op op) {
  using enum dnnl::algorithm;
  static const std::map<ef_op, dnnl::algorithm> algorithms = {
      {EF_OP_SIGMOID, eltwise_logistic}, {EF_OP_TANH, eltwise_tanh}, {EF_OP_SILU, eltwise_swish},
      {EF_OP_GELU, eltwise_gelu_erf},    {EF_OP_EXP, eltwise_exp},   {EF_OP_LOG, eltwise_log},
      {EF_OP_SQRT, eltwise_sqrt}};
  const auto found = algorithms.find(op);
  return found == algorithms.end() ? std::nullopt : std::optional(found->second);
}

// One thread's primitive for one function and size. oneDNN compiles it when it is made.
class Primitive {
 public:
  Primitive(dnnl::algorithm algorithm, size_t n)
      : engine_(dnnl::engine::kind::cpu, 0), stream_(engine_) {
    // Of the OpenMP library that oneDNN has loaded, and for this thread only.
    reinterpret_cast<void (*)(int)>(dlsym(RTLD_DEFAULT, "omp_set_num_threads"))(1);
    const dnnl::memory::desc array({static_cast<dnnl::memory::dim>(n)},
                                   dnnl::memory::data_type::f32, dnnl::memory::format_tag::a);
    primitive_ = dnnl::eltwise_forward(dnnl::eltwise_forward::primitive_desc(
        engine_, dnnl::prop_kind::forward_inference, algorithm, array, array, /*alpha=*/1.0F));
    x_ = dnnl::memory(array, engine_, DNNL_MEMORY_NONE);
    y_ = dnnl::memory(array, engine_, DNNL_MEMORY_NONE);
  }

  // Through the C interface, as the C++ one builds a hash map for each call.
  void Run(const void* x, void* y) {
    x_.set_data_handle(const_cast<void*>(x));
    y_.set_data_handle(y);
    const dnnl_exec_arg_t arguments[] = {{DNNL_ARG_SRC, x_.get()}, {DNNL_ARG_DST, y_.get()}};
    dnnl::error::wrap_c_api(dnnl_primitive_execute(primitive_.get(), stream_.get(), 2, arguments),
                            "oneDNN could not run a primitive");
    stream_.wait();
  }

 private:
  dnnl::engine engine_;
  dnnl::stream stream_;
  dnnl::primitive primitive_;
  dnnl::memory x_;
  dnnl::memory y_;
};

}  // namespace

ArrayFunction OneDnn(Function function) {
  const auto algorithm = AlgorithmOf(function.op);
  if (function.type != EF_TYPE_F32 || !algorithm) return {};
  return [algorithm = *algorithm](size_t n, const void* x, void* y) {
    thread_local std::map<std::pair<dnnl::algorithm, size_t>, Primitive> primitives;
    if (n != 0) primitives.try_emplace({algorithm, n}, algorithm, n).first->second.Run(x, y);
  };
}

std::string OneDnnVersion() {
  const dnnl_version_t* version = dnnl_version();
  return fmt::format("{}.{}.{}", version->major, version->minor, version->patch);
}

}  // namespace everyfloat::peers
