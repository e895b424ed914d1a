#include "eval/foreign/abi.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <memory>

#include "common/error.h"

namespace everyfloat {
namespace {

using Run = decltype(Subject::run);

// Sizes, ints and pointers all travel in general registers, so one signature serves every order.
Run InOrder(const std::string& order, void* address, size_t element_size) {
  const auto function = reinterpret_cast<void (*)(uintptr_t, uintptr_t, uintptr_t)>(address);
  return [=, at_n = order.find('n'), at_x = order.find('x'), at_y = order.find('y')](
             size_t n, const void* x, void* y) {
    constexpr size_t kFitsAnInt = size_t{1} << 30;
    std::array<uintptr_t, 3> arguments{};
    for (size_t done = 0; done < n; done += kFitsAnInt) {
      arguments[at_n] = std::min(n - done, kFitsAnInt);
      arguments[at_x] = reinterpret_cast<uintptr_t>(x) + done * element_size;
      arguments[at_y] = reinterpret_cast<uintptr_t>(y) + done * element_size;
      function(arguments[0], arguments[1], arguments[2]);
    }
  };
}

template <class T>
Run Scalar(void* address) {
  return [function = reinterpret_cast<T (*)(T)>(address)](size_t n, const void* x, void* y) {
    std::transform(static_cast<const T*>(x), static_cast<const T*>(x) + n, static_cast<T*>(y),
                   [function](T value) { return function(value); });
  };
}

Run Scalar(ef_type type, void* address) {
  switch (type) {
    case EF_TYPE_F32:
      return Scalar<float>(address);
    case EF_TYPE_F64:
      return Scalar<double>(address);
    case EF_TYPE_S8:
      return Scalar<int8_t>(address);
    case EF_TYPE_U8:
      return Scalar<uint8_t>(address);
    case EF_TYPE_S16:
      return Scalar<int16_t>(address);
    default:
      return Scalar<uint16_t>(address);
  }
}

// _Float16 and __bf16 travel in the low half of a float's register.
Run ScalarHalf(void* address) {
  return [function = reinterpret_cast<float (*)(float)>(address)](size_t n, const void* x,
                                                                  void* y) {
    for (size_t i = 0; i < n; ++i) {
      const uint32_t in = static_cast<const uint16_t*>(x)[i];
      static_cast<uint16_t*>(y)[i] = std::bit_cast<uint32_t>(function(std::bit_cast<float>(in)));
    }
  };
}

Run Xnnpack(const Entry& entry, size_t element_size) {
  struct alignas(64) Params {
    std::array<char, 4096> bytes{};
  };
  const auto params = std::make_shared<Params>();
  if (entry.fill_params != nullptr) reinterpret_cast<void (*)(void*)>(entry.fill_params)(&*params);
  const auto function =
      reinterpret_cast<void (*)(size_t, const void*, void*, const void*)>(entry.address);
  return [=](size_t n, const void* x, void* y) {
    if (n != 0) function(n * element_size, x, y, &*params);  // They assert that it is not 0.
  };
}

// Passes whole registers. Only a function compiled for a register's width passes it as one.
#define EF_CALL_REGISTERS(name, bytes, target)                                             \
  target void name(void* address, size_t registers, const char* x, char* y) {              \
    using Register = float __attribute__((vector_size(bytes)));                            \
    for (size_t i = 0; i < registers; ++i, x += sizeof(Register), y += sizeof(Register)) { \
      Register value;                                                                      \
      std::memcpy(&value, x, sizeof value);                                                \
      value = reinterpret_cast<Register (*)(Register)>(address)(value);                    \
      std::memcpy(y, &value, sizeof value);                                                \
    }                                                                                      \
  }
EF_CALL_REGISTERS(Call128, 16, )
#if defined(__x86_64__)
EF_CALL_REGISTERS(Call256, 32, __attribute__((target("avx"))))
EF_CALL_REGISTERS(Call512, 64, __attribute__((target("avx512f"))))
#endif

Run Vector(size_t bits, void* address, size_t element_size) {
  auto* call = bits == 128 ? Call128 : nullptr;
#if defined(__x86_64__)
  if (bits == 256 && __builtin_cpu_supports("avx")) call = Call256;
  if (bits == 512 && __builtin_cpu_supports("avx512f")) call = Call512;
#endif
  if (call == nullptr) {
    throw Error("this CPU has no registers of {} bits; choose another --symbol or --abi", bits);
  }
  return [=, width = bits / 8](size_t n, const void* input, void* output) {
    const auto* x = static_cast<const char*>(input);
    auto* y = static_cast<char*>(output);
    const size_t rest = n * element_size % width;
    const size_t whole = n * element_size - rest;
    call(address, whole / width, x, y);
    if (rest == 0) return;
    std::array<char, 64> last{};
    for (size_t i = 0; i < width; ++i) last[i] = x[whole + i % rest];  // Pad with its own inputs.
    call(address, 1, last.data(), last.data());
    std::memcpy(y + whole, last.data(), rest);
  };
}

// libmvec's _ZGVdN8v_expf and SLEEF's Sleef_expf8_u10avx2 both take 8 lanes.
size_t LanesInName(const std::string& symbol) {
  size_t lanes = 0;
  if (std::sscanf(symbol.c_str(), "_ZGV%*cN%zuv", &lanes) != 1 &&
      std::sscanf(symbol.c_str(), "Sleef_%*[a-z_]%zu", &lanes) != 1) {
    throw Error("'{}' does not name its width; use --abi vector128, vector256 or vector512",
                symbol);
  }
  return lanes;
}

}  // namespace

void Adapt(std::string abi, const Entry& entry, Subject& subject) {
  const std::string given = abi;
  std::erase_if(abi, [](char c) { return std::strchr(" ,()", c) != nullptr; });
  for (char& c : abi) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  if (const size_t at = abi.find("int"); at != std::string::npos) abi.replace(at, 3, "n");
  if (abi == "array") abi = "nxy";
  if (entry.fill_params != nullptr && abi != "xnnpack") throw Error("--params needs --abi xnnpack");

  const ef_type type = subject.function.type;
  const size_t size = ef_type_size(type);
  if (std::ranges::is_permutation(abi, std::string_view("nxy"))) {
    subject.run = InOrder(abi, entry.address, size);
  } else if (abi == "scalar") {
    subject.run = Scalar(type, entry.address);
  } else if (abi == "scalar-half") {
    if (type != EF_TYPE_F16 && type != EF_TYPE_BF16) {
      throw Error("--abi scalar-half is for f16 and bf16; use --abi scalar");
    }
    subject.run = ScalarHalf(entry.address);
  } else if (abi == "xnnpack") {
    subject.run = Xnnpack(entry, size);
    subject.overread_bytes = 16;
  } else if (abi == "vector" || abi == "libmvec" || abi == "sleef") {
    subject.run = Vector(8 * size * LanesInName(entry.symbol), entry.address, size);
  } else if (abi == "vector128" || abi == "vector256" || abi == "vector512") {
    subject.run = Vector(std::stoul(abi.substr(6)), entry.address, size);
  } else {
    throw Error(
        "there is no ABI '{}'; use array, an order such as y,x,n, scalar, scalar-half, "
        "xnnpack, vector, vector128, vector256 or vector512",
        given);
  }
}

}  // namespace everyfloat
