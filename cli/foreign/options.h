// The options that name someone else's kernel, for `eval` and `bench`.
#pragma once

#include <CLI/CLI.hpp>

#include "eval/foreign/foreign.h"

namespace everyfloat::cli {

// `options` must outlive the parse. There is a kernel to load if its symbol is then not empty.
inline void AddForeignOptions(CLI::App& command, ForeignOptions& options) {
  const std::string group = "Your own kernel";
  const auto not_empty = [](const std::string& text) { return text.empty() ? "it is empty" : ""; };
  CLI::Option* symbol = command.add_option("--symbol", options.symbol, "The function to call");
  symbol->type_name("NAME")->check(not_empty)->group(group);
  const auto detail = [&](CLI::Option* option) { return option->needs(symbol)->group(group); };

  detail(command.add_option("--library", options.library, "The shared library that exports it"))
      ->type_name("FILE");
  detail(command.add_option("--abi", options.abi,
                            "array        void f(size_t n, const T* x, T* y), the default\n"
                            "y,x,n        the same in any order; n may be an int\n"
                            "scalar       T f(T), where a 16-bit float is a uint16_t\n"
                            "scalar-half  T f(T), for _Float16 and __bf16\n"
                            "xnnpack      void f(size_t bytes, const T* x, T* y, params)\n"
                            "vector       V f(V), as wide as its libmvec or SLEEF name says;\n"
                            "             or vector128, vector256, vector512"))
      ->type_name("ABI");
  detail(command.add_option("--params", options.params, "For xnnpack, what fills in the params"))
      ->type_name("NAME");
  detail(command.add_flag("!--not-thread-safe", options.thread_safe, "Call it from one thread"));
  detail(command.add_option("--timeout", options.timeout_seconds, "A longer call has hung (5)"))
      ->check(CLI::Range(0.01, 86400.0).description(""))
      ->type_name("SECONDS");
}

}  // namespace everyfloat::cli
