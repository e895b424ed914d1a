#include "cli/command.h"

#include <CLI/CLI.hpp>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <iostream>
#include <map>
#include <string>
#include <vector>

#include "common/commit.h"
#include "everyfloat.h"

namespace everyfloat::cli {
namespace {

struct Declaration {
  const char* summary;
  Action (*declare)(CLI::App&);
};

std::map<std::string, Declaration>& Commands() {
  static std::map<std::string, Declaration> commands;
  return commands;
}

constexpr const char* kExamples = R"(Examples:
  everyfloat info
  everyfloat eval f32-sigmoid
  everyfloat eval f32-exp --library libm.so.6 --symbol expf --abi scalar
  everyfloat bench f32-tanh --benchmark_out=tanh.json
  everyfloat COMMAND --help

Exit status: 0, done and within bounds; 1, a bound or gate failed; 2, could not do it.)";

Verdict ParseAndRun(const std::vector<const char*>& arguments) {
  CLI::App app("Elementwise SIMD kernels, measured on every input.", "everyfloat");
  app.set_version_flag("--version", fmt::format("everyfloat {} ({})", EF_VERSION, Commit()));
  app.footer(kExamples)->require_subcommand(0, 1);
  std::map<std::string, Action> actions;
  for (const auto& [name, command] : Commands()) {
    actions[name] = command.declare(*app.add_subcommand(name, command.summary)->footer(""));
  }
  try {
    app.parse(static_cast<int>(arguments.size()), arguments.data());
  } catch (const CLI::Success& help_or_version) {
    app.exit(help_or_version);
    return Verdict::kPass;
  } catch (const CLI::ParseError& error) {
    throw Error("{}; see --help", error.what());
  }
  if (app.get_subcommands().empty()) throw Error("name a command; see --help");
  if (ef_max_isa_status() != EF_OK) {
    throw Error(
        "EVERYFLOAT_MAX_ISA='{}' is no ISA of this architecture; use scalar, sse2, sse4, "
        "avx2 or avx512 on x86-64, and scalar, neonfma or sve on Arm",
        std::getenv("EVERYFLOAT_MAX_ISA"));
  }
  return actions[app.get_subcommands().front()->get_name()]();
}

}  // namespace

Command::Command(const char* name, const char* summary, Action (*declare)(CLI::App&)) noexcept {
  Commands()[name] = {summary, declare};
}

int Main(int argc, char** argv, std::initializer_list<const char*> preset) {
  try {
    if (const char* user_directory = std::getenv("BUILD_WORKING_DIRECTORY")) {
      std::filesystem::current_path(user_directory);  // `bazel run` starts us elsewhere.
    }
    std::vector<const char*> arguments(argv, argv + argc);
    arguments.insert(arguments.begin() + 1, preset);
    const Verdict verdict = ParseAndRun(arguments);
    if (!std::cout.flush() || std::fflush(stdout) != 0 || std::ferror(stdout)) {
      throw Error("cannot write to standard output: {}", std::strerror(errno));
    }
    return static_cast<int>(verdict);
  } catch (const std::exception& error) {
    std::fflush(stdout);
    std::fprintf(stderr, "everyfloat: %s\n", error.what());
    return 2;
  }
}

}  // namespace everyfloat::cli
