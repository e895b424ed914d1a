#include "bench/tensor/tensor.h"

#include <CLI/CLI.hpp>
#include <memory>

#include "cli/command.h"
#include "cli/run/options.h"

namespace everyfloat::cli {
namespace {

constexpr const char* kExamples = R"(Examples:
  everyfloat bench-tensor
  everyfloat bench-tensor --benchmark_filter=two-threads --benchmark_repetitions=5)";

Action Declare(CLI::App& command) {
  const auto options = std::make_shared<RunOptions>();
  command.footer(kExamples);
  AddRunOptions(command, *options);
  return [options] {
    BenchTensor(*options);
    return Verdict::kPass;
  };
}

const Command kBenchTensor("bench-tensor", "Time the tensor operator by type and layout", Declare);

}  // namespace
}  // namespace everyfloat::cli
