// The options that name someone else's kernel, for `eval` and `bench`.
#pragma once

#include <CLI/CLI.hpp>

#include "eval/foreign.h"

namespace everyfloat::cli {

// `options` must outlive the parse.
inline void AddForeignOptions(CLI::App& command, ForeignOptions& options) {
  const std::string group = "Your own kernel";
  const CLI::Validator named(
      [](const std::string& text) { return text.empty() ? "the name is empty" : ""; }, "");
  command.add_option("--library", options.library, "The shared library that has it")
      ->type_name("FILE")
      ->check(named)
      ->group(group);
  CLI::Option* symbol = command.add_option("--symbol", options.symbol, "Its name there");
  symbol->type_name("NAME")->check(named)->group(group);
  for (CLI::Option* option :
       {command.add_option("--abi", options.abi, kAbiChoices)->type_name("ABI"),
        command
            .add_option("--params-init", options.params_init, "Fills an xnnpack kernel's params")
            ->type_name("NAME"),
        command.add_flag("!--not-thread-safe", options.thread_safe, "Call it from one thread")}) {
    option->needs(symbol)->group(group);
  }
  command
      .add_option("--timeout", options.timeout_seconds, "A call this long has hung; by default 5")
      ->check(CLI::Range(0.1, 86400.0).description(""))
      ->type_name("SECONDS")
      ->group(group);
}

}  // namespace everyfloat::cli
