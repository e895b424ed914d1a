#include "eval/foreign/foreign.h"

#include <dlfcn.h>

#include <filesystem>

#include "common/error.h"
#include "eval/foreign/abi.h"
#include "eval/fp_mode.h"
#include "eval/isolation.h"

namespace everyfloat {
namespace {

void* Open(const std::string& library) {
  // dlopen would look for a bare name everywhere but here.
  std::error_code ignored;
  const bool here =
      library.find('/') == std::string::npos && std::filesystem::exists(library, ignored);
  const std::string path = here ? "./" + library : library;
  void* handle = dlopen(path.empty() ? nullptr : path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) throw Error("cannot load --library '{}': {}", library, dlerror());
  return handle;
}

void* Find(void* handle, const ForeignOptions& options, const std::string& symbol) {
  if (void* address = dlsym(handle, symbol.c_str())) return address;
  if (options.library.empty()) {
    throw Error("this program exports no '{}'; name its --library", symbol);
  }
  throw Error("'{}' exports no '{}'; list its symbols with nm -D, and in C++ use extern \"C\"",
              options.library, symbol);
}

Subject Load(Function function, const ForeignOptions& options) {
  void* handle = Open(options.library);
  const Entry entry = {
      .symbol = options.symbol,
      .address = Find(handle, options, options.symbol),
      .fill_params = options.params.empty() ? nullptr : Find(handle, options, options.params)};
  Subject subject = {.name = fmt::format("{}/foreign/{}", function.Name(), options.symbol),
                     .function = function,
                     .thread_safe = options.thread_safe};
  Adapt(options.abi, entry, subject);
  return subject;
}

}  // namespace

Subject LoadForeign(Function function, const ForeignOptions& options) {
  // Loading runs the library's initialisers, so try it where a crash does no harm.
  const Outcome trial = Isolate(
      [&](Witness& witness) {
        witness.Enter();
        Load(function, options);
        witness.Leave();
        return std::string();
      },
      {.timeout_seconds = std::max(options.timeout_seconds, 5.0)});
  if (!trial.mishap.empty()) {
    throw Error("cannot load --library '{}': it {}", options.library, trial.mishap);
  }

  const FpMode own_mode = FpMode::Current();
  Subject subject = Load(function, options);
  // A library linked with -ffast-math flushes subnormals as it loads. Its users' calls would run in
  // that mode, so ours do too, and it counts as a change of mode.
  if (const FpMode left = FpMode::Current(); left != own_mode) {
    own_mode.Install();
    subject.run = [left, run = subject.run](size_t n, const void* x, void* y) {
      left.Install();
      run(n, x, y);
    };
  }
  return subject;
}

}  // namespace everyfloat
