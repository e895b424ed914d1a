#include "eval/foreign.h"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <memory>

#include "common/error.h"
#include "eval/fp_mode.h"
#include "eval/isolation.h"

namespace everyfloat {
namespace {

using Kernel = decltype(Subject::run);

// Calls

// Pointers and counts travel in the same registers on x86-64 and Arm, so one type of call serves
// every order of the three, and an int count as well as a size_t.
Kernel ArrayKernel(void* address, const std::string& order, size_t element_bytes) {
  const auto call = reinterpret_cast<void (*)(uintptr_t, uintptr_t, uintptr_t)>(address);
  const std::array<size_t, 3> slot = {order.find('n'), order.find('x'), order.find('y')};
  return [=](size_t n, const void* x, void* y) {
    constexpr size_t kIntCount = 1 << 30;
    for (size_t done = 0; done < n; done += kIntCount) {
      std::array<uintptr_t, 3> arguments{};
      arguments[slot[0]] = std::min(n - done, kIntCount);
      arguments[slot[1]] = reinterpret_cast<uintptr_t>(x) + done * element_bytes;
      arguments[slot[2]] = reinterpret_cast<uintptr_t>(y) + done * element_bytes;
      call(arguments[0], arguments[1], arguments[2]);
    }
  };
}

// An element travels in the low bits of a register, which is an integer's or a float's.
template <class Element, class Register>
Kernel ScalarKernel(void* address) {
  using Word = std::conditional_t<sizeof(Register) == 8, uint64_t, uint32_t>;
  return
      [call = reinterpret_cast<Register (*)(Register)>(address)](size_t n, const void* x, void* y) {
        for (size_t i = 0; i < n; ++i) {
          // NOLINTNEXTLINE(bugprone-signed-char-misuse): the ABI extends the sign.
          const auto input = static_cast<Word>(static_cast<const Element*>(x)[i]);
          const auto output = std::bit_cast<Word>(call(std::bit_cast<Register>(input)));
          static_cast<Element*>(y)[i] = static_cast<Element>(output);
        }
      };
}

Kernel ScalarKernel(void* address, ef_type type, bool as_bits) {
  switch (type) {
    case EF_TYPE_F64:
      return as_bits ? ScalarKernel<uint64_t, uint64_t>(address)
                     : ScalarKernel<uint64_t, double>(address);
    case EF_TYPE_F32:
      return as_bits ? ScalarKernel<uint32_t, uint32_t>(address)
                     : ScalarKernel<uint32_t, float>(address);
    case EF_TYPE_S8:
      return ScalarKernel<int8_t, uint32_t>(address);
    case EF_TYPE_U8:
      return ScalarKernel<uint8_t, uint32_t>(address);
    case EF_TYPE_S16:
      return ScalarKernel<int16_t, uint32_t>(address);
    default:
      return as_bits ? ScalarKernel<uint16_t, uint32_t>(address)
                     : ScalarKernel<uint16_t, float>(address);
  }
}

Kernel XnnpackKernel(void* address, void* initialise, size_t element_bytes) {
  struct alignas(64) Parameters {
    std::array<std::byte, 4096> bytes{};
  };
  const auto parameters = std::make_shared<Parameters>();
  if (initialise) reinterpret_cast<void (*)(void*)>(initialise)(parameters.get());
  const auto call = reinterpret_cast<void (*)(size_t, const void*, void*, const void*)>(address);
  return [=](size_t n, const void* x, void* y) { call(n * element_bytes, x, y, parameters.get()); };
}

// Runs a register-to-register function over whole registers. Only a caller that is compiled for
// the register's ISA passes an argument in one.
using RegisterLoop = void(void* address, size_t registers, const char* x, char* y);
#define EF_REGISTER_LOOP(name, bytes)                                   \
  void name(void* address, size_t registers, const char* x, char* y) {  \
    using Register = float __attribute__((vector_size(bytes)));         \
    for (size_t i = 0; i < registers; ++i) {                            \
      Register lanes;                                                   \
      std::memcpy(&lanes, x + i * sizeof lanes, sizeof lanes);          \
      lanes = reinterpret_cast<Register (*)(Register)>(address)(lanes); \
      std::memcpy(y + i * sizeof lanes, &lanes, sizeof lanes);          \
    }                                                                   \
  }
EF_REGISTER_LOOP(Loop128, 16)
#if defined(__x86_64__)
__attribute__((target("avx"))) EF_REGISTER_LOOP(Loop256, 32);
__attribute__((target("avx512f"))) EF_REGISTER_LOOP(Loop512, 64);
#endif

RegisterLoop* LoopFor(size_t bits) {
  if (bits == 128) return Loop128;
#if defined(__x86_64__)
  if (bits == 256 && ef_isa_supported(EF_ISA_AVX2)) return Loop256;
  if (bits == 512 && ef_isa_supported(EF_ISA_AVX512)) return Loop512;
#endif
  throw Error("this CPU cannot call a function on {}-bit registers; pick another variant", bits);
}

Kernel RegisterKernel(void* address, size_t bits, size_t element_bytes) {
  return [=, loop = LoopFor(bits), width = bits / 8](size_t n, const void* x, void* y) {
    const size_t bytes = n * element_bytes;
    const size_t whole = bytes / width * width;
    loop(address, whole / width, static_cast<const char*>(x), static_cast<char*>(y));
    if (whole == bytes) return;
    std::array<char, 64> last;  // Spare lanes repeat the tail, so they hold inputs in range.
    for (size_t i = 0; i < width; ++i) {
      last[i] = static_cast<const char*>(x)[whole + i % (bytes - whole)];
    }
    loop(address, 1, last.data(), last.data());
    std::memcpy(static_cast<char*>(y) + whole, last.data(), bytes - whole);
  };
}

// libmvec's _ZGVdN8v_expf and SLEEF's Sleef_expf8_u10avx2 both give their number of lanes.
size_t RegisterBitsOf(const std::string& symbol, size_t element_bytes) {
  size_t digits = std::string::npos;
  if (symbol.starts_with("_ZGV")) digits = symbol.find_first_of("0123456789");
  if (symbol.starts_with("Sleef_")) {
    digits = symbol.find_last_not_of("0123456789", symbol.find('_', 6) - 1) + 1;
  }
  const size_t lanes = digits < symbol.size() ? std::strtoul(&symbol[digits], nullptr, 10) : 0;
  if (lanes == 0) {
    throw Error("the name {} gives no register width; use --abi simd128, simd256 or simd512",
                symbol);
  }
  return 8 * element_bytes * lanes;
}

// Loading

void* Open(const std::string& library) {
  std::error_code ignored;
  const bool is_here =
      library.find('/') == std::string::npos && std::filesystem::exists(library, ignored);
  const std::string path = is_here ? "./" + library : library;
  void* handle = dlopen(path.empty() ? nullptr : path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!handle) throw Error("cannot load the library: {}", dlerror());
  return handle;
}

void* Find(void* handle, const std::string& library, const std::string& symbol) {
  void* address = dlsym(handle, symbol.c_str());
  if (!address && library.empty()) throw Error("say which --library has the symbol '{}'", symbol);
  if (!address) {
    throw Error("{} has no symbol '{}'; declare it extern \"C\", and see `nm -D`", library, symbol);
  }
  Dl_info info;
  ElfW(Sym)* entry = nullptr;
  dladdr1(address, &info, reinterpret_cast<void**>(&entry), RTLD_DL_SYMENT);
  if (entry && ELF64_ST_TYPE(entry->st_info) == STT_OBJECT) {
    throw Error("the symbol '{}' is data; name a function", symbol);
  }
  return address;
}

Subject Load(Function function, const ForeignOptions& options) {
  std::string abi;
  for (const unsigned char c : options.abi) {
    if (!std::strchr("(), ", c)) abi += static_cast<char>(std::tolower(c));
  }
  const size_t bytes = ef_type_size(function.type);
  void* handle = Open(options.library);
  void* address = Find(handle, options.library, options.symbol);
  Subject subject = {.name = function.Name() + "/foreign/" + options.symbol,
                     .function = function,
                     .thread_safe = options.thread_safe};
  if (abi == "array" || std::ranges::is_permutation(abi, std::string_view("nxy"))) {
    subject.run = ArrayKernel(address, abi == "array" ? "nxy" : abi, bytes);
  } else if (abi == "scalar" || abi == "scalar-bits") {
    subject.run = ScalarKernel(address, function.type, abi == "scalar-bits");
  } else if (abi == "xnnpack") {
    const std::string& init = options.params_init;
    subject.run =
        XnnpackKernel(address, init.empty() ? nullptr : Find(handle, options.library, init), bytes);
    subject.overread_bytes = 16;
  } else if (abi == "simd") {
    subject.run = RegisterKernel(address, RegisterBitsOf(options.symbol, bytes), bytes);
  } else if (abi == "simd128" || abi == "simd256" || abi == "simd512") {
    subject.run = RegisterKernel(address, std::stoul(abi.substr(4)), bytes);
  } else {
    throw Error("there is no ABI '{}'; use {}", options.abi, kAbiChoices);
  }
  if (!options.params_init.empty() && abi != "xnnpack")
    throw Error("--params-init needs --abi xnnpack");
  return subject;
}

}  // namespace

Subject LoadForeign(Function function, const ForeignOptions& options) {
  if (options.symbol.empty()) throw Error("name the library's function with --symbol");
  const Outcome trial = Isolate(
      [&](Witness& witness) {
        witness.Enter();
        return Load(function, options).name;
      },
      {.timeout_seconds = options.timeout_seconds});
  if (!trial.mishap.empty()) {
    throw Error("cannot load the library: its initialisation {}", trial.mishap);
  }

  // A library linked with -ffast-math changes the mode as it loads. That is its kernel's doing,
  // and must not become ours.
  const FpMode before = FpMode::Current();
  Subject subject = Load(function, options);
  if (const FpMode after = FpMode::Current(); after != before) {
    before.Install();
    subject.run = [after, run = subject.run](size_t n, const void* x, void* y) {
      after.Install();
      run(n, x, y);
    };
  }
  return subject;
}

}  // namespace everyfloat
