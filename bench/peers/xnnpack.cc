#include <malloc.h>
#include <xnnpack.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <memory>

#include "bench/peers/libraries.h"
#include "common/error.h"

namespace everyfloat::peers {
namespace {

struct Api {
  ef_op op;
  decltype(&xnn_create_sigmoid_nc_f32) create;
  decltype(&xnn_setup_sigmoid_nc_f32) setup;
};

// All that Debian's release has of our functions. It has none of them for f16.
constexpr Api kApis[] = {
    {EF_OP_SIGMOID, xnn_create_sigmoid_nc_f32, xnn_setup_sigmoid_nc_f32},
    {EF_OP_SQRT, xnn_create_square_root_nc_f32, xnn_setup_square_root_nc_f32},
    {EF_OP_ABS, xnn_create_abs_nc_f32, xnn_setup_abs_nc_f32},
    {EF_OP_SQUARE, xnn_create_square_nc_f32, xnn_setup_square_nc_f32},
    {EF_OP_FLOOR, xnn_create_floor_nc_f32, xnn_setup_floor_nc_f32},
    {EF_OP_CEIL, xnn_create_ceiling_nc_f32, xnn_setup_ceiling_nc_f32},
    {EF_OP_ROUND_EVEN, xnn_create_bankers_rounding_nc_f32, xnn_setup_bankers_rounding_nc_f32},
};

const Api* ApiOf(Function function) {
  for (const Api& api : kApis) {
    if (function == Function{EF_TYPE_F32, api.op}) return &api;
  }
  return nullptr;
}

void Check(xnn_status status) {
  if (status != xnn_status_success) throw Error("XNNPACK failed with status {}", int{status});
}

using Operator = std::shared_ptr<xnn_operator>;

Operator Create(const Api& api) {
  Check(xnn_initialize(nullptr));
  xnn_operator_t created = nullptr;
  Check(api.create(/*channels=*/1, /*input_stride=*/1, /*output_stride=*/1, /*flags=*/0, &created));
  return {created, xnn_delete_operator};
}

void Run(const Api& api, xnn_operator_t op, size_t n, const void* x, void* y) {
  Check(api.setup(op, n, static_cast<const float*>(x), static_cast<float*>(y), nullptr));
  Check(xnn_run_operator(op, nullptr));
}

// The library exports no microkernel, but an operator that has been set up holds this record.
struct Call {
  const void* x;
  void* y;
  uint16_t log2_input_size;
  uint16_t log2_output_size;
  void (*microkernel)(size_t bytes, const void* x, void* y, const void* parameters);
  alignas(64) char parameters[64];
};

const Call* FindCall(xnn_operator_t op, const void* x, const void* y) {
  const auto* calls = reinterpret_cast<const char*>(op);
  for (size_t at = 0; at + sizeof(Call) <= malloc_usable_size(op); at += alignof(Call)) {
    const auto* call = reinterpret_cast<const Call*>(calls + at);
    if (call->x == x && call->y == y && call->log2_input_size == 2 && call->log2_output_size == 2) {
      return call;
    }
  }
  return nullptr;
}

}  // namespace

ArrayFunction XnnpackOperator(Function function) {
  const Api* api = ApiOf(function);
  if (api == nullptr) return {};
  return [api](size_t n, const void* x, void* y) {
    thread_local std::array<Operator, EF_OP_COUNT> operators;  // Set-up writes to an operator.
    Operator& op = operators[api->op];
    if (!op) op = Create(*api);
    Run(*api, op.get(), n, x, y);
  };
}

ArrayFunction XnnpackMicrokernel(Function function) {
  const Api* api = ApiOf(function);
  if (api == nullptr) return {};
  const Operator op = Create(*api);
  const std::array<float, 8> x = {0.3F, 1.7F, 2.5F, 6.1F};
  std::array<float, 8> expected = {};
  std::array<float, 8> found = {};
  Run(*api, op.get(), 4, x.data(), expected.data());
  const Call* call = FindCall(op.get(), x.data(), expected.data());
  if (call != nullptr)
    call->microkernel(4 * sizeof(float), x.data(), found.data(), call->parameters);
  if (found != expected) {
    throw Error("this XNNPACK lays out its operators differently; install Debian 12's release");
  }
  return [op, call](size_t n, const void* input, void* output) {
    if (n != 0) call->microkernel(n * sizeof(float), input, output, call->parameters);
  };
}

}  // namespace everyfloat::peers
