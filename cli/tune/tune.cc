#include "bench/tune/tune.h"

#include <CLI/CLI.hpp>
#include <cmath>
#include <memory>

#include "bench/functions.h"
#include "cli/command.h"

namespace everyfloat::cli {
namespace {

Action DeclareTune(CLI::App& command) {
  struct Options {
    std::vector<std::string> functions = {"all"};
    std::optional<double> max_ulp;
    bool may_flush = false;
    TuneOptions tune;
  };
  const auto options = std::make_shared<Options>();
  command.footer(
      R"(If the profile exists, its other CPUs and the picks that were not tuned stay as they are.

Examples:
  everyfloat tune
  everyfloat tune f32-sigmoid --max-ulp 16 --size 256 --range=-8:8 --out model.profile
  EVERYFLOAT_PROFILE=model.profile everyfloat info)");
  command.add_option("function", options->functions, "Such as f32-sigmoid. By default, all");
  command.add_option("--out", options->tune.out, "The profile; by default everyfloat.profile")
      ->type_name("FILE");
  auto* max_ulp = command
                      .add_option("--max-ulp", options->max_ulp,
                                  "Also pick for EF_ACCURACY_CUSTOM, within this error")
                      ->type_name("ULP");
  command
      .add_flag("--may-flush", options->may_flush,
                "Let that pick give zero for results under 2^-100")
      ->needs(max_ulp);
  command
      .add_option("--size", options->tune.size,
                  "Elements in a call; by default 4096, or 2048 of f64")
      ->check(CLI::Range(int64_t{1}, int64_t{1} << 40).description(""))
      ->type_name("N");
  command
      .add_option("--range", options->tune.range,
                  "Time inputs uniform in this range; bounds still cover all")
      ->type_name("LO:HI");
  auto* core = command
                   .add_option("--core", options->tune.core,
                               "The kind of core, as `info` names it; by default the fastest")
                   ->type_name("KIND");
  command.add_option("--cpu", options->tune.cpu, "Run on this CPU only")
      ->type_name("N")
      ->excludes(core);
  return [options] {
    if (const auto budget = options->max_ulp) {
      if (std::isnan(*budget) || *budget < 0.5 || *budget > 1e14) {
        throw Error("--max-ulp must be from 0.5, which is correct rounding, to 1e14");
      }
      options->tune.budget = {*budget, options->may_flush};
    }
    return Tune(ParseFunctions(options->functions), options->tune);
  };
}

const Command kTune("tune", "Pick the fastest kernels for this CPU, and write a profile",
                    DeclareTune);

}  // namespace
}  // namespace everyfloat::cli
