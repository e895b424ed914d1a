#include "eval/caller.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <new>

#include "eval/judge.h"

namespace everyfloat {
namespace {

// Each array lies in the middle of a block, between blocks that fault: a write that runs away
// crashes before it reaches anything of ours.
constexpr size_t kBlock = 1 << 16;
constexpr size_t kMappingBytes = 5 * kBlock;

// Lies on either side of the output during a call.
constexpr auto kCanary = [] {
  std::array<uint8_t, 64> canary{};
  for (uint8_t next = 0xa5; uint8_t& byte : canary) byte = next += 0x3b;
  return canary;
}();

}  // namespace

Caller::Caller(const Subject& subject, const CallOptions& options, size_t thread, Tally& tally)
    : subject_(subject),
      options_(options),
      thread_(thread),
      tally_(tally),
      format_(Format::Of(subject.function.type)),
      kernel_mode_(options.flush_subnormals ? own_mode_.Flushing() : own_mode_) {
  void* mapping = mmap(nullptr, kMappingBytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mapping_ = static_cast<std::byte*>(mapping);
  if (mapping == MAP_FAILED || mprotect(mapping_ + kBlock, kBlock, PROT_READ | PROT_WRITE) != 0 ||
      mprotect(mapping_ + 3 * kBlock, kBlock, PROT_READ | PROT_WRITE) != 0) {
    throw std::bad_alloc();
  }
  // Half a page apart, so that the CPU mistakes no load from x for one of its stores to y.
  x_ = mapping_ + kBlock + kBlock / 4;
  y_ = mapping_ + 3 * kBlock + kBlock / 4 + 2048;
}

Caller::~Caller() { munmap(mapping_, kMappingBytes); }

void Caller::Call(size_t n, size_t offset) {
  const size_t bytes = n * format_.Bytes();
  const std::byte* x = x_ + offset * format_.Bytes();
  std::byte* y = y_ + offset * format_.Bytes();
  const auto fences = {y - kCanary.size(), y + bytes};
  for (std::byte* fence : fences) std::memcpy(fence, kCanary.data(), kCanary.size());
  Witness* witness = options_.witness;
  if (options_.note_inputs) witness->Note({reinterpret_cast<const char*>(x), bytes});

  if (witness) witness->Enter(thread_);
  if (options_.flush_subnormals) kernel_mode_.Install();
  subject_.run(n, x, y);
  const bool kept_mode = FpMode::Current() == kernel_mode_;
  if (options_.flush_subnormals || !kept_mode) own_mode_.Install();
  if (witness) witness->Leave(thread_);

  const auto note = [&](Fault fault) {
    const uint64_t input = format_.Load(x, 0);
    tally_.Note(format_, fault, {1, input, format_.Load(y, 0), n});
  };
  if (!kept_mode) note(kModeChanged);
  if (std::ranges::any_of(fences, [](const std::byte* fence) {
        return std::memcmp(fence, kCanary.data(), kCanary.size()) != 0;
      })) {
    note(kOverrun);
  }
}

std::vector<uint64_t> Caller::Apply(std::span<const uint64_t> inputs, size_t offset) {
  std::vector<uint64_t> outputs(inputs.size());
  for (size_t start = 0; start < inputs.size(); start += kMaxCount) {
    const size_t n = std::min(kMaxCount, inputs.size() - start);
    for (size_t i = 0; i < n; ++i) {
      format_.Store(inputs[start + i], x_, offset + i);
      format_.Store(PoisonFor(format_, inputs[start + i]), y_, offset + i);
    }
    Call(n, offset);
    for (size_t i = 0; i < n; ++i) outputs[start + i] = format_.Load(y_, offset + i);
  }
  return outputs;
}

}  // namespace everyfloat
