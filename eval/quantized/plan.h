// Plans for the tools: owned, and refused with a message that names the cause and the mend.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "everyfloat/quantized.h"

namespace everyfloat::quantized {

class Plan {
 public:
  explicit Plan(const ef_quantized_spec& spec);  // Throws Error.

  const ef_quantized_plan* get() const { return plan_.get(); }
  ef_code_range domain() const { return ef_quantized_plan_domain(get()); }

  // For the codes of the domain, ascending.
  std::vector<int32_t> Outputs() const;

 private:
  ef_type type_;
  std::unique_ptr<ef_quantized_plan, void (*)(ef_quantized_plan*)> plan_;
};

// What preparing the spec would return.
ef_status StatusOf(const ef_quantized_spec& spec);

// Throws the Error that Plan would.
void CheckSpec(const ef_quantized_spec& spec);

// The rows of the registry that can run the spec on this CPU, best ISA first.
std::vector<const ef_kernel*> KernelsFor(ef_quantized_spec spec);

// Codes as an array of the type, which on every supported CPU is little-endian; and back.
std::string Pack(ef_type type, const std::vector<int32_t>& codes);
std::vector<int32_t> Unpack(ef_type type, std::string_view bytes);

std::vector<int32_t> Ascending(ef_code_range range);

}  // namespace everyfloat::quantized
